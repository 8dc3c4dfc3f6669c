"""The part of the Python API that judges houses that exist: files, and stored runs."""

from collections.abc import Callable, Iterable
from pathlib import Path

from ...base.places import Place, given_path
from ...taskpack.frame.catalog import Catalog, task_and_views
from ...validation.frame import DEFAULT_RULES
from ...validation.frame.rule_sets import rule_set
from ...validation.frame.rules import RuleSet
from ...validation.frame.verdict import Verdict
from ..report import try_report, write_report
from .judge import Judge
from .sources import FrameReader, save_submission
from .stored.comparison import Comparison, compare_runs
from .stored.rescoring import Rescoring, rescore_runs


def validate(
    file: Place,
    *,
    rules: str | RuleSet = DEFAULT_RULES,
    validator: Place | None = None,
    task: str | None = None,
    timeout: float | None = None,
    pack: Place | None = None,
    blender: Place | None = None,
) -> Verdict:
    """Judges a script (.py), a scene (.blend) or a submission (.json)."""
    chosen, views = task_and_views(task, given_path(pack))
    with (
        Judge(rule_set(rules), given_path(validator), timeout, given_path(blender)) as judge,
        FrameReader(chosen.id if chosen else None, timeout, given_path(blender)) as reader,
    ):
        return judge.verdict(reader.read(Path(file)), chosen, views=views)


def compare(
    folder: Place,
    first: str | RuleSet = DEFAULT_RULES,
    second: str | RuleSet = "official",
    *,
    validator: Place | None = None,
    timeout: float | None = None,
    blender: Place | None = None,
) -> Comparison:
    """Judges every attempt under a folder of runs by two rule sets."""
    options = given_path(validator), timeout, given_path(blender)
    with Judge(rule_set(first), *options) as one, Judge(rule_set(second), *options) as other:
        return compare_runs(Path(folder).expanduser(), one, other)


def report(
    folder: Place, *, rules: str | RuleSet | None = None, embed_mb: float | None = None
) -> Path:
    """Writes the report on a folder of runs, by their own verdicts or those of `rescore`."""
    return write_report(Path(folder).expanduser(), rule_set(rules) if rules else None, embed_mb)


def rescore(
    folder: Place,
    rules: str | RuleSet = DEFAULT_RULES,
    *,
    validator: Place | None = None,
    timeout: float | None = None,
    blender: Place | None = None,
    progress: Callable[[list[Path]], Iterable[Path]] = iter,
) -> Rescoring:
    """Judges the stored houses by other rules, and reports. `progress` may be `tqdm`."""
    top = Path(folder).expanduser()
    with Judge(rule_set(rules), given_path(validator), timeout, given_path(blender)) as judge:
        rescoring = rescore_runs(top, judge, progress)
    rescoring.report = try_report(top, judge.rules)
    return rescoring


def export(
    file: Place,
    output: Place,
    *,
    task: str | None = None,
    timeout: float | None = None,
    pack: Place | None = None,
    blender: Place | None = None,
) -> int:
    """Writes the members of a script or scene as a submission, and returns how many there are."""
    with FrameReader(
        Catalog(given_path(pack)).task(task).id if task else None, timeout, given_path(blender)
    ) as reader:
        frame = reader.read(Path(file))
    save_submission(frame, Path(output))
    return len(frame)
