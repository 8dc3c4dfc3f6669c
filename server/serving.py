"""Starts the server's parts in the order that fails soonest, and stops them in reverse."""

import errno
import ipaddress
import logging
import socket
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import uvicorn

from ..base.errors import HousewrightError
from ..base.limits import MEMBERS, SCRIPT_MEMORY
from ..base.places import cache_folder
from ..base.wording import counted
from ..evaluation.batch.pool import usable_cores
from ..taskpack.frame.catalog import Catalog
from ..validation.frame.rule_sets import rule_set
from .access import choose_access
from .app import make_app
from .database import Database, StorageError
from .intake import Intake
from .judges import Judges
from .service import Judging
from .session_routes import Quotas, session_routes
from .store import Store

SESSIONS_PER_MINUTE, SUBMISSIONS_PER_MINUTE = 5, 10  # as DreamHouse documents them
SWEEP_EVERY = 600.0  # s
KEEP_ALIVE = 75  # s; past the usual pauses of clients and proxies, which would meet a closed socket
LAST_REQUESTS = 5  # s that they get to finish when the server stops

_NOT_OURS = "that is no address of this machine. Check --host"
_FAULTS: dict[int | None, str] = {
    errno.EADDRINUSE: "it is in use. Stop what listens there, or choose another --port",
    errno.EACCES: "that is not permitted. Choose another --port, of 1024 or more",
}


@dataclass(frozen=True)
class Options:
    """The options of `serve`. None leaves the choice to the server."""

    host: str
    port: int
    database: Path | None
    token_file: Path | None
    no_token: bool
    workers: int | None
    max_queue: int
    session_hours: float
    sessions_per_minute: int | None
    submissions_per_minute: int | None


@dataclass(frozen=True)
class Ready:
    url: str
    database: Path
    rules: str
    tasks: int
    web: uvicorn.Server
    listener: socket.socket

    def serve(self) -> None:
        self.web.run([self.listener])


@contextmanager
def prepared(options: Options, judging: Judging) -> Iterator[Ready]:
    """Starts the server's parts. Connections queue from here on, until `serve` is called."""
    _ = MEMBERS.value, SCRIPT_MEMORY.value  # a bad setting is told now, not to a client
    rules, catalog = rule_set(judging.rules), Catalog(judging.pack)
    with ExitStack() as stack:
        address = resolve(options.host, options.port)
        access = choose_access(options.host, address.loopback, options.token_file, options.no_token)
        listener = stack.enter_context(listen(address))
        host, port = listener.getsockname()[:2]
        file = options.database or cache_folder() / "server" / f"port-{port}.sqlite3"
        database = stack.enter_context(closing(Database(file)))
        store = Store(database)
        _check_resumable(store, catalog, database.path)
        intake = stack.enter_context(closing(Intake()))
        judges = stack.enter_context(Judges(store, judging, options.workers or usable_cores()))
        stack.enter_context(_sweeping(store))
        sessions = session_routes(catalog, store, judges, intake, quotas(options, address.loopback))
        config = uvicorn.Config(
            make_app(catalog, rules, sessions, access),
            log_config=None,
            access_log=False,  # a session's id is as good as a password to its results
            lifespan="off",
            ws="none",
            timeout_keep_alive=KEEP_ALIVE,
            timeout_graceful_shutdown=LAST_REQUESTS,
        )
        url = f"http://{f'[{host}]' if ':' in host else host}:{port}"
        tasks = len(catalog.styles())
        yield Ready(url, database.path, rules.name, tasks, uvicorn.Server(config), listener)


def quotas(options: Options, loopback: bool) -> Quotas:
    def rate(chosen: int | None, default: int) -> int:
        return chosen if chosen is not None else 0 if loopback else default

    return Quotas(
        options.session_hours,
        rate(options.sessions_per_minute, SESSIONS_PER_MINUTE),
        rate(options.submissions_per_minute, SUBMISSIONS_PER_MINUTE),
        options.max_queue,
    )


def _check_resumable(store: Store, catalog: Catalog, database: Path) -> None:
    """Refuses to start if a queued job's task is unknown, as after a restart without its --pack."""
    for task_id in store.awaited_tasks():
        try:
            catalog.task(task_id)
        except HousewrightError:
            raise HousewrightError(
                f"{database} holds unfinished jobs of the task {task_id}, which this server cannot "
                "find. Start it with the same tasks as before, or with another --database."
            ) from None
    if unfinished := store.unfinished():
        logging.getLogger("housewright").info("Resuming %s.", counted(unfinished, "job"))


@contextmanager
def _sweeping(store: Store) -> Iterator[None]:
    stopping = threading.Event()

    def sweep() -> None:
        while not stopping.is_set():
            with suppress(StorageError):  # a full disk; the next sweep tries again
                store.remove_expired()
            stopping.wait(SWEEP_EVERY)

    thread = threading.Thread(target=sweep, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        thread.join()


@dataclass(frozen=True)
class Listener:
    family: socket.AddressFamily
    host: str
    port: int

    @property
    def loopback(self) -> bool:
        return ipaddress.ip_address(self.host).is_loopback


def resolve(host: str, port: int) -> Listener:
    """Resolves the host. IPv4 is preferred, since clients are told 127.0.0.1 for `localhost`."""
    try:
        found = socket.getaddrinfo(host.strip("[]"), port, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        raise HousewrightError(f"Cannot listen on {host!r}: {_NOT_OURS}.") from None
    family, *_, address = min(found, key=lambda each: each[0] != socket.AF_INET)
    return Listener(family, str(address[0]), port)


def listen(address: Listener) -> socket.socket:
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
