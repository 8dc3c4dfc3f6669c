import json
from contextlib import suppress

import pytest
from housewright.agents.agent import Reply
from housewright.base.errors import HousewrightError
from housewright.drawing.floor_plan import doorways, label_spot, name_lines, walls_of
from housewright.taskpack.layout.catalog import load_cases
from housewright.taskpack.layout.documents import load_plan
from housewright.tracks.layout.prompt import plan_of
from housewright.validation.layout.plan import PlanError
from housewright.validation.layout.reading.plans import plan_in, read_plan
from housewright.validation.layout.room_types import type_of
from housewright.validation.layout.score import AS_DECLARED
from housewright.validation.layout.survey import Survey
from hypothesis import given, settings
from hypothesis import strategies as st
from places import ROOT
from plans import kinds, plan, room, scored, shaped
from saving import WAYS

CLEAN = '{"rooms": [{"id": "a", "type": "Bedroom", "rect": [0, 0, 3, 4]}]}'
DRAFT = CLEAN.replace("4", "9")
HOUSES = ROOT.parent / "shared" / "plans"
FUZZ = settings(max_examples=80)


def one(shape):
    return f'{{"rooms": [{{"id": "a", "type": "Bedroom", {shape}}}]}}'


@pytest.mark.parametrize(
    "text",
    [
        f"Here's the plan {{as asked}}: {CLEAN} It's 12 m² [about].",
        f"```json\n{DRAFT}\n```\nBetter:\n```JSON\n{CLEAN}\n```\nThe form is {{\"rooms\": [...]}}.",
        f'{CLEAN}\nYou could add {{"id": "b", "rect": [3, 0, 1, 1]}}.',
        f"<think>{DRAFT} {{ 'no': </think>{CLEAN}",
        CLEAN.replace("]}]", ",],},],"),
        CLEAN.replace('"rooms"', "// it's {\n rooms").replace("[0", "/* x */ [0").replace("]}]", "]} # done }\n]"),
        "PLAN = " + CLEAN.replace('"', "'").replace("[0, 0, 3, 4]", "(-0, +0, 3., 4)"),
        CLEAN.replace('"a"', "“a”"),
        CLEAN.upper().replace('"A"', '"a"'),
        f'{{"floor_plan": {CLEAN}, "notes": {{}}}}',
        CLEAN[10:-1],
        one('"rect": ["0", " 0 ", "3.0 m", "4,0"], "level": "0", "polygon": null'),
        one('"rect": {"x": 0, "y": 0, "width": 3, "depth": 4}'),
        one('"polygon": [[0, 0], [3, 0], [3, 4], [0, 4], [0, 0]]'),
        one('"polygon": [[0, 4], [3, 4], [3, 4], [3, 2], [3, 0], [0, 0]]'),
        one('"polygon": [{"x": 0, "y": 0}, {"x": 6, "y": 0}, {"x": 0, "y": 4}]'),
        one('"polygon": [[0, 0], [4, 0], [4, 4], [0, 4], [0, 0], [1, 1], [1, 3], [3, 3], [3, 1], [1, 1]]'),
        one('"x": 0, "y": 0, "width": 3, "depth": 4'),
        one('"vertices": [[0, 0], [3, 0], [3, 4], [0, 4]], "level": "Ground floor"'),
        one('"polygon": [], "rect": [0, 0, 3, 4]'),
        '{"rooms": {"a": {"type": "Bedroom", "rect": [0, 0, 3, 4]}}, "doors": "none"}',
        CLEAN.replace("[{", '[{"id": "outside"}, {'),
        f'{CLEAN} has the form {{"rooms": [{{"id": ..., "rect": [...]}}]}}',
        '{"units": {"length": "in metres", "area": "m2"}, ' + CLEAN[1:],
        '{"units": "cm", "plan": ' + one('"rect": [0, 0, 300, 400]') + "}",
        '{"units": "Millimetres", ' + one('"rect": [0, 0, 3000, 4000]')[1:],
    ],
)  # fmt: skip
def test_a_plan_reads_as_it_is_written(text):
    (only,) = plan_of(Reply(text)).rooms
    assert (only.id, type_of(only.type), only.shape.area) == ("a", "Bedroom", pytest.approx(12))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (one('"polygon": [[0, 0], [3, 4], [3, 0], [0, 4]]'), "room 'a' crosses itself"),
        (one('"polygon": [[0, 0], [3, 0], [3, 4], [0, 4], [0, 0], [3, 0], [3, 4], [0, 4]]'), "room 'a' crosses itself"),
        (one('"polygon": [[0, 0], [1, 1], [2, 2]]'), "Room 'a' has no area"),
        (one('"polygon": []'), "Room 'a' has no area"),
        (one('"rect": [0, 0, 0, 4]'), "Room 'a' has no area"),
        (one('"rect": [0, 0, -3, -4]'), "rect of room 'a'"),
        (one('"rect": [0, 0, NaN, 4]'), "room 'a' is nan"),
        (one('"rect": [0, 0, true, 4]'), "room 'a' is True"),
        (one('"rect": [0, 0, "3,000", 4]'), "room 'a' is '3,000'"),
        (one('"rect": [0, 0, 3000, 4000]'), "Room 'a'.*millimetres"),
        (one('"rect": [0, 0, 300, 400]'), "Room 'a'.*centimetres"),
        (one('"rect": [0, 0, 12, 14]'), "Room 'a'.*feet"),
        (one('"rect": [0, 0, 144, 168]'), 'inches.*"units": "in"'),
        (one('"rect": [0, 0, 110, 120]'), 'inches.*"units": "in"'),
        (one('"rect": [0, 0, 3000, 4000]'), 'millimetres.*"units": "mm"'),
        (one('"area": 12'), "Room 'a' has no shape"),
        (one('"rect": [0, 0, 3, 4], "level": "top"'), "level of room 'a'"),
        (one('"rect": [0, 0, 1 + 2, 4]'), "only plain values"),
        (one('"rect": [0, 0, 3, 4], "rect": [0, 0, 9, 9]'), "'rect' is given twice"),
        ('{"units": "m or ft", ' + CLEAN[1:], '"units" is'),
        ('{"plan": {"format_version": 2, "rooms": []}}', "Update Housewright"),
        ('{"nodes": [{"id": "a", "type": "WC"}, {"id": "a", "type": "Gym"}]}', "Several rooms have the id 'a'"),
        (json.dumps(plan(*[room("a", 0, 0, 3, 3)] * 201)), "HOUSEWRIGHT_MAX_PLAN_ROOMS"),
        (f"{DRAFT}\n{CLEAN[:-3]}", "line 2 is never closed"),
        (f"<think>{DRAFT}", "holds no plan"),
        ('{"format_version": 2, "rooms": []}', "Update Housewright"),
        ('{"nodes": [{"type": "Bedroom", "area": 12}]}', "not taken on its word"),
        ('{"rooms": ' + "[" * 9999 + "]" * 9999 + "}", "nested"),
        ("I cannot help.", "holds no plan"),
    ],
    ids=lambda each: each[-40:],
)  # fmt: skip
def test_an_unusable_plan_says_why(text, said):
    with pytest.raises(PlanError, match=said):
        plan_of(Reply(text))


