"""Rows of 38 × 89 trusses at 610 mm, where a rafter may span 2.56 m and a tie 3.09 m."""

import pytest
from frames import T, adding, at, box, frame, renamed, shuffled, stick, turned, without
from housewright.validation.frame.rules import DREAMHOUSE, judge
from housewright.validation.frame.strict import STRICT

YS = (0, 0.61, 1.22)
NO_HOUSE = {"completeness", "roof_coverage", "enclosure"}


def row(rafters, cuts, webs):
    """Lines are (x, z, x, z) above the walls, and `cuts` the (start, end) of the tie's pieces."""
    walls = (0, cuts[-1][1] - 0.07)
    members = [
        box(f"{name}_{k}", at(x, 0.14), (-T, 1.3), z)
        for k, x in enumerate(walls)
        for name, z in (("Foundation", (0, 2 - T)), ("Plate", (2 - T, 2)))
    ]
    for n, y in enumerate(YS):
        members += [box(f"Ceiling_Joist_{k}_{n}", x, at(y), (2, 2.089)) for k, x in enumerate(cuts)]
        for name, lines in (("Rafter", rafters), ("Web", webs)):
            members += [
                box(f"Post_{k}_{n}", at(x, 0.089), at(y), (2 + z, 2 + z2))
                if x == x2
                else stick(f"{name}_{k}_{n}", (x, y, 2 + z), (x2, y, 2 + z2), depth=0.089)
                for k, (x, z, x2, z2) in enumerate(lines)
            ]
    return frame(*members)


def gable(webs, *cuts):
    return row([(0, 0.09, 3.6, 1.89), (7.2, 0.09, 3.6, 1.89)], cuts or [(-0.07, 7.27)], webs)


def mono(webs, *cuts):
    posts = [(4.8, 0.089, 4.8, 1.65), (2.4, 0.089, 2.4, 0.86)]
    return row([(0, 0.09, 4.8, 1.69)], cuts or [(-0.07, 4.87)], posts + webs)


def fink(*cuts, foot=2.4):
    half = [(foot, 0.06, 3.6, 1.87), (foot, 0.06, 1.8, 0.97)]
    return gable(half + [(7.2 - x, z, 7.2 - x2, z2) for x, z, x2, z2 in half], *cuts)


def failed(house, rules=DREAMHOUSE):
    return set(judge(house, rules).failed_tests) - NO_HOUSE


QUEEN = [(2.4, 0.089, 2.4, 1.26), (4.8, 0.089, 4.8, 1.26), (2.4, 1.24, 4.8, 1.24)]
STRUT, HANGER = (4.75, 0.08, 2.4, 0.89), (2.4, 0.06, 4.75, 1.62)
BUTTED = fink((-0.07, 3.6), (3.6, 7.27))
SOUND = {
    "queen post": gable(QUEEN),
    "queen post with a collar": renamed(gable(QUEEN), "Web", "Collar"),
    "single slope with a strut": mono([STRUT]),
    "single slope with a hanger": mono([HANGER]),
    "three pieces": fink((-0.07, 2.4), (2.4, 4.8), (4.8, 7.27)),
    "scabbed": adding(BUTTED, *(box(f"Scab_{y}", (3.3, 3.9), at(y + T), (2, 2.089)) for y in YS)),
    **{name: renamed(fink(), "Web", name) for name in ("Stud_Web", "Joist_Web", "Collar_Diagonal")},
}
FAULTY = {
    "no straining beam": gable(QUEEN[:2]),
    "a short straining beam": gable([*QUEEN[:2], (2.4, 1.24, 4.4, 1.24)]),
    "one queen post": gable(QUEEN[1:]),
    "queen posts on a cut tie": gable(QUEEN, (-0.07, 3.5), (3.6, 7.27)),
    "queen posts on one wall": without(gable(QUEEN), "(Foundation|Plate)_1"),
    "queen posts under two pitches": row(
        [(0, 0.09, 3, 1.89), (7.2, 0.09, 3, 1.89)],
        [(-0.07, 7.27)],
        [(2, 0.089, 2, 1.26), (4.4, 0.089, 4.4, 1.26), (2, 1.24, 4.4, 1.24)],
    ),
    "no diagonal": mono([]),
    "no end post": without(mono([HANGER]), "Post_0.*"),
    "no low wall": without(mono([STRUT]), "(Foundation|Plate)_0"),
    "no high wall": without(mono([STRUT]), "(Foundation|Plate)_1"),
    "a single slope on a cut tie": mono([STRUT], (-0.07, 1.2), (1.3, 4.87)),
    "an open splice": fink((-0.07, 3.55), (3.65, 7.27)),
    "a splice with a web missing": without(BUTTED, "Web_0.*"),
    "a splice on one wall": without(BUTTED, "(Foundation|Plate)_1"),
    "a piece between two splices": renamed(
        fink((-0.07, 3), (3, 4), (4, 7.27)), "Ceiling_Joist", "Rafter_Tie"
    ),
}


@pytest.mark.parametrize("rules", [DREAMHOUSE, STRICT], ids=["default", "strict"])
@pytest.mark.parametrize("name", SOUND)
def test_a_truss_with_panels_of_2400_mm_passes(name, rules):
    assert failed(shuffled(turned(SOUND[name], 33, mirror=True), 1), rules) == set()


@pytest.mark.parametrize("rules", [DREAMHOUSE, STRICT], ids=["default", "strict"])
@pytest.mark.parametrize("name", FAULTY)
def test_a_truss_that_is_a_mechanism_fails(name, rules):
    assert failed(FAULTY[name], rules) & {"span_limits", "cantilever", "dual_end_connection"}


@pytest.mark.parametrize("tie", ["Rafter_Tie", "BottomChord"])
def test_a_tie_of_any_name_cannot_overhang_under_a_post(tie):
    assert failed(renamed(mono([STRUT]), "Ceiling_Joist", tie)) == set()
    house = renamed(FAULTY["a single slope on a cut tie"], "Ceiling_Joist", tie)
    overhangs = [found.measured for found in judge(house).findings_of("cantilever")]
    assert overhangs == pytest.approx([4.8 - 0.07 - 1.3])


def test_a_spliced_tie_is_sized_for_its_whole_panel():
    # Each piece reaches only 1.75 m into the panel, of which a web at 46° covers 0.09 m.
    (found,) = judge(fink((-0.07, 3.6), (3.6, 7.27), foot=1.85)).findings_of("span_limits")
    assert found.measured == pytest.approx(2 * (1.75 - 0.09), abs=0.02)


def test_only_strict_asks_for_a_scab_on_a_butt_between_panel_points():
    assert (failed(BUTTED), failed(BUTTED, STRICT)) == (set(), {"roof_thrust"})


@pytest.mark.parametrize("name", ["queen post", "single slope with a strut", "scabbed"])
def test_an_even_load_puts_half_on_each_wall(name):
    loads = judge(SOUND[name], STRICT).loads
    assert loads.reactions == pytest.approx(loads.applied, rel=1e-4)
    assert loads.members["Foundation_0"].load == pytest.approx(loads.applied / 2, rel=0.03)
