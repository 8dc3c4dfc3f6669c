"""Reads plans, ground truths and cases from files."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import yaml

from ...base import limits
from ...base.errors import HousewrightError
from ...base.files import read_text
from ...base.formats import require_readable
from ...validation.layout.plan import FORMAT_VERSION, Plan
from ...validation.layout.reading import literals, values
from ...validation.layout.reading.plans import plan_in, read_plan
from ...validation.layout.reading.truths import read_truth
from ...validation.layout.truth import Truth

YAML = (".yaml", ".yml")
DEEPEST = 50  # levels of YAML; its C loader has no guard of its own
_AS_IN_JSON = re.compile(r"true|false|-?(0|[1-9][0-9]{0,8})(\.[0-9]{0,8}[1-9])?")
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


def load_plan(file: Path) -> Plan:
    text = read_text(file, limits.PLAN_SIZE)
    with naming(file):
        data = _from_yaml(text) if file.suffix.lower() in YAML else plan_in(text)
        require_readable(data, FORMAT_VERSION, "plan")  # from a model, that is only a bad plan
        return read_plan(data)


def load_truth(file: Path) -> Truth:
    """Reads a ground truth from a file, which may hold a whole case."""
    found = documents(file, "nodes|edges|constraints")
    with naming(file):
        if len(found) != 1:
            raise HousewrightError(
                f"It holds {len(found) or 'no'} ground truths. Give one object with "
                '"nodes", "edges" or "constraints", as JSON or a Python literal.'
            )
        return read_truth(values.fields(found[0], "it").get("groundtruth", found[0]))


def documents(file: Path, keys: str) -> list[Any]:
    """The outermost objects that mention one of the keys, with lists of them laid flat."""
    text = read_text(file, limits.PLAN_SIZE)
    with naming(file):
        if file.suffix.lower() in YAML:
            found = [_from_yaml(text)]
        else:
            mark = re.compile(rf"({keys})\W{{0,3}}:", re.IGNORECASE)
            found = [literals.parse(b) for b in literals.blocks(text) if mark.search(b.text)]
    return [each for data in found for each in (data if isinstance(data, list) else [data])]


@contextmanager
def naming(place: object) -> Iterator[None]:
    try:
        yield
    except HousewrightError as error:
        raise type(error)(f"{place}: {error}") from None


def _from_yaml(text: str) -> Any:
    literals.require_small(text)
    try:
        depth = 0
        for event in yaml.parse(text, _LOADER):
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if isinstance(event, yaml.AliasEvent) or depth > DEEPEST:
                raise HousewrightError("It has aliases, or is nested too deeply. Write it out.")
        return _plain(yaml.compose(text, _LOADER))
    except yaml.YAMLError as error:
        raise HousewrightError(f"It is not valid YAML: {' '.join(str(error).split())}.") from None


def _plain(node: yaml.Node | None) -> Any:
    """Converts YAML to data. Ambiguous scalars stay text: to YAML, `01` is 1 and `no` false."""
    if isinstance(node, yaml.MappingNode):
        return literals.table((str(_plain(key)), _plain(value)) for key, value in node.value)
    if isinstance(node, yaml.SequenceNode):
        return [_plain(item) for item in node.value]
    if node is None or node.tag.endswith(":null"):
        return None
    is_value = not node.tag.endswith(":str") and _AS_IN_JSON.fullmatch(node.value)
    return json.loads(node.value) if is_value else node.value