def test_one_vast_room_or_a_stated_unit_is_not_taken_for_feet():
    assert read_plan(plan(room("living", 0, 0, 20, 20), room("bath", 20, 0, 2, 2)))
    vast = plan(room("bedroom", 0, 0, 10, 20))
    assert scored(vast | {"units": "m"}).rooms[0].area == 200
    assert scored(vast | {"units": "feet"}).rooms[0].area == 18.5806


def test_every_reference_is_refused_in_feet():
    for case in load_cases():
        rooms = [r | {"rect": [float(v) / 0.3048 for v in r["rect"]]} for r in case.reference["rooms"]]  # fmt: skip
        with pytest.raises(PlanError, match="look like feet"):
            read_plan({"rooms": rooms})


def test_rooms_may_share_an_id_and_come_level_by_level():
    below = plan(room("living", 0, 0, 4, 4), room("stairs", 4, 0, 1, 4), doors="outside-living living-stairs stairs-stairs")  # fmt: skip
    above = plan(
        *(room("stairs", 4, 0, 1, 4), room("bedroom", 0, 0, 4, 4), room("closet", -1, 0, 1, 4)),
        *(room("study", 5, 0, 3, 4), room("closet", 8, 0, 2, 4)),
        doors="stairs-bedroom bedroom-closet stairs-study closet-study",
    )
    for order in (1, -1):
        levels = [each | {"rooms": each["rooms"][::order]} for each in (below, above)]
        score = scored({"floors": levels}, room_counts={"Closet": 2, "Stairs": 2})
        assert (score.score, score.findings) == (100, [])
        assert [(r.id, r.level, r.area) for r in score.rooms if "(" in r.id] == [("closet (2)", 1, 4), ("stairs (2)", 1, 4)]  # fmt: skip


