"""The builder's frames are sound, and are what their descriptions say."""

import re
from dataclasses import replace
from random import Random

import numpy as np
import pytest
from descriptions import any_house
from housewright.builder.framing import frame_house
from housewright.builder.house import Block, House, Openings
from housewright.builder.timbers import as_frame, as_script
from housewright.taskpack.frame.generated import HOUSES, starter_frame
from housewright.validation.frame.judging import judge

MAIN = Block((0, 12), (0, 6), pitch=0.5)
WING = Block((4, 8), (-4, 0), ridge="y", pitch=0.5)


def boxes(house, kind):
    frame = as_frame(frame_house(house))
    return frame.boxes[[bool(re.fullmatch(rf"({kind})_\d+", name)) for name in frame.names]]


def centre_lines(house, kind):
    """The (foot, head) of each sloped member."""
    found = boxes(house, kind)
    reach = found.axes[:, 0] * found.half[:, :1]
    return np.stack([found.centres - reach, found.centres + reach], axis=1)


def assert_sound(frame):
    verdict = judge(frame)
    assert ([found.message for found in verdict.findings], verdict.warnings) == ([], [])


@pytest.mark.parametrize("task_id", HOUSES)
def test_every_starter_house_is_sound(task_id):
    assert_sound(starter_frame(task_id))


@pytest.mark.parametrize("seed", [0, 1, 2, 3, 4, 5, 6, 7, 256, 259])
def test_any_description_that_is_accepted_is_sound(seed):
    assert_sound(as_frame(frame_house(any_house(Random(seed)))))


def test_a_wing_joins_with_two_valleys_from_its_corners_to_its_ridge():
    house = House((MAIN, WING))
    (left_foot, left_head), (right_foot, right_head) = centre_lines(house, "Valley")
    assert np.r_[left_foot[:2], right_foot[:2]] == pytest.approx([4, 0, 8, 0], abs=0.11)
    assert np.r_[left_head[:2], right_head[:2]] == pytest.approx([6, 2, 6, 2], abs=0.05)
    _, run, rise = left_head - left_foot
    assert rise / run == pytest.approx(0.5)
    # Between the valleys lie only the wing's rafters, and beyond them only the main roof's.
    for foot, head in centre_lines(house, "Rafter|JackRafter"):
        x, y, _ = (foot + head) / 2
        is_the_wings = abs(head[0] - foot[0]) > 0.01
        assert is_the_wings == (y < 2 - abs(x - 6)) or y < 0


def test_a_hip_roof_has_four_hips_and_a_ridge_shorter_by_its_span():
    house = House((replace(MAIN, roof="hip"),))
    heads = centre_lines(house, "Hip")[:, 1, :2]
    assert sorted(heads.round(1).tolist()) == [[3, 3], [3, 3], [9, 3], [9, 3]]
    assert 2 * boxes(house, "Ridge").half[0, 0] == pytest.approx(12 - 6, abs=0.15)


@pytest.mark.parametrize(
    ("span", "spacing", "depth", "beams"),
    # IRC table R502.3.1(2): a 2x8 spans 3.89 m at 406 mm, a 2x10 4.75 m, and a 2x12 4.50 m at 610.
    [(3.6, 0.406, 0.184, 0), (4.4, 0.406, 0.235, 0), (4.6, 0.61, 0.14, 1), (8.4, 0.61, 0.286, 1)],
)
def test_joists_deepen_with_the_span_until_a_beam_halves_it(span, spacing, depth, beams):
    house = House((replace(MAIN, y=(0, span)),), spacing)
    assert 2 * boxes(house, "FloorJoist").half[:, 2] == pytest.approx(depth)
    assert len(boxes(house, "CenterBeam")) == beams


def test_the_front_door_is_clear_from_the_floor_to_its_header():
    house = House((replace(MAIN, y=(0, 4)),), openings=Openings(door=1.2))
    frame = as_frame(frame_house(house))
    low, high = frame.boxes.centres - frame.boxes.reach, frame.boxes.centres + frame.boxes.reach

    def in_the_way(half_width):
        doorway = np.array([(6 - half_width, 0, 0.801), (6 + half_width, 0.14, 0.8 + 2.04)])
        return ((low < doorway[1]) & (high > doorway[0])).all(axis=1).any()

    assert not in_the_way(0.599) and in_the_way(0.61)


def test_blender_builds_from_the_script_the_frame_that_is_drawn(build):
    timbers = frame_house(House((replace(MAIN, roof="hip"), WING)))
    script = as_script("A house.", timbers, replace=True)
    built, drawn = build(script).frame, as_frame(timbers)
    assert sorted(built.names) == sorted(drawn.names)
    for name, corners in zip(drawn.names, drawn.boxes.corners(), strict=True):
        assert built.boxes[[built.names.index(name)] * 8].distance(corners).max() < 3e-4
    assert script.count("\ntimber(") < len(timbers) / 2
