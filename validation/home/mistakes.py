"""Says how an answer differs from the gold. It has no part in the reward."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .commands import REFUSAL, Command
from .home import Sample

KINDS = {
    "wrong_room": "the right command, in another room",
    "wrong_value": "the right method, with another value",
    "wrong_method": "the right device, with another method",
    "wrong_device": "the right room and method, on another device that is there",
    "invented_device": "a command for a device that its room does not have",
    "missed_refusal": "no error_input where the gold has one",
    "needless_refusal": "error_input where the gold has none",
    "missing_command": "nothing in the place of a gold command",
    "extra_command": "a command in the place of none",
    "unreadable": "a command that does not parse",
    "no_answer": "no command at all",
}
# A command is paired with a missing one that agrees in these fields, the closest kinds first.
NEAR_MISSES = {
    "wrong_value": ("room", "device", "method"),
    "wrong_room": ("device", "method", "value"),
    "wrong_method": ("room", "device"),
    "wrong_device": ("room", "method"),
}


class Mistake(NamedTuple):
    kind: str
    given: str = ""
    wanted: str = ""


def mistakes(commands: Sequence[Command], sample: Sample) -> list[Mistake]:
    """Lists how the commands differ from the gold. It is empty only for an exact match."""
    if not commands:
        return [Mistake("no_answer")]
    extra = list((Counter(commands) - Counter(sample.gold)).elements())
    missing = list((Counter(sample.gold) - Counter(commands)).elements())
    found = []
    for kind, fields in NEAR_MISSES.items():
        for wanted in [each for each in missing if each.device]:
            alike = (c for c in extra if all(getattr(c, f) == getattr(wanted, f) for f in fields))
            if kind == "wrong_device":
                alike = (c for c in alike if sample.home.device(c.room, c.device))
            if given := next(alike, None):
                extra.remove(given)
                missing.remove(wanted)
                found.append(Mistake(kind, str(given), str(wanted)))
    return [*found, *_unpaired(extra, missing, sample)]


def _unpaired(extra: list[Command], missing: list[Command], sample: Sample) -> Iterator[Mistake]:
    refusals = missing.count(REFUSAL)
    acts = [str(each) for each in missing if each != REFUSAL]
    # A device that is not there is the likeliest to stand for a refusal, so those come first.
    for given in sorted(extra, key=lambda c: (not c.device, bool(sample.home.device(*c[:2])))):
        is_invented = given.device and not sample.home.device(given.room, given.device)
        if is_invented:
            yield Mistake("invented_device", str(given))
        if given == REFUSAL:
            yield Mistake("needless_refusal", str(given), acts.pop(0) if acts else "")
        elif not given.is_readable:
            yield Mistake("unreadable", str(given))
        elif refusals:
            refusals -= 1
            yield Mistake("missed_refusal", str(given), str(REFUSAL))
        elif not is_invented:
            yield Mistake("extra_command", str(given))
    yield from [Mistake("missed_refusal", "", str(REFUSAL))] * refusals
    yield from (Mistake("missing_command", "", wanted) for wanted in acts)


def matched(own: Sequence[str], others: Sequence[str]) -> Iterator[tuple[str, bool]]:
    """Yields each command, and whether it matches one of `others`, each of which is used once."""
    left = Counter(others)
    for command in own:
        left[command] -= 1
        yield command, left[command] >= 0
