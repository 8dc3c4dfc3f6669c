"""The errors that are shown to a person as a message, never as a traceback."""

import traceback
from pathlib import Path


class HousewrightError(Exception):
    """Unusable input or set-up. The message names the cause and the cure."""


class NewerFormat(HousewrightError):
    """A later release wrote this data. It is not damaged, so never mend or replace it."""


class FrameError(HousewrightError):
    """The members cannot be judged: they are malformed, or past a limit."""


class RulesError(HousewrightError):
    """The rules are unusable, or failed to give a verdict. It is never counted against an agent."""


class HarnessError(HousewrightError):
    """A bug of ours. It is never counted against an agent."""

    def __init__(self, details: str) -> None:
        super().__init__(
            f"Housewright itself failed; the script is not at fault. Please report this.\n{details}"
        )

    @classmethod
    def caught(cls) -> "HarnessError":
        return cls(traceback.format_exc())


def describe_raised(error: BaseException) -> str:
    """Describes what a user's code raised, and where. Call it from that code's caller."""
    frames = traceback.extract_tb(error.__traceback__)
    own = next(
        (
            frame
            for frame in frames
            if frame.filename != frames[0].filename and "importlib" not in frame.filename
        ),
        None,
    )
    where = f" (line {own.lineno} of {Path(own.filename).name})" if own else ""
    return f"{type(error).__name__}: {error}"[:2000] + where
