"""What can be told of a piece of Python without running it."""

import ast
import builtins
import re
import threading
import warnings
from functools import lru_cache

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
