"""What the six tools that look at a home return. Each result says what it is about."""

from collections.abc import Callable
from typing import Any

from ...agents.agent import Json
from ...validation.home.commands import NO_ROOM
from ...validation.home.home import Device, Home

LONGEST_NAME = 60  # characters of an unknown name that an error repeats


class BadCall(Exception):
    """The agent is told, and goes on."""


def list_rooms(home: Home) -> Json:
    return {"rooms": list(home.rooms)}


def list_devices(home: Home, room_name: Any) -> Json:
    room = _room(home, room_name)
    return {"room_name": room, "devices": list(home.rooms[room])}


def get_all_devices(home: Home) -> Json:
    return {"all_devices": {room: list(devices) for room, devices in home.rooms.items()}}


def get_room_status(home: Home, room_name: Any) -> Json:
    room = _room(home, room_name)
    statuses = {name: _status(device) for name, device in home.rooms[room].items()}
    return {"room_name": room, "devices": statuses}


def get_device_status(home: Home, room_name: Any, device_name: Any) -> Json:
    about, device = _device(home, room_name, device_name)
    return about | _status(device)


def get_available_methods(home: Home, room_name: Any, device_name: Any) -> Json:
    about, device = _device(home, room_name, device_name)
    return about | {"methods": device.methods}


LOOKING: dict[str, Callable[..., Json]] = {
    "list_rooms": list_rooms,
    "list_devices": list_devices,
    "get_all_devices": get_all_devices,
    "get_room_status": get_room_status,
    "get_device_status": get_device_status,
    "get_available_methods": get_available_methods,
}


def one_of(name: Any, names: Json, what: str, place: str) -> str:
    if not isinstance(name, str):
        raise BadCall(f"The {what}'s name must be a string.")
    if name.strip() not in names:
        known = ", ".join(names) or "none"
        raise BadCall(f"There is no {what} {name[:LONGEST_NAME]!r}{place}. The {what}s: {known}.")
    return name.strip()


def _room(home: Home, name: Any) -> str:
    return one_of(NO_ROOM if name is None else name, home.rooms, "room", "")


def _device(home: Home, room_name: Any, device_name: Any) -> tuple[Json, Device]:
    room = _room(home, room_name)
    name = one_of(device_name, home.rooms[room], "device", f" in {room}")
    return {"room_name": room, "device_name": name}, home.rooms[room][name]


def _status(device: Device) -> Json:
    return {"state": device.state, "attributes": device.attributes}
