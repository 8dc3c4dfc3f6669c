"""Users' own classes and functions."""

import abc
import json
from pathlib import Path

import pytest
from housewright.agents.agent import AgentRaised, AgentUnusable, Exchange, Question, Reply
from housewright.agents.loading import load_agent, named_agents
from housewright.base.errors import HousewrightError
from places import ROOT

FIRST = Question("Build.", ["front.png"], system="Be brief.")
SECOND = Question(
    "Build.", ["front.png"], [], [Exchange(Reply("a"), "It fell.", ["red.png"])], "Be brief."
)


@pytest.fixture
def backend():
    class Noting:
        made = []

        def __init__(self):
            self.heard, self.fails = [], False
            self.made.append(self)

        def start_session(self, system_prompt):
            self.heard.append(system_prompt)

        def generate(self, prompt, images=None):
            self.heard.append((prompt, images))
            if self.fails:
                raise OSError("offline")
            return "a"

    return Noting


def test_each_episode_has_its_own_instance_which_hears_each_thing_once(backend):
    make = named_agents(backend, {})[0].load()
    one, other = make(), make()
    assert not backend.made
    one(FIRST), other(Question("Another.")), one(SECOND)
    assert [each.heard for each in backend.made] == [
        ["Be brief.", ("Build.", [Path("front.png")]), ("It fell.", [Path("red.png")])],
        ["Do as the user asks.", ("Another.", [])],
    ]


def test_after_a_resume_or_an_error_a_new_session_reads_the_conversation_so_far(backend):
    load_agent(backend)(SECOND)
    agent = load_agent(backend)
    agent(FIRST)
    resumed, failed = backend.made
    failed.fails = True
    with pytest.raises(AgentRaised, match=r"OSError: offline \(line \d+ of test_backends.py"):
        agent(SECOND)
    failed.fails = False
    agent(SECOND)
    so_far = "Build.\n\n# Your reply 1\na\n\n# The answer to reply 1\nIt fell."
    expected = ["Be brief.", (so_far, [Path("front.png"), Path("red.png")])]
    assert resumed.heard == failed.heard[-2:] == expected


@pytest.mark.parametrize(
    ("changes", "kind", "message"),
    [
        ({"start_session": None}, HousewrightError, r"def start_session\(self, system_prompt\)"),
        ({"generate": lambda self, prompt: ""}, HousewrightError, r"def generate\(self, prompt, images\)"),
        ({"generate": abc.abstractmethod(lambda self, p, i: "")}, HousewrightError, "def generate"),
        ({"__init__": lambda self, key: None}, HousewrightError, "no arguments"),
        ({"__init__": lambda self: {}["MY_KEY"]}, AgentUnusable, r"Mine\(\) raised KeyError"),
        ({"generate": staticmethod(lambda prompt, images: None)}, AgentRaised, "returned NoneType"),
    ],
)  # fmt: skip
def test_a_faulty_class_is_told_its_fault(backend, changes, kind, message):
    with pytest.raises(HousewrightError, match=message) as raised:
        load_agent(type("Mine", (backend,), changes))(FIRST)
    assert raised.type is kind


def test_a_function_gets_the_step_asked_for_and_the_last_pictures():
    question = Question("Build.", ["front.png"], [], SECOND.exchanges, request="The roof.")
    reply = load_agent(lambda prompt, images, _: repr((prompt, images)))(question)
    assert reply.text == repr(("Build.\n\n# Now\nThe roof.", ["front.png", "red.png"]))


def test_the_example_remembers_its_conversation(cli):
    agent = f"{ROOT / 'examples' / 'my_backend.py'}:MyBackend"
    summary = json.loads(cli("run", "--agent", agent, "--max-retries", 2, "--json").stdout)
    assert [entry["member_count"] for entry in summary["history"]] == [1, 2]
