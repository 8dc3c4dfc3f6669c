"""Changes the scene's members: by a fix that a solve has proved, or to a chosen section."""

from ..base.errors import HousewrightError
from ..scene import current, edits
from ..scene.properties import state
from ..tracks.frame.review import ReviewService
from ..validation.frame.judging import analyse
from ..validation.frame.repairs.proposals import resized, rows_of
from ..validation.frame.repairs.repair import Repair
from ..validation.frame.strict import STRICT
from . import judging
from .background import found_repairs


def apply_fix(index: int) -> str:
    now, findings = judging.fresh_snapshot(), judging.last_verdict().findings
    index = state().finding if index < 0 else index
    if not 0 <= index < len(findings):
        raise HousewrightError(f"There is no finding to fix: the verdict has {len(findings)}.")
    repair = found_repairs().get((now.fingerprint, index))
    if not (repair := repair or ReviewService().cure(now.submitted(), state().verdict, index)):
        raise HousewrightError(f"No simple change cures this. {findings[index].fix}")
    return _apply(repair, findings[index].members)


def set_section(member: str, sides: tuple[float, float]) -> str:
    """Its top stays where it is, since sheathing lies on that."""
    structure = analyse(judging.last_judged().frame(), STRICT, None)
    if not len(rows := rows_of(structure, [member])) or not edits.can_change(member):
        raise HousewrightError(f"{member} is not a member with a mesh of its own. Edit it by hand.")
    return _apply(resized(structure, rows, sides, 1), [member])


def adopt() -> str:
    """Moves the objects that stand in the house, and are not judged, into its collection."""
    now, judged = judging.snapshot(), judging.last_judged()
    if now and judged.task_id:
        edits.move_into(current.home_of(judged.task_id), edits.outsiders(now.frame))
    return judging.validate(judged).headline


def _apply(repair: Repair, beside: list[str]) -> str:
    judged = judging.last_judged()
    if not all(map(edits.can_change, repair.names[: len(repair.before)])):
        raise HousewrightError(f"Some of these members are not meshes. By hand: {repair.title}.")
    names = edits.apply(repair, beside, judged.task_id)
    if judged.objects is not None:
        judged.objects = list(dict.fromkeys([*judged.objects, *names]))
    current.select(names)
    judged.picked, state().sag = current.selected_names(), 0
    return f"{repair.title}. {judging.validate(judged).headline}"
