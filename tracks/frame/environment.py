"""A reply's way to its verdict: find the script, build it, judge the frame, word the feedback."""

import logging
import platform
import time
import uuid
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime

from pydantic_core import to_json  # several times as fast as `json` on numbers

from ...agents.agent import Json, Reply
from ...base.errors import FrameError, HarnessError
from ...base.files import as_json
from ...base.keys import redact
from ...base.processes import Steps, finish
from ...base.version import VERSION
from ...evaluation.environment import Environment, Files, Observation, Step
from ...evaluation.record import FORMAT_VERSION
from ...evaluation.replies import attempt_folder
from ...sandbox.job import Build
from ...sandbox.sandbox import Sandbox
from ...taskpack.frame.catalog import Catalog
from ...taskpack.frame.task import VIEWS, Task
from ...validation.frame.frame import Frame, write_submission
from ...validation.frame.judging import phase_only, with_failed_phase
from ...validation.frame.verdict import Finding, Verdict
from . import feedback
from .agents import blind_likeness
from .judge import Judge
from .prompt import KEPT_SCENE, Instructions, frame_prompt, scale_of
from .scripts import BadReply, extract_script
from .settings import Settings
from .summary import ENVELOPE, Attempt, Summary

VERSIONED = {"format_version": FORMAT_VERSION}
KEPT = "kept.blend"  # the scene to resume from; it goes when the episode ends

log = logging.getLogger("housewright")


class BuildFailed(Exception):
    """The script gave no frame, through its own fault."""

    def __init__(self, build: Build) -> None:
        self.build = build


@dataclass
class Workings:
    """What the latest attempt has made so far."""

    entry: Attempt
    script: str | None = None
    file: str | None = None  # where it lies, if it is the user's own
    build: Build | None = None  # the last, failed or not
    verdict: Verdict | None = None
    to_tell: Verdict | None = None  # the part of it that concerns the agent now
    is_kept: bool = False
    counts: bool = False  # its house is now the episode's


