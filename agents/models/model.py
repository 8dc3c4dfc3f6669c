"""The agent that asks a model."""

import json
import logging
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, reduce
from typing import Any

from ...base.limits import MEGABYTE
from ..agent import AgentError, AgentUnusable, Json, Question, QuestionTooLong, Reply
from . import anthropic, diagnosis, gemini, openai_chat, openai_responses
from .diagnosis import ONLY_RESPONSES, RequestRejected, too_long, with_advice
from .dialect import BrokenOff, Dialect
from .remedies import REMEDIES, Remedy
from .spec import ModelSpec
from .transport import Endpoint

DIALECTS: dict[str, Dialect] = {
    "chat": openai_chat,
    "responses": openai_responses,
    "anthropic": anthropic,
    "gemini": gemini,
}
# A server may hang up on a larger upload, which would pass for an outage.
LARGEST_REQUEST = {"anthropic": 32, "gemini": 20}  # MB

log = logging.getLogger("housewright")


class ModelAgent:
    """An agent that asks a model. It keeps no conversation, so episodes and threads can share it.

    It remembers only which changes to a request the server has needed.
    """

    def __init__(self, spec: ModelSpec) -> None:
        self._address = spec.address()
        self._key, self._endpoint = self._address.key(), Endpoint(self._address)
        if spec.key_env and not self._key:
            raise AgentUnusable(f"The variable that key_env names is empty. Set {spec.key_env}.")
        if self._address.owner == spec.provider and spec.provider.name == "anthropic":
            anthropic.refuse_sampling(spec)
        self.name = spec.model or self._unnamed_model(spec)
        self._spec = replace(spec, model=self.name)
        self._remedies: tuple[Remedy, ...] = ()
        self._warned = False

    def __call__(self, question: Question) -> Reply:
        try:
            reply = self._ask_in_supported_api(question)
        except (RequestRejected, QuestionTooLong) as refusal:
            raise with_advice(refusal, self._spec, question) from None
        if not self._address.owner and (
            warning := diagnosis.check_prompt_truncation(question, reply)
        ):
            reply = replace(reply, warning=warning)
            if not self._warned:
                log.warning("%s", warning)
            self._warned = True
        return (
            reply if reply.model and type(reply.model) is str else replace(reply, model=self.name)
        )

    def _ask_in_supported_api(self, question: Question) -> Reply:
        spec = self._spec
        if spec.provider.name == "anthropic" and not spec.max_tokens:
            return self._ask_with_highest_token_limit(question)
        if spec.provider.name != "openai" or spec.api:
            return self._ask(spec.api or spec.provider.name, spec, question)
        if question.tools and self._address.owner == spec.provider:
            return self._ask("responses", spec, question)
        try:
            return self._ask("chat", spec, question)
        except RequestRejected as refusal:
            if not ONLY_RESPONSES.search(refusal.said):
                raise
        reply = self._ask("responses", spec, question)
        self._spec = replace(spec, api="responses")
        return reply

    def _ask_with_highest_token_limit(self, question: Question) -> Reply:
        """Anthropic needs a limit, so it gets the highest that the model and its context allow."""
        limit = self._most_output
        while True:
            try:
                return self._ask("anthropic", replace(self._spec, max_tokens=limit), question)
            except (RequestRejected, QuestionTooLong) as refusal:
                if not (limit := anthropic.lowered(limit, getattr(refusal, "said", str(refusal)))):
                    raise
                if isinstance(refusal, RequestRejected):
                    self._most_output = limit

    @cached_property
    def _most_output(self) -> int:
        with suppress(AgentError):  # a gateway may not say
            route = anthropic.model_route(self._address.url, self.name)
            most = self._endpoint.look_up(route, anthropic.headers(self._key), tries=1)
            if isinstance(limit := most.get("max_tokens"), int) and limit > 0:
                return limit
        return anthropic.USUAL_OUTPUT

    def _ask(self, api: str, spec: ModelSpec, question: Question) -> Reply:
        wanted = DIALECTS[api].request(spec, question)
        for path, value in spec.body.items():
            wanted = _with(wanted, path.split("."), value)
        remedies, untried, first = self._remedies, list(REMEDIES), None
        while True:
            body = reduce(lambda body, remedy: remedy.change(body), remedies, wanted)
            try:
                reply = self._post(api, body)
            except RequestRejected as refusal:
                first = first or refusal
                if not (
                    remedy := next((r for r in untried if r.may_help(body, refusal.said)), None)
                ):
                    raise refusal if refusal.is_about(spec) else first from None
                untried.remove(remedy)
                remedies += (remedy,)
            else:
                self._remedies = remedies
                return reply

    def _post(self, api: str, body: Json) -> Reply:
        dialect, route = DIALECTS[api], DIALECTS[api].route(self._address.url, self.name)
        wasted: Counter[str] = Counter()  # on replies that were broken off, and are paid for too

        def whole(answer: Json) -> Json:
            try:
                dialect.reply(answer)
            except BrokenOff as broken:
                wasted.update(broken.usage)
                raise
            return answer

        def post(body: Json) -> Json:
            data = json.dumps(body).encode()
            if api in LARGEST_REQUEST and len(data) > LARGEST_REQUEST[api] * MEGABYTE:
                raise too_long(f"(a request may have {LARGEST_REQUEST[api]} MB)")
            headers = dialect.headers(self._key)
            return self._endpoint.request(route, headers, data, dialect.assembled, whole)

        answer = gemini.follow_continuations(post, body) if api == "gemini" else post(body)
        reply = dialect.reply(answer)
        wasted.update(reply.usage)
        return replace(reply, usage=dict(wasted))

    def _unnamed_model(self, spec: ModelSpec) -> str:
        cure = f"Name the model: use the agent {spec.provider.name}:MODEL"
        if spec.provider.name != "openai":
            raise AgentUnusable(f"{cure}.")
        if not self._address.owner:  # a self-hosted server usually has just one
            match self._endpoint.look_up("models", openai_chat.headers(self._key)):
                case {"data": [{"id": str(only)}]}:
                    return only
        raise AgentUnusable(f"{cure}." if spec.url else f"{cure}, or set OPENAI_MODEL.")


def _with(body: Any, path: list[str], value: Any) -> Any:
    if not path:
        return value
    fields = body if isinstance(body, dict) else {}
    return fields | {path[0]: _with(fields.get(path[0]), path[1:], value)}
