from dataclasses import replace

import numpy as np
import pytest
from housewright.builder.cladding import clad
from housewright.builder.framing import frame_house
from housewright.builder.house import Block, Dormer, House, Opening, Porch
from housewright.builder.timbers import as_frame
from housewright.taskpack.frame.generated import fixed_test_set, generate_task
from housewright.taskpack.frame.task import Reference
from housewright.tracks.frame.judge import Judge
from housewright.validation.frame.frame import Frame
from housewright.validation.frame.geometry.boxes import Boxes
from housewright.validation.frame.rule_sets import rule_set
from variants import stretched, turned

DOOR, WINDOW = Opening(-2, 0.9), Opening(2.5, 1.2, 0.9)
SIDE = Opening(1.5, 1.0, 0.9, "right")
MAIN = Block(
    (-4.8, 4.8),
    (-3.6, 3.6),
    pitch=0.75,
    openings=(DOOR, WINDOW, SIDE),
    porches=(Porch("back", (-4.8, -0.6), 2.4),),
    dormers=(Dormer("front", (0, 2.2)),),
)
HOUSE = House((MAIN,), openings=None)
REFERENCE = Reference({}, clad(HOUSE).envelope)


def frame_of(house=HOUSE, **changes):
    return as_frame(frame_house(replace(house, blocks=(replace(house.blocks[0], **changes),))))


def likeness(frame, reference=REFERENCE, rules="strict"):
    return Judge(rule_set(rules)).verdict(frame, None, reference=reference).likeness


@pytest.mark.parametrize("rules", ["strict", "dreamhouse", "paper"])
def test_the_reference_scores_one_under_any_rules(rules):
    found = likeness(frame_of(), rules=rules)
    assert (found.score, found.hint, found.timber) == (1, "", 1)


@pytest.mark.parametrize(
    "task",
    [
        *(generate_task(number, seed=11) for number in range(1, 11)),
        *map(fixed_test_set().task, list(fixed_test_set().styles())[::21]),
    ],
    ids=lambda task: task.id,
)
def test_a_generated_house_passes_its_own_task(task):
    reference = Reference({}, clad(task.house).envelope)
    verdict = Judge().verdict(as_frame(frame_house(task.house)), task, reference=reference)
    assert not verdict.findings and verdict.likeness.score == 1


def test_names_place_spacing_and_a_little_size_do_not_matter():
    frame = stretched(frame_of(replace(HOUSE, spacing=0.61)), (1.03, 0.97, 1.03))
    boxes = Boxes(frame.boxes.centres + (20, -7, 0), frame.boxes.axes, frame.boxes.half)
    assert likeness(Frame(tuple(f"Cube.{n}" for n in range(len(frame))), boxes)).alike


def test_trusses_are_like_rafters():
    plain = replace(HOUSE, blocks=(replace(MAIN, dormers=()),))
    assert likeness(frame_of(plain, trusses=True), Reference({}, clad(plain).envelope)).alike


@pytest.mark.parametrize(
    ("changes", "hint"),
    [
        ({"openings": (DOOR, SIDE)}, "The window in the front view near x = 2, z = 2 is missing."),
        ({"openings": (DOOR, replace(WINDOW, centre=3.1), SIDE)}, "is 0.6 m too far along +X."),
        ({"openings": (DOOR, replace(WINDOW, sill=1.4), SIDE)}, "is 0.5 m too high at its sill."),
        ({"openings": (*MAIN.openings, Opening(0, 1, 0.9, "left"))}, "no window in the left view"),
        ({"dormers": ()}, "The dormer at ("),
        ({"porches": ()}, "The porch around (-3, 5) is missing"),
        ({"pitch": 1.0}, "rises 1.00 m in a metre, and should rise 0.75 m."),
        ({"floor": 1.4}, "A floor should be at z = 0.8 m; the nearest is 0.6 m higher."),
        ({"x": (-4.8, 6.0)}, "1.2 m from yours."),
    ],
)
def test_one_wrong_feature_is_not_alike_and_is_named(changes, hint):
    found = likeness(frame_of(**changes))
    assert not found.alike and hint in found.hint


def test_a_mirrored_or_turned_house_is_told_so():
    frame, flip = frame_of(), np.array((-1, 1, 1))
    boxes = Boxes(frame.boxes.centres * flip, frame.boxes.axes * flip, frame.boxes.half)
    assert "swap its left and right" in likeness(Frame(frame.names, boxes)).hint
    assert "a quarter clockwise" in likeness(turned(frame)).hint


def test_a_few_sticks_score_nothing():
    sticks = Frame(("a", "b"), Boxes.upright(np.array([(0, 0, 1.0), (3, 0, 1)]), (0.02, 0.05, 1)))
    assert likeness(sticks).score < 0.01
