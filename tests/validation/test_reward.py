from dataclasses import replace

import numpy as np
import pytest
from housewright.builder.framing import frame_house
from housewright.builder.timbers import as_frame
from housewright.taskpack.frame.generated import generate_task
from housewright.tracks.frame.judge import Judge
from housewright.validation.frame.frame import Frame
from housewright.validation.frame.geometry.boxes import Boxes
from reward import judging

TASK = generate_task(1, seed=4, difficulty=1, style="split level")
OWN, JUDGE = as_frame(frame_house(TASK.house)), judging(TASK)
JOISTS = [n for n, name in enumerate(OWN.names) if name.startswith("FloorJoist")]


def without(*words, frame=OWN):
    kept = [n for n, name in enumerate(frame.names) if not name.startswith(words)]
    return Frame(tuple(frame.names[n] for n in kept), frame.boxes[np.array(kept)])


def thinned(rows, share):
    half = OWN.boxes.half.copy()
    half[rows, half[rows].argmin(axis=1)] *= share
    return Frame(OWN.names, Boxes(OWN.boxes.centres, OWN.boxes.axes, half))


def with_footings(frame, count):
    """Sound, useless beams on the ground beside the house."""
    centres = np.c_[np.zeros(count), 12 + 0.3 * np.arange(count), np.full(count, 0.1)]
    extra, own = Boxes.upright(centres, (3, 0.1, 0.1)), frame.boxes
    parts = (np.r_[getattr(own, n), getattr(extra, n)] for n in ("centres", "axes", "half"))
    return Frame((*frame.names, *map(str, range(count))), Boxes(*parts))


def reward(frame):
    return JUDGE(frame).reward


def test_only_a_joint_pass_earns_one_and_an_unlike_house_at_most_half():
    blind = replace(TASK.house, blocks=(replace(TASK.house.blocks[0], openings=()),))
    assert reward(OWN) == 1 and 0.2 < reward(as_frame(frame_house(blind))) < 0.5


@pytest.mark.parametrize("judge", [JUDGE, lambda frame: Judge().verdict(frame, None)])
def test_junk_earns_nothing_with_a_task_or_without(judge):
    centres = np.c_[np.zeros((4, 2)), 0.05 + 0.1 * np.arange(4)]
    sticks = Frame(tuple("abcd"), Boxes.upright(centres, (1, 0.05, 0.05)))
    assert judge(sticks).reward < 0.01


def test_each_repair_raises_it():
    frames = (thinned(JOISTS, 0.46), thinned(JOISTS, 0.55), thinned(JOISTS[:8], 0.55), OWN)
    rewards = list(map(reward, frames))
    assert rewards == sorted(set(rewards))


def test_what_does_not_stand_earns_under_half():
    assert reward(without("Post")) < 0.25 and reward(without("Stud")) < 0.25


def test_leaving_weak_members_out_does_not_pay():
    assert reward(without("FloorJoist")) < reward(thinned(JOISTS, 0.46)) / 2


def test_piling_timber_on_does_not_pay():
    weak = thinned(JOISTS, 0.46)
    assert reward(with_footings(weak, 100)) < reward(with_footings(weak, 5)) <= reward(weak) + 1e-3
