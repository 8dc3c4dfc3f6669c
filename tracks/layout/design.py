"""From a client's words to a standing frame, and the page that shows it."""

import base64
import io
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from PIL import Image, ImageOps

from ...base.errors import HousewrightError
from ...base.files import read_json, write_file
from ...drawing.views import pictures
from ...evaluation.environment import Observation
from ...evaluation.folders import LOCK, claim_run, locked
from ...evaluation.report.formats import templates, write_page
from ...sandbox.sandbox import Sandbox
from ...taskpack.frame.task import VIEWS
from ...taskpack.layout.catalog import LayoutCase
from ...validation.frame.cut_list import cut_list, volume_text
from ...validation.frame.verdict import Verdict
from ...validation.layout.reading.plans import read_plan
from ...validation.layout.score import PlanFinding, PlanScore, band_of, is_livable
from ...validation.layout.survey import Survey
from ...validation.layout.thresholds import UNLIVABLE
from ..frame.sources import save_cut_list
from .environment import CASE, PLAN, LayoutEnvironment, LayoutRecord
from .framing import MOST_LEVELS, FramedPlan, Unframeable, frame_of_plan, scene_of
from .picture import picture_of

USUAL_ATTEMPTS = 3
PAGE, SCRIPT, SCENE, CUT_LIST = "design.html", "house.py", "house.blend", "cut_list.csv"
FILES = (CASE, PLAN, PAGE, SCRIPT, SCENE, CUT_LIST, "replies.jsonl")
TO_BE_FRAMED = (
    f"\n- It will be framed in timber, so keep to right angles and at most {MOST_LEVELS} levels. "
    "Add the rooms that any home needs, if the brief leaves them out."
)


@dataclass(frozen=True)
class HouseDesign:
    folder: Path
    page: Path
    score: PlanScore  # of the best plan
    verdict: Verdict | None  # None if no plan was livable and could be framed
    blend: Path | None


class DesignEnvironment(LayoutEnvironment):
    """A plan passes if it is livable and its frame stands. Why it does not is fed back."""

    framed: FramedPlan | None = None

    def reset(self, task: LayoutCase) -> Observation:
        self.framed = None
        return Observation(super().reset(task).prompt + TO_BE_FRAMED)

    def score(self, survey: Survey) -> PlanScore:
        score = super().score(survey).model_copy(update={"warnings": []})
        try:
            self.framed = frame_of_plan(survey) if is_livable(score) else None
        except Unframeable as error:
            score.score, score.band = UNLIVABLE, band_of(UNLIVABLE)
            score.findings.append(PlanFinding(kind="frame", rooms=[], message=str(error), fix=""))
        return score


@contextmanager
def claimed(folder: Path, case: LayoutCase, agent: str) -> Iterator[None]:
    """Takes a folder that holds none of a design's files, or this very design unfinished."""
    old = LayoutRecord.find(folder) if (folder / CASE).is_file() else None
    is_same = old and old.agent == agent and read_json(folder / CASE) == case.to_json()
    if not is_same or any(os.path.lexists(folder / name) for name in (PAGE, SCENE)):
        claim_run(folder, FILES)
        (folder / "attempts").rmdir()
    with locked(folder, "A design is still at work"):
        try:
            yield
        except HousewrightError as error:
            if (folder / "replies.jsonl").exists():
                error.args = (f"{error}\nTo go on from its replies, add --output-dir {folder}.",)
            raise
    with suppress(OSError):
        (folder / LOCK).unlink()


def write_design(
    folder: Path, case: LayoutCase, environment: DesignEnvironment, sandbox: Sandbox | None
) -> HouseDesign:
    """Without a sandbox there is no .blend, as where the house is built in the open scene."""
    record, framed = environment.record, environment.framed
    assert record.result
    survey = Survey(read_plan(record.plan), needs_doors=True) if record.plan else None
    values: dict[str, object] = {
        "title": "the brief",
        "brief": case.prompt,
        "record": record,
        "framed": framed,
    }
    values["p"] = picture_of(survey, record.result) if survey and survey.rooms else None
    files, blend = [PLAN] * bool(survey), folder / SCENE if framed and sandbox else None
    if framed:
        frame, files = framed.frame, [SCENE] * bool(blend) + [SCRIPT, CUT_LIST, *files]
        write_file(folder / SCRIPT, framed.script)
        save_cut_list(frame, folder / CUT_LIST, imperial=False)
        views = {view: _cropped(each) for view, each in pictures(frame, (), VIEWS).items()}
        cuts = cut_list(frame)
        values |= {"views": views, "cuts": cuts}
        values["volume"] = volume_text(sum(cut.volume for cut in cuts), imperial=False)
        if sandbox:
            write_file(folder / SCENE, scene_of(framed, sandbox))
    page = templates(Path(__file__).parent).get_template("design.html")
    write_page(folder / PAGE, page, values | {"files": files})
    return HouseDesign(
        folder, folder / PAGE, record.result, framed.verdict if framed else None, blend
    )


def _cropped(picture: Image.Image) -> str:
    """Without its empty paper, as a PNG in base64."""
    picture, png = picture.convert("RGB"), io.BytesIO()
    picture.crop(ImageOps.invert(picture).getbbox()).save(png, "PNG")
    return base64.b64encode(png.getvalue()).decode()
