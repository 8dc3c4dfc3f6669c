"""The home track: its requests as a batch's tasks."""

import hashlib

from ...evaluation.batch.pool import Pool
from ...evaluation.report.section import Section
from ...evaluation.track import Track
from ...taskpack.home.data import Data
from ...validation.home.home import Sample
from .environment import HomeEnvironment, HomeSettings
from .report import HomeSection
from .summary import HomeRecord

DIGEST_LENGTH = 16  # hex digits; batch.json holds one for each of many thousand samples


class HomeTrack(Track):
    name, record = "home", HomeRecord

    def __init__(self, data: Data, settings: HomeSettings) -> None:
        self._data, self._settings, self.most_replies = data, settings, settings.max_turns
        self._samples = {sample.id: sample for sample in data.samples}
        homes = {sample.home.id: sample.home for sample in data.samples}
        digests = {name: _digest(home) for name, home in homes.items()}
        self.tasks = {
            each.id: _digest((each.request, each.gold, each.category, digests[each.home.id]))
            for each in data.samples
        }
        self.settings = {
            "data": data.name,
            "split": data.split,
            "max_turns": settings.max_turns,
            "system_prompt": _digest(settings.system, None),
            "own_system_prompt": settings.system_prompt,
        }

    def environment(self, agent: str, pool: Pool | None) -> HomeEnvironment:
        return HomeEnvironment(self._data, self._settings)

    def task(self, task_id: str) -> Sample:
        return self._samples[task_id]

    @classmethod
    def section(cls) -> Section:
        return HomeSection(HomeRecord)


def _digest(content: object, length: int | None = DIGEST_LENGTH) -> str:
    return hashlib.sha256(ascii(content).encode()).hexdigest()[:length]


TRACK = HomeTrack
