"""Finds gold that its own home contradicts. The reward ignores this: gold counts as it stands."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from .commands import REFUSAL, Command
from .home import Sample, named, parts_of

KINDS = {
    "absent_device": "a command for a device that is not there",
    "unlisted_method": "a method that the device does not list",
    "out_of_range": "a value outside the device's range or options",
    "refused_brightness": "error_input for the brightness of a light that has it",
}


class Contradiction(NamedTuple):
    kind: str
    message: str


def contradictions(sample: Sample) -> list[Contradiction]:
    found = [each for command in sample.gold for each in _of_command(command, sample)]
    return [*found, *_refused_brightness(sample)]


def allows(attribute: dict[str, Any], value: str) -> bool:
    if "options" in attribute:
        return value in map(str, attribute["options"])
    if "lowest" not in attribute or "highest" not in attribute:
        return True
    try:
        return bool(attribute["lowest"] <= float(value) <= attribute["highest"])
    except ValueError:
        return False


def _of_command(command: Command, sample: Sample) -> Iterator[Contradiction]:
    if command == REFUSAL:
        return
    if not (device := sample.home.device(command.room, command.device)):
        yield Contradiction("absent_device", f"{command}: the home has no such device.")
    elif command.method not in device.methods:
        yield Contradiction("unlisted_method", f"{command}: the device lists no such method.")
    elif not allows(
        attribute := device.attributes.get(command.method.removeprefix("set_"), {}), command.value
    ):
        options = ", ".join(map(str, attribute.get("options", [])))
        span = options or f"{attribute.get('lowest')} to {attribute.get('highest')}"
        yield Contradiction("out_of_range", f"{command}: the device takes {span}.")


def _refused_brightness(sample: Sample) -> Iterator[Contradiction]:
    """Finds a refused brightness that the light has, the only wrong refusal in HomeBench's gold."""
    if REFUSAL not in sample.gold or "brightness" not in sample.request.lower():
        return
    obeyed = {command.room for command in sample.gold if command.method == "set_brightness"}
    for part in parts_of(sample.request):
        if " brightness " not in part:
            continue
        for room in named(part, sample.home.rooms)[:1]:
            light = sample.home.device(room, "light")
            if light and "set_brightness" in light.methods and room not in obeyed:
                numbers = [word for word in part.split() if word.isdigit()]
                if all(allows(light.attributes.get("brightness", {}), n) for n in numbers):
                    message = f"error_input, though {room}.light has set_brightness."
                    yield Contradiction("refused_brightness", message)
