"""Roles come from the geometry. The houses' authors named the same members without sight of it."""

import re
from collections import Counter

import pytest
from frames import nameless
from housewright.validation.frame.roles import STUDS, Role
from housewright.validation.frame.strict import STRICT
from housewright.validation.frame.structure import Structure
from labelled import labelled


def roles(house, pattern):
    structure = Structure(nameless(house), STRICT.limits)
    found = zip(structure.members.rows, structure.roles, strict=True)
    return Counter(Role(role) for row, role in found if re.match(pattern, house.names[row]))


@pytest.mark.parametrize(
    ("name", "pattern", "expected"),
    [
        ("gable", "Joist|CeilingJoist", {Role.JOIST}),
        ("gable", "Rafter", {Role.RAFTER}),
        ("gable", "Ridge", {Role.RIDGE}),
        ("gable", "Collar", {Role.COLLAR}),
        ("gable", "Rim", {Role.RIM}),
        ("gable", "Sill_(West|East)", {Role.SILL}),
        ("gable", ".*Post", {Role.POST}),
        ("gable", ".*Plate", {Role.PLATE}),
        ("gable", "Header", {Role.HEADER}),
        ("gable", "King", {Role.KING}),
        ("gable", "Trimmer", {Role.TRIMMER}),
        ("gable", "Cripple", {Role.CRIPPLE}),
        ("gable", "Stud|GableStud", set(STUDS)),
        ("gable", "CenterBeam", {Role.BEAM}),
        ("hip", "Hip", {Role.HIP}),
        ("farmhouse", "Valley", {Role.VALLEY}),
        ("h03_postbeam", "Purlin", {Role.PURLIN}),
        ("h03_postbeam", "Principal", {Role.RAFTER}),
        ("h05_gambrel", "Purlin", {Role.PURLIN}),
        ("h01_fink", "Web", {Role.NONE}),
        ("h01_fink", "Foundation", {Role.FOUNDATION}),
        ("a.howe", "Lookout", {Role.LOOKOUT}),
    ],
)
def test_a_member_has_the_role_that_its_author_named(house, name, pattern, expected):
    found = roles(labelled(name) if re.match(r"h\d|a\.", name) else house(name), pattern)
    assert found and found.keys() <= expected, found
