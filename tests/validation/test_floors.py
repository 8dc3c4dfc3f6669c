"""Spans, sag and overhangs of small floors, against hand calculations."""

import pytest
from frames import (
    T,
    adding,
    at,
    blamed,
    box,
    floor,
    frame,
    moved,
    parts,
    renamed,
    stick,
    without,
)
from housewright.validation.frame.rules import DREAMHOUSE, judge
from housewright.validation.frame.strict import STRICT

E = 1_600_000 * 6894.757  # Pa
LIVE = 40 * 47.88026  # Pa
JOISTS = {f"Joist_{n}" for n in range(7)}
ALONG = (-T, 6 * 0.4064 + T)


def only(house, test):
    (finding,) = judge(house).findings_of(test)
    return finding


def test_the_span_finding_has_the_clear_span_and_the_tables_limit():
    finding = only(floor(6.92), "span_limits")
    assert (finding.measured, finding.limit) == pytest.approx((6.92, 187 * 0.0254 * 1.03), abs=1e-3)


def test_a_joists_sag_is_the_textbook_one():
    finding = only(floor(6), "deflection")
    assert finding.measured == pytest.approx(
        5 * LIVE * 0.4064 * 6**4 / (384 * E * T * 0.235**3 / 12) * 1000, rel=1e-3
    )
    assert finding.limit == pytest.approx(1.08 * 6000 / 360)


def test_an_end_joist_under_stub_joists_does_not_carry_their_floor_twice():
    """Half a bay of its own, and half of each stub's clear 0.8 m."""
    stubs = [
        box(f"Joist_Stub_{n}", at(n * 0.4), (-0.959, -T / 2), (0.2, 0.435)) for n in range(1, 15)
    ]
    house = adding(floor(6), *stubs, box("Sill_End", (0, 6), (-0.959, -0.819), (0, 0.2)))
    house = without(house, r"Joist_[1-6]")
    deep = [box(f"Joist_Deep_{n}", (-0.14, 6.14), at(n * 0.4064), (0.2, 0.6)) for n in range(1, 7)]
    finding = only(adding(house, *deep), "deflection")
    expected = 5 * LIVE * (0.4064 / 2 + 0.4) * 6**4 / (384 * E * T * 0.235**3 / 12) * 1000
    assert (finding.members, finding.measured) == (["Joist_0"], pytest.approx(expected, rel=0.02))


def on_a_beam(plies):
    """Joists over two 3 m spans, and under their middle a beam that spans 4 m between posts."""
    house = floor(6, count=13, spacing=0.4, z=0.6)
    beams = [
        box(f"CenterBeam_{n}", at(3 + (n - (plies - 1) / 2) * T), (0, 4.8), (0.416, 0.6))
        for n in range(plies)
    ]
    posts = [box(f"Post_{y}", at(3, 0.14), (y, y + 0.4), (0, 0.416)) for y in (0, 4.4)]
    return adding(house, *beams, *posts)


@pytest.mark.parametrize("plies", [1, 3])
def test_a_beam_sags_under_its_tributary_width_shared_among_its_plies(plies):
    expected = 5 * LIVE * 3 * 4**4 / (384 * E * plies * T * 0.184**3 / 12) * 1000
    finding = only(on_a_beam(plies), "deflection")
    assert finding.measured == pytest.approx(expected, rel=0.02)
    assert finding.members == [f"CenterBeam_{n}" for n in range(plies)]


def test_whatever_carries_joists_is_checked_as_a_beam():
    assert blamed(renamed(on_a_beam(1), "CenterBeam", "Thing"), "deflection") == {"Thing_0"}


def test_doubled_joists_share_their_spacing_but_copies_in_one_place_do_not():
    single = floor(5.5)
    twins = parts(renamed(without(single, "Sill.*"), "$", "b"))
    assert not blamed(moved(adding(single, *twins), "Joist.*b", (0, T, 0)), "span_limits")
    assert len(blamed(adding(single, *twins), "span_limits")) == 14


def test_joists_on_low_sills_still_span():
    assert blamed(floor(6, z=0.038), "span_limits") == JOISTS


