"""Diagnoses an endpoint's errors, and detects a server that has cut the prompt."""

import json
import math
import re
from typing import Any

from ...base.keys import redact
from ...base.network import shown
from ..agent import AgentError, AgentOutage, AgentUnusable, Question, QuestionTooLong, Reply
from ..reasoning import without_reasoning
from .providers import Address
from .spec import ModelSpec

TEMPORARY_STATUSES = (408, 409, 429)
NO_CREDIT = re.compile(
    r"insufficient_quota|spend_limit|billing_(hard_limit|not_active|error)|credit balance"
    r"|specified (workspace )?API usage limits|credits are depleted|spending cap",
    re.IGNORECASE,
)
DAILY_QUOTA = re.compile(r"quotaId\W+[\w-]*PerDay")
# OpenAI's rate limit, when one request needs more than a whole minute's tokens.
OVER_THE_RATE = re.compile(r"Request too large for .* per min")
BAD_KEY = re.compile(r"API_KEY_INVALID|API key (not valid|expired)|invalid_api_key")
NO_MODEL = re.compile(
    r"model.{0,100}(not found|not exist)|(unknown|invalid|not a valid) model|^model: ",
    re.IGNORECASE,
)
TOO_LONG = re.compile(
    r"context.(length|window|size|limit)|prompt is too long|input token count.{0,20} exceeds"
    r"|maximum model length|payload size exceeds|`inputs` tokens",
    re.IGNORECASE,
)
POLICY = re.compile(r"content.(filter|policy)|invalid_prompt|policy_violation|_policy\"")
NO_IMAGES = re.compile(
    r"image|vision|multi.?modal|mmproj"
    r"|content.{0,40}(must be|should be|expected)( a)?( valid)? string",
    re.IGNORECASE,
)
ONLY_RESPONSES = re.compile(
    r"v1/responses|responses (api|endpoint)|not a chat model|not.{0,40}/chat/completions",
    re.IGNORECASE,
)
# What a server calls each option.
SIGNS = {
    "temperature": "temperature",
    "top_p": "top.?p",
    "effort": "effort|thinking.?level|reasoning",
    "max_tokens": "max.?(output.?|completion.?)?tokens",
}
# The HTTP status that an error's wording implies, when the error comes inside a 200.
KINDS = {
    "rate.?limit|RESOURCE_EXHAUSTED": 429,
    "authentication|permission|UNAUTHENTICATED": 401,
    "invalid|bad.?request|not.?found|unsupported|image|exceed_context": 400,
}
LONGEST_QUOTE = 300  # characters of a server's error that a message quotes

# Characters a token: prose has about 4.5, and code fewer.
SUSPECT, IMPLAUSIBLE = 5, 8
SMALLEST_CONTEXT, SLACK = 512, 8  # tokens
CURE = "Raise the server's context size: OLLAMA_CONTEXT_LENGTH in Ollama, --ctx-size in llama.cpp."


class RequestRejected(AgentError):
    """The endpoint rejected the request's form: an option that the model lacks, or images."""

    def __init__(self, message: str, said: str = "") -> None:
        super().__init__(message)
        self.said = said  # the whole body

    def is_about(self, spec: ModelSpec) -> str | None:
        """Returns the user's option that the rejection names, if any."""
        given = {name: sign for name, sign in SIGNS.items() if getattr(spec, name) is not None}
        given |= {f"body.{path}": re.escape(path.rpartition(".")[2]) for path in spec.body}
        return next(
            (name for name, sign in given.items() if re.search(sign, self.said, re.I)), None
        )


