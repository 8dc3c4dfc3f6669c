"""The runner on a track that has nothing to do with frames."""

import json
import os
import signal
import threading
import time
from collections import Counter

import pytest
from housewright.agents.agent import AgentError, AgentOutage, AgentUnusable
from housewright.base.errors import HousewrightError
from housewright.base.network import pause
from housewright.evaluation.batch.backlog import Tally
from housewright.evaluation.batch.budget import Budget
from housewright.evaluation.batch.runner import BatchOptions, run_batch
from housewright.evaluation.folders import safe_name
from hypothesis import given
from hypothesis import strategies as st
from toy_track import Speaker, ToyTrack


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "batch"


@pytest.fixture
def batch(folder):
    def run(*speakers, track=None, **options):
        agents, options = [each.named for each in speakers], {"workers": 1} | options
        return run_batch(folder, track or ToyTrack(), agents, BatchOptions(**options))

    return run


def raising(error, when=lambda prompt: True):
    def say(prompt):
        if when(prompt):
            raise error
        return "right"

    return say


def press_ctrl_c():
    os.kill(os.getpid(), signal.SIGINT)


def test_every_agent_meets_every_task_in_every_sample_once(batch, folder):
    good, bad = Speaker(name="good"), Speaker(lambda _: "wrong", name="bad")
    first = batch(good, bad, samples=2, prices={"good": (1, 10), "bad": (0, 0)})
    cost = 6 * (70 * 1 + 30 * 10) / 1e6
    assert first.tally == Tally(12, 6, 6, 0, (6 + 12) * 100, pytest.approx(cost))
    assert sorted(good.asked) == [f"t{task} 0" for task in range(3) for _ in range(2)]
    assert (folder / "episodes/good/t2/2/summary.json").exists() and not first.stopped
    again = batch(good, bad, samples=2, jobs=3)
    assert (len(good.asked), len(bad.asked)) == (6, 12)
    assert again.tally.cost == pytest.approx(cost) and again.tally.ended == 12


def test_as_many_replies_are_awaited_at_once_as_there_are_jobs(batch):
    together, waiting, most = threading.Barrier(24, timeout=60), set(), []

    def say(prompt):
        waiting.add(prompt)
        together.wait()
        most.append(len(waiting))
        waiting.remove(prompt)
        return "right"

    assert batch(Speaker(say), track=ToyTrack(48), jobs=24).tally.passed == 48
    assert max(most) == 24


def test_tasks_samples_and_agents_may_be_added_and_left_out(batch, folder):
    a, b = Speaker(), Speaker(name="b")
    batch(a, track=ToyTrack(1))
    batch(a, b, track=ToyTrack(2), samples=2)
    fewer = batch(b, track=ToyTrack(1))
    assert Counter(a.asked) == Counter(b.asked) == {"t0 0": 2, "t1 0": 2}
    assert (fewer.tally.episodes, fewer.tally.tokens) == (1, 800)
    record = json.loads((folder / "batch.json").read_text())
    assert (record["agents"], record["tasks"], record["samples"]) == (["a", "b"], ["t0", "t1"], 2)


def test_a_change_that_affects_results_is_refused_by_name(batch, folder):
    batch(Speaker(model="m"), track=ToyTrack(colour="red"))
    other = ToyTrack(colour="red")
    other.name = "other"
    stored = {path: path.read_bytes() for path in folder.rglob("*.json")}
    for speaker, track, said in [
        (Speaker(model="m"), ToyTrack(colour="blue"), "colour was red, and is now blue"),
        (Speaker(name="b"), ToyTrack(), "colour was red, and is now not set"),
        (Speaker(model="n"), ToyTrack(colour="red"), "agent a, model was m, and is now n"),
        (Speaker(model="m"), ToyTrack({"t1": "new"}, colour="red"), "content has changed for t1"),
        (Speaker(model="m"), other, "of the toy track"),
    ]:
        with pytest.raises(HousewrightError, match=said):
            batch(speaker, track=track)
        assert not speaker.asked
    assert stored == {path: path.read_bytes() for path in folder.rglob("*.json")}


