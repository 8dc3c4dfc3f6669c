"""The stated limits on input, each with the environment variable that changes it."""

import math
import os
from dataclasses import dataclass

from .errors import HousewrightError

MEGABYTE = 2**20


@dataclass(frozen=True)
class Limit:
    variable: str
    default: float
    unit: str

    @property
    def value(self) -> float:
        text = os.environ.get(self.variable, "").strip()
        try:
            value = float(text) if text else self.default
        except ValueError:
            value = math.nan
        if not 0 < value < math.inf:
            raise HousewrightError(
                f"{self.variable} is {text!r}. Set it to a positive number of {self.unit}."
            )
        return value

    def enforce(
        self, amount: float, subject: str, error: type[HousewrightError] = HousewrightError
    ) -> None:
        if amount > self.value:
            raise error(
                f"{subject} is over the limit of {self.value:,.10g} {self.unit}. "
                f"Make it smaller, or raise {self.variable}."
            )


MEMBERS = Limit("HOUSEWRIGHT_MAX_MEMBERS", 200_000, "members")
SUBMISSION_SIZE = Limit("HOUSEWRIGHT_MAX_SUBMISSION_MB", 256, "MB")
HOME_FILE_SIZE = Limit("HOUSEWRIGHT_MAX_JSONL_MB", 256, "MB")
SCRIPT_SIZE = Limit("HOUSEWRIGHT_MAX_SCRIPT_MB", 2, "MB")
SCRIPT_OUTPUT = Limit("HOUSEWRIGHT_MAX_OUTPUT_MB", 1, "MB")
SCRIPT_MEMORY = Limit("HOUSEWRIGHT_MAX_MEMORY_MB", 4096, "MB")
SCRIPT_DISK = Limit("HOUSEWRIGHT_MAX_DISK_MB", 256, "MB")
SCRIPT_TIME = Limit("DREAMHOUSE_BLENDER_TIMEOUT", 180, "seconds")
MODEL_TIME = Limit("HOUSEWRIGHT_MODEL_TIMEOUT", 1200, "seconds")
SERVER_TIME = Limit("HOUSEWRIGHT_SERVER_TIMEOUT", 600, "seconds")
PLAN_SIZE = Limit("HOUSEWRIGHT_MAX_PLAN_MB", 16, "MB")
PLAN_ROOMS = Limit("HOUSEWRIGHT_MAX_PLAN_ROOMS", 200, "rooms")
PLAN_CORNERS = Limit("HOUSEWRIGHT_MAX_PLAN_CORNERS", 5000, "corners or doors")


def fast_operators() -> bool:
    text = os.environ.get(variable := "HOUSEWRIGHT_FAST_OPERATORS", "").strip()
    if text not in ("", "0", "1"):
        raise HousewrightError(f"{variable} is {text!r}. Set it to 0 for off, or 1 for on.")
    return text != "0"


def script_time(timeout: float | None) -> float:
    if timeout is not None and not 0 < timeout < math.inf:
        raise HousewrightError(f"The timeout is {timeout}. Give a positive number of seconds.")
    return timeout or SCRIPT_TIME.value
