"""`run --server`, against a server that fails on cue, and against our own."""

import json
import re
import time
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from filelock import FileLock
from housewright import api
from housewright.base.network import pause
from housewright.taskpack.frame.catalog import Catalog
from housewright.tracks.frame import remote
from housewright.tracks.frame.remote import ServerJudge, chosen_server
from housewright.validation.frame.official import TESTS
from peer import free_port
from servers import running

TOKEN = "s3cret-of-the-server"
SILL = "import bpy\nbpy.ops.mesh.primitive_cube_add()\nbpy.context.object.name = 'Sill_1'"
TASK = {
    "id": "XX_01_0001",
    "style": "Hut",
    "description": "A remote hut.",
    "constraints": {"stories": 1},
}


class Handler(BaseHTTPRequestHandler):
    """Answers as DreamHouse's does, unless a status is waiting for that kind of request."""

    def log_message(self, *_):
        pass

    def do_GET(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        kind = re.findall("healthz|tasks$|tasks/|images|sessions$|submit|results", self.path)[-1]
        server.heard.append((kind, body))
        status = server.faults[kind].pop(0) if server.faults.get(kind) else 200
        if server.token and self.headers["Authorization"] != f"Bearer {server.token}":
            status = 401
        if status is None:  # it hangs up
            return
        answer = server.answers[kind] if status == 200 else {"detail": "No."}
        if kind == "sessions" and status == 200:
            answer = {"session_id": f"s{server.count('sessions')}"}
        self.send_response(404 if kind == "images" and not self.path.endswith("front") else status)
        if status == 429:
            self.send_header("Retry-After", "40")
        self.end_headers()
        self.wfile.write(answer if isinstance(answer, bytes) else json.dumps(answer).encode())

    do_POST = do_GET


@pytest.fixture
def server(serve, tmp_path, monkeypatch):
    server = serve(ThreadingHTTPServer(("127.0.0.1", 0), Handler))
    server.url, server.token = f"http://127.0.0.1:{server.server_port}", None
    server.heard, server.faults, server.waits = [], {}, []
    server.count = lambda kind: sum(each == kind for each, _ in server.heard)
    server.picture = Catalog().views(api.get_task("starter-shed-1"))["front"]
    tests = dict.fromkeys(TESTS, True) | {"span_limits": False}
    results = {
        "all_passed": False,
        "pass_rate": 0.9,
        "tests": tests,
        "stability_details": {},
        "dual_end_details": {},
    }
    server.answers = {
        "healthz": {"ok": True},
        "tasks": {"task_ids": [TASK["id"]]},
        "tasks/": TASK,
        "images": server.picture,
        "sessions": {},
        "submit": {"job_id": "j"},
        "results": {"status": "complete", "results": results},
    }
    monkeypatch.chdir(tmp_path)
    token = pause.set(server.waits.append)
    yield server
    pause.reset(token)


@pytest.fixture
def agent():
    def agent(prompt, images, feedback):
        agent.asked.append((prompt, images, feedback))
        return SILL

    agent.asked = []
    return agent


def test_a_run_outlasts_limits_outages_and_lost_sessions(server, agent, monkeypatch):
    server.token = TOKEN
    with pytest.raises(api.HousewrightError, match="Set HOUSEWRIGHT_SERVER_TOKEN"):
        api.run(agent, server=server.url)
    monkeypatch.setenv(remote.TOKEN, TOKEN)
    server.faults = {"sessions": [429], "submit": [429, None, 503, 410], "results": [None, 404]}
    run = api.run(agent, server=f"{server.url}/v1/", max_retries=2)
    summary = run.summary
    assert [each.failed_tests for each in summary.history] == [["span_limits"]] * 2
    assert (summary.status, summary.server, summary.session_id) == ("failed", server.url, "s4")
    assert sum(40 <= wait <= 50 for wait in server.waits) == 2 and len(agent.asked) == 2
    prompt, images, (told,) = agent.asked[1]
    assert (
        "A remote hut." in prompt and len(images) == 1 and "span_limits failed" in told["feedback"]
    )
    assert (run.folder / "images" / "front.png").read_bytes() == server.picture
    sent = next(body for kind, body in reversed(server.heard) if kind == "submit")
    assert sent == json.loads((run.folder / "submission.json").read_text())
    assert summary.rules == summary.final_results.rules == "DreamHouse's server"
    assert "DreamHouse&#39;s server" in (run.folder / "report.html").read_text()
    assert not any(TOKEN.encode() in file.read_bytes() for file in run.folder.rglob("*.*"))


def test_a_server_that_stays_down_costs_no_reply_and_is_not_the_agents_failure(
    server, agent, tmp_path, monkeypatch
):
    monkeypatch.setenv("HOUSEWRIGHT_SERVER_TIMEOUT", "0.5")
    monkeypatch.setenv("DREAMHOUSE_SERVER", server.url)
    pause.set(time.sleep)
    server.faults["submit"] = [503] * 100
    options = {"output_dir": tmp_path / "run", "max_retries": 1}
    with pytest.raises(api.HousewrightError, match=r"(?s)HOUSEWRIGHT_SERVER_TIMEOUT.*same command"):
        api.run(agent, **options)
    stored = json.loads((tmp_path / "run" / "summary.json").read_text())
    assert (stored["status"], stored["finished"]) == ("harness_error", False)
    server.faults.clear()
    monkeypatch.delenv("HOUSEWRIGHT_SERVER_TIMEOUT")
    with pytest.raises(api.HousewrightError, match="already holds"):
        api.run(agent, **options, protocol="atomic")
    with (
        FileLock(tmp_path / "run" / ".lock"),
        pytest.raises(api.HousewrightError, match="still at work"),
    ):
        api.run(agent, **options)
    summary = api.run(agent, **options).summary
    assert (summary.status, summary.attempts_made, len(agent.asked)) == ("failed", 1, 1)


def test_a_batch_has_a_session_for_each_episode_and_retries_those_without_a_verdict(
    server, agent, tmp_path
):
    options = {
        "output_dir": tmp_path,
        "server": server.url,
        "samples": 2,
        "max_retries": 1,
        "workers": 1,
        "jobs": 1,
    }
    server.faults["results"] = [400]
    assert (api.batch(agent, **options).tally.outages, len(agent.asked)) == (1, 2)
    assert (api.batch(agent, **options).tally.failed, len(agent.asked)) == (2, 2)
    summaries = [json.loads(file.read_text()) for file in tmp_path.rglob("summary.json")]
    assert {each["session_id"] for each in summaries} == {"s2", "s3"}


@pytest.mark.parametrize(
    ("kind", "answer", "message"),
    [
        (
            "results",
            {"status": "failed", "error": "No validator."},
            "gave no verdict: No validator",
        ),
        (
            "results",
            {"status": "complete", "results": {"all_passed": True, "tests": {}}},
            "not as DreamHouse's API",
        ),
        (
            "results",
            {"status": "complete", "results": {"format_version": 2, "tests": {}}},
            "Update Housewright",
        ),
        ("submit", b"<html>", "not as DreamHouse's API"),
        ("healthz", {"rules": "strict", "rules_version": 1}, "began under strict"),
    ],
)
def test_an_answer_that_is_no_verdict_is_never_taken_for_one(server, house, kind, answer, message):
    server.answers[kind] = answer
    judge = ServerJudge(chosen_server(server.url), "a")
    judge.begin(api.Task(**TASK), {})
    with pytest.raises(remote.ServerError, match=message):
        judge.verdict(house("hut"), api.Task(**TASK))


def test_a_server_cannot_have_a_rules_file_run(server, tmp_path):
    (tmp_path / "rules.py").write_text("open('ran', 'w')")
    server.answers["healthz"] = {"rules": "rules.py:RULES", "rules_version": 3}
    assert chosen_server(server.url).rules.version == 3 and not (tmp_path / "ran").exists()


def test_which_server_is_used_and_what_is_refused_before_a_model_is_asked(
    server, agent, tmp_path, monkeypatch
):
    def refusal(*arguments, **options):
        with pytest.raises(api.HousewrightError) as caught:
            api.run(agent, *arguments, **options)
        return str(caught.value)

    (config := tmp_path / "config.yaml").write_text(
        f"server_url: {server.url}\ntask_id: BN_01_0003"
    )
    assert f"{server.url} has no task 'BN_01_0003'" in refusal(config=config)
    assert "server_url names a server" in refusal(config=config, rules="paper")
    assert "hunter22" not in refusal(server=server.url.replace("//", "//me:hunter22@"))
    server.faults["tasks"] = [None] * 3
    assert "does not answer" in refusal(server=server.url) and not agent.asked
    monkeypatch.setenv("DREAMHOUSE_SERVER", f"{server.url}/second")
    assert chosen_server(None, server.url).url.endswith("/second")
    assert chosen_server(server.url[7:], None).url == server.url
    assert chosen_server("None", server.url) is None


def test_our_own_server_gives_whole_verdicts_and_may_be_killed_meanwhile(tmp_path, monkeypatch):
    monkeypatch.setenv(remote.TOKEN, TOKEN)
    flags = ["--workers", 1, "--rules", "paper", "--port", free_port()]
    with ExitStack() as stack:
        first = stack.enter_context(running(tmp_path, *flags))

        def agent(prompt, images, feedback):
            if feedback:
                first.process.kill()
                first.process.wait()
                stack.enter_context(running(tmp_path, *flags))
            return SILL

        run = api.run(
            agent, "starter-shed-1", server=first.url, max_retries=2, output_dir=tmp_path / "run"
        )
    here = api.validate(run.folder / "submission.json", rules="paper", task="starter-shed-1")
    assert run.summary.rules == "paper" and run.summary.final_results == here
