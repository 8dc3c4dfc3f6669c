"""The home track's part of `api`."""

import logging
import shutil
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from ...agents.agent import UserFunction
from ...agents.loading import KEYLESS
from ...base.errors import HousewrightError
from ...base.places import Place, given_path
from ...taskpack.home.data import ALL, Source, load_data
from ..batch.budget import Budget
from ..batch.entrants import at_known_addresses, entrant
from ..batch.folder import RECORD
from ..batch.runner import RESUME, Batch, Pace, run_batch
from ..batch.tally import Tally
from ..run_folder import new_folder
from .environment import USUAL_TURNS, Settings
from .episode import player
from .predictions import score_file
from .track import HomeTrack

Given = str | UserFunction | type

log = logging.getLogger("housewright")


def home_run(
    agents: Given | Sequence[Given],
    *,
    data: Source = None,
    split: str = "test",
    max_samples: int = ALL,
    max_turns: int = USUAL_TURNS,
    system_prompt: str | None = None,
    output_dir: Place | None = None,
    jobs: int | None = None,
    prices: Mapping[str, Sequence[float]] | None = None,
    token_budget: int | None = None,
    cost_budget: float | None = None,
    same_model: bool | None = None,
    progress: Callable[[Tally], object] | None = None,
) -> Batch:
    """Agents on smart-home requests, and a report. The same call with `output_dir` resumes."""
    settings, chosen = Settings(max_turns, system_prompt), load_data(data, split, max_samples)
    agents = [agents] if isinstance(agents, str) or callable(agents) else agents
    agents = list(dict.fromkeys(agents))  # this track has no --samples to send the user to
    entrants = [entrant(agent, HomeTrack.name) for agent in agents]
    if output_dir:
        known = Path(output_dir).expanduser()
        entrants, prices = at_known_addresses(known, entrants, prices or {}, same_model)
    players = [player(agent, each.name) for agent, each in zip(agents, entrants, strict=True)]
    if jobs is None and all(each.name.lower() in KEYLESS for each in entrants):
        jobs = 1  # our own agents wait for nothing, so threads would only slow them
    pace = Pace(jobs, budget=Budget(token_budget, cost_budget), prices=prices or {})
    folder = given_path(output_dir) or new_folder("home")
    track = HomeTrack(chosen, settings, players)
    try:
        return run_batch(folder.absolute(), track, entrants, 1, pace, progress)
    except HousewrightError as error:
        if output_dir:
            raise
        if not (folder / RECORD).exists():
            shutil.rmtree(folder, ignore_errors=True)  # it was made a moment ago, and is empty
        hint = f" {resume_in(folder)}" if str(error).endswith(RESUME) else ""
        raise HousewrightError(f"{error}{hint}") from None


def resume_in(folder: Path) -> str:
    """Follows advice to repeat a command that named no folder."""
    return f"Add --output-dir {folder} to it."


def home_score(predictions: Place, *, data: Source = None, split: str = "test") -> dict[str, Any]:
    """The figures of a file with one `{"id", "commands"}` a line."""
    return score_file(Path(predictions).expanduser(), load_data(data, split))


def home_environment(
    split: str = "test",
    max_samples: int = ALL,
    max_turns: int = USUAL_TURNS,
    system_prompt: str | None = None,
    data: Source = None,
) -> Any:
    """The track as an environment of the `verifiers` library."""
    try:
        from .verifiers_env import HomeEnv
    except (ImportError, AttributeError) as error:
        raise HousewrightError(
            f"This needs the verifiers library, before version 0.4 ({error}). In Housewright's "
            "folder, run: pip install '.[verifiers]'"
        ) from None
    chosen = load_data(data, split, max_samples)
    log.warning("The homebench environment plays %s.", chosen.title)  # it has no other report
    return HomeEnv(chosen, Settings(max_turns, system_prompt))
