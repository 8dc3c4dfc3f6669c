"""Where the tests' inputs lie."""

import json
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
ROOT = TESTS.parent
HOUSES = TESTS / "houses"
# Counted and measured in stock Blender, apart from our exporter.
EXPECTED = json.loads((HOUSES / "expected.json").read_text())
HOUSE_NAMES = [name.split("_")[0] for name in EXPECTED]
# What each release wrote, by tools/store_release.py.
RELEASES = sorted(each.parent for each in TESTS.glob("stored/*/surface.txt"))
