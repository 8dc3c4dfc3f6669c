"""Reads stored records, and says why one cannot be read."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from .errors import HousewrightError, NewerFormat
from .files import read_json

if TYPE_CHECKING:
    from pydantic import BaseModel, ValidationError

Stored = TypeVar("Stored", bound="BaseModel")


def require_readable(
    data: Any, newest: int, what: str, error: type[HousewrightError] = NewerFormat
) -> None:
    version = data.get("format_version") if isinstance(data, dict) else None
    if isinstance(version, int) and version > newest:
        raise error(
            f"This {what} has format version {version}, and this Housewright reads up to "
            f"{newest}. Update Housewright."
        )


def describe_invalid(error: "ValidationError", data: Any) -> str:
    """The first fault, and its place: `members[3] (Joist_4).name: field required`."""
    fault = error.errors(include_url=False, include_input=False)[0]
    place = ""
    for step in fault["loc"]:
        place += f"[{step}]" if isinstance(step, int) else f".{step}"
        try:
            data = data[step]
        except (LookupError, TypeError):
            data = None
        if isinstance(data, dict) and isinstance(data.get("name"), str):
            place += f" ({data['name']})"
    message = "should be a JSON object" if fault["type"] == "model_type" else fault["msg"]
    return f"{place.lstrip('.') or 'the top level'}: {message[0].lower()}{message[1:]}"


def read_record(file: Path, model: type[Stored], newest: int, cure: str) -> Stored:
    from pydantic import ValidationError

    data = read_json(file)
    require_readable(data, newest, f"file, {file},")
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise HousewrightError(
            f"{file} is damaged: {describe_invalid(error, data)}. Mend it, or {cure}."
        ) from None


def compiled_for(magic: bytes) -> str | None:
    """Names the Python that wrote a .pyc, from its first four bytes. None if it is no .pyc."""
    if magic[2:4] != b"\r\n":
        return None
    # From 3.11 on, each release of Python numbers its bytecode from 2900 + 50 × its minor version.
    minor = (int.from_bytes(magic[:2], "little") - 2900) // 50
    return f"Python 3.{minor}" if 11 <= minor < 50 else "an older Python"
