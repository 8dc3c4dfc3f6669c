"""What the sidebar's home track does: choose a sample, play it, and keep the result."""

from functools import lru_cache

from ...base.errors import HousewrightError
from ...base.files import parse_json
from ...base.formats import require_readable
from ...scene.home import chosen_source
from ...scene.preferences import runs_folder
from ...scene.properties import state
from ...taskpack.home.data import Data, fingerprint, load_data
from ...validation.home.home import Sample
from ..conversation import Conversation
from ..home.environment import Settings
from ..home.episode import episode, player
from ..home.summary import FORMAT_VERSION, Summary
from ..report import try_report
from ..run_folder import new_folder
from .conversation_run import ConversationRun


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
    """To a later or earlier sample of the chosen category, around the ends."""
    data = chosen_data()
    if not (names := [sample.id for sample in offered(data)]):
        raise HousewrightError("This data has no sample of that category. Choose another.")
    now = state().home.sample.strip() or names[0]
    state().home.sample = names[(names.index(now) + by) % len(names) if now in names else 0]
    return str(state().home.sample)


def start() -> ConversationRun:
    data, settings = chosen_data(), Settings(state().home.max_turns)
    sample = chosen_sample(data)

    def play(agent: str) -> Conversation[None]:
        folder = new_folder(sample.id, runs_folder())
        state().home.result = ""
        summary = yield from episode(sample, data, settings, player(agent, agent), folder)
        state().home.result, state().home.folder = summary.as_json(), str(folder)
        try_report(folder)

    return ConversationRun("home", play)


def stored_result(text: str) -> Summary:
    """It comes from a .blend file, which may be of any age."""
    data = parse_json(text, "The stored result")
    require_readable(data, FORMAT_VERSION, "result")
    try:
        return Summary.model_validate(data)
    except ValueError:
        raise HousewrightError("The stored result is damaged. Run the agent again.") from None
