"""A user's own checks, and the rules file that holds them."""

import builtins
import copy
import hashlib
import inspect
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import isfinite
from pathlib import Path
from types import ModuleType
from typing import Any

from ...base.errors import HousewrightError, RulesError, describe_raised
from ...base.files import read_text
from .roles import Role
from .rules import Check, RuleSet
from .structure import Structure
from .verdict import Finding

Point = tuple[float, float, float]


@dataclass(frozen=True)
class Member:
    """One piece of timber. Lengths are in metres."""

    name: str
    role: str  # joist, rafter, stud, beam … or none
    length: float
    width: float  # as it stands
    depth: float
    span: float  # the longest clear one, in plan; 0 if it has none
    corners: tuple[Point, ...]  # eight, in the world
    carried_by: tuple[str, ...]
    carries: tuple[str, ...]


OwnCheck = Callable[[Sequence[Member], dict[str, Any]], Iterable[Finding]]


def as_check(own: OwnCheck) -> Check:
    name = getattr(own, "__name__", "")
    try:
        inspect.signature(own).bind((), {})
    except (TypeError, ValueError):
        name = ""
    if not name.isidentifier():
        raise RulesError(f"{own!r} is not a check. Write `def my_test(members, constraints)`.")

    def check(structure: Structure, _limits: Any) -> Iterator[Finding]:
        members, constraints = _members(structure), copy.deepcopy(dict(structure.constraints))
        try:
            answer: Any = own(members, constraints)
            found: list[Any] = (
                list(answer) if isinstance(answer, Iterator | list | tuple) else [None]
            )
        except (Exception, SystemExit) as error:
            raise RulesError(
                f"The check {name} raised {describe_raised(error)}. Mend it."
            ) from None
        for each in found:
            if not (isinstance(each, Finding) and isfinite(each.measured + each.limit)):
                raise RulesError(
                    f"The check {name} gave {answer if each is None else each!r:.200}. It must "
                    "yield a Finding with finite figures for each fault, or return a list of them."
                )
        return iter(found)

    check.__name__ = name
    return check


def _members(structure: Structure) -> tuple[Member, ...]:
    members, supports = structure.members, structure.supports
    below: list[list[str]] = [[] for _ in members.names]
    above: list[list[str]] = [[] for _ in members.names]
    for upper, lower in zip(supports.member.tolist(), supports.carrier.tolist(), strict=True):
        below[upper].append(members.names[lower])
        above[lower].append(members.names[upper])
    sizes = zip(members.length, members.width, members.depth, structure.spans, strict=True)
    corners = members.in_world(members.boxes.corners()).round(6).tolist()
    return tuple(
        Member(
            name,
            Role(structure.roles[i]).name.lower(),
            round(float(length), 6),
            round(float(width), 6),
            round(float(depth), 6),
            round(float(clear), 6),
            tuple(map(tuple, corners[i])),
            tuple(below[i]),
            tuple(above[i]),
        )
        for i, (length, width, depth, clear) in enumerate(sizes)
        for name in members.copies[i]
    )


PACKAGE = __name__.removesuffix(".validation.frame.user_rules")


def load_rules(path: Path, name: str) -> RuleSet:
    if not path.is_file():
        raise RulesError(f"There is no rules file at {path}. Check the path.")
    rules = getattr(_run(path, read_text(path)), name, None)
    if not isinstance(rules, RuleSet):
        raise RulesError(f"{path} has no rule set {name}. Write `{name} = rule_set(…)` in it.")
    return rules


@lru_cache(maxsize=4)
def _run(path: Path, source: str) -> ModuleType:
    """Once for each text, since the sidebar asks after every edit of a member."""
    name = f"housewright_rules_{hashlib.sha256(bytes(path)).hexdigest()[:8]}"
    sys.modules[name] = module = ModuleType(name)
    vars(module).update(__file__=str(path), __builtins__=vars(builtins) | {"__import__": _import})
    try:
        exec(compile(source, str(path), "exec", dont_inherit=True), vars(module))
    except HousewrightError as error:
        raise RulesError(f"{path}: {error}") from None
    except (Exception, SystemExit) as error:
        raise RulesError(f"{path} raised {describe_raised(error)}. Mend it.") from None
    return module


def _import(
    name: str, scope: Any = None, local: Any = None, names: Any = (), level: int = 0
) -> Any:
    """An installed extension has another name, so `housewright` is pointed at it."""
    if level or name.partition(".")[0] != "housewright":
        return __import__(name, scope, local, names, level)
    module = __import__(PACKAGE + name.removeprefix("housewright"), scope, local, names)
    return module if names else sys.modules[PACKAGE]
