"""`verifiers` finds a task set only as a top-level package. This is `housewright-tasks`."""

from housewright.integrations.verifiers_env import (
    HousewrightEnv,
    HousewrightHarness,
    HousewrightTaskset,
)

__all__ = ["HousewrightEnv", "HousewrightHarness", "HousewrightTaskset"]
