"""A conversation's replies are saved as they come, and never asked for twice."""

import pytest
from housewright.agents.agent import AgentOutage, Question, Reply, ToolCall
from housewright.base.errors import HousewrightError
from housewright.harness.conversation import REPLIES, Journal, drive


def three_turns(folder):
    journal, heard = Journal(folder), []
    for turn in "abc":
        heard.append((yield from journal.ask(Question(turn))))
    return heard


def answer(question):
    return Reply(question.prompt.upper(), calls=[ToolCall("1", "look", {"at": "é\n"})])


@pytest.mark.parametrize("torn", [b"", b'{"format_version": 1, "reply": {"te'])
def test_a_resumed_conversation_asks_only_what_was_not_answered(tmp_path, torn):
    asked = []

    def agent(question):
        asked.append(question.prompt)
        if asked == ["a", "b"]:
            raise AgentOutage("down")
        return answer(question)

    with pytest.raises(AgentOutage):
        drive(three_turns(tmp_path), agent)
    with (tmp_path / REPLIES).open("ab") as file:
        file.write(torn)
    whole = [answer(Question(turn)) for turn in "abc"]
    assert drive(three_turns(tmp_path), agent) == whole
    assert drive(three_turns(tmp_path), agent) == whole
    assert asked == ["a", "b", "b", "c"]


@pytest.mark.parametrize(
    ("line", "said"), [('{"format_version": 2}', "Update Housewright"), ("[1]", "damaged")]
)
def test_replies_that_cannot_be_read_are_refused_and_kept(tmp_path, line, said):
    (tmp_path / REPLIES).write_text(line + "\n")
    with pytest.raises(HousewrightError, match=said):
        drive(three_turns(tmp_path), answer)
    assert (tmp_path / REPLIES).read_text() == line + "\n"
