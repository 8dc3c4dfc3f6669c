"""Whatever a model or a file says, our parsers give a result or a refusal.

For a long search: `pytest tests/inputs/test_fuzzing.py --hypothesis-profile long`.
"""

import json
from contextlib import suppress

import numpy as np
from frames import box, frame, stick
from housewright.agents.agent import Reply
from housewright.base.errors import HousewrightError
from housewright.tracks.frame.feedback import on_verdict
from housewright.tracks.frame.judge import Judge
from housewright.tracks.frame.phases import extract_plan, split_phases
from housewright.tracks.frame.scripts import BadReply, extract_script
from housewright.tracks.frame.settings import read_config
from housewright.validation.frame.frame import write_submission
from housewright.validation.frame.roles import KEYWORDS, named_roles
from housewright.validation.frame.rule_sets import rule_set
from housewright.validation.frame.submission import read_submission
from hypothesis import example, given
from hypothesis import strategies as st

CODE = "import bpy\nbpy.ops.mesh.primitive_cube_add()"
ANY_TEXT = st.text(max_size=6) | st.just("\ud83d")  # half an emoji, as JSON can carry
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | ANY_TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(ANY_TEXT, inner, max_size=3),
    max_leaves=6,
)


def soup(*pieces):
    return st.lists(st.sampled_from(pieces) | ANY_TEXT, max_size=14).map("".join)


@given(
    soup(
        *("```", "```python\n", "```json\n", "~~~", "\n", "\r\n", "    ", "<think>", "</think>"),
        *(CODE, "(", "(" * 300, '"""', "\\", "\0", "\ufeff", "\x0c", "# Phase 1: floor\n", "if x:"),
        *("def phase_2():\n", "1" * 5000, "-" * 5000 + "1", "a." * 5000 + "a", "# coding: x\n"),
    ),
    st.sampled_from(["finished", "cut_off", "refused"]),
)
def test_any_reply_gives_a_script_in_phases_or_a_bad_reply(text, stop):
    with suppress(BadReply):
        script = extract_script(Reply(text, stop))
        assert script.strip() and script.encode() and split_phases(script)


@given(
    soup('{"construction_order":', "[", "]", "{", "}", ",", '"step":', "1", '"description":"a"')
    | JSON.map(lambda value: json.dumps({"construction_order": value}))
    | st.fixed_dictionaries(
        {}, optional=dict.fromkeys(["step", "description", "section"], JSON)
    ).map(lambda step: json.dumps({"construction_order": [step]}))
)
@example('{"construction_order": ["\\ud83d"]}')
def test_any_reply_gives_a_plan_that_can_be_stored_or_a_bad_reply(text):
    with suppress(BadReply):
        assert all(step.model_dump_json() for step in extract_plan(Reply(text)))


@given(soup(*KEYWORDS.values(), "_", " ", ".", "-", "s", "2", "İ", "ß"))
def test_a_names_roles_outlast_a_number_and_a_piece_mark(name):
    assert named_roles(f"{name}.001") == named_roles(f"{name}#2") == named_roles(name)


SHED = write_submission(
    frame(
        box("Sill", (0, 3), (0, 0.14), (0, 0.04)),
        box("Stud", (0, 0.04), (0, 0.14), (0.04, 2)),
        box("Joist", (1, 1.04), (0, 3), (0.04, 0.2)),
        stick("Rafter", (0, 0.07, 2), (2, 0.07, 3)),
    )
)
JUDGES = [Judge(rule_set(name)) for name in ("dreamhouse", "paper", "strict")]


def judged_or_refused(submission):
    with suppress(HousewrightError):
        read = read_submission(submission)
        for judge in JUDGES:
            verdict = judge.verdict(read, None)
            assert all(verdict.findings_of(test) for test in verdict.failed_tests)
            assert on_verdict(verdict, False) and verdict.model_dump_json()
            json.dumps(verdict.model_dump(), allow_nan=False)


@given(st.data())
def test_a_submission_with_any_value_in_any_place_is_judged_or_refused(data):
    submission = place = json.loads(json.dumps(SHED))
    while True:
        key = data.draw(
            st.sampled_from(list(place) if isinstance(place, dict) else range(len(place)))
        )
        if not isinstance(place[key], dict | list) or data.draw(st.integers(0, 5)) == 5:
            break
        place = place[key]
    place[key] = data.draw(JSON)
    judged_or_refused(submission)


def test_half_an_emoji_in_a_members_name_is_replaced():
    read = read_submission({"members": [SHED["members"][0] | {"name": "Sill\ud83d"}]})
    assert read.names == ("Sill\N{REPLACEMENT CHARACTER}",)


SIZES = st.sampled_from([0.038, 0.2, 3.0, 1e-5, 1e-3, 40.0, 900.0])
SPOTS = st.sampled_from([0.0, 0.038, 0.2, 1.0, 3.0, -1.0, 1e4])
MEMBERS = st.tuples(
    st.sampled_from([*KEYWORDS.values(), "Thing"]),
    st.tuples(SPOTS, SPOTS, SPOTS),
    st.tuples(SIZES, SIZES, SIZES),
    st.sampled_from([0.0, 0.5, np.pi / 4, np.pi / 2, 1e-9]),
)


@given(st.lists(MEMBERS, min_size=1, max_size=8), st.booleans())
def test_any_heap_of_boxes_is_judged_or_refused(members, versioned):
    signs = np.array(
        [(0, 0, 0), (0, 0, 1), (0, 1, 1), (0, 1, 0), (1, 0, 0), (1, 0, 1), (1, 1, 1), (1, 1, 0)]
    )

    def corners(at, size, tilt):
        c, s = np.cos(tilt), np.sin(tilt)
        return (signs * size @ np.array([(c, 0, s), (0, 1, 0), (-s, 0, c)]) + at).tolist()

    listed = [
        {"name": f"{role}_{n}", "bbox_world_corners": corners(*pose)}
        for n, (role, *pose) in enumerate(members)
    ]
    judged_or_refused({"members": listed, "format_version": 1 if versioned else None})


@given(
    soup(
        "strict",
        "paper",
        ",",
        "=",
        "snow",
        "species",
        "spf",
        "contact",
        "1",
        "-",
        "e9",
        "nan",
        ":",
        ".py",
    )
)
def test_any_rules_string_is_a_rule_set_or_refused(text):
    with suppress(HousewrightError):
        assert rule_set(text).name


@given(
    soup(
        *(
            "max_steps",
            "output_dir",
            "blender_timeout",
            "task_id",
            ": ",
            "\n",
            "- ",
            "[",
            "]",
            "{",
            "? ",
        ),
        *(
            "&a ",
            "*a",
            "<<",
            "!!binary ",
            "!!float ",
            "!!timestamp ",
            "!!bool ",
            "!!int ",
            "---",
            ".inf",
            "2026-13-45",
            "3",
            "\t",
        ),
    )
)
@example("max_steps: !!int ")
@example("task_id: !!timestamp soon")
def test_any_config_is_read_or_refused(tmp_path_factory, text):
    file = tmp_path_factory.getbasetemp() / "config.yaml"
    file.write_text(text, "utf-8", "replace")
    with suppress(HousewrightError):
        assert read_config(file).max_steps > 0
