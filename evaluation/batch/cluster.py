"""A pool on a Ray cluster. The nodes get scripts and frames; keys, calls and files stay here.

So a lost node costs no reply: Ray runs its calls again on another.
"""

import logging
import pickle
import signal
import socket
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Any
from urllib.parse import urlsplit

from ...base.errors import HarnessError, HousewrightError
from ...base.version import VERSION
from . import pool
from .pool import TRIES, Halted

CONNECT_TIME = 10.0  # s
POLL = 0.5  # s
INSTALL = f"pip install 'housewright[ray]=={VERSION}'"


class RayPool:
    def __init__(
        self, make_service: Callable[[], pool.Service], address: str, size: int | None = None
    ) -> None:
        """Without a `size` it uses every core of the cluster, and nodes that join later."""
        self._ray = ray = _import_ray()
        self._owns_connection = not ray.is_initialized()
        if self._owns_connection:
            _connect(ray, address.strip())
        self._recipe, self._closed = pickle.dumps(make_service), False
        self._answer = ray.remote(num_cpus=1, max_retries=TRIES - 1)(_answer)
        self._turn: AbstractContextManager[Any] = (
            threading.Semaphore(size) if size else nullcontext()
        )
        self._waiting, self._quiet = 0, threading.Condition()
        self.size = size or int(ray.cluster_resources().get("CPU", 0))

    def check(self) -> None:
        from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy as OnNode

        call = pickle.dumps(("check", ()))
        checks = [
            (
                node["NodeManagerAddress"],
                self._answer.options(
                    num_cpus=0, scheduling_strategy=OnNode(node["NodeID"], soft=True)
                ).remote(VERSION, self._recipe, call),
            )
            for node in self._ray.nodes()
            if node["Alive"] and node["Resources"].get("CPU")
        ]
        if not checks:
            raise HousewrightError("The Ray cluster has no node with a CPU. Add one.")
        for address, pending in checks:
            try:
                pool.result_of(self._ray.get(pending))
            except HousewrightError as error:
                raise HousewrightError(f"On the Ray node {address}: {error}") from None
            except self._ray.exceptions.RayError as error:
                raise HousewrightError(
                    f"The Ray node {address} cannot run Housewright ({_last_line(error)}). "
                    f"On every node: {INSTALL}"
                ) from None

    def call(self, method: str, *arguments: Any) -> Any:
        with self._turn:
            with self._quiet:
                if self._closed:
                    raise Halted
                self._waiting += 1
            try:
                return pool.result_of(self._ask(pickle.dumps((method, arguments))))
            finally:
                with self._quiet:
                    self._waiting -= 1
                    self._quiet.notify_all()

    def close(self) -> None:
        with self._quiet:
            self._closed = True
            # A call to Ray after its shutdown would start a cluster of its own.
            self._quiet.wait_for(lambda: not self._waiting)
        if self._owns_connection:
            self._ray.shutdown()

    def _ask(self, call: bytes) -> bytes:
        pending = self._answer.remote(VERSION, self._recipe, call)
        while not self._closed:
            try:
                return self._ray.get(pending, timeout=POLL)
            except self._ray.exceptions.GetTimeoutError:
                continue
            except self._ray.exceptions.RayError as error:
                raise HarnessError(f"The cluster lost a job: {_last_line(error)}") from None
        self._ray.cancel(pending, force=True)
        raise Halted


def _answer(version: str, recipe: bytes, call: bytes) -> bytes:
    from ...base.version import VERSION as installed  # the node's, even if this code was sent

    if installed != version:
        raise RuntimeError(f"it has version {installed}")
    return pool.answer(recipe, call)


def _import_ray() -> Any:
    try:
        import ray
    except ImportError:
        raise HousewrightError(f"--ray needs Ray, here and on every node: {INSTALL}") from None
    return ray


def _connect(ray: Any, address: str) -> None:
    if address != "auto":
        _require_listener(address)
    on_terminate = signal.getsignal(signal.SIGTERM)
    try:
        ray.init(address=address, log_to_driver=False, logging_level=logging.ERROR)
    except Exception as error:
        raise HousewrightError(
            f"Cannot join the Ray cluster at {address} ({_last_line(error)}). Run this on one of "
            "its nodes, with the same versions of Python and Ray."
        ) from None
    finally:
        if signal.getsignal(signal.SIGTERM) != on_terminate:  # Ray's would exit on the spot
            signal.signal(signal.SIGTERM, on_terminate)


def _require_listener(address: str) -> None:
    """Ray itself would try for minutes, or take `local` as an order to start a cluster."""
    try:
        place = urlsplit(address if "://" in address else f"//{address}")
        if not (place.hostname and place.port):
            raise ValueError("it is not HOST:PORT")
        socket.create_connection((place.hostname, place.port), CONNECT_TIME).close()
    except (OSError, ValueError) as error:
        raise HousewrightError(
            f"There is no Ray cluster at {address!r} ({error}). Start one with "
            "`ray start --head`, and give the address that it prints, or auto."
        ) from None


def _last_line(error: Exception) -> str:
    return (str(error).strip().splitlines() or [type(error).__name__])[-1][:600]
