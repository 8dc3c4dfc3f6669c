"""Our requests and the mock's replies, with the vendors' SDKs as the oracle."""

import base64
import json
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import replace
from functools import cache
from pathlib import Path

import anthropic
import openai
import pytest
import requests
from google import genai
from housewright.agents.agent import (
    AgentUnusable,
    Exchange,
    Question,
    Reply,
    Tool,
    ToolCall,
    ToolResult,
)
from housewright.agents.loading import load_agent
from housewright.agents.models import gemini
from housewright.mock_model.faults import ERRORS, RESULTS
from housewright.mock_model.formats import SIGNATURE
from models import AGENTS, KEY, QUESTION, streamed
from openai.types.chat import completion_create_params
from openai.types.responses import response_create_params
from pydantic import TypeAdapter

ROOM = {"type": "object", "properties": {"room": {"type": "string"}}, "required": ["room"]}
CALLS = [ToolCall("a", "look", {"room": "hall"}), ToolCall("b", "look", {"room": "loft"})]
REQUESTS = {
    "chat": completion_create_params.CompletionCreateParamsStreaming,
    "responses": response_create_params.ResponseCreateParamsStreaming,
    "anthropic": anthropic.types.message_create_params.MessageCreateParamsStreaming,
}
REPLIES = {
    "/chat/completions": openai.types.chat.ChatCompletion,
    "/responses": openai.types.responses.Response,
    "/messages": anthropic.types.Message,
    "/models/m:generateContent": genai.types.GenerateContentResponse,
}
adapter = cache(TypeAdapter)


def unrolled(value):
    """Pydantic checks an iterable only as it is read."""
    if isinstance(value, dict):
        return {name: unrolled(each) for name, each in value.items()}
    return [unrolled(each) for each in value] if isinstance(value, list | Iterator) else value


def as_the_sdk_reads(api, request):
    """Without the fields that it does not know."""
    if api != "gemini":
        return unrolled(adapter(REQUESTS[api]).validate_python(request))
    kinds = {
        "contents": list[genai.types.Content],
        "systemInstruction": genai.types.Content,
        "tools": list[genai.types.Tool],
        "generationConfig": genai.types.GenerationConfig,
    }
    for name, value in request.items():
        adapter(kinds[name]).validate_json(json.dumps(value))  # these forbid unknown fields
    return request


@pytest.mark.parametrize("api", AGENTS)
def test_a_conversation_with_everything_in_it_fits_the_sdks_types(api, mock_model, picture):
    mock_model.replies = [Reply("", calls=CALLS), "first", "", "last"]
    agent = load_agent(f"{AGENTS[api]},url={mock_model.url},effort=low,max_tokens=900")
    question = Question(
        "Build.", [picture], system="Be brief.", tools=[Tool("look", "Looks.", ROOM)]
    )
    returns = [
        ("", [], [ToolResult("A lamp."), ToolResult("No such room.", failed=True)]),
        ("It fell.", [picture], []),
        ("Say something.", [], []),
    ]
    for told in returns:
        exchanges = [*question.exchanges, Exchange(agent(question), *told)]
        stored = json.dumps(replace(question, exchanges=exchanges).to_json())
        question = Question.from_json(json.loads(stored))
        assert question.exchanges == exchanges
    assert agent(question).text == "last"
    assert question.exchanges[0].reply.calls == CALLS

    *earlier, request = mock_model.requests
    assert as_the_sdk_reads(api, request) == request
    (field,) = request.keys() & {"messages", "input", "contents"}
    for before in earlier:
        assert request | {field: request[field][: len(before[field])]} == before  # append-only
    sent = json.dumps(request)
    assert sent.count(base64.b64encode(Path(picture).read_bytes()).decode()) == 2
    for text in (
        "Be brief.",
        "Looks.",
        "A lamp.",
        "No such room.",
        "It fell.",
        "(no reply)",
        "900",
    ):
        assert sent.count(text) == 1
    assert '"low"' in sent.lower() and "temperature" not in sent and "tool_choice" not in sent
    assert sent.count(SIGNATURE) == (0 if api == "chat" else 2)


@pytest.mark.parametrize("fault", [None, *RESULTS])
def test_the_mocks_replies_fit_the_sdks_types(fault, mock_model):
    mock_model.replies = [Reply("Looking.", calls=CALLS)]
    mock_model.faults = {fault: 1} if fault else {}
    request = {"model": "m", "messages": [{"role": "user", "content": "Build."}]}
    for route, kind in REPLIES.items():
        answer = requests.post(mock_model.url + route, json=request)
        assert kind.model_validate_json(answer.text).model_dump(exclude_none=True)


