"""The paper's ten tests, with values worked by hand on each side of each limit."""

from itertools import product

import numpy as np
import pytest
from frames import adding, at, box, frame, shuffled, stick, turned
from housewright.base.errors import FrameError
from housewright.validation.frame.judging import judge
from housewright.validation.frame.paper import PAPER, cells
from hypothesis import given
from hypothesis import strategies as st


def found(test, *members):
    return judge(frame(*members), PAPER).findings_of(test)


def joist(length, depth=0.235, y=0.0, name="Joist", x=0.0, z=0.0):
    return box(name, (x, x + length), at(y), (z, z + depth))


def post(name, x, y=0.0, z=(0, 2)):
    return box(name, at(x, 0.14), at(y, 0.14), z)


@pytest.mark.parametrize("test", ["load_path", "stability_score"])
@pytest.mark.parametrize(
    ("base", "gap", "adrift"),
    [(0.099, 0.05, []), (0.099, 0.052, ["Brace"]), (0.101, 0, ["Brace", "Post"])],
)
def test_every_member_must_reach_the_ground(test, base, gap, adrift):
    members = post("Post", 0, z=(base, 2)), post("Brace", 0, z=(2 + gap, 3))
    assert [name for each in found(test, *members) for name in each.members] == adrift


def test_contact_is_between_upright_boxes_even_where_the_timber_is_far_apart():
    members = stick("Rafter", (0, 0, 0), (4, 0, 4)), box("Block", (3, 3.1), at(0), (1, 1.1))
    assert judge(frame(*members), PAPER).stability_details.grounded_members == 2
    assert judge(frame(*members)).stability_details.grounded_members == 1


@pytest.mark.parametrize(("length", "fails"), [(4.89, False), (4.90, True)])
def test_a_joists_span_is_its_length_whatever_holds_it(length, fails):
    # IRC R502.3.1(2), a 2x10 at 16 in: 187 in, and 1.03 × 4.7498 = 4.892 m.
    faults = found("span_limits", joist(length, z=2), post("Post", length / 2))
    assert [(each.measured, each.limit) for each in faults] == [(4.9, 4.8923)] * fails


@pytest.mark.parametrize(
    ("run", "purlins", "fails"),
    [(4.55, 0, False), (4.59, 0, True), (9.1, 1, False), (9.18, 1, True)],
)
def test_a_purlin_halves_a_rafters_span(run, purlins, fails):
    # IRC R802.4.1(1), a 2x6 at 16 in: 175 in, and 1.03 × 4.445 = 4.578 m.
    rafter = stick("Rafter", (0, 0, 3), (run, 0, 3.3), depth=0.14)  # its box is 9 mm longer
    assert bool(found("span_limits", rafter, *[joist(1, name="Purlin", y=9)] * purlins)) == fails


@pytest.mark.parametrize(("length", "fails"), [(3.90, False), (3.92, True)])
def test_sag_under_1900_newtons_a_metre(length, fails):
    # I = 0.038 × 0.235³ / 12 = 4.110e-5 m⁴; L³ = 0.003 × 384 × 12e9 × I / (5 × 1900), so L = 3.911 m.
    faults = [(each.measured, each.limit) for each in found("deflection", joist(length))]
    assert faults == [pytest.approx((11.845, 11.76), abs=0.005)] * fails


def joists(places, prefix="Joist", **where):
    return [joist(3, y=y, name=f"{prefix}_{n}", **where) for n, y in enumerate(places)]


@pytest.mark.parametrize(
    ("mm", "fails"),
    [
        (354, True),
        (356, False),
        (456, False),
        (458, True),
        (558, True),
        (560, False),
        (660, False),
        (662, True),
        (1500, True),
    ],
)
def test_joists_lie_at_a_standard_spacing(mm, fails):
    faults = found("oc_spacing", *joists(np.arange(5) * mm / 1000))
    assert [each.measured for each in faults] == [mm] * fails


def test_groups_are_rows_of_one_level_and_a_short_bay_or_a_ply_changes_nothing():
    row = [0, 0.038, 0.406, 0.812, 1.218, 1.624, 1.8]
    lapped = joists(np.arange(4) * 0.61 + 0.2, "Joist_Lapped", x=2.8)
    assert not found("oc_spacing", *joists(row), *lapped)
    (fault,) = found("oc_spacing", *joists(row), *joists([0.1, 0.6], "Joist_Up", z=2.5))
    assert fault.members == ["Joist_Up_0", "Joist_Up_1"]


@pytest.mark.parametrize(
    ("width", "depth", "fails"),
    [
        (28, 89, False),
        (27, 89, True),
        (48, 89, False),
        (49, 89, True),
        (150, 306, False),
        (151, 286, True),
        (89, 307, True),
        (38, 69, False),
        (38, 68, True),
    ],
)
def test_sections_are_standard_also_on_a_slope(width, depth, fails):
    rafter = stick("Anything", (0, 0, 0), (3, 1, 2), width / 1000, depth / 1000)
    assert bool(found("lumber_dimensions", rafter)) == fails


def roofed(end):
    """Ten cells in a row, with centres at x = 0.5 … 9.5, and a rafter from 0 to `end`."""
    return box("Sill", (0, 10), at(0), (0, 0.1)), box("Rafter", (0, end), at(0.3), (3, 3.2))


@pytest.mark.parametrize(("end", "covered"), [(6.19, 6), (6.2, 7), (7.19, 7), (7.2, 8)])
def test_cells_count_as_covered_within_300_mm_of_a_rafter(end, covered):
    assert [each.measured for each in found("roof_coverage", *roofed(end))] == [0.6] * (covered < 7)
    gaps = found("gap_detection", *roofed(end))
    assert [each.measured for each in gaps] == [(10 - covered) / 10] * (covered < 8)
    assert all(each.marks[0].points[0][:2] == (covered + 0.5, 0) for each in gaps)


