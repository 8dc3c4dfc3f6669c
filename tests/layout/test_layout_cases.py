import json
import re

import pytest
from housewright.agents.agent import Question
from housewright.base.errors import HousewrightError
from housewright.taskpack.layout.catalog import chosen_cases, load_cases
from housewright.taskpack.layout.documents import load_truth
from housewright.tracks.layout.agents import baseline, rooms_wanted_in
from housewright.tracks.layout.prompt import prompt_for
from housewright.validation.layout.reading.truths import read_truth
from housewright.validation.layout.truth import Bound, Count, Relation
from plans import scored

CASES = load_cases()
GROUPS = {
    "simple": "basic_studio one_bedroom_apt student_apartment",
    "medium": "two_bedroom_apt open_plan_loft family_home master_suite_home compact_efficiency three_bed_family_townhouse",
    "complex": "four_bedroom_house separated_zones guest_suite_home dual_master_suite multigenerational_home",
    "special": "home_office_layout balcony_apartment work_from_home_layout luxury_penthouse entertainment_home single_floor_accessible",
}
each_case = pytest.mark.parametrize("case", CASES, ids=lambda case: case.id)


def test_the_twenty_ids():
    assert {(case.group, case.id) for case in CASES} == {(group, f"{id}_01") for group, ids in GROUPS.items() for id in ids.split()}  # fmt: skip
    assert len(chosen_cases(CASES, ["Simple", "*_apt_*", "FAMILY_HOME_01"])) == 5
    with pytest.raises(HousewrightError, match="Did you mean family_home_01"):
        chosen_cases(CASES, ["family_home"])


def test_a_case_has_numbers_and_flags_as_json_would():
    (studio,) = chosen_cases(CASES, ["basic_studio_01"])
    assert studio.ground_truth["nodes"][2] == {"id": "3", "type": "Bathroom", "required": True, "count": 1, "min_area": 3.5}  # fmt: skip


@each_case
def test_the_reference_scores_100_with_no_findings(case):
    score = scored(case.reference, case.ground_truth)
    assert (score.score, score.findings, score.warnings) == (100, [], [])


@each_case
def test_the_truth_asks_only_what_the_brief_says(case):
    """In the brief's own words, with none of the scorer's vocabulary."""

    def said(kind):
        return re.sub("(?<=[a-z])Room", " (?:room|area)", kind).lower()

    brief, truth = case.prompt.lower(), case.ground_truth
    for node in truth["nodes"]:
        count = {1: "(?:an?|one)", 2: "two", 3: "three", 4: "four"}[node["count"]]
        least, most = node.get("min_area"), node.get("max_area")
        size = f"{least} (?:to|and) {most}" if least and most else f"at least {least}" if least else f"at most {most}"  # fmt: skip
        size = rf"s?(?:, each|, a wide one,)? (?:of |between ){size} m²" if least or most else ""
        assert re.search(rf"\b{count} (?:separate |walk-in )?{said(node['type'])}{size}", brief), (
            node
        )
    for kind, count in truth.get("constraints", {}).get("room_counts", {}).items():
        assert count == 0 and re.search(f"no {said(kind)}", brief)
    near = [each for each in brief.split(". ") if re.search("adjoin|next to|beside|share a wall", each)]  # fmt: skip
    for edge in truth["edges"]:
        if edge["type"] == "apart":
            assert re.search("set apart|between the zones lies", brief)
            continue
        one, other = said(edge["from"]), said(edge["to"])
        assert any(re.search(f"{one}.*{other}|{other}.*{one}", each) for each in near), edge


@each_case
def test_the_baseline_finds_the_rooms_in_the_brief_and_makes_them_livable(case):
    score = scored(json.loads(baseline(Question(prompt_for(case.prompt))).text), case.ground_truth)
    assert {found.kind for found in score.findings} <= {"adjacency", "max_area"}


def test_the_baseline_follows_a_brief_that_is_not_ours():
    brief = "I'd love 3 sunny bedrooms and a gym of 20 to 30 square metres, but no garage."
    rooms = scored(json.loads(baseline(Question(prompt_for(brief))).text)).rooms
    assert [each.type for each in rooms] == ["Bathroom", *["Bedroom"] * 3, "Gym", "Hallway", "Kitchen", "LivingRoom"]  # fmt: skip
    assert 20 < rooms[4].area < 30