def test_an_id_may_stand_for_the_type_and_a_label_gives_the_type_otherwise():
    rooms = read_plan([{"id": "bath2", "rect": [0, 0, 2, 2]}, room("room|4", 2, 0, 3, 4, type="Bedroom")]).rooms  # fmt: skip
    assert [type_of(each.type) for each in rooms] == ["Bathroom", "Bedroom"]
    assert [name_lines(each) for each in rooms] == [["bath2"], ["room|4", "bedroom"]]
    with pytest.raises(PlanError, match="type of room 'a' is missing"):
        read_plan([{"id": "a", "rect": [0, 0, 2, 2]}])


def test_a_graph_may_be_in_feet():
    assert scored({"units": "sq ft", "nodes": [{"type": "Gym", "area": 100}]}).rooms[0].area == 9.2903  # fmt: skip


def test_a_door_to_an_unknown_room_is_named():
    score = scored(plan(room("living", 0, 0, 4, 4), doors="Outside-LIVING living-attic"))
    assert "names 'attic', which is no room" in score.findings[0].message


@pytest.mark.parametrize(
    ("kind", "spellings"),
    {
        "LivingRoom": "LivingRoom;living room;LIVING_ROOM;living-room;lounge;Living Area;Living/Dining;open-plan living;LivingSleeping",
        "Bedroom": "MasterBedroom;guest bedroom;Bedroom 2;bedroom_b;2nd Bedroom;Guest Room;Bed Room;Bedroom (master);Child's bedroom;bedroom with ensuite;bedrooms;Master;Owner's Suite;sisterbedroom;Bedroom II",
        "Bathroom": "en-suite;Master Bath;EnsuiteBathroom;bedroom ensuite;guest bathroom;family bathroom;Jack and Jill Bath;3/4 bath;wheelchair-accessible bathroom",
        "Toilet": "WC;half bath;Powder Room;guest toilet;Client WC;1/2 bath",
        "Kitchen": "Chef's Kitchen;eat-in kitchen",
        "DiningRoom": "dining hall",
        "Garage": "2-car garage",
        "Balcony": "Outdoor Terrace",
        "outdoorkitchen": "Outdoor Kitchen",
        "flowerbed": "flower bed",
        "teensuite": "Teen Suite",
        "Closet": "walk-in closet;bedroom closet;master bedroom closet",
        "Office": "Study;HomeOffice",
        "Entry": "entrance hall;Foyer",
        "FamilyRoom": "family room",
        "winecellar": "Wine Cellar;wine_cellar 2",
        "notabedroom": "not a bedroom",
        "厨房": "厨房",
    }.items(),
)  # fmt: skip
def test_types_match_in_any_spelling(kind, spellings):
    assert dict.fromkeys(spellings.split(";"), kind) == {each: type_of(each) for each in spellings.split(";")}  # fmt: skip


