"""The process in which the sidebar's agent thinks, since Blender supports no lasting thread.

It reads one question a line, and writes each answer to a file, apart from whatever the agent
prints. For a user's function it needs only the standard library.
"""

import json
import os
import queue
import threading
import traceback
from pathlib import Path
from typing import Any

from ..base.child import private_stdin
from ..base.errors import HousewrightError
from ..base.files import write_json
from ..base.keys import redact
from .agent import Agent, Question, heard
from .loading import load_agent

ARRIVED = "arrived"  # a file as long as what has come of the reply


def main(spec: str, track: str, answer_file: str) -> None:
    lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    questions = private_stdin()

    def listen() -> None:
        for line in questions:
            lines.put(line)
        os._exit(0)  # Blender is gone

    threading.Thread(target=listen, daemon=True).start()
    arrived = Path(answer_file).with_name(ARRIVED).open("ab", buffering=0)
    heard.set(lambda characters: arrived.write(bytes(characters)))
    agent: Agent | None = None
    while True:
        asked = Question.from_json(json.loads(lines.get()))
        arrived.truncate(0)
        answer: dict[str, Any]
        try:
            agent = agent or load_agent(spec, track)
            answer = {"reply": agent(asked).to_json()}
        except Exception as error:
            message = str(error) if isinstance(error, HousewrightError) else traceback.format_exc()
            answer = {"error": redact(message), "kind": type(error).__name__}
        write_json(Path(answer_file), answer)
