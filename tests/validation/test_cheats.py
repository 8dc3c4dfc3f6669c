"""The default rules fail what a model might try in place of a house."""

import pytest
from cheats import CHEATS, TASK
from housewright.validation.frame.judging import judge


def test_the_honest_house_passes_its_task(house):
    assert judge(house("gable"), constraints=TASK).all_passed


@pytest.mark.parametrize("name", CHEATS)
def test_a_cheat_fails(house, name):
    make, caught_by, task = CHEATS[name]
    assert caught_by in judge(make(house("gable")), constraints=task).failed_tests