def test_a_graph_is_scored_as_declared():
    nodes = [{"id": 1, "type": "lounge", "area": "20 m²"}, {"id": 2, "type": "Kitchen"}, {"type": "Bedroom", "area": 7, "count": 2}]  # fmt: skip
    edges = [{"from": "1", "to": 2}, {"source": "Bedroom", "target": "bedroom"}, {"from": 2, "to": "Bedroom", "type": "far"}]  # fmt: skip
    score = scored(
        {"nodes": nodes, "edges": edges},
        room_counts={"Bedroom": 2},
        adjacency=[["LivingRoom", "Kitchen"], ["Bedroom", "Bedroom"], ["Kitchen", "Bedroom"]],
        min_areas={"LivingRoom": 20, "Kitchen": 1},
    )
    assert (score.score, score.basis) == (30 + 20 + 20 + 5 + 10, "declared")
    assert score.warnings == [AS_DECLARED]
    assert [kind for kind, *_ in kinds(score)] == ["adjacency", "min_area", "door"]  # fmt: skip


def links(survey):
    def named(*ids):
        return "-".join(sorted(survey.types.get(id, "outside") for id in ids))

    assert all(map(survey.is_passable, survey.plan.doors))
    doors = {named(door.room, door.to) + " open" * door.is_open for door in survey.plan.doors}
    return doors, {named(*pair) for pair in survey.adjacent}


@pytest.mark.skipif(not HOUSES.is_dir(), reason="ProcTHOR's houses are not beside the checkout")
@pytest.mark.parametrize(
    ("name", "areas", "doors", "walls"),
    [
        ("house_100", {"Bathroom": 14.42, "Bedroom": 14.42}, {"Bathroom-Bedroom", "Bathroom-outside"}, {"Bathroom-Bedroom"}),
        ("single_room", {"LivingRoom": 39.43}, {"LivingRoom-outside"}, set()),
        (
            "train_4_extract",
            {"Bedroom": 39.60, "Bathroom": 13.20, "Kitchen": 26.41, "LivingRoom": 35.20},
            {"Bathroom-Bedroom", "Bedroom-LivingRoom", "LivingRoom-outside", "Kitchen-LivingRoom open"},
            {"Bathroom-Bedroom", "Bedroom-LivingRoom", "Kitchen-LivingRoom", "Bedroom-Kitchen", "Bathroom-LivingRoom"},
        ),
    ],
)  # fmt: skip
def test_procthor_houses(name, areas, doors, walls):
    survey = Survey(load_plan(HOUSES / f"procthor_{name}.json"))
    assert {survey.types[id]: round(survey.area(id), 2) for id in survey.rooms} == areas
    assert links(survey) == (doors, walls)


def thor_room(id, x):
    corners = [(x, 0), (x, 4), (x + 3, 4), (x + 3, 0)]
    return {
        "id": id,
        "roomType": id,
        "floorPolygon": [{"x": x, "y": 0, "z": z} for x, z in corners],
    }


def open_wall(id, x):
    corners = [{"x": x, "y": y, "z": z} for y in (0, 3) for z in (0, 4)]
    return {"roomId": id, "empty": True, "polygon": corners}


THOR = {
    "rooms": [thor_room("living room", 0), thor_room("kitchen", 3), thor_room("master bedroom", 6)],
    "doors": [{"room0": "exterior", "room1": "living room", "doorSegment": [[0, 1], [0, 2]]}],
    "walls": [open_wall("kitchen", 6), open_wall("master bedroom", 6), open_wall("living room", 0)],
    "open_room_pairs": [["living room", "kitchen"]],
}


