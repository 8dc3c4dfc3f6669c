"""What rests on what so far, which keeps two members from carrying each other."""

from ....base.errors import FrameError
from ..geometry.arrays import PILED
from .members import Members

# In search of members that would carry each other. A house takes a few hundred in all.
MOST_STEPS, MOST_STEPS_A_JOINT = 10_000_000, 20


class Stack:
    def __init__(self, members: Members, reach: float, joints: int) -> None:
        self.bottom, self.top = members.bottom.tolist(), members.top.tolist()
        self.reach, self.steps = reach, MOST_STEPS + MOST_STEPS_A_JOINT * joints
        self.under: list[list[int]] = [[] for _ in self.top]
        self.over: list[list[int]] = [[] for _ in self.top]
        # The highest underside among a member and all that it rests on, which spares most searches.
        self.highest = self.bottom.copy()

    def lay(self, member: int, carrier: int) -> bool:
        """Unless the carrier rests on that member."""
        height = self.highest[carrier]
        if height >= self.bottom[member]:
            if self.over[member] and self._rests_on(carrier, member):
                return False
            if height > self.highest[member]:
                self._raise(member, height)
        self.under[member].append(carrier)
        self.over[carrier].append(member)
        return True

    def _raise(self, member: int, height: float) -> None:
        todo = [member]
        while todo:
            if self.highest[member := todo.pop()] < height:
                self.highest[member] = height
                todo += self._searched(self.over[member])

    def _rests_on(self, upper: int, lower: int) -> bool:
        # Load runs down, so what lies wholly below `lower` cannot lead back to it.
        bottom, floor = self.bottom[lower], self.bottom[lower] - self.reach
        seen, todo = {upper}, [upper]
        while todo:
            for carrier in self._searched(self.under[todo.pop()]):
                if carrier == lower:
                    return True
                if (
                    self.highest[carrier] >= bottom
                    and carrier not in seen
                    and self.top[carrier] >= floor
                ):
                    seen.add(carrier)
                    todo.append(carrier)
        return False

    def _searched(self, members: list[int]) -> list[int]:
        self.steps -= len(members)
        if self.steps < 0:
            raise FrameError(PILED)
        return members