def test_a_courtyard_is_no_part_of_the_footprint_and_no_footprint_fails():
    sides = [((0, 5), (0, 1)), ((0, 5), (4, 5)), ((0, 1), (1, 4)), ((4, 5), (1, 4))]
    sills = [box(f"Sill_{n}", x, y, (0, 0.1)) for n, (x, y) in enumerate(sides)]
    assert "16 of 16 are bare" in found("roof_coverage", *sills)[0].message
    assert found("roof_coverage", post("Post", 0)) and found("gap_detection", post("Post", 0))


ranges = st.lists(st.tuples(*[st.integers(0, 7)] * 4), max_size=6)


@given(ranges.filter(len), ranges)
def test_the_sweep_agrees_with_painting_cells(floors, roofs):
    def painted(rows):
        return {cell for x0, y0, x1, y1 in rows for cell in product(range(x0, x1), range(y0, y1))}

    total, bare, first = cells._sweep(
        *(np.reshape(rows, (-1, 4)).astype(float) for rows in (floors, roofs))
    )
    uncovered = painted(floors) - painted(roofs)
    assert (total, bare) == (len(painted(floors)), len(uncovered))
    assert not uncovered or tuple(first) == min(uncovered)


@pytest.mark.parametrize(
    ("height", "posts", "fault"),
    [
        (1.0, [], None),
        (1.01, [], (0, 2)),
        (2, [(0, 0)], (1, 2)),
        (2, [(0, 0), (3.14, 0)], None),
        (2, [(0, 0), (3.15, 0)], (3.01, 3)),
        (2, [(0, 0), (2, 1.64)], None),
        (2, [(0, 0), (2, 1.65)], (1, 2)),
    ],
)
def test_a_raised_sill_needs_two_supports(height, posts, fault):
    sill = box("Sill", (0, 4), at(0, 0.14), (height, height + 0.14))
    faults = found("cantilever", sill, *(post(f"Post_{n}", *xy) for n, xy in enumerate(posts)))
    assert [(each.measured, each.limit) for each in faults] == [fault] * bool(fault)


@pytest.mark.parametrize(("top", "fails"), [(1.95, False), (1.94, True)])
def test_a_stud_is_touched_in_both_end_fifths(top, fails):
    # Its upper fifth starts at z = 2.
    members = post("Stud", 0, z=(0, 2.5)), box("Block", (0.07, 1), at(0), (0.1, top))
    assert bool(found("dual_end_connection", *members)) == fails
    assert judge(frame(*members), PAPER).dual_end_details.studs_failed == fails


@pytest.mark.parametrize(("x", "fails"), [(4.0, False), (3.8, True)])
def test_a_low_rafters_fifths_lie_along_it(x, fails):
    rafter = stick("Rafter", (0, 0, 2.05), (5, 0, 2.3))
    posts = post("Post_1", 0.5), post("Post_2", x, z=(0, 2.15))
    assert bool(found("dual_end_connection", rafter, *posts)) == fails


@pytest.mark.parametrize("name", ["barn", "gable"])
def test_order_place_and_mirroring_change_no_verdict(house, name):
    def essence(variant):
        return [(f.test, f.members, round(f.measured, 2)) for f in judge(variant, PAPER).findings]

    variants = [
        shuffled(house(name), 1),
        turned(house(name), 0, (123456.37, -0.49, 0)),
        turned(house(name), 0, mirror=True),
    ]
    assert essence(house(name))
    assert all(essence(variant) == essence(house(name)) for variant in variants)


def test_a_sound_house_passes_and_one_whose_joists_run_over_a_beam_does_not(house):
    assert judge(house("split"), PAPER).all_passed
    assert judge(house("cottage"), PAPER).failed_tests == ["span_limits", "deflection"]


def test_four_million_million_cells_are_counted_exactly():
    slab = box("Sill", (-999_999, 999_999), (-999_999, 999_999), (0, 1))
    (fault,) = found(
        "roof_coverage", slab, box("Rafter", (0, 999_999), (-999_999, 999_999), (1, 2))
    )
    assert f"{999_999 * 1_999_998:,} of {1_999_998**2:,} are bare" in fault.message


def test_a_sweep_that_would_take_too_long_is_refused():
    strips = [box(f"Sill_{n}", at(3 * n), (0, 1e5), (0, 0.1)) for n in range(7200)]
    dots = [box(f"Rim_{n}", at(-3), at(3 * n), (0, 0.1)) for n in range(7200)]
    with pytest.raises(FrameError, match="too vast"):
        judge(adding(frame(*strips), *dots), PAPER)


sizes = st.sampled_from([0.001, 0.038, 1.0, 7.3, 4e5])
places = st.sampled_from([-4e5, -1.0, 0.0, 0.02, 2.5, 4e5])
roles = st.sampled_from(["Sill", "Joist", "Rafter", "Stud", "Post", "Purlin", "Thing"])


@given(
    st.lists(
        st.tuples(roles, st.tuples(places, places, places), st.tuples(sizes, sizes, sizes)),
        min_size=1,
        max_size=8,
    ),
    st.sampled_from([0, 30]),
)
def test_any_boxes_get_a_verdict_that_can_be_stored(members, degrees):
    boxes = (
        box(f"{role}_{n}", *map(at, centre, size)) for n, (role, centre, size) in enumerate(members)
    )
    verdict = judge(turned(frame(*boxes), degrees), PAPER)
    assert type(verdict).model_validate_json(verdict.model_dump_json()) == verdict
    assert {each.test for each in verdict.findings} == set(verdict.failed_tests)
