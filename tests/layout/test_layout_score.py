"""Every expected figure is worked out on paper."""

import random

import pytest
from housewright.taskpack.layout.catalog import load_cases
from housewright.validation.layout.plan import PlanError
from housewright.validation.layout.score import band_of
from hypothesis import given, settings
from hypothesis import strategies as st
from plans import kinds, moved, plan, room, scored, shaped

CASES = load_cases()
PAIR = {"adjacency": [["Kitchen", "LivingRoom"]]}
LIVING = room("living", 0, 0, 4, 4)
TURNS = (0, 17, 45, 90, 133.7)


def bedrooms(count):
    """With the hall that leads to them."""
    hall = room("hall", 0, -1, 4 + 3 * count, 1)
    return [hall, *(room(f"bedroom{n}", 4 + 3 * n, 0, 3, 4) for n in range(count))]


def test_all_five_parts_together():
    rooms = [
        room("living", 0, 0, 5, 4),
        room("kitchen", 5, 0, 2, 2),
        room("bedroom1", 0, 4, 3, 3),
        room("bedroom2", 3, 4, 4, 4),
        room("bedroom3", 7, 4, 3, 4),
    ]
    score = scored(
        plan(*rooms),
        room_counts={"LivingRoom": 1, "Kitchen": 1, "Bedroom": 2, "Bathroom": 1},  # (1 + 1 + ½ + 0) / 4; present 3 / 4
        adjacency=[["LivingRoom", "Kitchen"], ["Kitchen", "Bedroom"], ["Bedroom", "Bathroom"]],  # 1 / 3
        min_areas={"LivingRoom": 20, "Kitchen": 4, "Bedroom": 10, "Bathroom": 3},  # 2 / 4
        max_areas={"Bedroom": 15, "LivingRoom": 20},  # 1 / 2
    )  # fmt: skip
    assert score.parts == {"room_count": 0.625, "room_presence": 0.75, "adjacency": 1 / 3, "min_area": 0.5, "max_area": 0.5}  # fmt: skip
    assert (score.score, score.band) == (18.75 + 15 + 10 + 5 + 5, "Insufficient")
    assert [(f.kind, f.points) for f in score.findings if f.points] == [
        ("room_count", 3.75), ("room_count", 7.5), ("room_presence", 5), ("adjacency", 10), ("adjacency", 10),
        ("min_area", 2.5), ("min_area", 2.5), ("max_area", 5),
    ]  # fmt: skip
    said = " ".join(found.message for found in score.findings)
    assert "'bedroom1' has 9 m²" in said and "'bedroom2' and 'kitchen' are 2 m apart" in said


@pytest.mark.parametrize(
    ("wanted", "drawn", "credit"),
    [(2, 2, 1), (2, 1, 0.5), (2, 3, 0.5), (2, 4, 0), (2, 0, 0), (1, 0, 0), (3, 1, 0), (0, 0, 1), (0, 1, 0.5)],
)  # fmt: skip
def test_room_count(wanted, drawn, credit):
    score = scored(plan(LIVING, *bedrooms(drawn)), room_counts={"Bedroom": wanted})
    assert score.parts["room_count"] == credit
    assert score.parts["room_presence"] == (drawn > 0 or wanted == 0)


def test_nothing_to_check_is_full_marks_but_no_rooms_is_none():
    assert scored(plan(LIVING)).score == 100 and "nothing" in scored(plan(LIVING)).warnings[0]
    for empty in (plan(), plan(LIVING, room("kitchen", 0, 0, 4, 4)), {"nodes": []}):
        assert (scored(empty).score, set(scored(empty).parts.values())) == (0, {0})


@pytest.mark.parametrize(
    ("score", "band"),
    [(100, "Excellent"), (90, "Excellent"), (89.99, "Good"), (80, "Good"), (79.99, "Acceptable"), (70, "Acceptable"), (69.99, "Insufficient"), (0, "Insufficient")],
)  # fmt: skip
def test_bands(score, band):
    assert band_of(score) == band


def test_thirds_add_up_to_the_edge_of_a_band():
    home = plan(LIVING, room("kitchen", 4, 0, 3, 4), room("bath", 7, 0, 2, 4))
    score = scored(home, min_areas={"living": 1, "kitchen": 99, "bath": 99}, max_areas={"living": 15, "kitchen": 99, "bath": 99})  # fmt: skip
    assert (score.score, score.band) == (90, "Excellent")


