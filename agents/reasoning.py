"""Tells a model's answer from the reasoning that a server has left in its text."""

import re

_TAG = re.compile(r"[<\[◁](/?)(?:\w+:)?(?:think|thinking|reasoning|thought)[>\]▷]", re.IGNORECASE)
_IN_CODE = re.compile(r"#|[(=] *f?[\"']")  # before a tag on its line: a comment, or a string
# How OpenAI's open models and Gemma begin each part, also once the special tokens are stripped.
_ANSWER = re.compile(
    r"<\|channel\|>final\b.{0,60}?<\|message\|>|<channel\|>|assistantfinal|<\|end_of_thought\|>"
)
_THOUGHT = re.compile(r"\s*(<\|start\|>assistant)?(<\|channel\|?>|<\|begin_of_thought\|>)")
_END = re.compile(r"<\|(end|return|call|(begin|end)_of_solution)\|>")


def final_channel(text: str) -> str | None:
    """Returns the text of the final channel, or None if the text ends in a reasoning channel."""
    *before, last = _ANSWER.split(text)
    if before:
        return _END.sub("", last)
    return None if _THOUGHT.match(text) else text


def without_reasoning(text: str) -> str | None:
    """Returns the text with its reasoning removed, or None if it is all reasoning."""
    if (answer := final_channel(text)) is None:
        return None
    kept, start, inside = "", 0, False
    for tag in _TAG.finditer(answer):
        line = answer[max(answer.rfind("\n", 0, tag.start()), tag.start() - 200, 0) : tag.start()]
        if not inside and _IN_CODE.search(line):
            continue
        if not tag[1] and not inside:
            kept, inside = kept + answer[start : tag.start()], True
        elif tag[1] and (inside or not start):  # some servers leave the opening tag out
            start, inside = tag.end(), False
    if inside:
        return kept if kept.strip() else None
    return kept + answer[start:]
