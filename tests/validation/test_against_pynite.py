"""Forces and sag against PyNiteFEA, a finite element solver."""

from itertools import pairwise

import numpy as np
import pytest
from frames import T, at, box, frame, stick
from housewright.validation.frame.strict import STRICT
from housewright.validation.frame.structure import Structure
from labelled import labelled
from peers import in_pynite
from Pynite import FEModel3D

PSF, E, SPACING, WITHIN = 0.04788, 1.6e6 * 6.8948, 0.6, 0.05  # kPa, kPa, m
ROWS = np.arange(5) * SPACING


def ours(house):
    """By name, under all loads: axial force, greatest moment and greatest drop."""
    structure = Structure(house, STRICT.limits)
    beams, solution = structure.model.beams, structure.solution
    forces = solution.response.forces.combined(np.ones((1, 9)))
    moment, drop = (
        forces.greatest_moment(beams.length)[1, :, 0],
        -solution.shape[:, :, 2].min(axis=1),
    )

    def of(name):
        rows = beams.owner == structure.members.names.index(name)
        axial = forces.axial[rows, 0]
        return axial[np.abs(axial).argmax()], moment[rows].max(), drop[rows].max()

    return of, structure


def plane_frame(lines, depth, supports):
    """Members in the XY plane from (name, start, end, kN/m of plan), each pinned at both ends."""
    fe = FEModel3D()
    fe.add_material("wood", E, E / 16, 0.3, 0)
    fe.add_section("own", T * depth, depth * T**3 / 12, T * depth**3 / 12, 1e-6)
    for point in {*supports, *(end for _, *ends, _ in lines for end in ends)}:
        fe.add_node(str(point), *point, 0)
        fe.def_support(str(point), point == supports[0], point in supports, True, True, True)
        fe.def_support_spring(str(point), "RZ", 1e-6)
    for name, start, end, load in lines:
        fe.add_member(name, str(start), str(end), "wood", "own")
        fe.def_releases(name, Rzi=True, Rzj=True)
        along = -load * abs(end[0] - start[0]) / np.hypot(*np.subtract(end, start))
        fe.add_member_dist_load(name, "FY", along, along)
    fe.analyze_linear(sparse=False)
    return fe


def greatest(member, measure):
    return max((measure(x) for x in np.linspace(0, member.L(), 121)), key=abs)


@pytest.mark.parametrize(
    ("supports", "length"),
    [((0, 3.5), 3.5), ((0, 3, 6), 6), ((0, 3.6, 6), 6), ((0, 3, 6, 9), 9), ((0, 3, 6), 7.2)],
)
def test_a_continuous_joist(supports, length):
    sills = [box(f"Sill_{x}", at(x, 0.04), (-T, 2.5), (0, 0.2)) for x in supports]
    joists = [
        box(f"Joist_{n}", (-0.02, length + 0.02), at(y), (0.2, 0.384)) for n, y in enumerate(ROWS)
    ]
    of, structure = ours(frame(*sills, *joists))
    fe = plane_frame(
        [("Joist", (0, 0), (length, 0), 50 * PSF * SPACING)], 0.184, [(x, 0) for x in supports]
    )
    joist, (_, moment, drop) = fe.members["Joist"], of("Joist_2")
    assert moment == pytest.approx(
        abs(greatest(joist, lambda x: joist.moment("Mz", x))), rel=WITHIN
    )
    assert drop == pytest.approx(-greatest(joist, lambda x: joist.deflection("dy", x)), rel=WITHIN)
    for x in supports:
        taken = structure.solution.carried[structure.members.names.index(f"Sill_{x}")]
        own_weight = 0.04 * 0.2 * 2.538 * 4.905
        assert taken - own_weight == pytest.approx(
            4 * fe.nodes[str((x, 0))].RxnFY["Combo 1"], rel=WITHIN
        )


