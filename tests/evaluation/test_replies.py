"""An episode's replies are saved as they come, and never asked for twice."""

import pytest
from housewright.agents.agent import AgentOutage, Reply, ToolCall
from housewright.base.errors import HousewrightError
from housewright.evaluation.environment import Environment, Observation, Step
from housewright.evaluation.episode import Episode
from housewright.evaluation.record import Record
from housewright.evaluation.replies import LOG
from housewright.evaluation.track import Track


class ThreeTurns(Environment):
    def reset(self, task):
        self.record, self.heard = Record(track="turns", task_id=task), []
        return Observation(task)

    def step(self, reply):
        self.heard.append(reply)
        return Step(Observation("Go on."), 0, len(self.heard) == 3)


def play(folder, agent):
    environment = ThreeTurns()
    Episode(Track, environment, environment.reset("t"), "a", folder).run(agent)
    return environment.heard


def answer(turn):
    return Reply(f"Turn {turn}", calls=[ToolCall("1", "look", {"at": "é\n"})])


@pytest.mark.parametrize("torn", [b"", b'{"format_version": 1, "reply": {"te'])
def test_a_resumed_episode_asks_only_what_was_not_answered(tmp_path, torn):
    asked = []

    def agent(question):
        asked.append(len(question.history))
        assert all(each["feedback"] == "Go on." for each in question.history)
        if asked == [0, 1]:
            raise AgentOutage("down")
        return answer(asked[-1])

    with pytest.raises(AgentOutage):
        play(tmp_path, agent)
    with (tmp_path / LOG).open("ab") as file:
        file.write(torn)
    assert play(tmp_path, agent) == play(tmp_path, agent) == list(map(answer, range(3)))
    assert asked == [0, 1, 1, 2]


@pytest.mark.parametrize(
    ("line", "said"), [('{"format_version": 2}', "Update Housewright"), ("[1]", "damaged")]
)
def test_replies_that_cannot_be_read_are_refused_and_kept(tmp_path, line, said):
    (tmp_path / LOG).write_text(line + "\n")
    with pytest.raises(HousewrightError, match=said):
        play(tmp_path, answer)
    assert (tmp_path / LOG).read_text() == line + "\n"