def test_an_agent_that_never_replied_binds_nothing(batch, folder):
    with pytest.raises(HousewrightError, match="typo: No such model"):
        batch(Speaker(raising(AgentUnusable("No such model.")), "typo"), track=ToyTrack(size=1))
    assert batch(Speaker(), track=ToyTrack(size=2)).tally.passed == 3
    assert json.loads((folder / "batch.json").read_text())["agents"] == ["a"]
    assert os.listdir(folder / "episodes") == ["a"]


def test_an_outage_is_counted_apart_and_asked_again(batch):
    down = Speaker(raising(AgentOutage("Down."), lambda prompt: prompt.startswith("t0")))
    assert batch(down, jobs=1).tally == Tally(3, passed=2, outages=1, tokens=200)
    assert down.asked == [
        "t0 0",
        "t1 0",
        "t2 0",
        "t0 0",
    ]  # once more, as others got through
    mended = Speaker()
    assert batch(mended).tally == Tally(3, passed=3, tokens=300)
    assert mended.asked == ["t0 0"]


@pytest.mark.parametrize("say", [raising(AgentError("Rejected.")), lambda _: "unjudgeable"])
def test_an_agent_with_nothing_but_errors_is_set_aside_and_the_others_go_on(batch, say):
    broken, sound = Speaker(say, "broken"), Speaker()
    with pytest.raises(HousewrightError, match="broken was set aside"):
        batch(broken, sound, track=ToyTrack(30), jobs=1)
    assert (len(broken.asked), len(sound.asked)) == (10, 30)


def test_an_empty_account_stops_at_once_and_keeps_the_replies_on_their_way(batch, folder):
    together = threading.Barrier(3, timeout=60)

    def say(prompt):
        together.wait()
        if prompt.startswith("t0"):
            raise AgentUnusable("No credit.")
        if prompt.startswith("t1"):
            pause.get()(600)  # as before a retry
        time.sleep(0.3)
        return "right"

    broke, paid = Speaker(say), Speaker()
    with pytest.raises(HousewrightError, match=r"No credit\. The same command resumes"):
        batch(broke, track=ToyTrack(9), jobs=3)
    assert len(broke.asked) == 3 and (folder / "report.html").exists()
    assert batch(paid, track=ToyTrack(9)).tally.passed == 9
    assert len(paid.asked) == 8 and "t2 0" not in paid.asked


@pytest.mark.parametrize(
    "limit", [lambda n: Budget(tokens=100 * n), lambda n: Budget(cost=n * 370 / 1e6)]
)
def test_a_budget_is_counted_across_resumes_and_overshot_by_one_episode_at_most(batch, limit):
    slow = Speaker(lambda _: time.sleep(0.02) or "wrong")
    for replies, asked, stopped in [(4.5, 6, "budget"), (4.5, 6, "budget"), (8.5, 10, "budget"), (99, 24, None)]:  # fmt: skip
        done = batch(slow, track=ToyTrack(12), budget=limit(replies), prices={"a": (1, 10)})
        assert (len(slow.asked), done.tally.tokens, done.stopped) == (asked, asked * 100, stopped)
    assert len(set(slow.asked)) == 24


@pytest.mark.parametrize("passes", [lambda n: n % 2, lambda n: n < 20], ids=["by turns", "first"])
def test_a_budget_finishes_what_it_begins_and_leaves_the_rate_true(batch, passes):
    """Half of the tasks pass, with one reply where the others take two."""
    half = Speaker(lambda asked: "right" if passes(int(asked.split()[0][1:])) else "wrong")
    tally = batch(half, track=ToyTrack(40), budget=Budget(tokens=1600), jobs=16).tally
    assert len({asked.split()[0] for asked in half.asked}) == tally.ended
    assert 1600 <= tally.tokens < 1800 and abs(tally.passed - tally.failed) <= 2


def test_an_episode_that_was_cut_short_is_finished_though_the_budget_is_spent(batch):
    broke = Speaker(
        lambda asked: raising(AgentUnusable("No."))("") if asked[-1] == "1" else "wrong"
    )
    with pytest.raises(HousewrightError):
        batch(broke, budget=Budget(tokens=50))
    done = batch(paid := Speaker(), budget=Budget(tokens=50))
    assert (paid.asked, done.tally.passed, done.stopped) == (["t0 1"], 1, "budget")


