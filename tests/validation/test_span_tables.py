"""The IRC's span tables: by formula, for the prompt and the builder, and by solving a frame."""

import csv
from dataclasses import replace

import pytest
from frames import T, adding, at, box, floor, frame, stick
from housewright.validation.frame import lumber
from housewright.validation.frame.judging import judge
from housewright.validation.frame.strict import STRICT
from places import TESTS

with (TESTS / "data" / "irc_spans.csv").open() as file:
    TABLE = list(csv.DictReader(file))

SPECIES = {"Douglas fir-larch": lumber.DOUGLAS_FIR_LARCH, "Spruce-pine-fir": lumber.SPRUCE_PINE_FIR}
INCHES = {"2x4": 3.5, "2x6": 5.5, "2x8": 7.25, "2x10": 9.25, "2x12": 11.25}
MILLIMETRES = {"2x4": 89, "2x6": 140, "2x8": 184, "2x10": 235, "2x12": 286}
SPANNING = replace(STRICT, checks=STRICT.checks[1:4], loads=None)


def loading(row):
    live = float(row["live_psf"])
    duration = 1.0 if row["member"] != "rafter" else 1.15 if live >= 50 else 1.25
    return lumber.Loading(live, float(row["dead_psf"]), float(row["deflection_limit"]), duration)


def test_every_irc_table_value_is_reproduced():
    assert len(TABLE) == 295
    for row in TABLE:
        sizes = (inches * 0.0254 for inches in (1.5, INCHES[row["size"]], float(row["spacing_in"])))
        span = lumber.table_span(*sizes, loading(row), SPECIES[row["species"]])
        assert span / 0.0254 == pytest.approx(int(row["span_in"])), row


def test_metric_sizes_get_the_tables_spans():
    for row in (row for row in TABLE if row["spacing_in"] != "19.2"):
        spacing = round(float(row["spacing_in"]) * 0.0254, 3)
        span = lumber.table_span(
            0.038, MILLIMETRES[row["size"]] / 1000, spacing, loading(row), SPECIES[row["species"]]
        )
        assert span / 0.0254 == pytest.approx(int(row["span_in"])), row


def walls(xs, spacing, height):
    slab = box("Slab", (-1, xs[-1][1] + 1), (-1, 4 * spacing + 1), (0, 0.1))
    return slab, *(box(f"Wall_{x}", x, (-T, 4 * spacing + T), (0, height)) for x in xs)


def ceiling(span, depth, spacing):
    """Under a lean-to of deep rafters, which stand on walls of their own."""
    rafters = [
        stick(f"Over_{n}", (-0.5, n * spacing, 4.15), (span + 0.5, n * spacing, 4.15), 0.14, 0.3)
        for n in range(5)
    ]
    outer = [(-0.5, -0.3), (span + 0.3, span + 0.5)]
    sides = [box(f"Outer_{x}", x, (-T, 4 * spacing + T), (0, 4)) for x in outer]
    return adding(
        floor(span, depth, spacing, 5, z=2.5),
        *rafters,
        *sides,
        *walls([(span + 1, span + 1.2)], spacing, 1),
    )


def tied_roof(span, depth, spacing, pitch=5 / 12):
    """A ridge board, rafters that are `span` from the wall's face to it, and ties on walls."""
    half, lift = span + T / 2, depth / 2 * (1 + pitch**2) ** 0.5
    top = 2.5 + lift + span * pitch
    members = [box("Ridge", at(0), (-T, 4 * spacing + T), (top - 0.2, top + 0.15))]
    for n in range(5):
        y = n * spacing
        members += [
            stick(
                f"Rafter_{n}_{s}",
                (s * (half + 0.089), y, 2.5 + lift - 0.089 * pitch),
                (s * T / 2, y, top),
                depth=depth,
            )
            for s in (-1, 1)
        ]
        members.append(
            box(f"Tie_{n}", (-half - 0.089, half + 0.089), at(y + T), (2.5, 2.5 + depth))
        )
    xs = [
        (-half - 0.089, -half),
        *(at(k * half / 2, 0.089) for k in (-1, 0, 1)),
        (half, half + 0.089),
    ]
    under = [box(f"Wall_{x}", x, (-T, 4 * spacing + 2 * T), (0, 2.5)) for x in xs]
    return frame(*members, *under, box("Slab", (-half, half), (0, 4 * spacing + 0.1), (0, 0.1)))


KINDS = {
    "floor_joist": ("floor", lambda *sizes: floor(*sizes, count=5)),
    "ceiling_joist": ("ceiling", ceiling),
    "rafter": ("roof", tied_roof),
}


@pytest.mark.parametrize("table", sorted({row["table"] for row in TABLE}))
def test_each_span_passes_and_one_15_percent_longer_fails(table):
    for row in (row for row in TABLE if row["table"] == table):
        use, build = KINDS[row["member"]]
        limits = replace(STRICT.limits, species=SPECIES[row["species"]], **{use: loading(row)})
        span, spacing = int(row["span_in"]) * 0.0254, float(row["spacing_in"]) * 0.0254
        at_table, longer = (
            judge(
                build(span * k, MILLIMETRES[row["size"]] / 1000, spacing),
                replace(SPANNING, limits=limits),
            )
            for k in (1, 1.15)
        )
        assert at_table.findings == [], row
        blamed = {name[:5] for each in longer.findings for name in each.members}
        assert blamed & {"Joist", "Rafte"} or int(row["span_in"]) == lumber.LONGEST_TABLE_SPAN, row
