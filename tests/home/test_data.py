import json
import re
from collections import Counter

import pytest
from homes import HOME, REAL, ROWS, write_data, write_lines
from housewright import api
from housewright.taskpack.home.data import load_data
from housewright.validation.home.commands import REFUSAL
from housewright.validation.home.contradictions import contradictions


def test_the_oddities_of_the_files_are_smoothed(samples):
    rooms = samples["dim"].home.rooms
    assert {room: list(devices) for room, devices in rooms.items()} == {
        "balcony": ["light", "curtain"],
        "ding_room": ["light", "heating"],
        "None": ["vacuum_robot"],
    }
    assert rooms["balcony"]["curtain"].attributes == {
        "degree": {"value": 0, "lowest": 0, "highest": 100}
    }
    assert list(rooms["None"]["vacuum_robot"].methods) == ["set_mode"]
    assert [each.category for each in samples.values()][:5] == ["valid_single", "invalid_single", "valid_multi", "invalid_multi", "mixed"]  # fmt: skip


def test_three_splits_in_a_clone_and_train_has_two_parts(tmp_path):
    folder = write_data(tmp_path / "dataset")
    for name, rows in (
        ("train_data_part1", ROWS[:1]),
        ("train_data_part2", ROWS[1:3]),
        ("valid_data", ROWS[3:4]),
    ):
        write_lines(folder / f"{name}.jsonl", rows)

    def ids(*options):
        return [each.id for each in load_data(tmp_path, *options).samples]

    assert (ids("train"), ids("valid"), ids("train", 2)) == (["dim", "fan", "both"], ["none"], ["dim", "fan"])  # fmt: skip


def test_the_download_is_used_once_it_is_there(tmp_path, monkeypatch):
    monkeypatch.setenv("HOUSEWRIGHT_HOME", str(tmp_path))
    assert load_data().name == "starter"
    write_data(tmp_path / "homebench")
    assert (load_data().name, load_data("starter").name) == ("homebench", "starter")
    with pytest.raises(api.HousewrightError, match=r"no valid_data\.jsonl.*setup --homebench"):
        load_data(split="valid")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_marks_blank_lines_and_windows_line_ends(folder, encoding):
    clean = load_data(folder).samples
    for file in folder.iterdir():
        file.write_bytes(("\n" + file.read_text().replace("\n", "\r\n  \r\n")).encode(encoding))
    assert load_data(folder).samples == clean


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ('{"id": ', "not one whole JSON object"),
        ("[1]", "not a JSON object"),
        ("[" * 500_000, "nested too deeply"),
        (ROWS[0], "an earlier line has the id 'dim'"),
        ({"id": "x", "home_id": 7}, '"input" is missing'),
        (ROWS[1] | {"input": 3}, '"input" must be text'),
        (ROWS[1] | {"home_id": 8}, "has no home_id 8"),
        (ROWS[1] | {"type": "odd"}, "the type 'odd'"),
        (ROWS[1] | {"output": "''''''"}, "holds no command"),
        (ROWS[1] | {"output": "dim it"}, "'dim it' in \"output\" is not a command"),
    ],
)
def test_a_bad_row_is_named_by_its_line(folder, line, why):
    text = line if isinstance(line, str) else json.dumps(line)
    (folder / "test_data.jsonl").write_text(f"{json.dumps(ROWS[0])}\n\n{text}\n")
    with pytest.raises(
        api.HousewrightError, match=rf"test_data\.jsonl, line 3: .*{re.escape(why)}"
    ):
        load_data(folder)


@pytest.mark.parametrize(
    "change",
    [
        {"home_id": 7},
        {"method": [3]},
        {"method": None},
        {"home_status": {"hall": []}},
        {"home_status": {"hall": {"light": "on"}}},
        {"home_status": {"hall": {"light": {"attributes": {"a": {"lowest": "low"}}}}}},
    ],
)
def test_a_bad_home_is_named_by_its_line(folder, change):
    write_lines(folder / "home_status_method.jsonl", [HOME, HOME | {"home_id": 8} | change])
    with pytest.raises(api.HousewrightError, match=r"home_status_method\.jsonl, line 2"):
        load_data(folder)


