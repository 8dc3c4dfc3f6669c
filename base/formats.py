"""Messages for stored data that this release cannot read."""

from typing import TYPE_CHECKING, Any

from .errors import HousewrightError

if TYPE_CHECKING:
    from pydantic import ValidationError


def require_readable(
    data: Any, newest: int, what: str, error: type[HousewrightError] = HousewrightError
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
