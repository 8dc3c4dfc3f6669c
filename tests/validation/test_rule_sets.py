"""Choosing rules, changing their settings, and adding checks."""

import json
import sys
from dataclasses import replace

import pytest
from frames import floor, roof
from housewright.api import Finding, HousewrightError, Task, rule_set
from housewright.tracks.frame.prompt import frame_prompt
from housewright.tracks.frame.sources import save_submission
from housewright.validation.frame.judging import judge
from housewright.validation.frame.rule_sets import RULE_SETS
from places import ROOT

EXAMPLE = ROOT / "examples" / "my_rules.py"


def prompt(rules, **constraints):
    task = Task(id="T", style="", description="", constraints=constraints)
    return frame_prompt(task, [], rule_set(rules), 30)


@pytest.mark.parametrize("name", RULE_SETS)
def test_the_prompt_describes_every_test_of_the_chosen_set(name):
    lines = prompt(name, stories=1).partition("# Tests")[2].splitlines()
    described = [line[2:].partition(": ") for line in lines if line.startswith("- ")]
    assert [test for test, _, words in described if words] == [
        c.__name__ for c in RULE_SETS[name].checks
    ]


@pytest.mark.parametrize(("settings", "inches"), [("snow=50", 150), ("snow=50,species=spf", 148)])
def test_snow_and_species_give_the_ircs_span(settings, inches):
    # Table R802.4.1(5): a 2x8 at 16 in under 50 psf.
    rafters = roof([(0, 0.05), (4.2, 2), (8.4, 0.05)], spacing=0.4064)
    assert judge(rafters).tests["span_limits"]
    verdict = judge(rafters, rule_set(f"dreamhouse,{settings}"))
    (finding,) = verdict.findings_of("span_limits")
    assert finding.measured == pytest.approx((4.14 / 0.0254 / inches) ** 2, rel=0.02)
    assert (verdict.settings["roof.live"], verdict.settings["roof.duration_factor"]) == (50, 1.15)
    assert f"rafter {inches * 0.0254:.2f}" in prompt(f"dreamhouse,{settings}")


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        (" Strict ", "strict"),
        ("paper,species=Douglas fir-larch,contact=0.050,", "paper"),
        ("paper, SPECIES = Spruce-pine-fir No. 2, snow=30.0", "paper,snow=30,species=spf"),
        ("strict,contact=0.05", "strict,contact=0.05"),
        ("dreamhouse,floor.live=60", "dreamhouse,floor.live=60"),
    ],
)
def test_the_name_says_what_was_changed_and_gives_the_same_rules_again(typed, name):
    verdict = judge(floor(3), rule_set(typed))
    assert (verdict.rules, verdict.settings) == (name, rule_set(name).settings)
    assert rule_set(name) == rule_set(typed)


def test_rules_changed_behind_our_back_lose_the_stock_name():
    stock = rule_set()
    assert rule_set(replace(stock, checks=stock.checks[:1])).name == "strict+changed"


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("stirct", "Choose from: strict, dreamhouse, paper, official"),
        ("strict,species=oak", "Choose from: dfl"),
        ("strict,snow=2.4", "from 20 to 500. It is in psf"),
        ("strict,snow=nan", "from 20 to 500"),
        ("strict,snow=30,snow=40", "given twice"),
        ("strict,snow=30,roof.live=40", "one or the other"),
        ("strict,max_overhang=610", "lengths are in metres"),
        ("strict,max_overhang=0,4", "a point for decimals"),
        ("strict,contact=-1", "Give a number"),
        ("strict,min_roof_coverage=80", "from 0 to 1"),
        ("strict,max_overhnag=1", "Did you mean max_overhang?"),
        ("paper,max_overhang=1", "no setting 'max_overhang'"),
        ("official,snow=30", "no settings"),
        ("absent.py:RULES", "no rules file"),
        (f"{EXAMPLE}:OTHER", "no rule set OTHER"),
        (None, "not a rule set"),
    ],
)
def test_bad_rules_are_refused_with_the_cure(typed, message):
    with pytest.raises(HousewrightError) as refusal:
        rule_set(typed)
    assert message in str(refusal.value)