class FrameEnvironment(Environment[Task, Summary]):
    """The `iterative` protocol: the scene is kept. Those in `protocols.py` vary it."""

    def __init__(
        self, settings: Settings, catalog: Catalog, sandbox: Sandbox, judge: Judge
    ) -> None:
        """It closes the sandbox and the judge."""
        self.settings, self._catalog, self._sandbox, self._judge = settings, catalog, sandbox, judge
        self._made: Workings | None = None

    def reset(self, task: Task) -> Observation:
        settings, rules, timeout = self.settings, self._judge.rules, self._sandbox.timeout
        self._task, self._reference, self._made = task, self._catalog.reference(task), None
        views = self._reference.views
        self._sandbox.reset(settings.collection or task.id)
        self._judge.begin(task, self._reference)
        self.record = Summary(
            task_id=task.id,
            session_id=uuid.uuid4().hex,
            max_retries=settings.most_attempts,
            protocol=settings.protocol,
            settings=settings.recorded() | {"timeout": timeout},
            rules=rules.name,
            rules_version=rules.version,
            pack=self._catalog.source_of(task).name,
            date=datetime.now(UTC).date().isoformat(),
            versions={"housewright": VERSION, "python": platform.python_version()},
        )
        if scale_of(views):  # their likeness is not that of other views, so it is never pooled
            self.record.settings["views"] = "clad"
        if missing := ", ".join(view for view in VIEWS if view not in views):
            self.record.warn(f"These views are missing or are not PNG: {missing}.")
        prompt = frame_prompt(task, views, rules, timeout, self.instructions(), settings.collection)
        return Observation(prompt, {f"images/{v}.png": png for v, png in views.items()})

    def step(self, reply: Reply) -> Step:
        return finish(self.stepping(reply))

    def stepping(self, reply: Reply) -> Steps[Step]:
        summary, is_basic = self.record, self.settings.feedback == "basic"
        entry = summary.new_attempt(usage=reply.usage or None, timings={"agent": reply.seconds})
        made = self._made = Workings(entry)
        try:
            yield from self.attempt(made, reply)
        except BadReply as error:
            entry.status, entry.error = "bad_reply", redact(told := str(error))
        except BuildFailed as failed:
            build = failed.build
            assert build.failure
            entry.status, entry.error, entry.error_line = build.failure, build.error, build.line
            wording = feedback.basic_on_failed_build if is_basic else feedback.on_failed_build
            told = wording(build, self.closing())
        else:
            word = feedback.basic_on_verdict if is_basic else feedback.on_verdict
            passed, closing = entry.status == "passed", self.closing()
            told = word(made.to_tell, passed, closing) if made.to_tell else closing or ""
        if made.build:
            summary.note(made.build)
            if made.verdict and not made.is_kept:
                self._sandbox.show(made.build)
        pictures = self._pictures(made) if self.settings.pictures and not self.is_over() else {}
        self._count(made)
        entry.feedback = told
        self._end_attempt()
        observation = Observation(told, pictures, request=self.request())
        return Step(observation, entry.reward or 0.0, self.is_over(), made.verdict)

    def checking(self) -> Steps[None]:
        yield from self._sandbox.checking()
        self._judge.check()

    def skip(self, reason: str) -> bool:
        self._made = None
        self.record.new_attempt(status="agent_error", error=reason)
        self._end_attempt()
        return True

    def truncate(self, reason: str) -> None:
        self._made = None
        self.record.new_attempt(status="agent_error", error=reason)
        self.record.status = "failed"
        self.record.warn(f"It ended early. {reason}")

    def history(self) -> list[Json]:
        entries = [entry.model_dump() for entry in self.record.history]
        is_basic = self.settings.feedback == "basic"
        return list(map(feedback.basic_entry, entries)) if is_basic else entries

    def files(self) -> Files:
        summary, task = self.record, self._task
        if session := self._judge.session:
            summary.server, summary.session_id = session
        files: Files = self._attempts_files(self._made) if self._made else {}
        if not summary.history:
            routes = [f"/v1/tasks/{task.id}/images/{view}" for view in self._reference.views]
            files["task.json"] = as_json(
                VERSIONED | task.model_dump() | {"reference_images": routes}
            )
        results = summary.final_results.model_dump() if summary.final_results else {}
        if results := results | self.results():
            files["results.json"] = to_json(VERSIONED | results, indent=2)
        if summary.finished:
            if envelope := self._reference.envelope:  # for `rescore`; until now it was a secret
                files[ENVELOPE] = envelope.model_dump_json()
                summary.blind_likeness = blind_likeness(task, envelope)
            files |= {f"{attempt_folder(each.attempt)}/{KEPT}": None for each in summary.history}
        return files

    def restore(
        self, stored: Summary, read: Callable[[str], bytes | None]
    ) -> list[Observation | None]:
        """Judged attempts stay as they are: a script may be slow, and need not repeat itself."""
        new, history = self.record, stored.history
        if history and (stored.status != "interrupted" or history[-1].status == "interrupted"):
            history.pop()
        # What began under an earlier version keeps its verdicts, and so gets a row of its own.
        if history and (stored.rules, stored.rules_version) != (new.rules, new.rules_version):
            stored.settings["begun under"] = f"{stored.rules} v{stored.rules_version}"
        elif history and stored.settings.get("views") != new.settings.get("views"):
            stored.settings["begun under"] = "views of the frame"
        stored.settings |= {name: new.settings[name] for name in new.settings.keys() & {"views"}}
        renewed = ("status", "error", "rules", "rules_version", "conditions")
        self.record = stored.model_copy(update={name: getattr(new, name) for name in renewed})
        self.record.attempts_made = len(history)
        scenes = (read(f"{attempt_folder(each.attempt)}/{KEPT}") for each in reversed(history))
        if scene := next(filter(None, scenes), None):
            self._sandbox.keep(Build(blend=scene))
        return [
            None
            if each.feedback is None
            else Observation(
                each.feedback,
                {path: png for path in each.picture_paths or () if (png := read(path))},
                request=self.request(),
            )
            for each in history
        ]

    def close(self) -> None:
        with self._sandbox, self._judge:
            pass

    # What a protocol may vary.

    def instructions(self) -> Instructions:
        return KEPT_SCENE

    def attempt(self, made: Workings, reply: Reply) -> Steps[None]:
        yield from self.build(made, self.script(made, reply))
        self.judge(made)
        self.keep(made)

    def closing(self) -> str | None:
        """What the feedback on the last attempt ends with; None for the words on a kept scene."""
        return None

    def request(self) -> str:
        """What is asked next, when the prompt does not say."""
        return ""

    def is_over(self) -> bool:
        history = self.record.history
        return history[-1].status == "passed" or len(history) >= self.settings.attempts

    def results(self) -> Json:
        """What `results.json` holds beside the last verdict."""
        return {}

    # What a protocol can do with a reply.

    def script(self, made: Workings, reply: Reply) -> str:
        made.script, made.file = extract_script(reply), reply.file
        made.entry.code_path = _path(made, "code.py")
        return made.script

    def build(self, made: Workings, script: str) -> Steps[None]:
        with _timed(made, "build"):
            build = made.build = yield from self._sandbox.building(script, made.file)
        if build.failure == "harness_error":
            raise HarnessError(build.error)
        if build.frame is None:
            raise BuildFailed(build)

    def passes_phase_check(self, made: Workings) -> bool:
        """A house that does not is judged as it stands."""
        with _judging(made) as frame:
            found = self._judge.phase_check(frame)
        made.entry.phase_tests = {test: not findings for test, findings in found.items()}
        made.entry.member_count = len(frame)
        if any(found.values()):
            self.judge(made, found)
        return made.verdict is None

    def judge(self, made: Workings, failed_phase: dict[str, list[Finding]] | None = None) -> None:
        entry = made.entry
        entry.submission_path = _path(made, "submission.json")  # first, in case the rules raise
        with _judging(made) as frame:
            verdict = self._judge.verdict(frame, self._task, reference=self._reference)
        if failed_phase:
            verdict = with_failed_phase(verdict, failed_phase)
        made.verdict = verdict
        made.to_tell = phase_only(verdict, failed_phase) if failed_phase else verdict
        entry.result_path = _path(made, "result.json")
        entry.status = "passed" if self._judge.rules.passes(verdict) else "failed"
        entry.member_count, entry.all_passed = len(frame), verdict.all_passed
        entry.pass_rate, entry.tests = verdict.pass_rate, verdict.tests
        entry.failed_tests, entry.reward = verdict.failed_tests, verdict.reward
        entry.likeness = verdict.likeness.score if verdict.likeness else None

    def keep(self, made: Workings) -> None:
        """The next script runs on top of this house."""
        assert made.build
        made.entry.submission_path, made.is_kept = _path(made, "submission.json"), True
        self._sandbox.keep(made.build)

    def _count(self, made: Workings) -> None:
        """The best house counts where a pass must be alike, and elsewhere the last."""
        summary, verdict, best = self.record, made.verdict, self.record.final_results
        made.counts = bool(verdict) or made.entry.status == "phase_passed"
        if verdict and best and self._judge.rules.needs_likeness:
            made.counts = verdict.merit >= best.merit or made.entry.status == "passed"
        if made.counts:
            summary.final_results = verdict
            summary.final_attempt = made.entry.attempt if verdict else None
            summary.all_passed = bool(verdict and verdict.all_passed)

    def _end_attempt(self) -> None:
        summary, last = self.record, self.record.history[-1]
        timings: Counter[str] = Counter()
        for each in summary.history:
            timings.update(each.timings)
        summary.timings = {step: round(total, 3) for step, total in timings.items()}
        if self.is_over():
            summary.status = last.status
            summary.error = last.error if last.status == "agent_error" else None
        log.info("Attempt %d: %s", last.attempt, last.headline)

    def _pictures(self, made: Workings) -> dict[str, bytes]:
        if not (made.to_tell and made.build and made.build.frame):
            return {}
        with _timed(made, "pictures"):
            drawn = self._judge.pictures(made.build.frame, made.to_tell.failing_members)
        pictures = {_path(made, f"{view}.png"): png for view, png in drawn.items()}
        made.entry.picture_paths = list(pictures)
        return pictures

    def _attempts_files(self, made: Workings) -> Files:
        build, files = made.build, Files()
        if made.script is not None:
            files[_path(made, "code.py")] = redact(made.script)
        if build:
            files[_path(made, "output.txt")] = build.output
        if build and build.frame and made.entry.submission_path:
            files[made.entry.submission_path] = submission = to_json(write_submission(build.frame))
            if made.counts:
                files |= {"submission.json": submission, "structure.blend": build.blend}
        if made.verdict:
            files[_path(made, "result.json")] = made.verdict.model_dump_json(indent=2)
        files[_path(made, KEPT)] = build.blend if build and made.is_kept else None
        return files


def _path(made: Workings, name: str) -> str:
    return f"{attempt_folder(made.entry.attempt)}/{name}"


@contextmanager
def _timed(made: Workings, step: str) -> Iterator[None]:
    start, timings = time.monotonic(), made.entry.timings
    try:
        yield
    finally:
        timings[step] = round(timings.get(step, 0) + time.monotonic() - start, 3)


@contextmanager
def _judging(made: Workings) -> Iterator[Frame]:
    assert made.build and made.build.frame is not None
    try:
        with _timed(made, "validate"):
            yield made.build.frame
    except FrameError as error:
        refused = Build(failure="submit_failed", error=redact(str(error)), output=made.build.output)
        raise BuildFailed(refused) from None