def test_rims_inside_a_floor_are_checked_as_joists():
    assert blamed(floor(6, name="Rim"), "span_limits") == {f"Rim_{n}" for n in range(1, 6)}


@pytest.mark.parametrize(
    "decoy",
    [
        [box("CenterBeam", at(3, 0.14), ALONG, (0.435, 0.6))],  # on top
        [box("CenterBeam", at(3, 0.14), ALONG, (0.11, 0.2))],  # under, on nothing
        [box("Collar", at(3, 0.14), ALONG, (0, 0.2))],
        [
            box(
                f"Blocking_{n}", at(3), (n * 0.4064 + T / 2, (n + 1) * 0.4064 - T / 2), (0.2, 0.435)
            )
            for n in range(6)
        ],
        [box(f"Joist_B{n}", at(3), (n * 0.4064, (n + 1) * 0.4064), (0.2, 0.435)) for n in range(6)],
    ],
    ids=["on top", "floating", "collar", "blocking", "blocking named joist"],
)
def test_these_do_not_shorten_a_span(decoy):
    assert blamed(adding(floor(6), *decoy), "span_limits") == JOISTS


@pytest.mark.parametrize(("gap", "carries"), [(0.049, True), (0.052, False)])
def test_a_beam_carries_across_the_contact_tolerance_only(gap, carries):
    house = adding(floor(6), box("CenterBeam", at(3, 0.14), ALONG, (0, 0.2 - gap)))
    assert judge(house).tests["span_limits"] == carries


def test_side_hung_joists_span_between_their_sills():
    hung = [box(f"Joist_{n}", (0, 6), at(n * 0.4064), (0.365, 0.6)) for n in range(7)]
    house = adding(without(floor(6, z=0.6), "Joist.*"), *hung)
    assert only(house, "span_limits").measured == pytest.approx(6, abs=0.01)
    assert judge(house).tests["cantilever"]


def cantilevered(backspan, overhang):
    sills = [
        box(f"Sill_{n}", x, ALONG, (0, 0.4))
        for n, x in enumerate([(0, 0.14), (backspan - 0.14, backspan)])
    ]
    return frame(
        *sills,
        *(
            box(f"Joist_{n}", (0, backspan + overhang), at(n * 0.4064), (0.4, 0.635))
            for n in range(7)
        ),
    )


@pytest.mark.parametrize(("backspan", "allowed"), [(4, 0.61), (1.6, 0.4)])
def test_an_overhang_passes_at_its_limit_and_fails_past_it(backspan, allowed):
    assert judge(cantilevered(backspan, allowed)).tests["cantilever"]
    finding = only(cantilevered(backspan, allowed + 0.01), "cantilever")
    assert (finding.measured, finding.limit) == pytest.approx((allowed + 0.01, allowed), abs=1e-3)


def test_a_rim_on_cantilevered_tips_supports_nothing():
    assert (
        blamed(
            adding(
                cantilevered(4, 1), box("Rim", (5, 5 + T), (-T / 2, ALONG[1] - T / 2), (0.4, 0.635))
            ),
            "cantilever",
        )
        == JOISTS
    )


@pytest.mark.parametrize(("offset", "passes"), [(0.6, True), (0.62, False)])
def test_a_post_may_stand_610_mm_from_a_support(offset, passes):
    house = adding(floor(4), box("Post", at(offset, 0.089), at(3 * 0.4064, 0.089), (0.435, 2)))
    assert judge(house).tests["point_load"] == passes


def upper_floor(name, walled=False):
    """38 × 140 joists over 4 m: enough for a ceiling, too little for a floor."""
    walls = [
        box(f"Foundation_{n}", x, ALONG, (0, 3)) for n, x in enumerate([(-0.3, -0.14), (3.84, 4)])
    ]
    members = [box(f"{name}_U{n}", (-0.3, 4), at(n * 0.4064), (3, 3.14)) for n in range(7)]
    if walled:
        members += [box(f"Plate_{z}", (0, 0.089), ALONG, (z, z + T)) for z in (3.14, 5.5)]
        members += [box(f"Stud_{n}", (0, 0.089), at(n * 0.4064), (3.14 + T, 5.5)) for n in range(7)]
    return adding(floor(3.7), *walls, *members)


