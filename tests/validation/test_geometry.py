import numpy as np
import pytest
from frames import box, frame, stick
from housewright.validation.frame.geometry.arrays import components
from housewright.validation.frame.geometry.boxes import Boxes
from housewright.validation.frame.geometry.fitting import box_corners
from housewright.validation.frame.geometry.index import gaps, near_pairs
from housewright.validation.frame.geometry.intervals import Intervals
from hypothesis import given
from hypothesis import strategies as st

seeds = st.integers(0, 10**6)


def random_boxes(random, count, spread=3):
    axes = np.linalg.qr(random.normal(size=(count, 3, 3)))[0]
    return Boxes(
        random.uniform(-spread, spread, (count, 3)), axes, random.uniform(0.02, 1, (count, 3))
    )


@given(seeds)
def test_the_index_finds_what_a_loop_over_all_pairs_finds(seed):
    boxes = random_boxes(np.random.default_rng(seed), 30)
    low, high = boxes.corners().min(axis=1), boxes.corners().max(axis=1)
    expected = [
        (i, j)
        for i in range(30)
        for j in range(30)
        if (low[i] - 0.05 <= high[j]).all() and (low[j] <= high[i] + 0.05).all()
    ]
    assert list(zip(*near_pairs(boxes, boxes, 0.05), strict=True)) == expected


def test_the_index_splits_many_boxes_without_losing_a_pair():
    random = np.random.default_rng(0)
    a, b = random_boxes(random, 900, 12), random_boxes(random, 1100, 12)
    a.half[::50, 0] = 30
    apart = np.abs(a.centres[:, None] - b.centres) - a.reach[:, None] - b.reach
    assert np.array_equal(near_pairs(a, b, 0.2), np.nonzero((apart <= 0.2).all(axis=2)))


@given(seeds)
def test_three_axes_say_of_square_boxes_what_fifteen_do(seed):
    random = np.random.default_rng(seed)
    boxes = random_boxes(random, 40, 1)
    for row in range(30):
        boxes.axes[row] = random.permutation(np.eye(3)) * random.choice((-1, 1), 3)
    i, j = random.integers(0, 40, (2, 200))
    turn = np.linalg.qr(random.normal(size=(3, 3)))[0]
    askew = Boxes(boxes.centres @ turn, boxes.axes @ turn, boxes.half)
    assert gaps(boxes, i, j) == pytest.approx(gaps(askew, i, j), abs=1e-6)


def test_the_gap_to_a_sloped_member_is_square_to_its_face():
    # The plate's top corner is 0.5 m under the centre line of a 45° rafter that is 0.2 m deep.
    pair = frame(
        stick("Rafter", (0, 0, 0), (4, 0, 4), depth=0.2), box("Plate", (2, 3), (-1, 1), (1, 1.5))
    ).boxes
    assert gaps(pair, np.array([0]), np.array([1])) == pytest.approx(0.5 / 2**0.5 - 0.1)


@given(seeds)
def test_corners_in_any_order_give_their_box_back(seed):
    random = np.random.default_rng(seed)
    boxes = random_boxes(random, 20)
    fitted = box_corners(boxes.corners()[:, random.permutation(8)])
    assert fitted.centres == pytest.approx(boxes.centres)
    assert np.sort(fitted.half) == pytest.approx(np.sort(boxes.half))
    assert fitted.reach == pytest.approx(boxes.reach)


def test_intervals_merge_only_along_their_own_line():
    lines, starts, ends = np.array([(1, 4, 5), (0, 0, 9), (1, 0, 2), (1, 1, 1.5), (1, 2, 3)]).T
    merged, union = Intervals(lines.astype(int), starts, ends).merged()
    assert list(zip(merged.line, merged.start, merged.end, strict=True)) == [
        (0, 0, 9),
        (1, 0, 3),
        (1, 4, 5),
    ]
    assert list(union) == [2, 0, 1, 1, 1]
    assert list(merged.between()[0].length) == [1]


def test_components_of_a_shuffled_chain_and_a_stray():
    chain = np.random.default_rng(0).permutation(1000)
    assert list(components(1001, chain[:-1], chain[1:])) == [0] * 1000 + [1000]
