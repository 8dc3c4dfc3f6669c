import pytest
import requests
from housewright.agents.agent import Question
from housewright.agents.loading import load_agent
from housewright.base.errors import HousewrightError
from housewright.mock_model.server import MockModel
from housewright.tracks.frame.scripts import BadReply, extract_script
from models import AGENTS, QUESTION

SCRIPT = "```python\nimport bpy\n" + "print(1)\n" * 9 + "```"


@pytest.mark.parametrize("api", AGENTS)
def test_bad_replies_are_results_and_are_not_retried(api, mock_model):
    agent, mock_model.replies = load_agent(f"{AGENTS[api]},url={mock_model.url}"), [SCRIPT]
    told = {"cut-off": "cut off", "refusal": "refused", "empty": "empty", "prose": "no Python"}
    for fault, message in told.items():
        mock_model.faults = {fault: 1}
        with pytest.raises(BadReply, match=message):
            extract_script(agent(QUESTION))
    mock_model.faults = {"crash": 1}
    assert "raise RuntimeError" in extract_script(agent(QUESTION))
    assert mock_model.answered.total() == 5
    mock_model.faults = {}
    short = load_agent(f"{AGENTS[api]},url={mock_model.url},max_tokens=3")(QUESTION)
    assert (short.stop, short.usage["output_tokens"]) == ("cut_off", 3)


def test_the_models_results_depend_on_the_seed_and_the_conversation_alone(serve):
    def replies(agent, order, seed=1, **outages):
        faults = {"cut-off": 0.3, "crash": 0.3, **outages}
        server = serve(MockModel(0, [SCRIPT], faults=faults, seed=seed))
        ask = load_agent(f"{agent},url={server.url}")
        texts = {n: ask(Question(f"House {n}")).text for n in order}
        assert server.answered.total() == len(texts) and bool(server.failed) == bool(outages)
        return texts

    calm = replies("openai:m", range(20))
    assert len(set(calm.values())) == 3
    assert calm == replies("anthropic:m", reversed(range(20)), **{"429": 0.2, "500": 0.1})
    assert calm != replies("openai:m", range(20), seed=2)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"faults": {"418": 1}}, "no fault '418'. Choose from"),
        ({"faults": {"429": 20}}, "from 0 to 1"),
        ({"faults": {"429": 0.6, "500": 0.6}}, "429, 500 are over 1"),
        ({"delay": -1}, "0 or more"),
    ],
)
def test_bad_settings(settings, message):
    with pytest.raises(HousewrightError, match=message):
        MockModel(0, **settings)


def test_bad_requests(mock_model):
    for body in ("{", "[]", "{}", '{"messages": [1]}'):
        assert requests.post(f"{mock_model.url}/chat/completions", data=body).status_code == 400
    assert "/v1 as the base" in requests.post(f"{mock_model.url}/x", data="{}").text
