import json
import re

import pytest
from housewright import api
from housewright.agents.agent import Question
from housewright.tracks.layout.agents import baseline, rooms_wanted_in
from plans import scored


@pytest.fixture(scope="module")
def cases():
    return api.get_test_cases(split="test", count=40)


def test_each_brief_is_met_by_its_plan_and_the_baseline_passes_few(cases):
    assert all(not scored(case.reference, case.ground_truth).findings for case in cases)
    answers = [json.loads(baseline(Question(case.prompt)).text) for case in cases]
    scores = [scored(each, case.ground_truth).score for each, case in zip(answers, cases, strict=True)]  # fmt: skip
    assert scores.count(100) <= len(cases) / 5


def test_a_brief_says_all_that_is_scored(cases):
    for case in cases:
        said = {each.type: (each.count, each.least, each.most) for each in rooms_wanted_in(case.prompt)}  # fmt: skip
        truth, sentences = case.ground_truth, case.prompt.lower().split(". ")
        words = {n["type"]: re.sub("(?<=[a-z])Room", " room", n["type"]).lower() for n in truth["nodes"]}  # fmt: skip
        assert said == {n["type"]: (n["count"], n["min_area"], n.get("max_area")) for n in truth["nodes"]}  # fmt: skip
        for edge in truth["edges"]:
            verb = "its own" if edge.get("own") else "adjoin|next to|beside"
            verb = "no wall|may share|apart" if edge["type"] == "apart" else verb
            both = [s for s in sentences if words[edge["from"]] in s and words[edge["to"]] in s]
            assert any(re.search(verb, each) for each in both), edge
        for node in (node for node in truth["nodes"] if "level" in node):
            place = ("ground level", "upstairs|middle level", "top level")[node["level"]]
            assert any(re.search(f"{words[node['type']]}.*({place})", s) for s in sentences)


def test_briefs_repeat_and_the_splits_share_none(cases):
    def programmes(some):
        return {
            repr([sorted((n["type"], n["count"]) for n in c.ground_truth["nodes"]), c.truth.pairs])
            for c in some
        }

    easy = [api.get_test_cases(split=s, difficulty=1, count=60) for s in ("train", "test")]
    assert not programmes(easy[0]) & programmes(easy[1])
    assert api.get_test_cases(split="test", count=3) == cases[:3]
    assert api.get_test_cases(split="test", count=1, seed=1)[0].prompt != cases[0].prompt


def test_an_environment_takes_any_brief(cases):
    with api.layout_environment(split="train", count=50_000) as environment:
        assert environment.tasks[-1] == "brief-train0-5-50000"
        assert cases[3].prompt in environment.reset(cases[3].id).prompt
        assert environment.step(json.dumps(cases[3].reference)).reward == 1
