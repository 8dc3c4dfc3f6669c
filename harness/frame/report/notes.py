"""What a reader must know before quoting the figures."""

from collections.abc import Iterator

from ....base.wording import counted
from .grouping import UNKNOWN, grouped
from .outcomes import APART
from .records import Record


def notes(groups: list[list[Record]]) -> Iterator[str]:
    records = [record for group in groups for record in group]
    scored = [record for record in records if record.scored]
    if len(groups) > 1:
        yield (
            f"The episodes ran under {len(groups)} different conditions. Each has its own "
            "figures; none are pooled or compared."
        )
    ended = grouped(records, lambda record: record.outcome)
    if apart := [f"{label}: {len(ended[key]):,}" for key, label in APART.items() if key in ended]:
        yield (
            f"Not scored, and in no rate: {len(records) - len(scored):,} of "
            f"{counted(len(records), 'episode')} ({', '.join(apart)})."
        )
    if behind := sum(r.first_try is False and not r.scored for r in records):
        yield f"Of those, {behind:,} had already failed an attempt, so the rates may be too high."
    if "not_rescored" in ended:
        yield "Rates are too low while houses await these rules. `housewright rescore` judges them."
    if lost := sum("agent_error" in [*r.statuses.values()][:-1] for r in scored):
        yield f"{counted(lost, 'scored episode')} lost an attempt to an error of the agent's own."
    if any(len(_task_sets(group)) > 1 for group in groups):
        yield "The agents were not all scored on the same tasks. Paired comparisons allow for that."
    if rescored := [record for record in scored if "run under" in record.conditions]:
        earlier = sum(not r.passed and "passed" in r.statuses.values() for r in rescored)
        yield (
            "Rescored: each episode was prompted, given feedback and stopped by the rules that it "
            "ran under, and its last house is judged here."
            + f" In {counted(earlier, 'failed episode')}, an earlier house passes."
            * bool(earlier)
        )
    if loose := sum(record.confined is False for record in records):
        yield (
            f"In {counted(loose, 'episode')}, scripts were not confined by the operating system, "
            "so they could have read the tasks' own houses or other runs."
        )
    if any(not record.ours for record in records):
        yield "DreamHouse's runs name no agent, so each is named after the folder that holds it."
    if any(record.conditions.get("rule settings") == UNKNOWN for record in scored):
        yield (
            "Rules of one name had different settings, and failures without a verdict belong to "
            "neither, so the other groups' rates are too high. Report on each folder alone."
        )


def _task_sets(group: list[Record]) -> set[frozenset[str]]:
    agents = grouped((record for record in group if record.scored), lambda record: record.agent)
    return {frozenset(record.task for record in own) for own in agents.values()}