@pytest.mark.parametrize(
    ("name", "walled", "is_ceiling"),
    [
        ("Joist", False, True),
        ("Loft_Joist", False, False),
        ("FloorJoist", False, False),
        ("CeilingJoist", True, False),
    ],
)
def test_upper_joists_are_a_ceiling_unless_named_or_loaded_as_a_floor(name, walled, is_ceiling):
    assert judge(upper_floor(name, walled)).tests["span_limits"] == is_ceiling


def test_a_partition_between_two_joists_stands_on_the_subfloor():
    line = at(2.5 * 0.4064, 0.089)
    plates = [box(f"Plate_{z}", (1, 3), line, (z, z + T)) for z in (0.435, 2.8)]
    studs = [box(f"Stud_{n}", at(1.02 + n * 0.49), line, (0.435 + T, 2.8)) for n in range(5)]
    assert judge(adding(floor(4), *plates, *studs)).tests["dual_end_connection"]


def test_joists_just_above_the_ground_need_their_sills():
    assert blamed(without(floor(3, z=0.038), "Sill.*"), "cantilever") == JOISTS


def test_a_flat_sill_on_piers_is_stiffened_by_the_rim_that_stands_on_it():
    sills = [box(f"Sill_{x}", (x, x + 0.14), (0, 2.4), (0.5, 0.5 + T)) for x in (0, 3.86)]
    piers = [
        box(f"Post_{x}_{y}", (x, x + 0.14), at(y, 0.14), (0, 0.5))
        for x in (0, 3.86)
        for y in (0.07, 1.2, 2.33)
    ]
    up = (0.5 + T, 0.735 + T)
    joists = [box(f"Joist_{n}", (T, 4 - T), at(0.02 + n * 0.393), up) for n in range(7)]
    rims = [box(f"Rim_{x}", (x, x + T), (0, 2.4), up) for x in (0, 4 - T)]
    assert blamed(frame(*sills, *piers, *joists), "deflection") == {"Sill_0", "Sill_3.86"}
    assert not blamed(frame(*sills, *piers, *joists, *rims), "deflection")


@pytest.mark.parametrize(("name", "grounds"), [("Footing", True), ("Crate", False)])
def test_a_footing_grounds_the_sill_on_it(name, grounds):
    pads = [box(f"{name}_{x}", at(x, 0.4), ALONG, (0, 0.3)) for x in (0, 3)]
    assert judge(adding(moved(floor(3), ".*", (0, 0, 0.3)), *pads)).tests["load_path"] == grounds


def test_ceiling_joists_over_a_slab_are_a_ceiling():
    assert judge(without(upper_floor("CeilingJoist"), r"Joist_\d")).tests["span_limits"]


@pytest.mark.parametrize(("eaves", "is_ceiling"), [(3.3, True), (5.5, False)])
def test_joists_under_a_room_are_a_floor_though_its_walls_stand_beside_them(eaves, is_ceiling):
    rafters = [
        stick(f"Rafter_{x}_{n}", (x, n * 0.4064, eaves), (1.85, n * 0.4064, eaves + 1))
        for x in (-0.3, 4)
        for n in range(7)
    ]
    house = adding(upper_floor("Joist"), *rafters)
    assert bool(blamed(house, "span_limits")) != is_ceiling


@pytest.mark.parametrize(
    ("lift", "beam", "carries"), [(0, 0.04, True), (0, 0.08, False), (0.07, 0.08, True)]
)
def test_a_beam_lies_on_the_ground_only_as_low_as_the_sills(lift, beam, carries):
    house = moved(floor(6), ".*", (0, 0, lift))
    house = adding(house, box("CenterBeam", at(3, 0.14), ALONG, (beam, 0.2 + lift)))
    assert judge(house).tests["span_limits"] == judge(house).tests["point_load"] == carries


