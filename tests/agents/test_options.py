"""The `--agent` string of a model: its options, and where a key may go."""

import base64
import io
import random
from dataclasses import replace

import pytest
from housewright.agents.agent import AgentError, AgentUnusable, Question, QuestionTooLong, Tool
from housewright.agents.loading import agent_identity, as_model, load_agent
from housewright.agents.models import dialect
from housewright.agents.models.providers import PROVIDERS
from housewright.base.errors import HousewrightError
from models import AGENTS, KEY, QUESTION, completion, error
from PIL import Image


@pytest.fixture
def hosted(mock_model, monkeypatch):
    """The mock stands where OpenAI's own API would."""
    monkeypatch.setitem(PROVIDERS, "openai", replace(PROVIDERS["openai"], hosted=mock_model.url))
    monkeypatch.delenv("OPENAI_BASE_URL")
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    return mock_model


def test_options_reach_the_request_and_nothing_else_does(mock_model):
    load_agent("openai")(QUESTION)
    load_agent(
        ' OpenAI:org/m:7b , Max-Tokens = 50, temperature=0, body.stop=["a,b", "c"],'
        "body.chat_template_kwargs.enable_thinking=false,body.service_tier=flex,"
    )(QUESTION)
    load_agent(f"gemini:models/m,url={mock_model.url},top_p=.9,body.generationConfig.seed=1")(
        QUESTION
    )
    plain, full, gemini = mock_model.requests
    streaming = {"stream": True, "stream_options": {"include_usage": True}}
    assert (
        plain == {"model": "mock", "messages": [{"role": "user", "content": "Build."}]} | streaming
    )
    assert full == plain | {
        "model": "org/m:7b",
        "max_tokens": 50,
        "temperature": 0,
        "stop": ["a,b", "c"],
        "chat_template_kwargs": {"enable_thinking": False},
        "service_tier": "flex",
    }
    assert gemini["generationConfig"] == {"topP": 0.9, "seed": 1}


@pytest.mark.parametrize(
    "spec", ["openai,url={}", "openai:url={}/", "openai:,url={}/chat/completions"]
)
def test_a_server_with_one_model_needs_no_name(spec, mock_model, monkeypatch):
    monkeypatch.setenv("OPENAI_MODEL", "meant-for-another-server")
    assert load_agent(spec.format(mock_model.url))(QUESTION).model == "mock"


@pytest.mark.parametrize("api", AGENTS)
def test_images_can_be_switched_off(api, mock_model, picture):
    load_agent(f"{AGENTS[api]},url={mock_model.url},images=off")(Question("Build.", [picture]))
    assert "png" not in str(mock_model.requests) and "not shown" in str(mock_model.requests)


def test_the_hosted_api_gets_the_newer_limit_and_responses_for_tools(hosted):
    agent = load_agent("openai:m,max_tokens=50")
    agent(QUESTION)
    agent(Question("Look.", tools=[Tool("look", "Looks.", {"type": "object"})]))
    assert hosted.requests[0]["max_completion_tokens"] == hosted.requests[1]["max_output_tokens"]


def test_a_gateway_that_refuses_the_older_limit_gets_the_newer_from_then_on(endpoint):
    server = endpoint(error(400, "Use 'max_completion_tokens' instead."), completion())
    agent = load_agent(f"openai:m,url={server.url},max_tokens=50")
    agent(QUESTION), agent(QUESTION)
    limits = [name for got in server.got for name in got.body if "tokens" in name]
    assert limits == ["max_tokens", "max_completion_tokens", "max_completion_tokens"]


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("openai:m,efort=low", "no option efort. There are effort"),
        ("openai:m,max_tokens=0", "whole number"),
        ("openai:m,temperature=nan", "a number"),
        ("openai:m,images=maybe", "on or off"),
        ("openai:m,effort=low,effort=high", "twice"),
        ("openai:m?effort=low", "after commas"),
        ("openai:m,body.stream=true", "cannot be set"),
        ("openai:m,url=localhost:8000", "such as http://"),
        ("openai:m,url=http://localhost:port", "no address"),
        ("gemini:m,api=chat", "Only the openai"),
        ("anthropic:m", "Set ANTHROPIC_API_KEY"),
        ("gemini:m", "Set GEMINI_API_KEY"),
        ("examples.openai_agent:generate", "Set OPENAI_API_KEY"),
        ("gemini,url=http://127.0.0.1:1", "gemini:MODEL"),
        ("openai:m,url=http://127.0.0.1:1,key_env=UNSET_KEY", "Set UNSET_KEY"),
    ],
)
def test_a_bad_option_is_named_before_any_request(spec, message):
    with pytest.raises(AgentUnusable, match=message):
        load_agent(spec)


