"""How an episode is run: from the options, and from DreamHouse's YAML config."""

import difflib
import logging
from dataclasses import asdict, dataclass, field
from pathlib import Path

import yaml
from pydantic import BaseModel, ConfigDict, PositiveFloat, PositiveInt, ValidationError

from ...base.errors import HousewrightError
from ...base.files import read_text
from ...base.formats import describe_invalid

LARGEST = 100_000  # characters

log = logging.getLogger("housewright")


class Config(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, protected_namespaces=())

    server_url: str | None = None
    task_id: str | None = None
    model_id: str | None = None
    blender_path: Path | None = None
    blender_timeout: PositiveFloat | None = None
    output_dir: Path | None = None
    collection_name: str | None = None
    max_retries_per_step: PositiveInt = 5
    max_global_retries: PositiveInt = 30
    max_steps: PositiveInt = 15


def read_config(path: Path) -> Config:
    given = {str(key).strip().lower(): value for key, value in _mapping(path).items()}
    known = list(Config.model_fields)
    # A backend may keep settings of its own in the file, keys among them: none is echoed.
    for key in sorted(given.keys() - known):
        near = "".join(
            f" Did you mean {name}?" for name in difflib.get_close_matches(key, known, 1)
        )
        log.warning("Warning: %s: %s is not a setting, and is ignored.%s", path, key, near)
    settings = {key: given[key] for key in known if given.get(key) not in (None, "")}
    try:
        return Config.model_validate(settings)
    except ValidationError as error:
        raise HousewrightError(f"{path}: {describe_invalid(error, settings)}. Mend it.") from None


def _mapping(path: Path) -> dict[object, object]:
    if len(text := read_text(path)) > LARGEST:
        raise HousewrightError(
            f"{path} has over {LARGEST:,} characters, so it is no config. Check the path."
        )
    try:
        data = yaml.safe_load(text)
    except Exception as error:  # a bad tag raises whatever its constructor does
        mark = getattr(error, "problem_mark", None)
        where = f" at line {mark.line + 1}" if mark else ""
        raise HousewrightError(
            f"{path} is not valid YAML{where}. Write one `key: value` a line, with spaces and no "
            "tabs, and a Windows path in single quotes."
        ) from None
    if not isinstance(data, dict | None):
        raise HousewrightError(
            f"{path} should hold one `key: value` a line, as in `max_steps: 15`."
        )
    return data or {}


PROTOCOLS = ("iterative", "atomic", "reactive", "managed")
FEEDBACK = ("detailed", "basic")
ATTEMPTS = 3


@dataclass(frozen=True)
class StepLimits:
    tries: int = 5  # at the plan, and at each step
    retries: int = 30  # failed tries in all
    steps: int = 15


@dataclass(frozen=True)
class Settings:
    attempts: int = ATTEMPTS
    protocol: str = PROTOCOLS[0]
    feedback: str = FEEDBACK[0]
    pictures: bool = False  # of each failed house, with the feedback
    steps: StepLimits = field(default_factory=StepLimits)
    model_id: str | None = None
    collection: str | None = None  # the task's id, unless given

    def __post_init__(self) -> None:
        if (least := min(self.attempts, self.steps.tries)) < 1:
            raise HousewrightError(f"The number of attempts is {least}. Give 1 or more.")
        for what, value, known in (
            ("protocol", self.protocol, PROTOCOLS),
            ("kind of feedback", self.feedback, FEEDBACK),
        ):
            if value not in known:
                raise HousewrightError(f"There is no {what} {value!r}. Choose: {', '.join(known)}.")
        if self.pictures and self.feedback == "basic":
            raise HousewrightError(
                "Basic feedback is only what DreamHouse gives, so it has no pictures. "
                "Leave one of the two out."
            )

    @property
    def most_attempts(self) -> int:
        if self.protocol == "managed":
            return 1 + self.steps.steps + self.steps.retries
        return self.attempts

    def recorded(self) -> dict[str, str | float | bool]:
        """What a summary does not tell by its other fields."""
        steps = asdict(self.steps) if self.protocol == "managed" else {}
        return {"feedback": self.feedback, "pictures": self.pictures, **steps}


def settings_for(
    max_retries: int | None,
    protocol: str | None,
    feedback: str,
    pictures: bool,
    config: Config | None = None,
) -> Settings:
    """From the options of `run`. A config means `managed`, where `max_retries` is for each step."""
    name = (protocol or ("managed" if config else PROTOCOLS[0])).strip().lower()
    if config and name != "managed":
        raise HousewrightError(f"A config is for the managed protocol, not {name}. Leave one out.")
    config = config or Config()
    tries = config.max_retries_per_step if max_retries is None else max_retries
    return Settings(
        ATTEMPTS if max_retries is None else max_retries,
        name,
        feedback.strip().lower(),
        pictures,
        StepLimits(tries, config.max_global_retries, config.max_steps),
        config.model_id,
        config.collection_name,
    )
