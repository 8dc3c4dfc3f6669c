"""Reads a submission: a frame as JSON, compatible with DreamHouse's."""

from collections.abc import Mapping
from itertools import chain
from typing import Annotated, Any

import numpy as np
from pydantic import BaseModel, Field, ValidationError

from ...base.errors import FrameError
from ...base.formats import describe_invalid, require_readable
from ...base.limits import MEMBERS
from ...base.wording import encodable
from .frame import SUBMISSION_VERSION, Frame, solid_frame
from .geometry.arrays import Floats
from .geometry.fitting import box_corners

Point = tuple[float, float, float]
Corners = Annotated[list[Point], Field(min_length=8, max_length=8)]


class _Member(BaseModel):
    """Only the corners are read: the other fields of DreamHouse's exports can contradict them."""

    name: str
    bbox_world_corners: Corners
    notches: list[Corners] = []


class _Submission(BaseModel):
    format_version: int | None = None
    members: list[_Member]


def read_submission(data: Any) -> Frame:
    """The frame in a parsed submission."""
    require_readable(data, SUBMISSION_VERSION, "submission", FrameError)
    if isinstance(data, dict) and isinstance(members := data.get("members"), list):
        MEMBERS.enforce(len(members), "The submission", FrameError)
    try:
        submission = _Submission.model_validate(data)
    except ValidationError as error:
        raise FrameError(
            f"Not a submission: {describe_invalid(error, data)}. It should be "
            '{"members": [{"name": …, "bbox_world_corners": [8 points of x, y, z]}, …]}.'
        ) from None
    points = chain.from_iterable(member.bbox_world_corners for member in submission.members)
    corners = np.fromiter(chain.from_iterable(points), float)
    names = [encodable(member.name) for member in submission.members]
    notches = {i: member.notches for i, member in enumerate(submission.members) if member.notches}
    return frame_from_corners(names, corners, submission.format_version is not None, notches)


def frame_from_corners(
    names: list[str], corners: Floats, oriented: bool, notches: Mapping[int, Any]
) -> Frame:
    """Each member has eight corners, and so has each notch."""
    cut = {names[i]: np.array(its, float) for i, its in notches.items()}
    with np.errstate(all="ignore"):  # `Frame` names the members that are not finite
        boxes = box_corners(corners.reshape(-1, 8, 3))
        return solid_frame(names, boxes, oriented=oriented, notches=cut)
