"""Choosing rules: `strict`, `strict,species=spf,snow=50`, or `my_rules.py:RULES`."""

import inspect
import os
import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from ...base.errors import RulesError
from ...base.wording import listed
from . import DEFAULT_RULES
from .official import OFFICIAL
from .paper import PAPER
from .rules import RuleSet
from .settings import changed
from .strict import DREAMHOUSE, STRICT
from .user_rules import OwnCheck, as_check, load_rules

RULE_SETS = {rules.name: rules for rules in (STRICT, DREAMHOUSE, PAPER, OFFICIAL)}

# A path may hold commas and colons of its own.
_FILE = re.compile(r"(.+\.py)(?::\s*(\w+))?\s*(?:,(.*))?", re.IGNORECASE | re.DOTALL)


def rule_set(rules: str | RuleSet = DEFAULT_RULES, *, checks: Iterable[OwnCheck] = ()) -> RuleSet:
    """The rules that a `--rules` string names, with `checks` added. A change shows in its name."""
    settings = ""
    if isinstance(rules, RuleSet):
        chosen = rules
    elif not isinstance(rules, str):
        raise RulesError(f"{rules!r} is not a rule set. Give a string, as to --rules.")
    elif file := _FILE.fullmatch(rules.strip()):
        chosen, settings = load_rules(_path(file[1], Path()), file[2] or "RULES"), file[3] or ""
    else:
        name, _, settings = rules.partition(",")
        chosen = _stock(name.strip())
    if RULE_SETS.get(chosen.name, chosen) != chosen:
        chosen = replace(chosen, name=f"{chosen.name}+changed")
    for check in checks:
        chosen = _adding(chosen, check)
    limits, changes = changed(chosen.limits, chosen.settings, _parsed(settings))
    return replace(chosen, name=",".join([chosen.name, *changes]), limits=limits)


def is_superseded(name: object, version: object) -> bool:
    """Whether these are stored rules of which this release has only a later version."""
    stock = RULE_SETS.get(re.split("[+,]", str(name))[0])
    return bool(stock and isinstance(version, int) and version < stock.version)


def rules_file(rules: str, folder: Path) -> tuple[Path | None, str]:
    """The file that these rules would run, if any, and the rules with its full path."""
    if not (file := _FILE.fullmatch(rules := rules.strip())):
        return None, rules
    path = _path(file[1], folder)
    return path, f"{path}{rules[file.end(1) :]}"


def _path(text: str, folder: Path) -> Path:
    return (folder / os.path.expanduser(text)).absolute()


def _stock(name: str) -> RuleSet:
    if name.lower() not in RULE_SETS:
        raise RulesError(
            f"There is no rule set {name!r}. Choose from: {listed(RULE_SETS)}, or your own "
            "file.py:RULES."
        )
    return RULE_SETS[name.lower()]


def _adding(rules: RuleSet, own: OwnCheck) -> RuleSet:
    check = as_check(own)
    test = check.__name__
    if rules.external:
        raise RulesError(f"The official validator cannot take the check {test}. Use other rules.")
    if any(test == each.__name__ for each in rules.checks):
        raise RulesError(f"These rules already have a test {test}. Give yours another name.")
    base, comma, settings = rules.name.partition(",")
    asks = " ".join((inspect.getdoc(own) or "").split()).replace("{", "{{").replace("}", "}}")
    return replace(
        rules,
        name=f"{base}+{test}{comma}{settings}",
        checks=(*rules.checks, check),
        asks={**rules.asks, test: asks},
    )


def _parsed(settings: str) -> dict[str, str]:
    wanted: dict[str, str] = {}
    for part in filter(str.strip, settings.split(",")):
        name, equals, value = (each.strip() for each in part.partition("="))
        if not equals:
            raise RulesError(
                f"{part.strip()!r} is not a setting. Write name=value, with a point for decimals."
            )
        if name.lower() in wanted:
            raise RulesError(f"The setting {name} is given twice. Keep one.")
        wanted[name.lower()] = value
    return wanted
