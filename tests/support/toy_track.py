"""A track with no Blender in it: an agent passes by saying "right" in one of two turns."""

import json
import os
import time
from pathlib import Path

from housewright.agents.agent import AgentError, Question, Reply
from housewright.base.errors import HousewrightError, RulesError
from housewright.base.files import write_json
from housewright.harness.batch.track import Entrant, Outcome

TURNS = 2
USAGE = {"input_tokens": 70, "output_tokens": 30}


class ToyBench:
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


class ToyTrack:
    name, make_bench, most_replies = "toy", ToyBench, TURNS

    def __init__(self, tasks=3, **settings):
        self.tasks = {f"t{n}": "" for n in range(tasks)} if isinstance(tasks, int) else tasks
        self.settings = settings

    def brought_up_to_date(self, stored):
        return stored

    def outcome(self, folder):
        state = _state(folder)
        replies, passed = state["replies"], state.get("passed")
        usage = {kind: count * len(replies) for kind, count in USAGE.items()}
        return Outcome(passed, state.get("fault", ""), bool(replies), usage)

    def play(self, entry, agent, folder, scratch, pool):
        replies, ending = _state(folder)["replies"], {}
        try:
            for turn in range(TURNS):
                if turn == len(replies):
                    replies.append(agent(Question(f"{entry.task} {entry.sample} {turn}")).text)
                    write_json(folder / "summary.json", {"replies": replies})
                if right := pool.call("is_right", replies[turn]):
                    break
            ending = {"passed": right}
        except (AgentError, RulesError) as error:
            ending = {"fault": str(error)}
            raise
        finally:
            write_json(folder / "summary.json", {"replies": replies} | ending)

    def report(self, batch):
        (batch / "report.html").touch()
        return batch / "report.html"


class Speaker:
    """An agent that keeps the prompts which it was asked."""

    def __init__(self, say=lambda prompt: "right", name="a", **identity):
        self.asked, self._say = [], say
        self.entrant = Entrant(name, identity, lambda: lambda: self)

    def __call__(self, question):
        self.asked.append(question.prompt)
        return Reply(self._say(question.prompt), usage=USAGE)


def _state(folder):
    file = folder / "summary.json"
    return json.loads(file.read_text()) if file.exists() else {"replies": []}