@pytest.mark.parametrize(
    ("kitchen", "adjoins"),
    [
        (room("kitchen", 4, 0, 3, 3), True),
        (room("kitchen", 4, 3.2, 3, 3), True),  # 0.8 m, though 4 - 3.2 < 0.8 in floats
        (room("kitchen", 4, 3.201, 3, 3), False),
        (room("kitchen", 4.3, 3.2, 3, 3), True),
        (room("kitchen", 4.301, 0, 3, 3), False),
        (room("kitchen", 4.2, 3.3, 3, 3), False),  # a thick wall lends no length
        (room("kitchen", 4, 4, 3, 3), False),
        (room("kitchen", 4.1, 4.1, 3, 3), False),
        (room("kitchen", 3.998, 0, 3, 3), True),
        (room("kitchen", 3.9, 0, 3, 3), True),  # what they share is as thin as a wall
        (room("kitchen", 3, 0, 3, 4), False),
        (room("kitchen", 1, 1, 2, 2), False),
        (room("kitchen", 4, 0, 3, 3, level=1), False),
        (room("kitchen", 4, 0, 0.05, 4), False),
        (shaped("kitchen", (4, 2), (6, 0), (8, 2), (6, 4)), False),  # a corner against a wall
        (shaped("kitchen", (4, 0), (7, 0), (7, 4), (4.2, 4)), True),  # a wall that thickens
        (shaped("kitchen", (4, 3.5), (7, 3.5), (7, 7), (3.5, 7), (3.5, 4), (4, 4)), True),  # 0.5 + 0.5 m
        (shaped("kitchen", (4, 0), (9, 0), (9, 3), (6, 3), (6, 0.1), (4.1, 0.1), (4.1, 3), (4, 3)), False),  # a feeler
    ],
)  # fmt: skip
def test_adjacency_at_any_angle(kitchen, adjoins):
    for degrees in TURNS:
        score = scored(moved(plan(LIVING, kitchen), degrees, (1000.1, -7.3)), **PAIR)
        assert score.parts["adjacency"] == adjoins, degrees


def test_a_door_is_not_adjacency():
    rooms = LIVING, room("kitchen", 4, 3.3, 3, 3)  # 0.7 m of common wall
    assert scored(plan(*rooms, doors="outside-living living-kitchen"), **PAIR).score == 70


def test_one_room_of_each_type_meets_a_pair_and_a_room_is_not_its_own_neighbour():
    pairs = {"adjacency": [["Bedroom", "Bedroom"], ["Bedroom", "LivingRoom"]]}
    assert scored(plan(LIVING, *bedrooms(2)), **pairs).parts["adjacency"] == 1
    one = scored(plan(LIVING, *bedrooms(1)), **pairs)
    assert one.parts["adjacency"] == 0.5 and "no second bedroom" in one.findings[0].message


@pytest.mark.parametrize(("width", "least", "most"), [(3, 1, 1), (2.999, 0, 1), (3.001, 1, 0)])
def test_areas_at_their_limits(width, least, most):
    for degrees in TURNS:
        home = moved(plan(room("bedroom", 0.1, 0.7, width, 4, area=12)), degrees)
        score = scored(home, min_areas={"Bedroom": 12}, max_areas={"Bedroom": 12})
        assert (score.parts["min_area"], score.parts["max_area"]) == (least, most)
        assert not any("has 12 m²" in found.message for found in score.findings)


def test_a_measure_reads_the_same_at_any_angle():
    home = plan(room("bedroom", 0, 0, 3.5, 3.41))  # 11.935 m²
    said = {scored(moved(home, n * 7, (n, 0)), min_areas={"Bedroom": 12}).findings[0].message for n in range(9)}  # fmt: skip
    assert len(said) == 1


def test_shared_floor_counts_for_neither_and_only_on_one_level():
    score = scored(plan(LIVING, room("kitchen", 3, 0, 4, 2)))
    assert [each.area for each in score.rooms] == [6, 14]
    assert "overlap by 2 m²" in score.findings[0].message
    above = scored(plan(LIVING, room("kitchen", 3, 0, 4, 2, level=1)))
    assert [each.area for each in above.rooms] == [8, 16]


def test_covering_a_room_hides_neither_its_size_nor_its_being_one_too_many():
    asked = {"room_counts": {"Bedroom": 2}, "max_areas": {"LivingRoom": 15}}
    lids = room("closet1", 0, 0, 2, 2), room("closet2", 10, 0, 3, 4)
    assert scored(plan(LIVING, *bedrooms(3)), **asked).score == 75
    assert scored(plan(LIVING, *bedrooms(3), *lids), **asked).score <= 69


