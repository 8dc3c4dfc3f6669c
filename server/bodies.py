"""The requests' bodies. msgspec reads a house six times as fast as pydantic does."""

import json
from itertools import count
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta, Raw, Struct

from ..base.errors import HousewrightError
from ..base.limits import MEMBERS

LONGEST_LABEL = 1000  # characters

Label = Annotated[str, Meta(max_length=LONGEST_LABEL)]
Point = tuple[float, float, float]
# A list would be read to its end before its length is checked.
Corners = tuple[Point, Point, Point, Point, Point, Point, Point, Point]
Body = TypeVar("Body")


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


class Member(Struct, gc=False):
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

    members: list[Member] = []
    format_version: int | None = None


def require_few_members(body: bytes) -> None:
    """Counts them without keeping them: read whole, tiny members take thirty times their bytes."""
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
