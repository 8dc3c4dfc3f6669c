"""Finds the script in a reply."""

import ast
import builtins
import re
import textwrap
import threading
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from ...agents.agent import Reply
from ...agents.reasoning import without_reasoning

_OPENING = re.compile(r"([^`]*?)(`{3,}|~{3,})[ \t]*\{?\.?([\w+#-]*)([^`]*)")
_PYTHON = re.compile(r"py|python[\d.]*|py3|bpy|blender", re.IGNORECASE)
_MOST_INNER_FENCES = 8


@dataclass(frozen=True)
class FencedBlock:
    lead_in: str  # the prose since the block before
    language: str
    text: str
    closed: bool

    @property
    def is_python(self) -> bool:
        if self.language:
            return bool(_PYTHON.fullmatch(self.language))
        return imports_bpy(self.text) or is_code(self.text)


def fenced_blocks(text: str) -> Iterator[FencedBlock]:
    lines = text.split("\n")
    prose_from = at = 0
    while at < len(lines):
        if not (opening := _opening(lines, at)):
            at += 1
            continue
        before, fence, language, rest = opening.groups()
        first = [rest.strip()] if imports_bpy(rest) else []
        end = _closing(lines, at + 1, fence)
        body = [
            *first,
            *lines[at + 1 : end],
            *(line.partition(fence)[0] for line in lines[end : end + 1]),
        ]
        lead_in = " ".join([*lines[prose_from:at], before]).strip()
        if language.lower() in ("markdown", "md"):
            yield from fenced_blocks("\n".join(body))
        else:
            yield FencedBlock(lead_in, language, _dedented(body), end < len(lines))
        prose_from = at = end + 1


def _opening(lines: list[str], at: int) -> re.Match[str] | None:
    line = lines[at]
    opening = _OPENING.fullmatch(line) if "```" in line or "~~~" in line else None
    if opening and opening[1].strip():
        # After prose on its line, a fence is only being mentioned unless code follows at once.
        following = "".join(lines[at + 1 : at + 2]).strip()
        if opening[4].strip() or opening[2][0] == "~" or not following or following.startswith("`"):
            return None
    return opening


def _closing(lines: list[str], start: int, fence: str) -> int:
    """The line that closes a block, or one past the last. A fence in a docstring closes nothing."""
    ends = (
        n
        for n in range(start, len(lines))
        if lines[n].strip().startswith(fence) or lines[n].rstrip().endswith(fence)
    )
    first = next(ends, len(lines))
    body = "\n".join(lines[start:first])
    if body.count('"""') % 2 or body.count("'''") % 2:
        for _, end in zip(range(_MOST_INNER_FENCES), ends, strict=False):
            if parse(_dedented(lines[start:end])):
                return end
    return first


def _dedented(lines: list[str]) -> str:
    return textwrap.dedent("\n".join(lines)).strip("\n").rstrip() + "\n"


_IMPORTS_BPY = re.compile(
    r"^[ \t]*(import [\w, .]*\bbpy(\.\w+)*( as \w+)?[ \t]*($|[,;#])|from bpy\b)", re.MULTILINE
)
_PREDEFINED = {*dir(builtins), "COLLECTION_NAME", "__COLLECTION__", "__file__"}
# Neither the warning filters nor, in Python 3.11, the parser stand two threads at once.
_parsing = threading.Lock()


def parse(text: str) -> ast.Module | None:
    try:
        with _parsing, warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


@lru_cache(maxsize=2)  # a reply is asked about several times
def is_code(text: str) -> bool:
    """A word or two of prose, such as `Sorry` or `Note: done`, parses as well."""
    tree = parse(text)
    return tree is not None and any(
        isinstance(node, ast.Call | ast.stmt) and not isinstance(node, ast.Expr | ast.AnnAssign)
        for node in ast.walk(tree)
    )


def does_something(text: str) -> bool:
    """Whether it calls anything outside its definitions, or might."""
    tree, definitions = parse(text), ast.FunctionDef | ast.ClassDef
    statements = [each for each in tree.body if not isinstance(each, definitions)] if tree else []
    return not tree or any(isinstance(n, ast.Call) for each in statements for n in ast.walk(each))


def imports_bpy(text: str) -> bool:
    return bool(_IMPORTS_BPY.search(text))


def is_whole(text: str) -> bool:
    """Whether it parses, and uses only names that it or Python defines."""
    if (tree := parse(text)) is None:
        return False
    used: set[str] = set()
    defined = set(_PREDEFINED)
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            (used if isinstance(node.ctx, ast.Load) else defined).add(node.id)
        for attribute in ("name", "asname", "arg"):
            defined.add(str(getattr(node, attribute, "")).partition(".")[0])
    return "*" in defined or used <= defined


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


def _one_script(blocks: list[FencedBlock]) -> str:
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
