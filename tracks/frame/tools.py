"""An episode for a coding agent, which tries scripts and looks at its house before it submits.

The docstrings of the tools are what the agent reads.
"""

import json
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np

from ...agents.agent import Reply
from ...base.errors import HousewrightError
from ...base.files import write_file
from ...base.keys import redact
from ...base.processes import finish
from ...base.wording import counted, listed
from ...drawing.camera import CAMERAS, Camera
from ...drawing.views import draw_from
from ...evaluation.batch.pool import Pool
from ...evaluation.episode import Episode
from ...evaluation.folders import new_folder
from ...evaluation.report.writing import try_report
from ...sandbox.sandbox import Sandbox
from ...validation.frame.frame import Frame
from ...validation.frame.verdict import Verdict
from . import feedback
from .environment import BuildFailed, Workings
from .prompt import Instructions, with_tools
from .protocols import Atomic
from .service import PooledJudge, PooledWorker
from .summary import CALLS, Attempt
from .track import FrameTrack

Side = Literal["corner", "front", "back", "left", "right", "above", "below"]
SIDES = CAMERAS | {"corner": CAMERAS["top"], "above": Camera(0, 90), "below": Camera(30, -30, 0.5)}
TOOLS = ("get_task", "run_script", "look", "verdict", "member", "submit")
Answer = list[str | bytes]  # texts and PNGs


@dataclass(frozen=True)
class TriedHouse:
    script: str
    frame: Frame
    verdict: Verdict


class WithTools(Atomic):
    most_calls: int

    def instructions(self) -> Instructions:
        return with_tools(self.most_calls)

    def trial(self, script: str) -> TriedHouse:
        """Builds and judges it as an attempt would be, and records nothing."""
        made = Workings(Attempt(attempt=0))
        finish(self.build(made, script))
        self.judge(made)
        assert made.build and made.build.frame and made.verdict
        return TriedHouse(script, made.build.frame, made.verdict)


class FrameTools:
    """The tasks come in turn, each once. Not for several threads at a time."""

    def __init__(
        self,
        track: FrameTrack,
        pool: Pool,
        tasks: list[str],
        agent: str,
        folder: Path,
        most_calls: int,
    ) -> None:
        sandbox = Sandbox(None, track.timeout, worker=PooledWorker(pool))
        judge = PooledJudge(track.rules, pool)
        self._environment = WithTools(track.episode, track.catalog, sandbox, judge)
        self._environment.most_calls = most_calls
        self._track, self._waiting, self._agent, self._folder = track, list(tasks), agent, folder
        self._episode: Episode | None = None
        self._house: TriedHouse | None = None
        self._calls: list[dict[str, Any]] = []

    def close(self) -> None:
        """A task that is left counts as it stands, or an agent could drop the hard ones."""
        with self._environment:
            if self._episode:
                self.submit()

    def get_task(self) -> Answer:
        """Get the task, with its five views. After a submission, get the next one."""
        if not self._episode:
            if not self._waiting:
                raise HousewrightError("Every task has been submitted. You are done.")
            environment = self._environment
            self._opening = environment.reset(task := self._track.task(self._waiting[0]))
            environment.record.protocol, environment.record.tool_calls = "mcp", {}
            environment.record.settings["max calls"] = environment.most_calls
            folder = new_folder(task.id, self._folder)
            self._episode = Episode(FrameTrack, environment, self._opening, self._agent, folder)
            self._waiting, self._house, self._calls = self._waiting[1:], None, []
        return [self._opening.prompt, *self._opening.images]

    def run_script(self, script: str) -> Answer:
        """Run a Blender Python script from an empty scene. Its house replaces the last one."""
        left = self._count("run_script", script=script)
        try:
            self._house = self._environment.trial(script)
        except BuildFailed as failed:
            raise HousewrightError(feedback.on_failed_build(failed.build, left)) from None
        return [f"It built {counted(len(self._house.frame), 'member')}. {left}"]

    def look(self, side: Side = "corner", section: float | None = None) -> Answer:
        """See your house, with failing members in red. `section` is a coordinate in metres: y
        from the front or back, x from the left or right, z from above. What is nearer is cut away.
        """
        house, camera = self._built(), SIDES[side]
        frame = house.frame if section is None else _beyond(house.frame, camera, section)
        left = self._count("look", side=side, section=section)
        return [draw_from(frame, camera, house.verdict.failing_members), left]

    def verdict(self) -> Answer:
        """Judge your house: the failed tests with their causes and cures, and its likeness."""
        verdict = self._built().verdict
        left = self._count("verdict")
        return [feedback.on_verdict(verdict, self._track.rules.passes(verdict), ""), left]

    def member(self, name: str) -> Answer:
        """Ask about one member: its place and size, its load and utilisation, and its findings."""
        frame, verdict = (house := self._built()).frame, house.verdict
        if name not in frame.names:
            raise HousewrightError(f"There is no {name!r}, but {listed(frame.names, 5)}.")
        box = frame.boxes[np.array([frame.names.index(name)])]
        load = verdict.loads and verdict.loads.members.get(name)
        facts = {
            "centre": box.centres[0].round(3).tolist(),
            "sides": np.sort(2 * box.half[0]).round(3).tolist(),
            **(load.model_dump() if load else {}),
            "findings": [
                f"{found.test}: {found.message} {found.fix}"
                for found in verdict.findings
                if name in (*found.members, *found.consequences)
            ],
        }
        left = self._count("member", name=name)
        return [json.dumps(facts, ensure_ascii=False), f"Metres and kN. {left}"]

    def submit(self) -> Answer:
        """Hand in the last script that built a house. This ends the task."""
        episode, script = self._begun(), self._house.script if self._house else ""
        self._episode = None
        episode.run(lambda _: Reply(f"````python\n{script}\n````" if script else ""))
        try_report(episode.folder)
        more = f"{counted(len(self._waiting), 'task')} to go" if self._waiting else "You are done"
        return [f"Submitted: {episode.record.status}. {more}."]

    def _begun(self) -> Episode:
        if not self._episode:
            raise HousewrightError("No task is under way. Call get_task.")
        return self._episode

    def _built(self) -> TriedHouse:
        self._begun()
        if not self._house:
            raise HousewrightError("There is no house yet. Call run_script.")
        return self._house

    def _count(self, tool: str, **arguments: Any) -> str:
        """Saves the call before it is run, and returns the words on how many are left."""
        folder, most = self._begun().folder, self._environment.most_calls
        if len(self._calls) >= most:
            raise HousewrightError(f"All {most} calls are used. Call submit.")
        self._calls.append({"tool": tool, **arguments})
        write_file(folder / CALLS, redact("".join(json.dumps(c) + "\n" for c in self._calls)))
        self._environment.record.tool_calls = dict(Counter(call["tool"] for call in self._calls))
        return f"Calls left: {most - len(self._calls)}."


def _beyond(frame: Frame, camera: Camera, section: float) -> Frame:
    """The members that reach the plane, or lie behind it."""
    toward = camera.axes[:, 2]
    axis = int(np.abs(toward).argmax())
    nearness = (frame.boxes.centres[:, axis] - section) * np.sign(toward[axis])
    if not len(kept := np.flatnonzero(nearness <= frame.boxes.reach[:, axis])):
        raise HousewrightError(f"Nothing lies behind {'xyz'[axis]} = {section:g}. Cut elsewhere.")
    return Frame(tuple(frame.names[n] for n in kept), frame.boxes[kept])
