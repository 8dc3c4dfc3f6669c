"""The agent that needs no model. Like a model, it sees the prompt and nothing else."""

import json

from ..agent import Agent, Question, Reply
from .packer import packed
from .prompt import brief_in
from .wishes import wishes_in


def baseline(question: Question) -> Reply:
    return Reply(json.dumps(packed(wishes_in(brief_in(question.prompt)))))


AGENTS: dict[str, Agent] = {"baseline": baseline}
