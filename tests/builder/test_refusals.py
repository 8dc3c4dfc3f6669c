from dataclasses import replace

import pytest
from housewright.builder.framing import frame_house
from housewright.builder.house import Block, House, ImpossibleHouse, Openings

MAIN = Block((0, 12), (0, 6))
WING = Block((4, 8), (-4, 0), ridge="y")


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"x": (0, 0)}, "length along its ridge must be from 2.4 to 60 m, not 0 m"),
        ({"y": (0, 500)}, "span across its ridge must be from 2.4 to 20 m, not 500 m"),
        ({"y": (0, float("nan"))}, "not nan"),
        ({"roof": "dome"}, "no roof 'dome'. Choose: gable, hip, gambrel, saltbox, shed"),
        ({"ridge": "z"}, "'x' or 'y'"),
        ({"storeys": 1.5}, "whole storeys"),
        ({"floor": 0}, "floor level"),
        ({"pitch": 6}, "pitch of a gable roof"),
        ({"roof": "saltbox"}, "two or more"),
        ({"roof": "hip", "x": (0, 6)}, "no ridge"),
        ({"roof": "hip", "y": (0, 11)}, "span of a hip roof"),
        ({"y": (0, 10.4), "storeys": 5}, "crush their plates"),
        ({"y": (0, 20), "pitch": 1}, "rise of a roof"),
        ({"roof": "a-frame", "pitch": 1.25, "y": (0, 3), "storeys": 2}, "height of this A-frame"),
    ],
)
def test_an_impossible_block(changes, reason):
    with pytest.raises(ImpossibleHouse, match=reason):
        frame_house(House((replace(MAIN, **changes),)))


@pytest.mark.parametrize(
    ("blocks", "reason"),
    [
        ([], "number of blocks"),
        ([MAIN, MAIN], "overlap"),
        ([MAIN, replace(WING, ridge="x")], "eaves of blocks 1 and 2 would collide"),
        ([MAIN, replace(WING, y=(-4.3, -0.3))], "would collide"),
        ([MAIN, replace(WING, pitch=0.75)], "same storeys and pitch"),
        ([MAIN, replace(WING, x=(10, 14))], "within that side"),
        ([MAIN, replace(WING, x=(2, 9))], "span of a wing"),
        ([MAIN, WING, replace(WING, x=(4.3, 8.3), y=(6, 10))], "nearly opposite"),
        ([replace(MAIN, roof="hip"), replace(WING, x=(0, 4))], "runs into a hip"),
        ([replace(MAIN, storeys=2), replace(WING, pitch=1.25)], "hits the eave"),
        ([replace(MAIN, roof="a-frame", pitch=1.5), WING], "A-frame has no side wall"),
    ],
)
def test_blocks_that_cannot_join(blocks, reason):
    with pytest.raises(ImpossibleHouse, match=reason):
        frame_house(House(tuple(blocks)))


def test_impossible_spacing_and_openings():
    with pytest.raises(ImpossibleHouse, match=r"0\.406 or 0\.61"):
        House((MAIN,), spacing=16)
    with pytest.raises(ImpossibleHouse, match="door's width"):
        Openings(door=9)
