"""The server's socket. It is opened here, since uvicorn would log a failure and exit."""

import errno
import ipaddress
import socket
from dataclasses import dataclass

from ..base.errors import HousewrightError

_NOT_OURS = "that is no address of this machine. Check --host"
_FAULTS: dict[int | None, str] = {
    errno.EADDRINUSE: "it is in use. Stop what listens there, or choose another --port",
    errno.EACCES: "that is not permitted. Choose another --port, of 1024 or more",
}


@dataclass(frozen=True)
class Address:
    family: socket.AddressFamily
    host: str
    port: int

    @property
    def loopback(self) -> bool:
        return ipaddress.ip_address(self.host).is_loopback


def resolve(host: str, port: int) -> Address:
    """IPv4 first, since `localhost` is both and clients are told 127.0.0.1."""
    try:
        found = socket.getaddrinfo(host.strip("[]"), port, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        raise HousewrightError(f"Cannot listen on {host!r}: {_NOT_OURS}.") from None
    family, *_, address = min(found, key=lambda each: each[0] != socket.AF_INET)
    return Address(family, str(address[0]), port)


def listen(address: Address) -> socket.socket:
    try:
        listener = socket.create_server((address.host, address.port), family=address.family)
    except OSError as error:
        raise HousewrightError(
            f"Cannot listen on port {address.port} of {address.host}: "
            f"{_FAULTS.get(error.errno, _NOT_OURS)}."
        ) from None
    # asyncio would set this itself, had the socket been told its protocol.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