def test_the_example_adds_a_check_and_changes_a_threshold(cli, house, tmp_path):
    save_submission(house("cottage"), tmp_path / "house.json")
    done = cli("validate", "house.json", "--rules", f"{EXAMPLE}:RULES", "--json")
    verdict = json.loads(done.stdout)
    assert (done.returncode, verdict["rules"]) == (1, "dreamhouse+stock_lengths,max_overhang=0.4")
    assert (verdict["settings"]["max_overhang"], verdict["pass_rate"]) == (0.4, 10 / 11)
    assert "Floor_Joist_0 is 7.32 m long." in [each["message"] for each in verdict["findings"]]
    assert "- stock_lengths: no piece is longer than 6.1 m" in prompt(str(EXAMPLE))


def test_the_manual_shows_the_example_as_it_is():
    code = EXAMPLE.read_text().partition("\n\n")[2]
    assert code in (ROOT / "docs" / "rule-sets.md").read_text("utf-8")


def test_a_rules_file_as_windows_saves_it_is_read_again_when_edited(tmp_path):
    file = tmp_path / "mine, v2.PY"
    for overhang in (0.3, 0.2):
        code = f"import housewright.api\r\nRULES = housewright.api.rule_set('strict,max_overhang={overhang}')"
        file.write_bytes(code.encode("utf-16"))
        assert rule_set(f"{file}:RULES,snow=30").name == f"strict,max_overhang={overhang},snow=30"
    file.write_text("\n1 / 0")
    with pytest.raises(HousewrightError, match=r"ZeroDivisionError.*line 2"):
        rule_set(str(file))


def test_a_check_sees_the_members_and_the_task():
    seen = {}

    def look(members, constraints):
        """{braces} stay text"""
        seen.update({each.name: each for each in members}, constraints=constraints)
        return []

    rules = rule_set(checks=[look])
    assert judge(floor(3), rules, "T", {"stories": 2}).tests["look"]
    joist = seen["Joist_0"]
    assert (joist.role, joist.length, joist.width, joist.depth, joist.span) == (
        "joist",
        3.28,
        0.038,
        0.235,
        3,
    )
    assert (min(joist.corners), max(joist.corners)) == ((-0.14, -0.019, 0.2), (3.14, 0.019, 0.435))
    assert (joist.carried_by, len(seen["Sill_0"].carries)) == (("Sill_0", "Sill_1"), 7)
    assert seen["constraints"] == {"stories": 2}
    assert "{braces} stay text" in prompt(rules)


def late(members):
    yield Finding(members=[], measured=float("nan"), limit=0, unit="", message="", fix="")


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (lambda members: members[99], r"raised IndexError.*line \d+ of test_rule_sets.py"),
        (lambda members: (1 / 0 for _ in members), "raised ZeroDivisionError"),
        (lambda members: sys.exit(0), "raised SystemExit"),
        (lambda members: None, "gave None"),
        (lambda members: False, "gave False"),
        (lambda members: "", "gave ''"),
        (lambda members: ["too long"], "gave 'too long'"),
        (late, "finite figures"),
    ],
)
def test_a_check_that_goes_wrong_is_an_error_and_never_a_pass(body, message):
    def mine(members, constraints):
        return body(members)

    with pytest.raises(HousewrightError, match=f"The check mine .*{message}"):
        judge(floor(3), rule_set(checks=[mine]))


def test_checks_that_cannot_be_added():
    def deflection(members, constraints):
        return []

    for rules, check, message in [
        ("strict", deflection, "already have a test"),
        ("official", deflection, "cannot take"),
        ("strict", late, "not a check"),
        ("strict", lambda members, constraints: [], "not a check"),
    ]:
        with pytest.raises(HousewrightError, match=message):
            rule_set(rules, checks=[check])