@pytest.mark.parametrize("size", [(0.1, 0.1), (0.3, 40)])
def test_a_speck_or_a_sliver_is_no_room(size):
    score = scored(plan(LIVING, room("kitchen", 4, 0, *size)), room_counts={"Kitchen": 1}, min_areas={"Kitchen": 6}, max_areas={"Kitchen": 20}, **PAIR)  # fmt: skip
    assert score.score == 0 and ("no_floor", "kitchen") in kinds(score)


def test_an_optional_room_is_judged_only_when_it_is_there():
    truth = {"nodes": [{"type": "Office", "required": False, "min_area": 10}, {"type": "Lounge"}]}
    assert scored(plan(LIVING), truth).score == 100
    assert scored(plan(LIVING, room("study", 4, 0, 3, 3)), truth).score == 90


def test_an_optional_guest_bedroom_needs_its_area_only_when_it_is_there():
    truth = {"nodes": [{"type": "Bedroom", "count": 2}, {"type": "GuestBedroom", "required": False, "min_area": 14}]}  # fmt: skip
    assert [scored(plan(*bedrooms(count)), truth).score for count in (2, 3)] == [100, 90]


def test_the_larger_minimum_of_a_master_bedroom_holds_for_one_bedroom():
    truth = {"nodes": [{"type": "MasterBedroom", "min_area": 14}, {"type": "Bedroom", "count": 2, "min_area": 9}]}  # fmt: skip
    assert scored(plan(*bedrooms(3)), truth).score == 95
    assert scored(plan(*bedrooms(2), room("bedroom9", 0, 0, 4, 4)), truth).score == 100


HOME = [LIVING, room("bedroom", 4, 0, 3, 4)]
RING = [room("hall1", 0, -2, 4, 2), room("hall2", 0, 4, 4, 2), room("hall3", -2, -2, 2, 8)]
AROUND = "outside-hall3 hall3-hall1 hall3-hall2 hall3-bedroom hall1-"