def test_a_cheap_agent_does_not_let_a_dear_one_past_the_budget(batch):
    free, dear = Speaker(name="free"), Speaker(lambda _: time.sleep(0.1) or "right", "dear")
    prices = {"free": (0, 0), "dear": (10_000, 10_000)}  # 1 a reply
    done = batch(free, dear, track=ToyTrack(20), budget=Budget(cost=2.5), prices=prices)
    assert (len(dear.asked), done.tally.cost) == (3, 3)


def test_ctrl_c_waits_for_the_replies_on_their_way(batch):
    together = threading.Barrier(2, press_ctrl_c, timeout=60)
    first = Speaker(lambda _: (together.wait(), time.sleep(0.5), "wrong")[-1])
    assert batch(first, jobs=2).stopped == "interrupted"
    second = Speaker()
    batch(second)
    assert sorted(first.asked) == ["t0 0", "t1 0"]
    assert sorted(second.asked) == ["t0 1", "t1 1", "t2 0"]


def test_a_second_ctrl_c_does_not_wait(batch):
    released = threading.Event()

    def say(_):
        for _ in range(2):
            press_ctrl_c()
            time.sleep(0.5)
        released.wait(60)
        return "right"

    with pytest.raises(KeyboardInterrupt):
        batch(Speaker(say), jobs=1)
    assert batch(Speaker()).tally.passed == 3
    released.set()


def test_a_second_batch_in_the_folder_is_refused(batch):
    def say(_):
        with pytest.raises(HousewrightError, match="Another batch is running"):
            batch(Speaker())
        return "right"

    assert batch(Speaker(say), track=ToyTrack(1)).tally.passed == 1


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("summary.json", "{}", "holds summary.json and no batch.json"),
        ("batch.json", '{"track": "to', "not valid JSON"),
        ("batch.json", "[]", "is damaged"),
        ("batch.json", '{"format_version": 2}', "Update Housewright"),
    ],
)
def test_a_folder_with_something_else_in_it_is_left_alone(batch, folder, name, content, said):
    folder.mkdir()
    (folder / name).write_text(content)
    with pytest.raises(HousewrightError, match=said):
        batch(Speaker())
    assert (folder / name).read_text() == content


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"samples": 0}, "number of samples"),
        ({"jobs": -1}, "number of jobs"),
        ({"workers": 0}, "number of workers"),
        ({"prices": {"b": (1, 2)}}, "no agent here"),
        ({"prices": {"a": (1, float("nan"))}}, "two numbers"),
        ({"prices": {"a": 3}}, "two numbers"),
        ({"budget": Budget(cost=5)}, "needs a price for a"),
    ],
)
def test_senseless_options_are_refused(batch, options, said):
    with pytest.raises(HousewrightError, match=said):
        batch(Speaker(), **options)


def test_an_agent_given_twice_is_refused(batch):
    with pytest.raises(HousewrightError, match="given twice"):
        batch(Speaker(), Speaker())


def test_names_cannot_leave_the_folder_or_collide(batch, folder):
    names = ["../../x", "/etc", "..", ".", "", "a/b", "a\\b", "a:b", "a-b", "A-B", "con", "é" * 300, "\0", "\ud800"]  # fmt: skip
    speakers = [Speaker(name=name) for name in names[:4]]
    assert batch(*speakers, track=ToyTrack(dict.fromkeys(names, ""))).tally.passed == 4 * len(names)
    assert len(list(folder.glob("episodes/*/*/1/summary.json"))) == 4 * len(names)
    assert os.listdir(folder.parent) == ["batch"]
    assert len({safe_name(name).lower() for name in names}) == len(names)
    assert safe_name("con") != "con" and safe_name("starter-ranch-1") == "starter-ranch-1"


@given(st.text("aA-_+./\\: é\0", max_size=80))
def test_a_safe_name_is_short_plain_and_never_another_names(name):
    safe = safe_name(name)
    assert (
        0 < len(safe) <= 64 and safe.replace("+", "x").replace("-", "_").join("__").isidentifier()
    )
    assert safe == name or safe_name(safe) != safe
