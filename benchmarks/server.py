"""50 clients submit a 700-member house for 30 s, to our server and then to DreamHouse's.

python benchmarks/server.py [--without-peer]    `make peer` installs DreamHouse

Each client does as the real ones do: it submits, polls until the job ends, and submits again.
Ours is killed with SIGKILL halfway and started again, on its own time, and judges in full.
DreamHouse's is not killed, and its validator does nothing. Neither limits rates: ours does not on
loopback, and DreamHouse 0.1.0 documents limits that its server does not have.
"""

import argparse
import json
import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field
from http.client import HTTPConnection, HTTPException
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "support"))

import peer
from housewright.builder.framing import frame_house
from housewright.builder.house import Block, House
from housewright.builder.timbers import as_frame
from housewright.validation.frame.frame import write_submission
from servers import running

CLIENTS, SECONDS = 50, 30
HOUSE = House((Block((0, 8.2), (0, 7.2), storeys=2),))
POLL = 0.5  # s; DreamHouse's clients wait 1, which would cap 50 of them at 50 a second
RECONNECT = 0.1  # s
PATIENCE = 600  # s


@dataclass
class Tally:
    started: float = field(default_factory=time.monotonic)
    accepted: list[float] = field(default_factory=list)  # when
    judged: list[tuple[float, str]] = field(default_factory=list)  # when, and its poll_url
    waits: list[float] = field(default_factory=list)  # for the answer to a poll

    @property
    def elapsed(self):
        return time.monotonic() - self.started


def ask(connection, path, body=None):
    """The status, the answer and the seconds that it took. It outwaits a restart."""
    for _ in range(int(PATIENCE / RECONNECT)):
        asked = time.monotonic()
        try:
            headers = {"Content-Type": "application/json"}
            connection.request("POST" if body else "GET", path, body, headers)
            answer = connection.getresponse()
            return answer.status, json.loads(answer.read()), time.monotonic() - asked
        except (OSError, HTTPException):
            connection.close()
            time.sleep(RECONNECT)
    sys.exit("The server did not come back.")


def connect(url):
    return closing(HTTPConnection(url.removeprefix("http://"), timeout=PATIENCE))


def client(url, body, tally):
    with connect(url) as connection:
        _, session, _ = ask(connection, "/v1/sessions", json.dumps({"task_id": peer.TASK}))
        while tally.elapsed < SECONDS:
            status, job, _ = ask(connection, f"/v1/sessions/{session['session_id']}/submit", body)
            assert status == 200, job
            tally.accepted.append(tally.elapsed)
            poll, given_up = job["poll_url"], tally.elapsed + PATIENCE
            while job.get("status") in ("queued", "running") and tally.elapsed < given_up:
                time.sleep(POLL)
                _, job, wait = ask(connection, poll)
                tally.waits.append(wait)
            if job.get("status") == "complete":
                tally.judged.append((tally.elapsed, poll))


def start_clients(threads, url, body):
    tally = Tally()
    return tally, [threads.submit(client, url, body, tally) for _ in range(CLIENTS)]


def row(url, tally, clients):
    for each in clients:
        each.result()
    with connect(url) as connection:  # the results from before the kill must still be there
        kept = sum(ask(connection, poll)[1].get("status") == "complete" for _, poll in tally.judged)
    return {
        "accepted": len(tally.accepted),
        "lost or failed": len(tally.accepted) - kept,
        "accepted a second": len(tally.accepted) / SECONDS,
        "judged a second": len(tally.judged) / max(tally.judged)[0],
        "a poll, median ms": 1000 * statistics.median(tally.waits),
        "a poll, 99th percentile ms": 1000 * statistics.quantiles(tally.waits, n=100)[-1],
    }


def ours(folder, threads, body):
    flags = "--port", peer.free_port()
    with running(folder, *flags) as server:
        tally, clients = start_clients(threads, server.url, body)
        time.sleep(SECONDS / 2)
        server.process.kill()
    with running(folder, *flags) as server:
        return row(server.url, tally, clients)


def theirs(folder, threads, body):
    with peer.serving(folder) as url:
        return row(url, *start_clients(threads, url, body))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--without-peer", action="store_true")
    with_peer = not parser.parse_args().without_peer
    if with_peer and not peer.INSTALLED:
        sys.exit("Run `make peer`, or give --without-peer.")
    # The members alone, as DreamHouse's clients send them; ours then also recovers slopes.
    members = write_submission(as_frame(frame_house(HOUSE)))["members"]
    body = json.dumps({"members": members}).encode()
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(CLIENTS) as threads:
        columns = {"Housewright": ours(Path(folder), threads, body)}
        if with_peer:
            columns["DreamHouse"] = theirs(Path(folder), threads, body)
    print(f"{CLIENTS} clients, {SECONDS} s, {len(members)} members a house")
    heads = ["", *columns, *["Ratio"] * with_peer]
    print("|", " | ".join(heads), "|\n" + "|---" * len(heads) + "|")
    for name in columns["Housewright"]:
        values = [column[name] for column in columns.values()]
        cells = [f"{value:,.0f}" if value >= 100 else f"{value:.3g}" for value in values]
        if with_peer:
            cells.append(f"{values[0] / values[1]:.1f}×" if "a second" in name else "")
        print("|", " | ".join([name, *cells]), "|")
    sys.exit(bool(columns["Housewright"]["lost or failed"]))


if __name__ == "__main__":
    main()
