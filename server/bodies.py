"""Parses request bodies, and packs houses for the queue. msgspec is six times pydantic's speed."""

import json
from itertools import chain, count
from typing import Annotated, Any, Literal, TypeVar

import msgspec
import numpy as np
from msgspec import Meta, Raw, Struct

from ..base.errors import FrameError, HousewrightError
from ..base.formats import require_readable
from ..base.limits import MEGABYTE, MEMBERS
from ..validation.frame.frame import SUBMISSION_VERSION, Frame
from ..validation.frame.geometry.arrays import Floats
from ..validation.frame.geometry.boxes import CORNER_SIGNS
from ..validation.frame.submission import frame_from_corners

LONGEST_LABEL = 1000  # characters

Label = Annotated[str, Meta(max_length=LONGEST_LABEL)]
Point = tuple[float, float, float]
# A list would be read to its end before its length is checked.
Corners = tuple[Point, Point, Point, Point, Point, Point, Point, Point]
Body = TypeVar("Body")

RIGID = 1e-3  # how far a matrix may be from a rotation; exports round to six decimals
NUMBER = "<f8"

Row = tuple[float, float, float, float]


class MalformedError(HousewrightError):
    """A body is not what its route takes."""


class TooLargeError(HousewrightError):
    """A submission is past a limit."""


class NewSession(Struct):
    """`model_id` and `protocol` are only labels."""

    task_id: Label
    model_id: Label = "local"
    protocol: Literal["stepwise", "oneshot"] = "stepwise"


def _absent() -> Raw:
    return msgspec.field(default_factory=Raw)


class SubmittedMember(Struct, gc=False):
    """A timber, in metres. Where it has corners, its other fields are not read."""

    name: str
    bbox_world_corners: Corners | None = None
    # Left unparsed, which halves the time that a submission takes from other requests.
    notches: Annotated[Raw, Meta(description="eight corners of what each cut leaves")] = _absent()
    location: Annotated[Raw, Meta(description="x, y, z of its centre")] = _absent()
    dimensions: Annotated[Raw, Meta(description="its size along its three axes")] = _absent()
    matrix_world: Annotated[Raw, Meta(description="four rows of four, without scale")] = _absent()


class Submission(Struct):
    """With a `format_version` the boxes are taken as true; without, slopes are recovered."""

    members: list[SubmittedMember] = []
    format_version: int | None = None


def require_few_members(body: bytes) -> None:
    """Enforces the member limit before parsing, when tiny members take thirty times their bytes."""
    numbers, most = count(1), MEMBERS.value
    if body.count(b"{") <= most:
        return

    class Counted(Struct, gc=False):
        def __post_init__(self) -> None:
            if (number := next(numbers)) > most:
                MEMBERS.enforce(number, "The submission", TooLargeError)

    decode(body, msgspec.defstruct("Submission", [("members", list[Counted], [])]))


def decode(body: bytes, kind: type[Body]) -> Body:
    try:
        encoding = json.detect_encoding(body)
        text = body if encoding == "utf-8" else body.decode(encoding)
        return msgspec.json.decode(text, type=kind)
    except msgspec.ValidationError as error:
        fault = str(error)
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        fault = f"The body is not JSON, which is UTF-8 and has no NaN or Infinity: {error}"
    raise MalformedError(f"{fault}. See /docs for what this route takes.")


_, SCHEMAS = msgspec.json.schema_components(
    [NewSession, Submission], ref_template="#/components/schemas/{name}"
)


def documented(kind: type, example: dict[str, Any]) -> dict[str, Any]:
    """A route's OpenAPI entry for this body."""
    content = {"schema": {"$ref": f"#/components/schemas/{kind.__name__}"}, "example": example}
    return {"requestBody": {"required": True, "content": {"application/json": content}}}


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
    require_readable({"format_version": version}, SUBMISSION_VERSION, "submission", MalformedError)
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


def _notches(member: SubmittedMember) -> bytes:
    if not member.notches:
        return b""
    name = repr(member.name[:100])
    if len(member.notches) > MEGABYTE:
        raise TooLargeError(f"The notches of {name} take over 1 MB. Send fewer.")
    try:
        return np.array(_parsed(member.notches, list[Corners] | None) or [], NUMBER).tobytes()
    except (ValueError, msgspec.DecodeError):
        raise MalformedError(f"Each notch of {name} needs eight corners of x, y and z.") from None


def _corners(member: SubmittedMember) -> Floats:
    """Works out a member's corners, which clients of DreamHouse's server need not send."""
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
