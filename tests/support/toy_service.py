"""What a pool's process runs in the tests."""

import os
import time
from pathlib import Path

from housewright.base.errors import HousewrightError, RulesError


class ToyService:
    def check(self):
        pass

    def close(self):
        pass

    def is_right(self, text):
        if text == "unjudgeable":
            raise RulesError("The rules gave no verdict.")
        return text == "right"

    def pid_after(self, seconds):
        time.sleep(seconds)
        return os.getpid()

    def variable(self, name):
        print("chatter on standard output")
        return os.environ.get(name)

    def die_unless(self, marker):
        if not os.path.exists(marker):
            if os.path.isdir(os.path.dirname(marker)):
                Path(marker).touch()
            os._exit(9)
        return "alive"

    def has_no_standard_input(self):
        return os.path.samestat(os.fstat(0), os.stat(os.devnull))

    def refuse(self):
        raise HousewrightError("No.")