@pytest.mark.parametrize("split", ["train", "valid", "test"])
def test_starter_gold_agrees_with_its_home_its_words_and_its_category(split):
    data = load_data("starter:3", split, 400)
    assert len(set(Counter(each.category for each in data.samples).values())) == 1
    for sample in data.samples:
        refused = [command == REFUSAL for command in sample.gold]
        kind = "mixed" if len(set(refused)) > 1 else "invalid" if refused[0] else "valid"
        size = "" if kind == "mixed" else "_multi" if len(refused) > 1 else "_single"
        assert sample.category == kind + size and not contradictions(sample)
        for words, command in zip(re.split(r", | and ", sample.request), sample.gold, strict=True):
            if command != REFUSAL and (step := re.search(r"by (\d+)", words)):
                device = sample.home.device(command.room, command.device)
                sign = -1 if re.match("lower|reduce", words, re.I) else 1
                now = device.attributes[command.method[4:]]["value"]
                assert int(command.value) == now + sign * int(step[1])


def test_starter_data_depends_on_its_seed_and_split_alone():
    def requests(*options):
        return [each.request for each in load_data(*options).samples]

    assert requests("starter") == requests("starter:0")
    assert requests("starter:1") != requests("starter") != requests("starter", "valid")


def test_scoring_judges_the_ids_in_the_file(folder, tmp_path):
    lines = [
        {"id": "dim", "commands": [{"room_name": "balcony", "device_name": "light", "api_name": "set_brightness", "value": "40"}]},
        {"id": "fan", "commands": "No fan here: {error_input}"},
        {"id": "none", "commands": ["error_input"]},
        {"id": "mix", "commands": None},
    ]  # fmt: skip
    figures = api.home_score(write_lines(tmp_path / "p.jsonl", lines), data=folder)
    assert (figures["data"], figures["samples"], figures["exact_match_reward"]) == (
        "homebench",
        4,
        0.5,
    )
    assert figures["reward"] == pytest.approx((2.3 + 2.3 + 0.6 + 0.7 * 2 / 3 + 0) / 4)
    assert figures["micro_f1"] == pytest.approx(2 * 3 / (3 + 7))


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ({"id": "other", "commands": []}, "line 2: the id 'other' is not in .*--split"),
        ({"id": "dim", "commands": []}, "line 2: an earlier line"),
        ({"id": "fan"}, 'line 2: "commands" is missing'),
        ({"commands": []}, 'line 2: "id" is missing'),
    ],
)
def test_a_bad_prediction_is_named_by_its_line(folder, tmp_path, line, why):
    file = write_lines(tmp_path / "p.jsonl", [{"id": "dim", "commands": []}, line])
    with pytest.raises(api.HousewrightError, match=why):
        api.home_score(file, data=folder)


@pytest.mark.parametrize("form", ["strings", "objects"])
def test_real_gold_earns_everything(real, tmp_path, form):
    def as_object(text):
        if text == "error_input":
            return text
        names, _, value = text[:-1].partition("(")
        room, device, method = ["None", *names.split(".")][-3:]
        given = {"value": float(value) if value.isdigit() else value} if value else {}
        return {"room_name": room, "device_name": device, "api_name": method} | given

    lines = []
    for row in map(json.loads, (REAL / "test_data.jsonl").read_text().splitlines()):
        texts = row["output"].strip("', ").split(",")
        lines.append({"id": row["id"], "commands": texts if form == "strings" else list(map(as_object, texts))})  # fmt: skip
    figures = api.home_score(write_lines(tmp_path / "p.jsonl", lines), data=REAL)
    assert (figures["samples"], figures["reward"], figures["micro_f1"]) == (17366, 2.3, 1)


def test_a_whole_number_with_a_point_is_an_id_and_an_empty_file_of_homes_is_named(folder):
    write_data(folder, [ROWS[0] | {"id": 3.0, "home_id": 7.0}])
    assert [(each.id, each.home.id) for each in load_data(folder).samples] == [("3", "7")]
    (folder / "home_status_method.jsonl").write_text("\n")
    with pytest.raises(api.HousewrightError, match="holds no homes"):
        load_data(folder)
