"""One attempt: what a protocol can do with a reply, and the files that this leaves."""

import json
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from pydantic_core import to_json  # several times as fast as `json` on numbers

from ...agents.agent import Json, Reply
from ...agents.frame.code import extract_script
from ...base.errors import FrameError, HarnessError, HousewrightError
from ...base.files import read_json, reserved, write_file
from ...base.formats import require_readable
from ...base.keys import redact
from ...base.limits import MEGABYTE
from ...scene.job import Build
from ...taskpack.frame.task import Task
from ...validation.frame.phase import phase_only, with_failed_phase
from ...validation.frame.submission import write_submission
from ...validation.frame.verdict import Finding, Verdict
from ..blender.steps import Steps
from ..blender.workshop import Workshop
from .judge import Judge
from .summary import FORMAT_VERSION, Attempt

KEPT = "kept.blend"  # the scene to resume from; it goes when the episode ends
# No resumed run or score depends on these, so an attempt does not wait for the disk to take them.
FOR_READERS = ("prompt.txt", "reply.txt", "output.txt")
ROOM_FOR_A_REPLY = 2 * MEGABYTE


class BuildFailed(Exception):
    """The script gave no frame, through its own fault."""

    def __init__(self, build: Build) -> None:
        self.build = build


@dataclass(frozen=True)
class Site:
    """What all the attempts of an episode share."""

    task: Task
    views: dict[str, bytes]
    folder: Path
    workshop: Workshop
    judge: Judge


class Trial:
    def __init__(self, site: Site, entry: Attempt) -> None:
        self._site, self.entry = site, entry
        self.folder = site.folder / "attempts" / f"attempt_{entry.attempt}"
        self.built: Build | None = None  # the last build, failed or not
        self.verdict: Verdict | None = None
        self.to_tell: Verdict | None = None  # the part of it that concerns the agent now
        self.kept = False
        self._file: str | None = None

    @contextmanager
    def awaiting_reply(self) -> Iterator[Callable[[Reply], None]]:
        """Gives the way to save it, which must come first of all, since it has been paid for."""
        with reserved(self.folder / "reply.json", ROOM_FOR_A_REPLY) as write:
            versioned = {"format_version": FORMAT_VERSION}
            yield lambda reply: write(redact(json.dumps(versioned | reply.to_json(), indent=2)))

    def saved_reply(self) -> Reply | None:
        if not (file := self.folder / "reply.json").exists():
            return None
        require_readable(data := read_json(file), FORMAT_VERSION, f"reply, {file},")
        try:
            return _reply_of(data)
        except (AttributeError, TypeError, LookupError):
            raise HousewrightError(f"{file} is not a reply. Delete its run's folder.") from None

    def script(self, reply: Reply) -> str:
        script, self._file = extract_script(reply), reply.file
        self.entry.code_path = self.store("code.py", redact(script))
        return script

    def build(self, script: str) -> Steps[Build]:
        with self.timed("build"):
            build = self.built = yield from self._site.workshop.building(script, self._file)
        self.store("output.txt", build.output)
        if build.failure == "harness_error":
            raise HarnessError(build.error)
        if build.frame is None:
            raise BuildFailed(build)
        return build

    def passes_phase_check(self, build: Build) -> bool:
        """A house that does not is judged as it stands."""
        assert build.frame is not None
        with self._judging(build):
            found = self._site.judge.phase_check(build.frame)
        self.entry.phase_tests = {test: not findings for test, findings in found.items()}
        self.entry.member_count = len(build.frame)
        if any(found.values()):
            self.judge(build, found)
        return self.verdict is None

    def judge(self, build: Build, failed_phase: dict[str, list[Finding]] | None = None) -> None:
        assert build.frame is not None
        site, entry = self._site, self.entry
        submission = self._save_submission(build)  # first, in case the rules raise
        with self._judging(build):
            verdict = site.judge.verdict(build.frame, site.task, views=site.views)
        if failed_phase:
            verdict = with_failed_phase(verdict, failed_phase)
        self.verdict = verdict
        self.to_tell = phase_only(verdict, failed_phase) if failed_phase else verdict
        entry.result_path = self.store("result.json", verdict.model_dump_json(indent=2))
        self._publish(build, submission)
        entry.status = "passed" if verdict.all_passed else "failed"
        entry.member_count, entry.all_passed = len(build.frame), verdict.all_passed
        entry.pass_rate, entry.tests = verdict.pass_rate, verdict.tests
        entry.failed_tests = verdict.failed_tests

    def keep(self, build: Build) -> None:
        """The next script runs on top of this house."""
        assert build.blend
        if not self.verdict:
            self._publish(build, self._save_submission(build))
        if self.entry.status != "passed":
            self.store(KEPT, build.blend.read_bytes())
        self._site.workshop.keep(build)
        self.kept = True

    def draw_failures(self) -> None:
        if self.to_tell and self.built and self.built.frame:
            failing = {name for found in self.to_tell.findings for name in found.members}
            with self.timed("pictures"):
                pictures = self._site.judge.pictures(self.built.frame, failing)
            self.entry.picture_paths = [self.store(f"{v}.png", png) for v, png in pictures.items()]

    def store(self, name: str, content: str | bytes) -> str:
        write_file(self.folder / name, content, durable=name not in FOR_READERS)
        return (self.folder / name).relative_to(self._site.folder).as_posix()

    @contextmanager
    def timed(self, step: str) -> Iterator[None]:
        start, timings = time.monotonic(), self.entry.timings
        try:
            yield
        finally:
            timings[step] = round(timings.get(step, 0) + time.monotonic() - start, 3)

    @contextmanager
    def _judging(self, build: Build) -> Iterator[None]:
        try:
            with self.timed("validate"):
                yield
        except FrameError as error:
            refused = Build(failure="submit_failed", error=str(error), output=build.output)
            raise BuildFailed(refused) from None

    def _save_submission(self, build: Build) -> bytes:
        assert build.frame is not None
        submission = to_json(write_submission(build.frame))
        self.entry.submission_path = self.store("submission.json", submission)
        return submission

    def _publish(self, build: Build, submission: bytes) -> None:
        """The run's own files are those of its latest house."""
        assert build.blend
        write_file(self._site.folder / "submission.json", submission)
        write_file(self._site.folder / "structure.blend", build.blend.read_bytes())


def _reply_of(stored: Json) -> Reply:
    return Reply.from_json({key: stored[key] for key in stored.keys() - {"format_version"}})
