import csv

import pytest
from frames import floor
from housewright.validation.frame import lumber
from housewright.validation.frame.judging import judge
from places import TESTS

with (TESTS / "data" / "irc_spans.csv").open() as file:
    TABLE = list(csv.DictReader(file))

SPECIES = {"Douglas fir-larch": lumber.DOUGLAS_FIR_LARCH, "Spruce-pine-fir": lumber.SPRUCE_PINE_FIR}
INCHES = {"2x4": 3.5, "2x6": 5.5, "2x8": 7.25, "2x10": 9.25, "2x12": 11.25}
MILLIMETRES = {"2x4": 89, "2x6": 140, "2x8": 184, "2x10": 235, "2x12": 286}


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


DEFAULT_FLOORS = [
    row
    for row in TABLE
    if (row["member"], row["species"], row["live_psf"], row["dead_psf"])
    == ("floor_joist", "Douglas fir-larch", "40", "10")
]


@pytest.mark.parametrize(
    "row", DEFAULT_FLOORS, ids=lambda row: f"{row['size']}@{row['spacing_in']}"
)
def test_a_floor_passes_at_its_table_span_and_fails_past_the_tolerance(row):
    span, spacing = int(row["span_in"]) * 0.0254, float(row["spacing_in"]) * 0.0254
    at_table, past = (
        judge(floor(span * k, MILLIMETRES[row["size"]] / 1000, spacing)) for k in (1, 1.04)
    )
    assert at_table.tests["span_limits"] and at_table.tests["deflection"]
    assert not past.tests["span_limits"]
