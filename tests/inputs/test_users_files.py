"""No command deletes or replaces a file that Housewright did not write."""

import pytest
from housewright import api
from housewright.base.errors import HousewrightError
from places import HOUSES

MINE = "my own, with commas\n"
COMMANDS = {
    "run": lambda out: api.run("stub", output_dir=out, max_retries=1),
    "batch": lambda out: api.batch("stub", limit=1, output_dir=out, max_retries=1, workers=1),
    "layout": lambda out: api.layout_run(tests="basic_studio_01", generate=True, output_dir=out),
    "home": lambda out: api.home_run("baseline", max_samples=2, output_dir=out),
}


def put(file):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(MINE)
    return file


@pytest.mark.parametrize("name", ["report.html", "report.csv", "report.json", ".lock"])
@pytest.mark.parametrize("command", COMMANDS)
def test_a_file_in_the_way_is_named_before_anything_is_asked(tmp_path, command, name):
    file = put(tmp_path / name)
    with pytest.raises(HousewrightError, match=f"did not write {file}"):
        COMMANDS[command](tmp_path)
    assert file.read_text() == MINE and list(tmp_path.iterdir()) == [file]


@pytest.mark.parametrize("command", COMMANDS)
def test_only_our_own_report_is_written_again(tmp_path, command):
    scratch = put(tmp_path / ".scratch" / "notes.txt")
    COMMANDS[command](tmp_path)
    assert api.report(tmp_path) and scratch.read_text() == MINE
    for name in ("report.html", "report.csv", "report.json"):
        file = put(tmp_path / name)
        with pytest.raises(HousewrightError, match=f"did not write {file}"):
            api.report(tmp_path)
        assert file.read_text() == MINE
        file.unlink()


def test_pages_of_transcripts_are_neither_replaced_nor_tidied_away(tmp_path):
    COMMANDS["home"](tmp_path)
    file = put(tmp_path / "transcripts" / "1.html")
    for room in (0, 12):
        with pytest.raises(HousewrightError, match="did not write"):
            api.report(tmp_path, embed_mb=room)
    assert file.read_text() == MINE


def test_export_replaces_only_a_submission(tmp_path):
    house = HOUSES / "shed_round_posts.py"
    assert api.export(house, tmp_path / "a.json") == api.export(house, tmp_path / "a.json")
    with pytest.raises(HousewrightError, match="did not write"):
        api.export(house, put(tmp_path / "package.json"))
    assert (tmp_path / "package.json").read_text() == MINE


def test_mending_an_episode_keeps_what_the_user_put_in_it(tmp_path):
    COMMANDS["batch"](tmp_path)
    (attempt,) = tmp_path.rglob("attempt_1")
    files = [put(attempt / "notes.txt"), put(attempt / ".notes.tmp")]
    files += [put(attempt.with_name("attempt_2 copy") / "code.py")]
    for damaged in (attempt / "reply.json", attempt.parents[1] / "summary.json"):
        damaged.write_text("{")
    with pytest.raises(HousewrightError, match=r"did not write .*notes"):
        COMMANDS["batch"](tmp_path)
    assert {file.read_text() for file in files} == {MINE}
