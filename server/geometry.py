"""A submission as it waits in the queue: names and corners, parsed once."""

from itertools import chain
from typing import Any

import msgspec
import numpy as np

from ..base.errors import FrameError, HousewrightError
from ..base.formats import require_readable
from ..base.limits import MEGABYTE
from ..validation.frame.frame import Frame
from ..validation.frame.geometry.arrays import Floats
from ..validation.frame.geometry.boxes import CORNER_SIGNS
from ..validation.frame.submission import FORMAT_VERSION, frame_from_corners
from .bodies import (
    Corners,
    MalformedError,
    Member,
    Point,
    Submission,
    TooLargeError,
    decode,
    require_few_members,
)

RIGID = 1e-3  # how far a matrix may be from a rotation; exports round to six decimals
NUMBER = "<f8"

Row = tuple[float, float, float, float]


class EmptyError(HousewrightError):
    """A submission has no members."""


class _Packed(msgspec.Struct):
    names: list[str]
    corners: bytes
    oriented: bool
    notches: dict[int, bytes] = {}


def pack(body: bytes) -> bytes:
    require_few_members(body)
    submission = decode(body, Submission)
    version, members = submission.format_version, submission.members
    require_readable({"format_version": version}, FORMAT_VERSION, "submission", MalformedError)
    if not members:
        raise EmptyError("members cannot be empty. Export a house that has some.")
    boxes = (member.bbox_world_corners or _corners(member).tolist() for member in members)
    corners = np.fromiter(chain.from_iterable(chain.from_iterable(boxes)), NUMBER)
    names = [member.name for member in members]
    notches = {i: cut for i, member in enumerate(members) if (cut := _notches(member))}
    return msgspec.msgpack.encode(_Packed(names, corners.tobytes(), version is not None, notches))


def unpack(packed: bytes) -> Frame:
    house = msgspec.msgpack.decode(packed, type=_Packed)
    corners = np.frombuffer(house.corners, NUMBER).reshape(-1, 8, 3)
    notches = {i: np.frombuffer(cut, NUMBER).reshape(-1, 8, 3) for i, cut in house.notches.items()}
    frame = frame_from_corners(house.names, corners, house.oriented, notches)
    if not len(frame):
        raise FrameError(" ".join(["No member is left to judge.", *frame.warnings]))
    return frame


def _notches(member: Member) -> bytes:
    if not member.notches:
        return b""
    name = repr(member.name[:100])
    if len(member.notches) > MEGABYTE:
        raise TooLargeError(f"The notches of {name} take over 1 MB. Send fewer.")
    try:
        return np.array(_parsed(member.notches, list[Corners] | None) or [], NUMBER).tobytes()
    except (ValueError, msgspec.DecodeError):
        raise MalformedError(f"Each notch of {name} needs eight corners of x, y and z.") from None


def _corners(member: Member) -> Floats:
    """DreamHouse's server reads no corners, so a client that was written for it may send none."""
    name = repr(member.name[:100])
    try:
        size = _parsed(member.dimensions, Point)
        if rows := _parsed(member.matrix_world, tuple[Row, Row, Row, Row] | None):
            matrix = np.array(rows)
        else:
            matrix = np.c_[np.eye(3), _parsed(member.location, Point)]
    except (ValueError, msgspec.DecodeError):
        raise MalformedError(
            f"The member {name} needs bbox_world_corners, or else three dimensions with a "
            "4 × 4 matrix_world or a location."
        ) from None
    turn, centre = matrix[:3, :3], matrix[:3, 3]
    with np.errstate(all="ignore"):
        if not np.allclose(turn.T @ turn, np.eye(3), atol=RIGID):
            raise MalformedError(
                f"The member {name} has a scale in its matrix_world, which its dimensions may "
                "or may not include. Send its bbox_world_corners."
            )
        return centre + (CORNER_SIGNS * size / 2) @ turn.T


def _parsed(field: msgspec.Raw, kind: Any) -> Any:
    return msgspec.json.decode(field or b"null", type=kind)