def test_the_baseline_counts_only_rooms():
    brief = "For a family of five: 4 bedrooms, 2.5 baths and a two-car garage by the dining room."
    counts = {each.type: each.count for each in rooms_wanted_in(brief)}
    assert counts == {"Bedroom": 4, "Bathroom": 2, "Garage": 1, "DiningRoom": 1, "LivingRoom": 1, "Kitchen": 1}  # fmt: skip


LITERAL = """# TRUTH = {"nodes": [
#   ]}
TRUTH = {  # the client's wishes
    'nodes': [{'id': '1', 'type': 'LivingRoom', 'required': True, 'count': 1, 'min_area': 15.0, 'max_area': None},
              {'id': '2', 'type': 'Bedroom'},],
    'edges': [{'from': '1', 'to': 'Kitchen', 'type': 'adjacent'}, {'from': '1', 'to': '2', 'required': False}],
    'constraints': {'adjacency': [('kitchen', 'lounge')], 'room_counts': {'Bedroom': 2, 'living room': 1, 'WC': 1},
                    'min_areas': {'LivingRoom': 15, 'Bedroom': 9}, 'total_area': 80},
}
"""


def test_a_python_literal_is_merged_with_nothing_twice(tmp_path):
    (tmp_path / "truth.py").write_text(LITERAL, "utf-16")
    truth = load_truth(tmp_path / "truth.py")
    assert truth.counts == {
        "LivingRoom": Count(1, 1),
        "Bedroom": Count(2, 2),
        "Toilet": Count(1, 1),
    }
    assert truth.pairs == (Relation("Kitchen", "LivingRoom"),)
    assert truth.minimums == (Bound("LivingRoom", 15), Bound("Bedroom", 9))
    assert (truth.maximums, truth.unread) == ((), ("total_area",))


def test_a_literal_is_never_run(tmp_path):
    made = tmp_path / "made"
    (tmp_path / "truth.py").write_text(f"{{'nodes': [open({str(made)!r}, 'w')]}}")
    with pytest.raises(HousewrightError, match=r"truth\.py.*line 1: only plain values"):
        load_truth(tmp_path / "truth.py")
    assert not made.exists()


BED, MASTER = {"type": "Bedroom", "count": 2}, {"type": "MasterBedroom", "count": 1}


@pytest.mark.parametrize(
    ("nodes", "counts", "total"),
    [
        ([BED, MASTER], {}, 3), ([BED, MASTER], {"Bedroom": 3}, 3), ([BED, MASTER], {"Bedroom": 2, "MasterBedroom": 1}, 3),
        ([MASTER], {"Bedroom": 3}, 3), ([], {"Bedroom": 2, "GuestBedroom": 1}, 3), ([{"type": "Bedroom"}] * 2, {"bedroom": 2}, 2),
        ([{"type": "Bedroom1"}, {"type": "Bedroom2"}], {"Bedroom1": 1, "Bedroom2": 1}, 2), ([], {"Bedroom1": 1, "Bedroom2": 1}, 2),
        ([MASTER], {"Bedroom": 2, "MasterBedroom": 1}, 3),
    ],
)  # fmt: skip
def test_rooms_of_one_type_add_up(nodes, counts, total):
    truth = read_truth({"nodes": nodes, "constraints": {"room_counts": counts}})
    assert truth.counts == {"Bedroom": Count(total, total)}


def test_synonyms_side_by_side_are_two_rooms():
    assert read_truth({"constraints": {"room_counts": {"Study": 1, "Office": 1}}}).counts == {"Office": Count(2, 2)}  # fmt: skip
    nodes = [{"type": "Balcony", "count": 1, "min_area": 4}, {"type": "Terrace", "count": 1, "min_area": 15}]  # fmt: skip
    truth = read_truth({"nodes": nodes})
    assert (truth.counts, truth.minimums) == ({"Balcony": Count(2, 2)}, (Bound("Balcony", 4), Bound("Balcony", 15, 1)))  # fmt: skip