def test_holodecks_open_pairs_and_procthors_empty_walls():
    survey = Survey(read_plan(THOR))
    assert links(survey)[0] == {"LivingRoom-outside", "Kitchen-LivingRoom open", "Bedroom-Kitchen open"}  # fmt: skip
    assert doorways(survey)[0].gap.bounds[1::2] == pytest.approx((1.1, 1.9))


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-9, 9) | st.floats() | st.text(max_size=4) | st.sampled_from(["kitchen", "1e400", 10**400]),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(["x", "z", "id", "type", "rooms", "from"]), inner, max_size=3),
    max_leaves=6,
)  # fmt: skip
SAMPLES = [
    THOR,
    plan(room("living", 0, 0, 4, 4), shaped("bedroom", (4, 0), (7, 0), (7, 4), (4, 4)), doors="outside-living living-bedroom") | {"units": "m"},
    {"nodes": [{"id": "a", "type": "Kitchen", "area": 9, "count": 2}], "edges": [{"from": "a", "to": "Kitchen", "type": "adjacent"}]},
]  # fmt: skip
ASKED = {"adjacency": [["Kitchen", "Bedroom"]], "min_areas": {"Kitchen": 5}}


def damaged(data, draw):
    if not (data and isinstance(data, dict | list)) or draw(st.integers(0, 5)) == 5:
        return draw(VALUES)
    copy, key = data.copy(), draw(st.sampled_from(list(data) if isinstance(data, dict) else range(len(data))))  # fmt: skip
    copy[key] = damaged(data[key], draw)
    return copy


@FUZZ
@given(st.data())
def test_damaged_data_is_scored_or_refused(data):
    truth = {"nodes": [{"id": "1", "type": "Kitchen", "count": 1, "min_area": 4, "required": True}], "edges": [{"from": "1", "to": "Bedroom"}], "constraints": ASKED | {"min_areas": {"Kitchen": 4}, "room_counts": {"Bedroom": 1}}}  # fmt: skip
    sample = data.draw(st.sampled_from(SAMPLES))
    for pair in ((damaged(sample, data.draw), truth), (sample, damaged(truth, data.draw))):
        with suppress(HousewrightError):
            assert 0 <= scored(*pair).score <= 100


@FUZZ
@given(
    st.integers(0, len(CLEAN)),
    st.integers(0, 5),
    st.text("{}[]()\"',:#/*\\\n\0 -1e`“\ud800", max_size=6),
)
def test_damaged_text_is_read_or_refused(at, dropped, added):
    with suppress(PlanError):
        read_plan(plan_in(CLEAN[:at] + added + CLEAN[at + dropped :]))


POINTS = st.tuples(*[st.integers(0, 12).map(lambda n: n * 0.4) | st.floats(0, 5)] * 2)


@settings(max_examples=40)
@given(st.lists(st.lists(POINTS, min_size=3, max_size=5), min_size=1, max_size=3))
def test_any_outlines_are_scored_and_drawn_or_refused(outlines):
    rooms = [shaped(f"bedroom{n}", *corners) for n, corners in enumerate(outlines)]
    with suppress(PlanError):
        data = plan(*rooms, doors="outside-bedroom0 bedroom0-bedroom1")
        assert 0 <= scored(data, **ASKED).score <= 100
        survey = Survey(read_plan(data))
        for id in survey.rooms:
            assert walls_of(survey, id, doorways(survey)).is_valid and label_spot(survey, id)


@pytest.mark.parametrize("save", WAYS.values(), ids=WAYS)
def test_a_file_reads_however_it_was_saved(save, tmp_path):
    text = json.dumps(plan(room("Büro", 0, 0, 3, 4, type="Study")), indent=1, ensure_ascii=False)
    (only,) = load_plan(save(tmp_path / "plan.json", text)).rooms
    assert (only.id, only.shape.area) == ("Büro", 12)


def test_names_are_made_plain_text():
    odd = plan(room("Bu\u0308ro\ud83d\n", 0, 0, 3, 4, type="ＷＣ"), doors="outside-Büro")
    score = scored(odd)
    assert (score.rooms[0].id, score.rooms[0].type, score.findings) == ("Büro", "Toilet", [])
