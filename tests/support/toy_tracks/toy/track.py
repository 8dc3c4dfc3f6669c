"""A track with no Blender in it: an agent passes by saying "right" in one of two turns."""

from housewright.evaluation.environment import Environment, Observation, Step
from housewright.evaluation.record import Record
from housewright.evaluation.track import Track
from toy_service import ToyService

TURNS = 2


class ToyEnvironment(Environment):
    def __init__(self, pool):
        self.pool = pool

    def reset(self, task):
        self.record, self.turns = Record(track="toy", task_id=task), 0
        return Observation(task)

    def step(self, reply):
        self.turns += 1
        is_right = self.pool.call("is_right", reply.text)
        if done := is_right or self.turns == TURNS:
            self.record.status = "passed" if is_right else "failed"
        return Step(Observation("Try again."), float(is_right), done)


class ToyTrack(Track):
    name, service, most_replies = "toy", ToyService, TURNS

    def __init__(self, tasks=3, **settings):
        self.tasks = {f"t{n}": "" for n in range(tasks)} if isinstance(tasks, int) else tasks
        self.settings = settings

    def environment(self, agent, pool):
        return ToyEnvironment(pool)


TRACK = ToyTrack