@pytest.mark.parametrize(
    "nodes",
    [
        [BED | {"max_area": 15}, MASTER | {"min_area": 16}],
        [BED | {"min_area": 9}, MASTER | {"min_area": 14}, MASTER | {"type": "GuestRoom"}],
        [{"type": "Corridor", "count": 1, "max_area": 9}, {"type": "Landing", "count": 2, "max_area": 5}],
    ],
)  # fmt: skip
def test_constraints_that_repeat_the_nodes_change_nothing(nodes):
    keys = {"room_counts": "count", "min_areas": "min_area", "max_areas": "max_area"}
    again = {table: {n["type"]: n[key] for n in nodes if key in n} for table, key in keys.items()}
    assert read_truth({"nodes": nodes, "constraints": again}) == read_truth({"nodes": nodes})


def test_a_bound_on_the_master_bedroom_alone_leaves_the_others_free():
    for truth in ({"nodes": [BED, MASTER | {"min_area": 14}]}, {"nodes": [BED], "constraints": {"min_areas": {"MasterBedroom": 14}}}):  # fmt: skip
        assert read_truth(truth).minimums == (Bound("Bedroom", 14, rooms=1),)


@pytest.mark.parametrize(
    ("truth", "said"),
    [
        ({"nodes": [BED], "constraints": {"room_counts": {"bedroom": 3}}}, 'count of bedroom is 2 in "nodes" and 3'),
        ({"nodes": [BED | {"min_area": 9}], "constraints": {"min_areas": {"Bedroom": 10}}}, "min_area of bedroom is 9"),
        ({"nodes": [BED | {"min_area": 9}], "constraints": {"max_areas": {"Bedroom": 8}}}, "minimum of 9 m² and a maximum of 8"),
        ({"constraints": {"room_counts": {"living room": 1, "LivingRoom": 2}}}, "gives living room 1 and 2"),
        ({"nodes": [MASTER], "edges": [["Bedroom", "Bedroom"]]}, "count of bedroom is 1"),
        ({"edges": [{"from": "a", "to": "b", "required": False}], "constraints": {"adjacency": [["b", "a"]]}}, "its edge does not"),
        ({"edges": [{"from": "Kitchen", "to": "Bedroom", "type": "above"}]}, "type of edge 1"),
        ({"edges": [["a", "b"], {"from": "b", "to": "a", "type": "apart"}]}, "and also apart"),
        ({"nodes": [BED, {"type": "Bath"}], "edges": [{"from": "Bedroom", "to": "Bath", "own": True}]}, "count of bathroom is 1"),
        ({"nodes": [BED], "edges": [["7", "Bedroom"]]}, "'7' is no node's id"),
        ({"nodes": [BED | {"count": -1}]}, "count of node 1"),
        ({"nodes": [], "room_counts": {"Bedroom": 1}}, 'Put it in "constraints"'),
        ({"rooms": []}, "holds no ground truth"),
    ],
)  # fmt: skip
def test_a_faulty_truth_is_named(truth, said):
    with pytest.raises(HousewrightError, match=said):
        read_truth(truth)


def test_own_cases_in_three_forms(tmp_path):
    truth = {"nodes": [BED]}
    (tmp_path / "a.json").write_text(json.dumps({"prompt": "Two bedrooms.", "ground_truth": truth}))
    (tmp_path / "b.YML").write_text(f"id: 007\nprompt: Two.\nground_truth: {truth}\n")
    listed = [{"id": id, "prompt": "It's “two”.", "ground_truth": truth} for id in "cd"]
    (tmp_path / "c.py").write_text(f"import os\nTEST_CASES = {listed!r}\n")
    assert [case.id for case in load_cases(tmp_path)] == ["a", "007", "c", "d"]
    (tmp_path / "d.yaml").write_text(f"prompt: Two.\nground_truth: {truth}\n")
    with pytest.raises(HousewrightError, match="Two cases have the id d"):
        load_cases(tmp_path)
    (tmp_path / "d.yaml").write_text("a: &a [1]\nb: [*a, *a]\n")
    with pytest.raises(HousewrightError, match="aliases"):
        load_cases(tmp_path)