def diagnose(status: int, text: str, address: Address, sent: int | None = None) -> AgentError:
    """Classifies an HTTP error. `sent` is the real status, if `status` was read from the body."""
    text = text[:20_000]
    said, refused = f"({sent or status}: {server_message(text)})", 400 <= status < 500
    rejected = RequestRejected(f"The endpoint rejected the request {said}.", text)
    if status == 500 and re.search("image input is not supported", text):  # as llama.cpp says it
        return rejected
    if status in (400, 404, 405, 422) and ONLY_RESPONSES.search(server_message(text)):
        return rejected
    if 300 <= status < 400:
        return AgentUnusable(
            f"{shown(address.url)} redirects elsewhere ({status}), and a key never follows. "
            f"Set {address.url_setting} to the final address."
        )
    if status == 402 or (refused and NO_CREDIT.search(text)):
        return AgentUnusable(f"The account has no credit left {said}. Add some, then run again.")
    if status == 429 and DAILY_QUOTA.search(text):
        return AgentUnusable(f"Today's quota is used up {said}. Raise it, or run again tomorrow.")
    if status == 429 and OVER_THE_RATE.search(text):
        return AgentUnusable(
            f"One request is over the account's rate limit {said}. Raise it, or lower max_tokens."
        )
    if status == 413 or (refused and status not in TEMPORARY_STATUSES and TOO_LONG.search(text)):
        return too_long(said)
    if status in TEMPORARY_STATUSES or status >= 500:
        trouble = "is limiting the rate" if status == 429 else "is out of order"
        return AgentOutage(f"The endpoint {trouble} {said}. Run again later.")
    if status in (400, 403) and POLICY.search(text):
        return AgentError(f"The endpoint's policy blocked this prompt {said}. Try another task.")
    if status in (401, 403) or BAD_KEY.search(text):
        return AgentUnusable(f"The endpoint refused the key {said}. {address.key_cure}")
    if "model_not_found" in text or NO_MODEL.search(server_message(text)):
        return AgentUnusable(
            f"The endpoint does not know this model {said}. Check the model's name."
        )
    if status == 404 and NO_IMAGES.search(server_message(text)):  # a router has no such provider
        return rejected
    if status in (404, 405):
        return AgentUnusable(
            f"There is no API at {shown(address.url)} for this model {said}. "
            f"Check {address.url_setting}; it usually ends in /v1."
        )
    return rejected


def too_long(detail: str) -> QuestionTooLong:
    return QuestionTooLong(f"The conversation is too long for the model {detail}.")


def with_advice(refusal: AgentError, spec: ModelSpec, question: Question) -> AgentError:
    """Returns the error with advice that fits the request and the server's answer."""
    has_images = spec.images and any([question.images, *(e.images for e in question.exchanges)])
    if not isinstance(refusal, RequestRejected):
        cures = ["allow fewer attempts"] * bool(question.exchanges)
        cures += ["lower max_tokens"] * bool(spec.max_tokens) + ["add images=off"] * has_images
        return QuestionTooLong(f"{refusal} {', or '.join(['Use a larger context', *cures])}.")
    if option := refusal.is_about(spec):
        cure = f"Change the option {option}, or leave it out."
    elif has_images and NO_IMAGES.search(server_message(refusal.said)):
        cure = "For a model that takes no images, add images=off."
    elif ONLY_RESPONSES.search(refusal.said) and spec.api == "chat":
        cure = "Leave out api=chat."
    else:
        cure = "Check the model's name and options against the server's documentation."
    # A rejected first request would be rejected in every episode.
    return (AgentError if question.exchanges else AgentUnusable)(f"{refusal} {cure}")


def status_within(answer: Any) -> int | None:
    """Returns the status of an error inside a 200 response. An unknown kind counts as a 500."""
    if not (error := isinstance(answer, dict) and answer.get("error")):
        return None
    fields = error if isinstance(error, dict) else {}
    if re.fullmatch(r"[45]\d\d", code := str(fields.get("code"))):
        return int(code)
    if any(sign.search(json.dumps(error)) for sign in (NO_CREDIT, BAD_KEY, TOO_LONG, POLICY)):
        return 400
    kind = " ".join(str(fields.get(name)) for name in ("code", "type", "status"))
    return next((status for sign, status in KINDS.items() if re.search(sign, kind, re.I)), 500)


def server_message(text: str) -> str:
    """Extracts a short message from an error's JSON or HTML body, with any key redacted."""
    try:
        said = json.loads(text)
        said = said[0] if isinstance(said, list) and said else said
        for key in ("error", "message", "detail"):
            said = said.get(key, said) if isinstance(said, dict) else said
    except (ValueError, RecursionError):
        said = re.sub(r"<[^<>]*>", " ", text[:20_000])
    printable = re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", redact(str(said)))
    return " ".join(printable.split())[:LONGEST_QUOTE] or "nothing more"


def check_prompt_truncation(question: Question, reply: Reply) -> str:
    """Warns if the server counted too few input tokens; raises if it clearly cut the prompt."""
    said = (without_reasoning(each.reply.text) or "" for each in question.exchanges)
    texts = [question.system, question.prompt, *said, *(each.told for each in question.exchanges)]
    # A run of blanks is one token.
    size = sum(len(" ".join(text.split())) for text in texts)
    if not (read := reply.usage.get("input_tokens")):
        return ""
    count = f"The server read {read:,} tokens of a conversation of {size:,} characters"
    is_a_context = (
        read >= SMALLEST_CONTEXT - SLACK and abs(read - 2 ** round(math.log2(read))) <= SLACK
    )
    if is_a_context and size > SUSPECT * read:
        raise AgentUnusable(f"{count}, so it has cut the prompt to its context. {CURE}")
    if size > IMPLAUSIBLE * read:
        return f"The server counts so few tokens that it may have cut the prompt. {CURE}"
    return ""
