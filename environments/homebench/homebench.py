"""The module that `verifiers` imports for the id `homebench`."""

from housewright.api import home_environment as load_environment

__all__ = ["load_environment"]
