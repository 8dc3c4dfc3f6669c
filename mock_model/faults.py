"""The ways in which the mock can fail, and each provider's answer for each."""

import random
from collections.abc import Mapping
from dataclasses import replace

from ..agents.agent import Json, Reply, ToolCall
from ..base.errors import HousewrightError

CRASH = '```python\nimport bpy\n\nprint("Framing")\nraise RuntimeError("The mock crashes.")\n```\n'

# The model's own results depend only on the seed and the conversation, so a resumed batch
# meets the same ones. Any other fault is drawn afresh for each request.
RESULTS = ("cut-off", "crash", "refusal", "empty", "prose", "broken-call")
ERRORS = ("429", "500", "529", "no-credit", "bad-key", "no-model", "too-long", "rejected")
BREAKS = ("html-502", "not-json", "disconnect", "broken-off", "hang")
FAULTS = (*RESULTS, *ERRORS, *BREAKS)


def check(faults: Mapping[str, float]) -> None:
    for name, share in faults.items():
        if name not in FAULTS:
            raise HousewrightError(f"There is no fault {name!r}. Choose from {', '.join(FAULTS)}.")
        if not 0 <= share <= 1:
            raise HousewrightError(f"The share of {name} is {share}. Give one from 0 to 1.")
    for group in (RESULTS, ERRORS + BREAKS):
        chosen = [name for name in faults if name in group]
        if round(sum(faults[name] for name in chosen), 9) > 1:
            raise HousewrightError(f"The shares of {', '.join(chosen)} are over 1. Lower them.")


def draw(faults: Mapping[str, float], among: tuple[str, ...], dice: random.Random) -> str | None:
    left = dice.random()
    for name in among:
        left -= faults.get(name, 0)
        if left < 0:
            return name
    return None


def spoil(reply: Reply, result: str | None) -> Reply:
    match result:
        case "cut-off":
            return Reply(reply.text[: len(reply.text) // 2], "cut_off")
        case "crash":
            return Reply(CRASH)
        case "refusal":
            return Reply("I cannot help with that.", "refused")
        case "empty":
            return Reply("")
        case "prose":
            return Reply("I would begin with the sills, and then raise the walls.")
        case "broken-call":
            return replace(reply, calls=[ToolCall("call_broken", "no_such_tool", '{"room": ')])
    return reply


MESSAGES = {
    "429": "Too many requests this minute.",
    "500": "Something went wrong.",
    "529": "Overloaded.",
    "no-credit": "The account is at its limit.",
    "bad-key": "This key is not accepted.",
    "rejected": "This model takes no images.",
}
OPENAI = {
    "429": (429, "rate_limit_exceeded"),
    "500": (500, "server_error"),
    "529": (503, "server_error"),
    "no-credit": (429, "insufficient_quota"),
    "bad-key": (401, "invalid_api_key"),
    "no-model": (404, "model_not_found"),
    "too-long": (400, "context_length_exceeded"),
    "rejected": (400, "invalid_value"),
}
ANTHROPIC = {
    "429": (429, "rate_limit_error"),
    "500": (500, "api_error"),
    "529": (529, "overloaded_error"),
    "no-credit": (429, "rate_limit_error"),
    "bad-key": (401, "authentication_error"),
    "no-model": (404, "not_found_error"),
    "too-long": (400, "invalid_request_error"),
    "rejected": (400, "invalid_request_error"),
}
GEMINI = {
    "429": (429, "RESOURCE_EXHAUSTED"),
    "500": (500, "INTERNAL"),
    "529": (503, "UNAVAILABLE"),
    "no-credit": (429, "RESOURCE_EXHAUSTED"),
    "bad-key": (400, "INVALID_ARGUMENT"),
    "no-model": (404, "NOT_FOUND"),
    "too-long": (400, "INVALID_ARGUMENT"),
    "rejected": (400, "INVALID_ARGUMENT"),
}


def openai(fault: str, model: str) -> tuple[int, Json]:
    status, code = OPENAI[fault]
    said = MESSAGES | {"no-model": f"There is no {model}.", "too-long": "Too many tokens."}
    return status, {"error": {"message": said[fault], "type": code, "param": None, "code": code}}


def anthropic(fault: str, model: str) -> tuple[int, Json]:
    status, kind = ANTHROPIC[fault]
    said = MESSAGES | {"no-model": f"model: {model}", "too-long": "prompt is too long"}
    error: Json = {"type": kind, "message": said[fault]}
    if fault == "no-credit":
        code = {"error_code": "enforced_spend_limit_reached"}
        error |= {**code, "details": code}
    return status, {"type": "error", "error": error}


def gemini(fault: str, model: str) -> tuple[int, Json]:
    status, kind = GEMINI[fault]
    said = MESSAGES | {
        "no-model": f"models/{model} is not found.",
        "too-long": "The input token count exceeds the maximum.",
    }
    daily = [{"quotaId": "GenerateRequestsPerDayPerProjectPerModel"}]
    details = {
        "429": [_detail("RetryInfo", retryDelay="0s")],
        "no-credit": [_detail("QuotaFailure", violations=daily)],
        "bad-key": [_detail("ErrorInfo", reason="API_KEY_INVALID")],
    }
    error = {"code": status, "message": said[fault], "status": kind}
    return status, {"error": error | {"details": details.get(fault, [])}}


def _detail(kind: str, **fields: object) -> Json:
    return {"@type": f"type.googleapis.com/google.rpc.{kind}", **fields}
