"""Finds the script in a reply."""

import re

from ..agent import Reply
from ..reasoning import without_reasoning
from .fences import Block, fenced_blocks
from .syntax import does_something, imports_bpy, is_code, is_whole, parse

# How the sentence before a block says that it is an aside, or that it replaces what came before.
ASIDE = re.compile(
    r"\b(if you('d| (\w+ )?(want|wish|prefer|need|like))|optional|usage|to run|to use"
    r"|to (start over|test|try|verify|check)|examples?|e\.g|you (can|could)|alternatively"
    r"|key changes?)\b",
    re.IGNORECASE,
)
REWRITE = re.compile(
    r"\b(corrected|fixed|revised|updated|full|complete|whole|final)( \w+)? (script|version|code)\b"
    r"|^\W*(corrected|fixed|revised)\W*$",
    re.IGNORECASE,
)
# How a model takes back the block before, or says beforehand that a block will not stand.
WITHDRAWAL = re.compile(
    r"(^|[.!?] )(wait|oops|actually|no,|hmm)|\b(wrong|mistake|incorrect|instead(?! of)|ignore"
    r"|disregard|discard|scratch that|re(do|write|think|consider)|start (over|again)|try again"
    r"|second thought|correction|(won't|will not|doesn't|does not) work"
    r"|(better|cleaner|simpler|improved|new) (version|approach))\b",
    re.IGNORECASE,
)
DRAFT = re.compile(
    r"\b(draft|sketch|(first|initial|naive|rough) (idea|try|attempt|pass|version|thought))\b",
    re.IGNORECASE,
)
LONGEST_FRAGMENT = 5  # lines
SAME_SCRIPT = 0.75  # the share of a draft's lines, and of its strings, that its revision has too
CODE_LINE = re.compile(
    r"^(def \w+\(|import \w+$|from [\w.]+ import |[\w.]+ = |[a-z][\w.]*\()", re.MULTILINE
)
CLOSING_PROSE = re.compile(r"^(```|</\w+>|[A-Z][a-z]*,? [a-z]+ )", re.MULTILINE)

ASK_AGAIN = "Reply with the whole script in one ```python block."


class BadReply(Exception):
    """The reply holds no usable script. The message is fed back to the model."""


def extract_script(reply: Reply) -> str:
    if reply.stop == "refused":
        raise BadReply(f"The model refused to answer. {ASK_AGAIN}")
    text = reply.text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if not is_code(text):
        text = answer_in(reply, text)
    blocks = [] if is_code(text) else list(fenced_blocks(text))
    python = [
        block for block in blocks if block.is_python and (block.text.strip() or not block.closed)
    ]
    python = python or [
        block for block in blocks if imports_bpy(block.text) and is_code(block.text)
    ]
    if python:
        return _one_script(python)
    if reply.stop == "cut_off":
        raise BadReply(_cut_off("at the token limit"))
    return _bare_code(text)


def _cut_off(how: str) -> str:
    return f"The reply was cut off {how}. Write a shorter script, with loops and fewer comments."


def answer_in(reply: Reply, text: str) -> str:
    """A model that has ended its reasoning and said no more has given its answer there."""
    answer = without_reasoning(text)
    if answer is None or (reply.stop == "cut_off" and text.strip() and not answer.strip()):
        raise BadReply(_cut_off("while still reasoning"))
    return text if "```" in text and not answer.strip() else answer


def _one_script(blocks: list[Block]) -> str:
    """The parts of a script are joined; drafts, quoted fragments and asides are dropped."""
    longest = max(blocks, key=lambda block: len(block.text))
    parts: list[str] = []
    is_draft = False
    for block in blocks:
        text, sentence = block.text, re.split(r"[.!?] ", block.lead_in)[-1]
        heading = text.partition("\n")[0] * text.startswith("#")
        is_aside = ASIDE.search(sentence) or (ASIDE.search(heading) and not imports_bpy(text))
        withdraws = is_draft or WITHDRAWAL.search(block.lead_in)
        is_draft = bool(DRAFT.search(block.lead_in))
        if block is not longest and is_aside and any(map(does_something, parts)):
            continue
        if not block.closed:
            raise BadReply(_cut_off("inside its code block, whose fence was never closed"))
        if imports_bpy(text) and is_whole(text):
            kept = [] if REWRITE.search(sentence) else parts[:-1] if withdraws else parts
            parts = [part for part in kept if not _revises(text, part)]
        elif block is not longest and _is_fragment(text, parts):
            continue
        parts.append(text)
    return "\n".join(parts)


def _is_fragment(text: str, parts: list[str]) -> bool:
    """Whether it repeats the parts before it, runs them as a file, or cannot follow them."""
    script = "\n".join(parts)
    if _lines(text) <= _lines(script) or ("exec(" in text and "open(" in text):
        return True
    # A long block with a mistake in it is a part all the same, and Python should say where.
    return len(_lines(text)) <= LONGEST_FRAGMENT and not is_whole(f"{script}\n{text}")


def _revises(text: str, draft: str) -> bool:
    def strings(code: str) -> set[str]:
        return set(re.findall(r"""["']([^"'\n]+)["']""", code))

    return all(
        len(of(draft) & of(text)) >= SAME_SCRIPT * len(of(draft)) for of in (_lines, strings)
    )


def _lines(code: str) -> set[str]:
    return {line.strip() for line in code.split("\n")} - {""}


def _bare_code(text: str) -> str:
    if is_code(text):
        return text
    if not (first := CODE_LINE.search(text)):
        raise BadReply(
            f"The reply {'holds no Python code' if text.strip() else 'is empty'}. {ASK_AGAIN}"
        )
    # Code with no fence, between prose. If it does not parse even so, Python will say where.
    code = text[first.start() :]
    closing = CLOSING_PROSE.search(code)
    if closing and not CODE_LINE.search(code, closing.start()):
        code = code[: closing.start()]
    return code if parse(code) else text
