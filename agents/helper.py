"""The process in which the sidebar's agent thinks, since Blender supports no lasting thread.

It reads one question a line, and writes each answer to a file, apart from whatever the agent
prints. For a user's function it needs only the standard library.
"""

import json
import os
import queue
import sys
import threading
import traceback
from pathlib import Path
from typing import Any

from ..base.errors import HousewrightError
from ..base.files import write_json
from ..base.keys import redact
from .agent import Agent, Question
from .loading import load_agent


def main(spec: str, track: str, answer_file: str) -> None:
    lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def listen() -> None:
        for line in sys.stdin.buffer:
            lines.put(line)
        os._exit(0)  # Blender is gone

    threading.Thread(target=listen, daemon=True).start()
    agent: Agent | None = None
    while True:
        asked = Question.from_json(json.loads(lines.get()))
        answer: dict[str, Any]
        try:
            agent = agent or load_agent(spec, track)
            answer = {"reply": agent(asked).to_json()}
        except Exception as error:
            message = str(error) if isinstance(error, HousewrightError) else traceback.format_exc()
            answer = {"error": redact(message), "kind": type(error).__name__}
        write_json(Path(answer_file), answer)