def test_joists_hang_on_the_overhang_of_a_flush_beam():
    joists = [box(f"Joist_{n}", (0, 3), at(n * 0.4064), (0.6, 0.835)) for n in range(7)]
    beam = box("CenterBeam", (3, 3.14), ALONG, (0.6, 0.835))
    posts = [box(f"Post_{y}", (3, 3.14), at(y, 0.14), (0, 0.6)) for y in (0.3, 2.1)]
    sill = box("Sill", (0, 0.14), ALONG, (0, 0.6))
    assert judge(frame(sill, beam, *posts, *joists)).tests["cantilever"]


def test_a_ceiling_under_a_low_roof_stays_one_beside_a_floor_of_its_height():
    rafters = [stick(f"Rafter_{n}", (4, n * 0.4064, 3.3), (0, n * 0.4064, 5)) for n in range(7)]
    landing = box("FloorJoist_Landing", (-0.9, -0.3), at(0), (3, 3.14))
    assert not blamed(adding(upper_floor("CeilingJoist"), *rafters, landing), "span_limits")


def with_deck(name, thickness=T, gap=0.0):
    """Joists from a ledger on the rim at x = -0.14 out to a sill of their own."""
    face = -0.14 - T - gap
    joists = (
        box(f"Joist_Deck_{n}", (-2.2, face - thickness), at(n * 0.4064), (0.251, 0.435))
        for n in range(7)
    )
    return adding(
        moved(floor(3.0), "Sill_0", (-T, 0, 0)),
        box("Rim", (-0.14 - T, -0.14), ALONG, (0.2, 0.435)),
        box(name, (face - thickness, face), ALONG, (0.251, 0.435)),
        box("Sill_Deck", (-2.2, -2.06), ALONG, (0, 0.251)),
        *joists,
    )


@pytest.mark.parametrize("rules", [DREAMHOUSE, STRICT], ids=lambda rules: rules.name)
@pytest.mark.parametrize("name", ["Ledger", "Rim_Ledger", "Rim_Deck"])
def test_a_ledger_is_supported_along_the_rim_that_it_touches(rules, name):
    def faults(house):
        failed = judge(house, rules).failed_tests
        return {"cantilever", "deflection", "point_load", "capacity"}.intersection(failed)

    assert not faults(with_deck(name)) | faults(with_deck(name, 0.064))
    assert faults(with_deck(name, gap=0.1))


@pytest.mark.parametrize(("depth", "passes"), [(0.14, False), (0.286, True)])
def test_a_beam_carries_the_joists_on_its_ledger(depth, passes):
    """About 3.2 kN/m on 2.96 m bends 89 × 140 by 14 mm; 8.9 mm is allowed."""
    low = 0.6 - depth
    joists = (
        box(f"Joist_{n}", (0, 3.4), at(n * 0.4064), (low + T, low + T + 0.235)) for n in range(8)
    )
    house = frame(
        *joists,
        box("CenterBeam", (-0.089, 0), (-0.14, 3), (low, 0.6)),
        box("Ledger", (0, T), (-T, 2.9), (low, low + T)),
        box("Sill", (3.26, 3.4), (-T, 2.9), (0, low + T)),
        *(box(f"Post_{y}", (-0.089, 0), (y, y + 0.089), (0, low)) for y in (-0.14, 2.911)),
    )
    assert ("CenterBeam" not in blamed(house, "deflection")) is passes


@pytest.mark.parametrize(("out", "held"), [(0.4, True), (0.9, False)])
def test_a_rim_hangs_on_the_ends_of_joists_that_overhang_a_little(out, held):
    joists = [box(f"Joist_{n}", (-0.14, 3.14 + out), at(n * 0.4), (0.2, 0.435)) for n in range(7)]
    rim = box("Rim", (3.14 + out, 3.14 + out + T), (0, 2.4), (0.2, 0.435))
    post = box("Post", at(3.14 + out + T / 2, 0.089), at(1, 0.089), (0.435, 1.4))
    house = adding(without(floor(3), "Joist.*"), *joists, rim, post)
    assert ("Post" not in blamed(house, "point_load")) is held