# The points that each truss's webs join. Its chords run from (-3.6, 0) by (0, 1.8) to (3.6, 0).
TRUSSES = {
    "Fink": [(-1.8, 0.9), (-1.2, 0), (0, 1.8), (1.2, 0), (1.8, 0.9)],
    "king post": [(-1.8, 0.9), (0, 0), (0, 1.8), (0, 0), (1.8, 0.9)],
    "Howe": [(-1.8, 0), (-1.8, 0.9), (0, 0), (0, 1.8), (0, 0), (1.8, 0.9), (1.8, 0)],
}


@pytest.mark.parametrize("kind", TRUSSES)
def test_a_truss(kind):
    webs = {tuple(sorted(pair)): None for pair in pairwise(TRUSSES[kind])}
    lines = [
        ("Left", (-3.6, 0), (0, 1.8), 30 * PSF * SPACING),
        ("Right", (3.6, 0), (0, 1.8), 30 * PSF * SPACING),
        ("Tie", (-3.6, 0), (3.6, 0), 15 * PSF * SPACING),
        *((f"Web{n}", *pair, 0) for n, pair in enumerate(webs)),
    ]
    members = [box("Slab", (-3.5, 3.5), (0, 2.4), (0, 0.1))]
    for n, y in enumerate(ROWS):
        members += [
            box(f"Post_{x}_{n}", at(x, 0.089), at(y, 0.089), (0, 2.9555)) for x in (-3.6, 3.6)
        ]
        for name, (x0, z0), (x1, z1), _ in lines:
            plumb = box(f"{name}_{n}", at(x0, 0.089), at(y), (3 + z0, 3 + z1))
            members.append(
                plumb
                if x0 == x1
                else stick(f"{name}_{n}", (x0, y, 3 + z0), (x1, y, 3 + z1), depth=0.089)
            )
    of, structure = ours(frame(*members))
    fe = plane_frame(lines, 0.089, [(-3.6, 0), (3.6, 0)])
    for name, *_ in lines:
        member, (axial, moment, _) = fe.members[name], of(f"{name}_2")
        assert axial == pytest.approx(-greatest(member, member.axial), rel=WITHIN, abs=0.1), name
        expected = abs(greatest(member, lambda x, member=member: member.moment("Mz", x)))
        assert moment == pytest.approx(expected, rel=WITHIN, abs=0.01), name
    # A truss sags more as its joints slip, so for this PyNite is given those too.
    assert_moves_alike(structure, in_pynite(structure.solution))


def assert_moves_alike(structure, fe):
    beams, axes = structure.model.beams, structure.members.boxes.axes
    nodes = [fe.nodes[str(i)] for i in range(len(beams.at))]
    theirs = [[getattr(node, way)["Combo 1"] for way in ("DX", "DZ", "DY")] for node in nodes]
    drops = np.einsum("nk,nk->n", theirs, axes[beams.member, :, 2])
    assert drops.min() < -0.003
    assert structure.solution.response.displacement[:, 2] == pytest.approx(
        drops, rel=WITHIN, abs=1e-4
    )


def test_a_whole_house():
    """One with a dormer, whose rafters, trimmers, headers and valleys all lean on each other."""
    structure = ours(labelled("h08_dormer"))[1]
    model, solution = structure.model, structure.solution
    fe, forces = in_pynite(solution), solution.response.forces.combined(np.ones((1, 9)))
    beams, moments = model.beams, forces.greatest_moment(model.beams.length)[1, :, 0]
    working = np.flatnonzero(beams.which & (solution.utilisation > 0.2))
    assert len(working) > 80
    for m in working:
        member, own = fe.members[str(m)], np.flatnonzero(beams.owner == m)
        middles = beams.at[beams.start[own]] + beams.length[own] / 2 - beams.at[beams.first[m]]
        places = np.r_[np.linspace(0, member.L(), 121), np.cumsum(beams.length[own])[:-1]]
        moment = max(abs(member.moment("Mz", x)) for x in places)
        assert moments[own].max() == pytest.approx(moment, rel=WITHIN, abs=0.02), (
            model.members.names[m]
        )
        axial = [-member.axial(x) for x in middles]
        assert forces.axial[own, 0] == pytest.approx(axial, rel=WITHIN, abs=0.1), (
            model.members.names[m]
        )
    assert_moves_alike(structure, fe)
