from collections import Counter

import pytest
from housewright.validation.home.commands import REFUSAL, read_commands
from housewright.validation.home.contradictions import contradictions
from housewright.validation.home.mistakes import mistakes
from housewright.validation.home.reward import Totals, score
from hypothesis import given
from hypothesis import strategies as st

CURTAIN, NO = "balcony.curtain.set_degree(20)", "error_input"


@pytest.mark.parametrize(
    ("answer", "parts", "reward"),
    [
        ([NO, CURTAIN, NO], (1, 1, 1, 1, 1), 2.3),
        ([CURTAIN, NO], (0, 4 / 5, 1, 1, 1), 1.16),
        ([NO], (0, 2 / 4, 1, 1, 1), 0.95),
        ([NO] * 4, (0, 4 / 7, 1, 1, 1), 1.0),
        ([], (0, 0, 0, 0, 0), 0),
        # Of four acts, three have a real room, three a device of the home, and one a real pair.
        ([CURTAIN, "attic.light.turn_on()", "balcony.heating.turn_on()", "balcony.fan.turn_on()", NO], (0, 4 / 8, 3 / 4, 3 / 4, 1 / 4), 0.7),
        ([NO, "what?"], (0, 2 / 5, 0, 0, 0), 0.28),
        (["vacuum_robot.fly(9)"], (0, 0, 1, 1, 1), 0.6),
    ],
)  # fmt: skip
def test_the_five_parts_by_hand(samples, answer, parts, reward):
    earned = score(read_commands(answer), samples["mix"])
    assert list(earned.parts.values()) == pytest.approx(parts)
    assert earned.reward == reward


def test_micro_f1_pools_the_commands_and_the_mean_does_not(samples):
    totals = Totals()
    for sample in (samples["fan"], samples["mix"]):
        totals.add(sample.category, score([REFUSAL], sample))
    figures = totals.figures()
    assert (figures["f1_reward"], figures["micro_f1"]) == pytest.approx((0.75, 4 / 6))
    assert list(figures["categories"]) == ["invalid_single", "mixed"]


@pytest.mark.parametrize(
    ("sample", "answer", "kinds"),
    [
        ("dim", ["balcony.light.set_brightness(41)"], ["wrong_value"]),
        ("dim", ["ding_room.light.set_brightness(40)"], ["wrong_room"]),
        ("dim", ["balcony.light.turn_off()"], ["wrong_method"]),
        ("both", ["vacuum_robot.set_mode(sleep)", "ding_room.heating.turn_on()"], ["wrong_device"]),
        ("both", ["vacuum_robot.set_mode(sleep)", "dining_room.light.turn_on()"], ["wrong_room"]),
        ("dim", ["balcony.lamp.set_brightness(40)"], ["invented_device", "missing_command"]),
        ("fan", ["ding_room.fan.turn_on()"], ["invented_device", "missed_refusal"]),
        ("fan", ["ding_room.light.turn_on()"], ["missed_refusal"]),
        ("none", [NO], ["missed_refusal"]),
        ("dim", [NO], ["needless_refusal"]),
        ("fan", [NO, CURTAIN], ["extra_command"]),
        ("dim", ["dim it"], ["unreadable", "missing_command"]),
        ("dim", [], ["no_answer"]),
    ],
)
def test_kinds_of_mistake(samples, sample, answer, kinds):
    assert [each.kind for each in mistakes(read_commands(answer), samples[sample])] == kinds


@given(
    st.lists(
        st.sampled_from([CURTAIN, NO, NO, "balcony.curtain.open()", "a.b.c()", "?"]), max_size=5
    )
)
def test_an_answer_has_mistakes_just_when_it_is_no_match(samples, answer):
    commands, sample = read_commands(answer), samples["mix"]
    assert bool(mistakes(commands, sample)) == (sorted(answer) != sorted([CURTAIN, NO, NO]))
    assert score(commands, sample) == score(commands[::-1], sample)


def test_gold_that_its_home_contradicts_is_flagged_and_still_earns_all(samples):
    found = {name: [each.kind for each in contradictions(samples[name])] for name in samples}
    assert {name: kinds for name, kinds in found.items() if kinds} == {
        "cold": ["out_of_range"],
        "denied": ["refused_brightness"],
        "charge": ["unlisted_method"],
    }
    assert {score(sample.gold, sample).reward for sample in samples.values()} == {2.3}


def test_the_floor_on_the_real_split(real):
    totals = Totals()
    for sample in real.samples:
        totals.add(sample.category, score([REFUSAL], sample))
    figures = totals.figures()
    assert figures["exact_match_reward"] == pytest.approx(6765 / 17366)
    assert round(figures["f1_reward"], 6) == 0.468387
    assert (round(figures["micro_f1"], 4), round(figures["reward"], 4)) == (0.3867, 1.3174)


def test_contradictions_in_the_real_split(real):
    found = Counter(
        each.kind
        for sample in real.samples
        for each in contradictions(sample)
        if each.kind != "refused_brightness" or sample.category == "invalid_single"
    )
    assert found == {"unlisted_method": 70, "out_of_range": 883, "refused_brightness": 657}
