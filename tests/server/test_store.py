"""Expiry and rate limits, on a clock of the test's own."""

import os
import uuid
from contextlib import closing

import pytest
from fastapi import HTTPException
from housewright.server.access import Rate
from housewright.server.database import Database
from housewright.server.store import Store
from servers import TASK

HOUR = 3600


@pytest.fixture
def store(tmp_path):
    with closing(Database(tmp_path / "server.sqlite3")) as database:
        yield Store(database, lambda: 0)


def sweep_at(store, hours):
    store.now = lambda: hours * HOUR
    store.remove_expired()


def test_expired_data_leaves_the_file_and_its_session_is_still_known(store, tmp_path):
    session = store.open_session(TASK, "local", "stepwise", 48 * HOUR).session_id
    for _ in range(20):
        job, _ = store.accept(session, b"geometry", 1)
        store.finish(store.claim(), os.urandom(50_000).hex(), None)
    sweep_at(store, 48.9)
    assert store.result(session, job)[:2] == (20, "complete")
    assert (tmp_path / "server.sqlite3").stat().st_size > 2_000_000
    sweep_at(store, 49.1)
    assert store.expiry(session) is store.result(session, job) is None
    assert (tmp_path / "server.sqlite3").stat().st_size < 100_000
    assert store.was_issued(session)
    assert not any(map(store.was_issued, [str(uuid.uuid4()), session[1:], "", "é" * 36]))


def test_an_accepted_job_outlives_its_session_until_it_could_be_fetched(store):
    session = store.open_session(TASK, "local", "stepwise", 48 * HOUR).session_id
    job, _ = store.accept(session, b"geometry", 1)
    sweep_at(store, 100)
    store.finish(store.claim(), "{}", None)
    sweep_at(store, 100.9)
    assert store.result(session, job) == (1, "complete", "{}", None)
    sweep_at(store, 101.1)
    assert store.result(session, job) is None


def test_a_rate_counts_each_clients_last_minute():
    seconds, clients = iter([0, 20, 30, 30, 59.5, 60, 61]), "aaabaaa"
    rate = Rate(2, "sessions", lambda: next(seconds))

    def wait(client):
        try:
            with rate.turn(client):
                return 0
        except HTTPException as refusal:
            return int(refusal.headers["Retry-After"])

    assert list(map(wait, clients)) == [0, 0, 30, 0, 1, 0, 19]
