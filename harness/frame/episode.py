"""One agent's attempts at one task, written to the run folder as they happen.

The summary is saved last, so an attempt counts only once all its files are there. Given the folder
of an unfinished run, an episode goes on from there, with any reply that was already saved.
"""

import logging
import platform
import uuid
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from ...agents.agent import (
    Agent,
    AgentError,
    AgentRaised,
    Exchange,
    Question,
    QuestionTooLong,
    Reply,
)
from ...agents.frame.code import BadReply
from ...agents.frame.prompt import frame_prompt
from ...base.errors import HarnessError, HousewrightError
from ...base.files import write_json
from ...base.keys import redact
from ...base.version import VERSION
from ...scene.job import Build
from ...taskpack.frame.catalog import save_views
from ...taskpack.frame.task import VIEWS, Task
from .. import interrupts
from ..blender.steps import Steps
from ..blender.workshop import Workshop
from ..conversation import Turn, drive
from . import basic_feedback, feedback
from .settings import Settings
from .summary import FORMAT_VERSION, Attempt, Status, Summary, read_summary
from .trial import KEPT, BuildFailed, Site, Trial

VERSIONED = {"format_version": FORMAT_VERSION}

Asking = Callable[[], AbstractContextManager[None]]

log = logging.getLogger("housewright")


