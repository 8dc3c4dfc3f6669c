"""Notices a server that cuts a conversation down to a small context, and does not say so."""

import math

from ..agent import AgentUnusable, Question, Reply
from ..reasoning import without_reasoning

# Characters a token: prose has about 4.5, and code fewer.
SUSPECT, IMPLAUSIBLE = 5, 8
SMALLEST_CONTEXT, SLACK = 512, 8  # tokens
CURE = "Raise the server's context size: OLLAMA_CONTEXT_LENGTH in Ollama, --ctx-size in llama.cpp."


def doubt(question: Question, reply: Reply) -> str:
    """Raises if it read just a context's usual size; for other low counts, gives a warning."""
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