@pytest.mark.parametrize("fault", ERRORS)
def test_the_mocks_errors_fit_anthropics_type(fault, mock_model):
    mock_model.faults = {fault: 1}
    answer = requests.post(f"{mock_model.url}/messages", json={"model": "m"})
    assert anthropic.types.ErrorResponse.model_validate_json(answer.text).error.message


def ask_sdk(api, root):
    message = [{"role": "user", "content": "Build."}]
    if api == "gemini":
        with genai.Client(
            api_key=KEY, http_options={"base_url": root, "api_version": "v1beta"}
        ) as client:
            parts = client.models.generate_content_stream(model="m", contents="Build.")
            return "".join(part.text or "" for part in parts)
    if api == "anthropic":
        with (
            anthropic.Anthropic(api_key=KEY, base_url=root) as client,
            client.messages.stream(model="m", max_tokens=9, messages=message) as stream,
        ):
            return stream.get_final_text()
    with openai.OpenAI(api_key=KEY, base_url=f"{root}/v1") as client:
        if api == "responses":
            with client.responses.stream(model="m", input="Build.") as stream:
                return stream.get_final_response().output_text
        with client.chat.completions.stream(model="m", messages=message) as stream:
            return stream.get_final_completion().choices[0].message.content


@pytest.mark.parametrize("api", AGENTS)
def test_the_sdk_talks_to_the_mock_with_our_path_and_headers(api, mock_model, monkeypatch):
    names = ("Authorization", "x-api-key", "x-goog-api-key", "anthropic-version", "Content-Type")
    seen = []

    class Noting(mock_model.RequestHandlerClass):
        def do_POST(self):
            seen.append([self.path, *map(self.headers.get, names)])
            super().do_POST()

    mock_model.RequestHandlerClass, mock_model.replies = Noting, ["Hello."]
    root = mock_model.url.removesuffix("/v1")
    for provider, variable in (("ANTHROPIC", "ANTHROPIC"), ("GEMINI", "GOOGLE_GEMINI")):
        monkeypatch.setenv(f"{provider}_API_KEY", KEY)
        monkeypatch.setenv(f"{variable}_BASE_URL", root)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    assert ask_sdk(api, root) == load_agent(AGENTS[api])(QUESTION).text == "Hello."
    assert seen[0] == seen[1]


def test_geminis_finish_reasons_are_the_sdks():
    known = {reason.value for reason in genai.types.FinishReason}
    assert {*gemini.STOPS, *gemini.NOT_THE_MODELS, *gemini.UNFINISHED} - {None} <= known


@pytest.mark.parametrize("api", AGENTS)
@pytest.mark.parametrize("option", ["temperature", "top_p"])
def test_sampling_goes_to_a_vendor_only_if_its_sdk_has_it(api, option, monkeypatch):
    fields = (
        REQUESTS[api].__annotations__
        if api in REQUESTS
        else genai.types.GenerationConfig.model_fields
    )
    for provider in ("OPENAI", "ANTHROPIC", "GEMINI"):
        monkeypatch.setenv(f"{provider}_API_KEY", KEY)
    with nullcontext() if option in fields else pytest.raises(AgentUnusable, match=option):
        load_agent(f"{AGENTS[api]},{option}=0.5")


def test_the_sdk_and_we_go_on_from_geminis_token_alike(endpoint):
    def part(text, finish, **more):
        candidate = {
            "content": {"role": "model", "parts": [{"text": text}]},
            "finishReason": finish,
        }
        usage = {"promptTokenCount": 10, "candidatesTokenCount": 5}
        return streamed({"candidates": [candidate | more], "usageMetadata": usage})

    server = endpoint(
        *[part("im", "CONTINUATION", continuationToken="dG9rZW4="), part("port", "STOP")] * 2
    )
    reply = load_agent(f"gemini:m,url={server.url}")(QUESTION)
    assert (
        (reply.text, reply.stop)
        == (ask_sdk("gemini", server.url), "finished")
        == ("import", "finished")
    )
    assert reply.usage == {"input_tokens": 20, "output_tokens": 10}
    ours, theirs = (server.got[n].body for n in (1, 3))
    assert ours == {name: theirs[name] for name in ("contents", "continuationToken")}
