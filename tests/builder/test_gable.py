import pytest
from housewright.base.errors import HousewrightError
from housewright.builder.gable import frame_house
from housewright.builder.house import House
from housewright.builder.script import as_script
from housewright.builder.timbers import as_frame
from housewright.validation.frame.rules import judge
from hypothesis import example, given, settings
from hypothesis import strategies as st

sides = st.floats(2, 20)


@settings(max_examples=20)
@given(st.builds(House, sides, sides, st.integers(1, 3), st.floats(4 / 12, 1)))
@example(House(2, 2))
@example(House(14, 13))  # wide enough for purlins
def test_every_house_passes_and_has_its_footprint(house):
    frame = as_frame(frame_house(house))
    assert judge(frame).findings == []
    sills = frame.boxes[[name.startswith("Sill") for name in frame.names]].corners()
    assert sills.max(axis=(0, 1))[:2] - sills.min(axis=(0, 1))[:2] == pytest.approx(
        (house.width, house.depth)
    )


@pytest.mark.parametrize("house", [House(5, 4), House(4, 5)])
def test_blender_builds_from_the_script_the_frame_that_is_drawn(build, house):
    timbers = frame_house(house)
    built, drawn = build(as_script("A house.", timbers, replace=True)).frame, as_frame(timbers)
    for name, corners in zip(drawn.names, drawn.boxes.corners(), strict=True):
        box = built.boxes[[built.names.index(name)] * 8]
        assert box.distance(corners).max() < 1e-4


@pytest.mark.parametrize("sizes", [(0, 5), (5, 500), (5, 5, 0), (float("nan"), 5)])
def test_an_impossible_house_is_refused(sizes):
    with pytest.raises(HousewrightError, match="must be from"):
        House(*sizes)
