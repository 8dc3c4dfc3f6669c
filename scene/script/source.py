"""Turns a script's text into code: fills in the collection's name, and lets loops be stopped."""

import ast
import re
from types import CodeType

FILENAME = "<script>"
PLACEHOLDERS = ("COLLECTION_NAME", "__COLLECTION__")
# A predefined list that gets an exception once time is up.
OVERTIME = "__overtime__"


def compiled(tree: ast.Module, collection: str) -> CodeType:
    placeholder = re.compile("|".join(PLACEHOLDERS))
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            node.value = placeholder.sub(lambda _: collection, node.value)
        elif isinstance(node, ast.While | ast.For):
            # A bare `except` inside the loop would swallow the watchdog's exception for ever.
            check = ast.parse(f"if {OVERTIME}: raise {OVERTIME}[0]").body[0]
            for part in ast.walk(check):
                ast.copy_location(part, node)
            node.body.insert(0, check)
    return compile(tree, FILENAME, "exec", dont_inherit=True)


def last_lines(tree: ast.Module) -> set[int]:
    """The lines after which the script, or their function, has nothing left to do."""
    lines: set[int] = set()
    bodies = [
        node.body for node in ast.walk(tree) if isinstance(node, ast.Module | ast.FunctionDef)
    ]
    while bodies:
        match bodies.pop():
            case [*_, ast.If() | ast.Try() | ast.With() as last]:
                handlers = [handler.body for handler in getattr(last, "handlers", [])]
                bodies += [
                    last.body,
                    getattr(last, "orelse", []),
                    getattr(last, "finalbody", []),
                    *handlers,
                ]
            case [*_, ast.Expr() | ast.Raise() as last]:
                lines.update(range(last.lineno, (last.end_lineno or last.lineno) + 1))
    return lines
