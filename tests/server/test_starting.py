"""The command's options, and what keeps a server from starting."""

import json
import socket
import sqlite3
import sys
import uuid
from contextlib import closing
from types import SimpleNamespace

import pytest
from commands import main
from housewright.server.database import Database
from housewright.server.serving import quotas
from housewright.server.store import Store
from housewright.taskpack.frame.catalog import OFFICIAL_PACK
from housewright.taskpack.frame.dhpack import write_pack
from housewright.taskpack.frame.generated import STARTER
from housewright.taskpack.frame.task import Task
from servers import TASK, eventually, running, sill
from validators import SOUND, compiled

TOKEN = "0a1b-2c3d-4e5f-6g7h"


@pytest.fixture
def refusal(capfd, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("uvicorn.Server.run", lambda *_: pytest.fail("It started."))

    def start(*flags):
        assert main(["server", "--port", "0", *map(str, flags)]) == 2
        said = capfd.readouterr().err
        assert "Traceback" not in said
        return said

    return start


def test_a_port_in_use(refusal):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "in use" in refusal("--port", taken.getsockname()[1])


def test_two_servers_on_one_database(refusal, tmp_path):
    (tmp_path / "link").symlink_to("one.db")
    with closing(Database(tmp_path / "one.db")):
        assert "Another server is using link" in refusal("--database", "link")


def test_a_home_that_cannot_be_written(refusal, tmp_path, monkeypatch):
    (tmp_path / "home").touch()
    monkeypatch.setenv("HOUSEWRIGHT_HOME", str(tmp_path / "home"))
    assert "Name another file with --database" in refusal()


def test_a_database_that_is_newer_or_not_ours_is_left_alone(refusal, tmp_path):
    Database(tmp_path / "newer.db").close()
    for name, sql in (("newer.db", "PRAGMA user_version = 2"), ("other.db", "CREATE TABLE t (x)")):
        with closing(sqlite3.connect(tmp_path / name)) as database:
            database.execute(sql)
    (tmp_path / "notes.txt").write_text("These are somebody's notes.")
    for name, words in (
        ("newer.db", "format version 2"),
        ("other.db", "belongs to another program"),
        ("notes.txt", "not a database"),
    ):
        before = (tmp_path / name).read_bytes()
        assert words in refusal("--database", name)
        assert (tmp_path / name).read_bytes() == before


def test_a_restart_without_the_pack_keeps_its_jobs(refusal, tmp_path):
    with closing(Database(tmp_path / "one.db")) as database:
        store = Store(database)
        store.accept(store.open_session("AB_1", "local", "oneshot", 60).session_id, b"house", 1)
    assert "unfinished jobs of the task AB_1" in refusal("--database", "one.db")


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--host", "0.0.0.0"], "needs a token"),  # it is refused before it listens
        (["--host", "a..b"], "Check --host"),  # it is refused before any look-up
        (["--token-file", "missing.txt"], "Cannot read missing.txt"),
        (["--port", "70000"], "from 0 to 65,535"),
        (["--session-hours", "nan"], "positive number of hours"),
        (["--rules", "lenient"], "no rule set 'lenient'"),
        (["--rules", "official"], "no DreamHouse validator"),
        (["--pack", "missing.dhpack"], "no task pack"),
    ],
)
def test_unusable_options(refusal, flags, words):
    assert words in refusal(*flags)


def test_a_weak_token_is_refused_and_not_shown(refusal, monkeypatch):
    monkeypatch.setenv("HOUSEWRIGHT_SERVER_TOKEN", "hunter2")
    said = refusal()
    assert "16 or more" in said and "hunter2" not in said


def test_without_the_extra_it_says_how_to_get_it(refusal, monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    assert "needs uvicorn." in (said := refusal()) and "pip install '.[server]'" in said


@pytest.mark.parametrize(
    ("loopback", "chosen", "rates"), [(True, None, (0, 0)), (False, None, (5, 10)), (False, 0, (0, 0))]
)  # fmt: skip
def test_rate_limits_are_on_by_default_beyond_loopback(loopback, chosen, rates):
    options = SimpleNamespace(
        session_hours=48, max_queue=9, sessions_per_minute=chosen, submissions_per_minute=chosen
    )
    found = quotas(options, loopback)
    assert (found.sessions_per_minute, found.submissions_per_minute) == rates


def test_a_token_rate_limits_and_expiry(tmp_path):
    (tmp_path / "token.txt").write_text(f"{TOKEN}\r\n", "utf-16")
    flags = ("--token-file", "token.txt", "--sessions-per-minute", 1, "--submissions-per-minute", 2)
    with running(tmp_path, *flags, "--session-hours", 2 / 3600, "--workers", 1) as server:
        for header in ("", f"Bearer {TOKEN[:-1]}", f"Basic {TOKEN}", "Bearer é"):
            answer = server.get(f"/v1/tasks?token={TOKEN}", headers={"Authorization": header})
            assert (answer.status_code, answer.headers["www-authenticate"]) == (401, "Bearer")
        assert server.post("/v1/sessions", {"task_id": TASK}).status_code == 401
        assert server.get("/healthz").ok and server.get("/docs").ok
        assert "HTTPBearer" in server.get("/openapi.json").json()["components"]["securitySchemes"]

        server.http.headers.update({"Authorization": f"bearer {TOKEN}", "Host": "houses.example"})
        path = server.session()
        assert server.post(path, {}).status_code == 400  # it takes a turn too
        poll = server.submit(path, sill())
        for refused in (server.post(path, {}), server.post("/v1/sessions", {"task_id": TASK})):
            assert refused.status_code == 429 and 50 < int(refused.headers["retry-after"]) <= 60

        eventually(lambda: server.post(path, {}).status_code == 410)
        assert server.outcome(poll)["status"] == "complete"
        assert server.post(f"/v1/sessions/{uuid.uuid4()}/submit", {}).status_code == 404
    assert not any(TOKEN.encode() in file.read_bytes() for file in tmp_path.glob("server.*"))


def test_the_artifacts_pack_and_validator_are_used(tmp_path):
    task = Task(id="AB 1", style="Shed", description="A shed.", constraints={"lot_width": 9})
    write_pack(tmp_path / OFFICIAL_PACK, [(task, {"left": STARTER.view(TASK, "left")})], {})
    compiled(tmp_path, SOUND)
    with running(tmp_path, "--artifacts-dir", ".", "--rules", "official", "--workers", 1) as server:
        assert server.get("/v1/tasks").json() == {"task_ids": ["AB 1"]}
        (image,) = server.get("/v1/tasks/AB 1").json()["reference_images"]
        assert image == "/v1/tasks/AB%201/images/left" and server.get(image).ok
        job = server.outcome(server.submit(server.session("AB 1"), sill()))
    assert job["results"]["rules"] == "official", json.dumps(job)
    height = job["results"]["stability_details"]["score"]  # as that validator reports it
    assert height == pytest.approx(0.038, abs=1e-5)
