"""`strict` fails every cheat, and the docs say truly which ones the default rules let through."""

import re

import pytest
from cheats import CHEATS, TASK
from housewright.validation.frame.judging import judge
from housewright.validation.frame.strict import STRICT
from places import ROOT

ROW = re.compile(r"^\| ([^|`]+) \| (\*\*passes\*\*|fails) \| `(\w+)` \|$", re.MULTILINE)
DOCUMENTED = {
    cheat: rest for cheat, *rest in ROW.findall((ROOT / "docs/rules.md").read_text("utf-8"))
}


def test_the_honest_house_passes_its_task(house):
    assert judge(house("gable"), STRICT, constraints=TASK).all_passed


def test_the_docs_list_every_cheat():
    assert DOCUMENTED.keys() == CHEATS.keys()


@pytest.mark.parametrize("name", CHEATS)
def test_a_cheat_fails(house, name):
    make, caught_by, task = CHEATS[name]
    cheat = make(house("gable"))
    assert caught_by in judge(cheat, STRICT, constraints=task).failed_tests
    assert DOCUMENTED[name] == ["**passes**" if judge(cheat).all_passed else "fails", caught_by]
