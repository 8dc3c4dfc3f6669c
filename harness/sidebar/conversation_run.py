"""A conversation that advances whenever its reply has come, so that Blender stays responsive."""

import time
from collections.abc import Callable

from ...agents.agent import AgentError
from ..conversation import Conversation
from .models import chosen_agent, start_agent


class ConversationRun:
    def __init__(self, track: str, begin: Callable[[str], Conversation[None]]) -> None:
        """`begin` is given the agent's name. Its conversation ends by showing the result."""
        name = chosen_agent()
        self._agent = start_agent(name, track)
        self._conversation, self.over, self.thinking = begin(name), False, False
        self._turn, self._asked_at = 0, 0.0

    @property
    def status(self) -> str:
        return f"Turn {self._turn}, {self._agent.doing} {time.monotonic() - self._asked_at:.0f} s"

    def ask(self) -> None:
        self._go_on(next, self._conversation)

    def advance(self) -> bool:
        """Returns whether the conversation is over."""
        try:
            if self.thinking and (reply := self._agent.reply()):
                self._go_on(self._conversation.send, reply)
        except AgentError as error:
            self._go_on(self._conversation.throw, error)
        return self.over

    def close(self) -> None:
        self._agent.close()
        self._conversation.close()

    def _go_on(self, step: Callable[..., object], value: object) -> None:
        try:
            self._agent.ask(step(value))  # type: ignore[arg-type]
            self._turn, self._asked_at, self.thinking = self._turn + 1, time.monotonic(), True
        except StopIteration:
            self.over, self.thinking = True, False