@pytest.mark.parametrize(
    "spec",
    [
        "openai:m,key=hunter2",
        "openai:m,API_KEY = hunter2",
        "openai:m,body.auth_token=hunter2",
        "openai:m,key_env=hunter2",
        "openai:m,url=http://me:hunter2@127.0.0.1/v1",
        "gemini:m,url=http://127.0.0.1/?k=hunter2",
        "anthropic:sk-ant-hunter2-0123456789abcdef",
        "openai:hunter2.0123456789abcdef",
        "opnai:m,key=hunter2",
        "sk-ant-hunter2-0123456789abcdef",
    ],
)
def test_a_key_in_the_name_is_refused_and_not_repeated(spec, monkeypatch):
    monkeypatch.setenv("MY_KEY", "hunter2.0123456789abcdef")
    with pytest.raises(HousewrightError) as raised:
        load_agent(spec)
    assert "hunter2" not in str(raised.value) and "Set OPENAI" not in str(raised.value)


def test_a_key_goes_only_where_it_was_meant_to(endpoint, monkeypatch, tmp_path, dead_address):
    usual, other = endpoint(completion()), endpoint(completion())
    (tmp_path / "netrc").write_text("default login me password meant-for-ftp")
    settings = {"OPENAI_BASE_URL": usual.url, "OPENAI_API_KEY": f"{KEY}\r\n", "OTHER_KEY": "other"}
    settings |= {"NETRC": str(tmp_path / "netrc"), "http_proxy": dead_address, "NO_PROXY": ""}
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    for options in (
        "",
        f",url={usual.url}/v2",
        f",url={other.url}",
        f",url={other.url},key_env=OTHER_KEY",
    ):
        load_agent(f"openai:m{options}")(QUESTION)
    sent = [got.headers["Authorization"] for got in usual.got + other.got]
    assert sent == [f"Bearer {KEY}", f"Bearer {KEY}", None, "Bearer other"]


def test_a_redirect_is_not_followed(endpoint, monkeypatch):
    elsewhere = endpoint(completion())
    monkeypatch.setenv("ANTHROPIC_BASE_URL", endpoint((307, "", {"Location": elsewhere.url})).url)
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    with pytest.raises(AgentUnusable, match=r"redirects.*ANTHROPIC_BASE_URL"):
        load_agent("anthropic:m")(QUESTION)
    assert not elsewhere.got


@pytest.mark.parametrize("key", ["sk-ant-api03-abcdef", "sk-abc\ndef", "sk-abc…"])
def test_another_vendors_key_or_a_garbled_one_is_not_sent(key, hosted, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", key)
    with pytest.raises(AgentUnusable, match="Set OPENAI_API_KEY"):
        load_agent("openai:m")


def test_a_gateways_query_and_password_are_sent_but_never_shown(endpoint, monkeypatch):
    server = endpoint((404, ""))
    monkeypatch.setenv("OPENAI_BASE_URL", server.url.replace("//", "//me:pw@") + "/v1/?code=abc")
    with pytest.raises(AgentUnusable, match=f"no API at {server.url}/v1 for"):
        load_agent("openai:m")(QUESTION)
    assert server.got[0].path == "/v1/chat/completions?code=abc"
    assert server.got[0].headers["Authorization"] == "Basic bWU6cHc="


def test_an_agents_identity_has_what_its_name_hides(monkeypatch, tmp_path):
    monkeypatch.setenv("OPENAI_MODEL", "one")
    assert agent_identity("openai,effort=low") == {"model": "one"} and not as_model("baseline")
    file = tmp_path / "mine.py"
    for spec in (f"script:{file}", f"{file}:generate"):
        file.write_text("a = 1")
        before = agent_identity(spec)
        file.write_text("a = 2")
        assert before != agent_identity(spec) == agent_identity(spec)


def test_a_picture_is_made_to_fit(tmp_path, monkeypatch):
    def sent(picture):
        picture.save(tmp_path / "a.png")
        return base64.b64decode(dialect.encoded(str(tmp_path / "a.png")))

    assert Image.open(io.BytesIO(sent(Image.new("L", (4000, 100))))).size == (2000, 50)
    monkeypatch.setattr(dialect, "LARGEST", 5000)
    assert (
        1000
        < len(sent(Image.frombytes("L", (100, 100), random.Random(0).randbytes(10**4))))
        <= 5000
    )
    (tmp_path / "a.png").write_text("no picture")
    with pytest.raises(AgentError, match="Cannot send the image"):
        dialect.encoded(str(tmp_path / "a.png"))


def test_a_request_that_is_too_large_is_not_sent(mock_model):
    with pytest.raises(QuestionTooLong, match="20 MB"):
        load_agent(f"gemini:m,url={mock_model.url}")(Question("x" * 21 * 2**20))
    assert not mock_model.requests