@pytest.mark.parametrize(
    ("rooms", "doors", "found"),
    [
        (HOME, "outside-living living-bedroom", []),
        (HOME, "living-bedroom", [("no_entrance",)]),
        (HOME, "outside-living", [("unreachable", "bedroom")]),
        (HOME, "outside-living living-bedroom living-attic", [("door", "living")]),
        ([LIVING, room("bedroom", 9, 0, 3, 4)], "outside-living living-bedroom", [("door", "bedroom", "living"), ("unreachable", "bedroom")]),
        ([LIVING, room("balcony", 4, 0, 2, 4)], "outside-balcony living-balcony", [("no_entrance",)]),
        ([LIVING, room("porch", 4, 0, 2, 4)], "outside-porch living-porch", []),
        ([LIVING, room("bedroom", 0, 0, 3, 4, level=1)], "outside-living living-bedroom", []),
        ([LIVING, room("bedroom", 4, 0, 3, 4, level=1)], "outside-living living-bedroom", [("door", "bedroom", "living"), ("unreachable", "bedroom")]),
        ([room("bedroom", 0, 0, 4, 4), *RING, room("store", 4, -2, 2, 8)], AROUND + "store", [("no_outside_wall", "bedroom")]),
        ([room("bedroom", 0, 0, 3, 4), *RING, room("store", 4, -2, 2, 8)], AROUND + "store", [("no_outside_wall", "bedroom")]),  # a void of 1 m
        ([room("bedroom", 0, 0.2, 3.8, 3.6), *RING, room("store", 4, -1.8, 2, 7.6)], AROUND + "store", [("no_outside_wall", "bedroom")]),  # thick walls
        ([room("bedroom", 0, 0, 4, 4), *RING, room("balcony", 4, -2, 2, 8)], AROUND + "balcony", []),
        ([room("bedroom", 0, 0, 4, 4), *RING, room("store", 4, -2, 2, 8)], "outside-bedroom hall3-hall1 hall3-hall2 hall3-bedroom hall1-store", [("door", "bedroom"), ("no_entrance",), ("no_outside_wall", "bedroom")]),
        ([room("bedroom", 0, 0, 2.5, 2.6)], "outside-bedroom", []),
        ([room("bedroom", 0, 0, 2.5, 2.59)], "outside-bedroom", [("too_small", "bedroom")]),
        ([room("bedroom", 0, 0, 2.13, 5)], "outside-bedroom", []),
        ([room("bedroom", 0, 0, 2.12, 5)], "outside-bedroom", [("too_narrow", "bedroom")]),
        ([shaped("bedroom", (0, 0), (5, 0), (5, 2), (2, 2), (2, 5), (0, 5))], "outside-bedroom", [("too_narrow", "bedroom")]),
        ([room("kitchen", 0, 0, 1.8, 2)], "outside-kitchen", []),  # R304 excepts it
        ([shaped("bedroom", (0, 0), (2.5, 0), (2.5, 1.9), (9, 1.9), (9, 2.5), (0, 2.5))], "outside-bedroom", [("too_narrow", "bedroom")]),  # a tail
        ([shaped("bedroom", (0, 0), (3, 0), (3, 2.5), (4.5, 2.5), (4.5, 3.5), (0, 3.5))], "outside-bedroom", []),  # a nook
        ([room("living", 0, 0, 2.2, 12)], "outside-living", [("too_narrow", "living")]),
        ([room("living", 0, 0, 3, 14)], "outside-living", []),
        ([LIVING, room("bath", 4, 0, 1.1, 4)], "outside-living living-bath", [("too_narrow", "bath")]),
        ([LIVING, room("hall", 4, 0, 4, 0.7), room("bedroom", 8, 0, 3, 3)], "outside-living living-hall hall-bedroom", [("unreachable", "bedroom"), ("too_narrow", "hall")]),
        ([LIVING, room("bath", 4, 0, 2, 3), room("bedroom", 6, 0, 3, 3)], "outside-living living-bath bath-bedroom", [("unreachable", "bedroom")]),
        ([LIVING, room("bath", 4, 0, 2, 3), room("closet", 6, 0, 1, 3)], "outside-living living-bath bath-closet", []),
        ([LIVING, room("office", 9, 0, 3, 3)], "outside-living outside-office", [("unreachable", "office")]),
        ([LIVING, room("garage", 9, 0, 3, 6)], "outside-living outside-garage", []),
        ([LIVING, room("garden", 4, 0, 5, 3), room("office", 9, 0, 3, 3)], "outside-living living-garden garden-office", [("unreachable", "office")]),
        ([LIVING, room("office", 0, 0, 3, 3, level=1)], "outside-living outside-office", [("unreachable", "office")]),
        ([LIVING, room("office", 3, 3, 3, 3, level=1)], "outside-living living-office", [("door", "living", "office"), ("unreachable", "office")]),
        ([LIVING, *bedrooms(2)[1:]], "outside-living living-bedroom0 bedroom0-bedroom1", [("unreachable", "bedroom1")]),
        ([LIVING, room("bath", 0, 0, 2, 2, level=1)], "outside-living living-bath", [("door", "bath", "living"), ("unreachable", "bath")]),
        ([LIVING, *RING, room("store", 4, -2, 2, 8)], "outside-hall3 hall3-hall1 hall3-hall2 hall3-living hall1-store", [("no_outside_wall", "living")]),
        (HOME, "", []),
        ([LIVING, room("bedroom", 4, 3.5, 3, 4)], "", [("unreachable", "bedroom")]),
        ([LIVING, room("bedroom", 0, 0, 3, 4, level=1)], "", []),
        ([room("dungeon", 0, 0, 3, 3)], "outside-dungeon", [("unknown_type", "dungeon")]),
    ],
)  # fmt: skip
def test_livability_is_found_at_any_angle(rooms, doors, found):
    is_livable = all(kind in ("door", "unknown_type") for kind, *_ in found)
    for degrees in TURNS:
        score = scored(moved(plan(*rooms, doors=doors), degrees))
        assert [each for each in kinds(score) if each != ("no_rooms",)] == found, degrees
        assert score.score == 100 if is_livable else score.score < 70


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.id)
def test_a_slot_and_a_sealed_room_are_insufficient(case):
    rooms, doors = case.reference["rooms"], case.reference["doors"]
    slot, x = [], 0
    for each in rooms:
        length = float(each["rect"][2]) * float(each["rect"][3]) / 0.85
        slot.append(each | {"rect": [x, 0, length, 0.85], "level": 0})
        x += length
    assert scored({"rooms": slot}, case.ground_truth).score < 50
    sealed = [door for door in doors if rooms[-1]["id"] not in door["between"]]
    assert scored({"rooms": rooms, "doors": sealed}, case.ground_truth).score < 70
    assert scored({"rooms": rooms}, case.ground_truth).score == 100


