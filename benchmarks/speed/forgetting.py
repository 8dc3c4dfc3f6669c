"""Empties the caches that would make a house quicker to judge the second time."""

import sys

REMEMBERING = ("housewright.validation.", "housewright.agents.")


def forget():
    for name, module in list(sys.modules.items()):
        if name.startswith(REMEMBERING):
            for each in vars(module).values():
                if hasattr(each, "cache_clear"):
                    each.cache_clear()
