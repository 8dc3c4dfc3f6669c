"""What the sidebar's home track does: choose a sample, play it, and keep the result."""

from functools import lru_cache

from ..base.errors import HousewrightError
from ..base.files import parse_json
from ..base.formats import require_readable
from ..evaluation.episode import Episode
from ..evaluation.record import FORMAT_VERSION
from ..scene.home import chosen_source
from ..scene.properties import state
from ..taskpack.home.data import Data, fingerprint, load_data
from ..tracks.home.environment import HomeEnvironment, HomeSettings
from ..tracks.home.summary import HomeRecord
from ..tracks.home.track import HomeTrack
from ..validation.home.home import Sample
from .running import AgentRun


def chosen_data() -> Data:
    return _loaded(chosen_source(), state().home.split, fingerprint(chosen_source()))


@lru_cache(maxsize=1)
def _loaded(source: str, split: str, _fingerprint: int) -> Data:
    return load_data(source, split)


def offered(data: Data) -> list[Sample]:
    category = state().home.category
    return [sample for sample in data.samples if category in ("all", sample.category)]


def chosen_sample(data: Data) -> Sample:
    if not (name := state().home.sample.strip()):
        return (offered(data) or data.samples)[0]
    if sample := next((each for each in data.samples if each.id == name), None):
        return sample
    raise HousewrightError(f"There is no sample {name!r} in {data.title}. Choose another.")


def step(by: int) -> str:
    """Moves to a later or earlier sample of the chosen category, wrapping at the ends."""
    data = chosen_data()
    if not (names := [sample.id for sample in offered(data)]):
        raise HousewrightError("This data has no sample of that category. Choose another.")
    now = state().home.sample.strip() or names[0]
    state().home.sample = names[(names.index(now) + by) % len(names) if now in names else 0]
    return str(state().home.sample)


def start() -> AgentRun:
    def show(episode: Episode) -> None:
        state().home.result, state().home.folder = episode.record.to_json(), str(episode.folder)

    data = chosen_data()
    environment = HomeEnvironment(data, HomeSettings(state().home.max_turns))
    run = AgentRun(HomeTrack, environment, chosen_sample(data), show)
    state().home.result = ""
    return run


def stored_result(text: str) -> HomeRecord:
    """Reads the result stored in the .blend file, which any release may have written."""
    data = parse_json(text, "The stored result")
    require_readable(data, FORMAT_VERSION, "result")
    try:
        return HomeRecord.model_validate(data)
    except ValueError:
        raise HousewrightError("The stored result is damaged. Run the agent again.") from None
