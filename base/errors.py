"""The errors that are shown to a person as a message, never as a traceback."""

import traceback


class HousewrightError(Exception):
    """Unusable input or set-up. The message names the cause and the cure."""


class FrameError(HousewrightError):
    """The members cannot be judged: they are malformed, or past a limit."""


class HarnessError(HousewrightError):
    """A bug of ours. It is never counted against an agent."""

    def __init__(self, details: str) -> None:
        super().__init__(
            f"Housewright itself failed; the script is not at fault. Please report this.\n{details}"
        )

    @classmethod
    def caught(cls) -> "HarnessError":
        return cls(traceback.format_exc())
