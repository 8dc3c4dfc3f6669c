"""An episode that is stopped at any write goes on to the same end, and pays for no reply twice."""

import itertools
import json
from pathlib import Path

import pytest
from housewright.agents.agent import AgentOutage, QuestionTooLong, Reply
from housewright.evaluation.episode import Episode
from housewright.sandbox.sandbox import Sandbox
from housewright.taskpack.frame.catalog import Catalog
from housewright.tracks.frame.judge import Judge
from housewright.tracks.frame.protocols import environment_for
from housewright.tracks.frame.settings import Settings, StepLimits
from housewright.tracks.frame.track import FrameTrack
from scripts import PRELUDE

SILL = PRELUDE + "timber('Sill', (2, 0.2, 0.2), (0, 0, 0.1))\n"
REPLIES = {
    "iterative": [SILL, SILL],
    "managed": ['{"construction_order": ["a", "b"]}', SILL, SILL],
}


class Killed(BaseException):
    pass


@pytest.fixture(scope="module")
def sandbox():
    with Sandbox("T") as sandbox:
        yield sandbox


@pytest.fixture
def episode(sandbox, tmp_path):
    (tmp_path / "T").mkdir()
    (tmp_path / "T/constraints.json").write_text("{}")
    catalog = Catalog(tmp_path / "T")

    def episode(agent, folder, protocol="iterative"):
        settings = Settings(2, protocol, steps=StepLimits(tries=1))
        environment = environment_for(settings, catalog, sandbox, Judge())
        opening = environment.reset(catalog.task())
        Episode(FrameTrack, environment, opening, "test", tmp_path / folder).run(agent)
        return environment.record

    return episode


def outcome(summary):
    steps = [(each.status, each.member_count, each.feedback) for each in summary.history]
    return summary.status, summary.finished, summary.usage, steps


@pytest.mark.parametrize("protocol", REPLIES)
def test_killed_after_any_write(episode, protocol, tmp_path, monkeypatch):
    asked, move = [], Path.replace

    def agent(question):
        attempt = len(question.history) + 1
        assert not (folder / f"attempts/attempt_{attempt}/reply.json").exists()
        asked.append([(each.reply.text, each.told) for each in question.exchanges])
        return Reply(REPLIES[protocol][attempt - 1], usage={"output_tokens": 10})

    folder = tmp_path / "whole"
    expected, conversation = outcome(episode(agent, folder, protocol)), asked[-1]
    assert expected[3][-1][1] == 2  # the second sill joined the first

    for last in itertools.count(1, 2 if protocol == "managed" else 1):
        folder, writes = tmp_path / f"killed-{last}", itertools.count(1)

        def move_or_die(draft, path, writes=writes, last=last):
            if next(writes) > last:
                raise Killed
            return move(draft, path)

        with monkeypatch.context() as patch:
            patch.setattr(Path, "replace", move_or_die)
            try:
                episode(agent, folder, protocol)
                break
            except Killed:
                pass
        assert outcome(episode(agent, folder, protocol)) == expected
        assert asked[-1] == conversation
        stored = json.loads((folder / "results.json").read_text())
        assert stored == json.loads((tmp_path / "whole/results.json").read_text())
    assert last > 15


def test_an_outage_is_asked_again_and_a_finished_run_is_not(episode):
    def agent(question):
        if len(question.history) == 1 and next(outages, None):
            raise AgentOutage("The endpoint is down.")
        return Reply(SILL)

    outages = iter([True])
    with pytest.raises(AgentOutage):
        episode(agent, "a")
    summary = episode(agent, "a")
    assert [(each.status, each.member_count) for each in summary.history] == [
        ("failed", 1),
        ("failed", 2),
    ]
    assert outcome(episode(None, "a")) == outcome(summary)


def test_a_context_filled_with_failures_is_the_models_failure(episode):
    def agent(question):
        if question.history:
            raise QuestionTooLong("It does not fit.")
        return Reply(SILL)

    summary = episode(agent, "a")
    assert (summary.status, summary.finished) == ("failed", True)
    assert "It does not fit." in summary.warnings[-1]
