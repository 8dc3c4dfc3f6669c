"""Finds the script in a reply."""

import ast
import builtins
import re
import textwrap
import warnings
from collections.abc import Iterator

from ..agent import Reply

REASONING = re.compile(r"<(/?)(think|thinking|reasoning|thought)>", re.IGNORECASE)
OPENING_FENCE = re.compile(r"(?:.*?(?<![`~]))(`{3,}|~{3,})[ \t]*\{?\.?([\w+#-]*)([^`]*)")
PYTHON = re.compile(r"py|python[\d.]*|py3|bpy|blender", re.IGNORECASE)
IMPORTS_BPY = re.compile(r"^[ \t]*(import [\w, .]*\bbpy\b|from bpy\b)", re.MULTILINE)
FIRST_IMPORT = re.compile(r"^(import|from) \w", re.MULTILINE)
SAME_SCRIPT = 0.8  # the share of a draft's names and strings that its revision has too

ASK_AGAIN = "Reply with the whole script in one ```python block."


class BadReply(Exception):
    """The reply holds no usable script. The message is fed back to the model."""


def extract_script(reply: Reply) -> str:
    if reply.stop == "refused":
        raise BadReply(f"The model refused to answer. {ASK_AGAIN}")
    text = reply.text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if not _is_code(text):
        text = _without_reasoning(text)
    blocks = [] if _is_code(text) else list(_python_blocks(text))
    if blocks:
        return "\n".join(_one_script(blocks))
    if reply.stop == "cut_off":
        raise BadReply(_cut_off("at the token limit"))
    return _bare_code(text)


def _cut_off(how: str) -> str:
    return f"The reply was cut off {how}. Write a shorter script, with loops and fewer comments."


def _without_reasoning(text: str) -> str:
    kept, start, inside = "", 0, False
    for tag in REASONING.finditer(text):
        if tag[1]:  # some servers leave the opening tag out
            kept, start, inside = kept if inside else "", tag.end(), False
        elif not inside:
            kept, inside = kept + text[start : tag.start()], True
    if inside and not kept.strip():
        raise BadReply(_cut_off("while still reasoning"))
    return kept if inside else kept + text[start:]


def _python_blocks(text: str) -> Iterator[str]:
    lines = iter(text.split("\n"))
    for line in lines:
        if not (("```" in line or "~~~" in line) and (opening := OPENING_FENCE.fullmatch(line))):
            continue
        fence, language, rest = opening.groups()
        if rest.strip() and not line.lstrip().startswith(fence):
            continue  # prose that mentions a fence
        body = []
        for inner in lines:
            if inner.rstrip().endswith(fence) or inner.strip().startswith(fence):
                body.append(inner.partition(fence)[0].rstrip())
                break
            body.append(inner)
        else:
            if PYTHON.fullmatch(language) or (not language and any(map(str.strip, body))):
                raise BadReply(_cut_off("inside its code block, whose fence was never closed"))
            return
        block = textwrap.dedent("\n".join(body)).strip("\n") + "\n"
        if block.strip() and (
            PYTHON.fullmatch(language)
            or (not language and (IMPORTS_BPY.search(block) or _is_code(block)))
        ):
            yield block


def _one_script(blocks: list[str]) -> list[str]:
    """The parts of a script are joined; a draft, a quoted fragment or a usage note is dropped."""
    first = next((i for i, block in enumerate(blocks) if IMPORTS_BPY.search(block)), 0)
    kept = [block for block in blocks[:first] if _stands_alone(block)]
    for block in blocks[first:]:
        if IMPORTS_BPY.search(block) and _stands_alone(block):
            words = _vocabulary(block)
            kept = [
                draft
                for draft in kept
                if len(_vocabulary(draft) & words) < SAME_SCRIPT * len(_vocabulary(draft))
            ]
        if not (kept and "exec(" in block and "open(" in block):
            kept.append(block)
    return kept


def _vocabulary(block: str) -> set[str]:
    """What a block defines at its top level, and the strings with which it names things."""
    return set(
        re.findall(
            r"""^(?:def |class )\w+|^\w+(?= *=)|["'][A-Z][^"'\n]*["']""", block, re.MULTILINE
        )
    ) or {block}


def _stands_alone(block: str) -> bool:
    """Whether it uses only names that it, or Python, defines."""
    if (tree := _parse(block)) is None:
        return False
    used: set[str] = set()
    defined = {*dir(builtins), "COLLECTION_NAME", "__COLLECTION__", "__file__"}
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            (used if isinstance(node.ctx, ast.Load) else defined).add(node.id)
        for attribute in ("name", "asname", "arg"):
            defined.add(str(getattr(node, attribute, "")).partition(".")[0])
    return used <= defined


def _bare_code(text: str) -> str:
    if _is_code(text):
        return text
    # Prose, then code with no fence. If it does not parse either, Python will say where.
    start = FIRST_IMPORT.search(text)
    if start and _is_code(text[start.start() :]) and not re.search(r"[=(]", text[: start.start()]):
        return text[start.start() :]
    if IMPORTS_BPY.search(text) or re.match(r"\s*(def \w+\(|import \w+$|[\w.]+ = |[\w.]+\()", text):
        return text
    raise BadReply(
        f"The reply {'holds no Python code' if text.strip() else 'is empty'}. {ASK_AGAIN}"
    )


def _is_code(text: str) -> bool:
    """A word or two of prose, such as `Sorry` or `Note: done`, parses as well."""
    tree = _parse(text)
    return tree is not None and any(
        isinstance(node, ast.Call | ast.stmt) and not isinstance(node, ast.Expr | ast.AnnAssign)
        for node in ast.walk(tree)
    )


def _parse(text: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
