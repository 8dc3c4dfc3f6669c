"""The process that runs the sidebar's agent, since Blender supports no lasting thread.

It reads one question a line, and writes each answer to a file, apart from whatever the agent
prints. It runs in a user's own Python too, with none of our packages.
"""

import json
import os
import queue
import sys
import threading
import traceback
from importlib import import_module
from pathlib import Path
from typing import Any

from ..base.child import private_stdin
from ..base.errors import HousewrightError
from ..base.files import write_json
from ..base.keys import redact
from .agent import Agent, Question, on_characters_received
from .loading import is_users_own, load_agent

ARRIVED = "arrived"  # a file whose size is the number of the reply's characters so far


def main(spec: str, built_in: str, answer_file: str, libraries: str) -> None:
    """`built_in` is the module that has the track's `AGENTS`."""
    sys.path.append(libraries)  # a user's own Python may lack the one that reads the agent's file
    import bs4  # noqa: F401

    sys.path.pop()
    lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    questions = private_stdin()

    def listen() -> None:
        for line in questions:
            lines.put(line)
        os._exit(0)  # Blender is gone

    threading.Thread(target=listen, daemon=True).start()
    arrived = Path(answer_file).with_name(ARRIVED).open("ab", buffering=0)
    on_characters_received.set(lambda characters: arrived.write(bytes(characters)))
    agent: Agent | None = None
    while True:
        asked = Question.from_json(json.loads(lines.get()))
        arrived.truncate(0)
        answer: dict[str, Any]
        try:
            provided = (
                {} if is_users_own(spec) else import_module(f"..{built_in}", __package__).AGENTS
            )
            agent = agent or load_agent(spec, provided)
            answer = {"reply": agent(asked).to_json()}
        except Exception as error:
            message = str(error) if isinstance(error, HousewrightError) else traceback.format_exc()
            answer = {"error": redact(message), "kind": type(error).__name__}
        write_json(Path(answer_file), answer)