class Episode:
    def __init__(
        self,
        task: Task,
        views: dict[str, bytes],
        workshop: Workshop,
        folder: Path,
        settings: Settings,
    ) -> None:
        self.folder, self._settings = folder, settings
        self._site = Site(task, views, folder, workshop, settings.judge)
        self._protocol = settings.new_protocol()
        names, rules = list(views), settings.judge.rules
        self._images = list(map(str, save_views(views, folder / "images").values()))
        self._prompt = frame_prompt(
            task, names, rules, workshop.timeout, self._protocol.instructions, settings.collection
        )
        self._exchanges: list[Exchange] = []
        if (folder / "summary.json").exists():
            self.summary = read_summary(folder / "summary.json")
            self._resume()
            return
        routes = [f"/v1/tasks/{task.id}/images/{view}" for view in views]
        stored = VERSIONED | task.model_dump() | {"reference_images": routes}
        write_json(folder / "task.json", stored)
        self.summary = self._new_summary()
        self._save()

    @property
    def over(self) -> bool:
        return self.summary.status != "interrupted"

    def run(self, agent: Agent) -> Summary:
        while not self.over:
            drive(self.next_attempt(interrupts.deferred), agent)
        return self.summary

    def next_attempt(self, asking: Asking = nullcontext) -> Turn[None]:
        """Asks one question, unless its reply is on disk. `asking` lasts until that is saved."""
        summary, earlier = self.summary, list(self.summary.history)
        trial = Trial(self._site, entry := Attempt(attempt=len(earlier) + 1))
        summary.history.append(entry)
        summary.attempts_made = entry.attempt
        try:
            try:
                reply = yield from self._ask(trial, earlier, asking)
                yield from self._take(trial, reply, earlier)
            except AgentRaised as error:
                _fail(entry, "agent_error", str(error))
            except QuestionTooLong as error:
                self._end_for_length(entry, error)
            if not self.over and (outcome := self._protocol.outcome(summary.history)):
                summary.status, summary.finished = outcome, True
        except BaseException as error:
            entry.status, entry.feedback = "interrupted", None
            if not isinstance(error, Exception):
                raise
            known = error if isinstance(error, HousewrightError) else HarnessError.caught()
            status: Status = "agent_error" if isinstance(error, AgentError) else "harness_error"
            _fail(entry, status, str(known))
            summary.status = status
            raise known from None
        finally:
            self._save()
        log.info("Attempt %d: %s", entry.attempt, entry.outcome)

    def _ask(self, trial: Trial, earlier: list[Attempt], asking: Asking) -> Turn[Reply]:
        if not (reply := trial.saved_reply()):
            asked = [self._prompt, *(exchange.told for exchange in self._exchanges)]
            trial.store("prompt.txt", "\n\n---\n\n".join(asked))
            history = [entry.model_dump() for entry in earlier]
            if self._settings.feedback == "basic":
                history = list(map(basic_feedback.entry, history))
            request = self._protocol.request(earlier)
            with trial.awaiting_reply() as save, asking(), trial.timed("agent"):
                reply = yield Question(
                    self._prompt, self._images, history, list(self._exchanges), request=request
                )
                save(reply)
        trial.entry.usage, self.summary.model = reply.usage or None, reply.model
        if reply.warning and reply.warning not in self.summary.warnings:
            self.summary.warnings.append(reply.warning)
        trial.store("reply.txt", redact(reply.text))
        (trial.folder / KEPT).unlink(missing_ok=True)  # of a try that was cut short
        self._save_summary()
        return reply

    def _take(self, trial: Trial, reply: Reply, earlier: list[Attempt]) -> Steps[None]:
        """Has the protocol build and judge the reply, and words the feedback."""
        entry, summary, protocol = trial.entry, self.summary, self._protocol
        wording = basic_feedback if self._settings.feedback == "basic" else feedback
        try:
            yield from protocol.attempt(trial, reply, earlier)
        except BadReply as error:
            _fail(entry, "bad_reply", told := str(error))
        except BuildFailed as failed:
            assert failed.build.failure
            _fail(entry, failed.build.failure, failed.build.error)
            entry.error_line = failed.build.line
            told = wording.on_failed_build(failed.build, protocol.closing(summary.history))
        else:
            closing = protocol.closing(summary.history)
            told = wording.on_verdict(trial.to_tell, closing) if trial.to_tell else closing or ""
        if trial.verdict and trial.built and not trial.kept:
            self._site.workshop.show(trial.built)
        if self._settings.pictures and not protocol.outcome(summary.history):
            trial.draw_failures()
        if trial.built:
            summary.note(trial.built)
        if trial.verdict or entry.status == "phase_passed":
            summary.final_results, summary.all_passed = trial.verdict, entry.status == "passed"
        entry.feedback = told
        self._remember(entry, reply)

    def _remember(self, entry: Attempt, reply: Reply) -> None:
        pictures = [str(self.folder / path) for path in entry.picture_paths or []]
        self._exchanges.append(Exchange(reply, entry.feedback or "", pictures))

    def _end_for_length(self, entry: Attempt, error: QuestionTooLong) -> None:
        """A model that has filled its context with failed attempts has failed: it is no outage."""
        self.summary.finished = True
        if not self._exchanges:
            raise error
        _fail(entry, "agent_error", str(error))
        self.summary.status = "failed"
        self.summary.warnings.append(f"It ended early. {entry.error}")

    def _resume(self) -> None:
        summary = self.summary
        if summary.finished:
            return
        if summary.history and (self.over or summary.history[-1].status == "interrupted"):
            summary.history.pop()
        summary.status = "interrupted"
        self._take_up_the_rules()
        trials = [Trial(self._site, entry) for entry in summary.history]
        for trial in trials:
            if trial.entry.feedback is not None and (reply := trial.saved_reply()):
                self._remember(trial.entry, reply)
        if kept := [trial.folder / KEPT for trial in trials if (trial.folder / KEPT).exists()]:
            self._site.workshop.keep(Build(blend=kept[-1]))

    def _take_up_the_rules(self) -> None:
        """What began under an earlier version keeps its verdicts, and so gets a row of its own."""
        summary, rules = self.summary, self._settings.judge.rules
        if (summary.rules, summary.rules_version) == (rules.name, rules.version):
            return
        if any(self.folder.glob("attempts/*/reply.json")):
            summary.settings["begun under"] = f"{summary.rules} v{summary.rules_version}"
        summary.rules, summary.rules_version = rules.name, rules.version
        summary.conditions = self._settings.conditions

    def _new_summary(self) -> Summary:
        settings, rules = self._settings, self._settings.judge.rules
        missing = ", ".join(view for view in VIEWS if view not in self._site.views)
        return Summary(
            task_id=self._site.task.id,
            session_id=uuid.uuid4().hex,
            max_retries=self._protocol.most_attempts,
            agent=settings.agent,
            protocol=settings.protocol,
            settings=settings.recorded() | {"timeout": self._site.workshop.timeout},
            conditions=settings.conditions,
            rules=rules.name,
            rules_version=rules.version,
            versions={"housewright": VERSION, "python": platform.python_version()},
            warnings=[f"These views are missing or are not PNG: {missing}."] * bool(missing),
        )

    def _save(self) -> None:
        summary = self.summary
        results = summary.final_results.model_dump() if summary.final_results else {}
        if results := results | self._protocol.results(summary):
            write_json(self.folder / "results.json", VERSIONED | results)
        self._save_summary()
        if summary.finished:
            for scene in self.folder.glob(f"attempts/*/{KEPT}"):
                scene.unlink(missing_ok=True)

    def _save_summary(self) -> None:
        self.summary.add_up()
        if self._settings.sign:
            self._settings.sign(self.summary)
        write_json(self.folder / "summary.json", self.summary.model_dump())


def _fail(entry: Attempt, status: Status, error: str) -> None:
    entry.status, entry.error = status, redact(error)