def test_a_home_cannot_do_without_its_bathroom_or_that_rooms_walls():
    asked = {"room_counts": dict.fromkeys(("LivingRoom", "Bedroom", "Bathroom"), 1)}
    assert scored(plan(*HOME), **asked).score == 69
    home = plan(*HOME, room("bath", 0, 4, 2, 2), doors="outside-living living-bedroom living-bath")
    assert scored(home, **asked).score == 100
    home["doors"][-1]["open"] = True
    assert kinds(scored(home, **asked)) == [("no_privacy", "bath", "living")]


def edge(one, other, **more):
    return {"edges": [{"from": one, "to": other} | more]}


@pytest.mark.parametrize(
    ("baths", "some", "each", "own"),
    [
        ([(4, 4), (8, 4)], 1, 1, 1),
        ([(6, 4), (8, 4)], 1, 1, 1),  # the first adjoins both, and goes to the one that needs it
        ([(6, 4), (0, 4)], 1, 1, 0),
        ([(4, 4), (0, 4)], 1, 0, 0),
        ([(2, 4), (0, 4)], 0, 0, 0),
    ],
)
def test_each_bedroom_and_its_own_bathroom(baths, some, each, own):
    home = plan(LIVING, *bedrooms(2), *(room(f"bath{n}", *at, 2, 2) for n, at in enumerate(baths)))
    asked = [edge("Bedroom", "Bathroom", **more) for more in ({}, {"each": True}, {"own": True})]
    assert [scored(home, truth).parts["adjacency"] for truth in asked] == [some, each, own]


def test_apart_means_no_common_wall_and_is_not_met_by_leaving_a_room_out():
    truth, hall = edge("Bedroom", "LivingRoom", type="apart"), room("hall", 4, 0, 1.5, 3.5)
    for bedroom, met in (([room("bedroom", 5.5, 0, 3, 4)], 1), ([room("bedroom", 4, 3.5, 3, 3)], 0), ([], 0)):  # fmt: skip
        assert scored(plan(LIVING, hall, *bedroom), truth).parts["adjacency"] == met


@pytest.mark.parametrize(("ground", "rise", "share"), [(0, 1, 1), (1, 1, 1), (0, 0, 1 / 3)])
def test_levels_count_from_the_ground(ground, rise, share):
    truth = {"nodes": [{"type": "Bedroom", "level": 1}, {"type": "Lounge", "level": 0}], "constraints": {"levels": 2}}  # fmt: skip
    home = plan(LIVING | {"level": ground}, room("bedroom", 4 - 4 * rise, 0, 3, 4, level=ground + rise))  # fmt: skip
    assert scored(home, truth).parts["adjacency"] == share


def test_a_heap_of_rooms_is_refused():
    with pytest.raises(PlanError, match="19,900 pairs"):
        scored(plan(*(room(f"bedroom{n}", n / 100, 0, 4, 4) for n in range(200))))


def spoilt(case, dice):
    """Its reference with some rooms moved by tenths of a metre, which meets every threshold."""
    rooms = [
        each
        | {"rect": [float(v) + dice.choice([0, 0, 0, 0, 0, 0.3, -0.2, 0.8]) for v in each["rect"]]}
        for each in case.reference["rooms"]
    ]
    return case.reference | {"rooms": rooms}


@settings(max_examples=20)
@given(
    st.sampled_from(CASES), st.integers(), st.floats(0, 360), st.floats(-1e4, 1e4), st.booleans()
)
def test_moving_turning_mirroring_and_reordering_change_nothing(case, seed, degrees, by, mirror):
    dice = random.Random(seed)
    home = spoilt(case, dice)
    other = moved(home, degrees, (by, -by / 3), mirror)
    for things in (other["rooms"], other["doors"], *(door["between"] for door in other["doors"])):
        dice.shuffle(things)
    before, after = scored(home, case.ground_truth), scored(other, case.ground_truth)
    assert (after.score, after.parts, after.pairs) == (before.score, before.parts, before.pairs)
    assert after.findings == before.findings
    assert sum(found.points for found in after.findings) == pytest.approx(
        100 - after.score, abs=0.1
    )


@settings(max_examples=12)
@given(st.sampled_from(CASES), st.integers())
def test_stacking_a_room_on_another_gains_nothing(case, seed):
    dice = random.Random(seed)
    rooms = spoilt(case, dice)["rooms"]
    left_out = rooms.pop(dice.randrange(len(rooms)))
    stacked = left_out | {"rect": dice.choice(rooms)["rect"], "level": 0}
    rooms = [each | {"level": 0} for each in rooms]
    honest = scored(plan(*rooms), case.ground_truth).score
    assert scored(plan(*rooms, stacked), case.ground_truth).score <= honest
