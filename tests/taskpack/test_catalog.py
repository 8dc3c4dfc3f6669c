import json
import sqlite3
from contextlib import closing

import pytest
from housewright.base.errors import HousewrightError
from housewright.taskpack.frame.catalog import Catalog
from PIL import Image

PNG = b"\x89PNG\r\n\x1a\n"
VIEWS = ["front", "back", "left", "right", "top"]


def write_pack(path, version="dreamhouse-dhpack-v1", constraints='{"stories": 2, "wings": 1}'):
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path)) as pack, pack:
        pack.execute("CREATE TABLE metadata(key, value)")
        pack.execute("CREATE TABLE tasks(task_id, style, description, constraints_json)")
        pack.execute("CREATE TABLE images(task_id, view, content)")
        pack.execute("INSERT INTO metadata VALUES ('format', ?)", [version])
        for task, style in (("BN_01_0003", "Barn"), ("AF_01_0018", "A-Frame")):
            pack.execute(
                "INSERT INTO tasks VALUES (?, ?, 'Build it.', ?)", [task, style, constraints]
            )
            pack.executemany(
                "INSERT INTO images VALUES (?, ?, ?)",
                [(task, view, PNG + view.encode()) for view in VIEWS],
            )
    return path


def test_starter_tasks_have_five_different_views(tmp_path):
    catalog = Catalog()
    task = catalog.task()
    assert task.id == catalog.ids()[0]
    views = catalog.save_views(task, tmp_path)
    assert list(views) == VIEWS
    assert {Image.open(path).width for path in views.values()} == {1024}
    assert len({path.read_bytes() for path in views.values()}) == 5


def test_views_are_drawn_even_if_they_cannot_be_cached(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("HOUSEWRIGHT_HOME", str(tmp_path / "file"))
    assert len(Catalog().save_views(Catalog().task(), tmp_path / "views")) == 5


def test_a_pack_is_read_and_left_unchanged(tmp_path):
    path = write_pack(tmp_path / "a b#?é" / "tasks.dhpack")
    before, catalog = path.read_bytes(), Catalog(path)
    assert (catalog.ids(), catalog.ids("a frame")) == (["AF_01_0018", "BN_01_0003"], ["AF_01_0018"])
    task = catalog.task("af_01_0018")
    assert (task.id, task.description, task.constraints) == (
        "AF_01_0018",
        "Build it.",
        {"stories": 2, "wings": 1},
    )
    assert catalog.save_views(task, tmp_path)["top"].read_bytes() == PNG + b"top"
    assert catalog.task("starter-a-frame-1") and path.read_bytes() == before


def test_dreamhouses_cache_is_found_and_gives_the_default_task(tmp_path, monkeypatch):
    write_pack(tmp_path / "artifacts" / "dreamhouse_tasks_1200.dhpack")
    monkeypatch.setenv("DREAMHOUSE_HOME", str(tmp_path))
    assert Catalog().task().id == "BN_01_0003"


def test_task_folders_in_both_layouts(tmp_path, monkeypatch):
    plain, skinned = tmp_path / "Mine", tmp_path / "BN_02_0001"
    for folder in (plain, skinned, tmp_path / "notes"):
        folder.mkdir()
    for name in ("front", "back", "left", "right", "front_right"):
        (plain / f"{name.title()}.PNG").write_bytes(PNG + name.encode())
        (skinned / f"BN_02_0001_skin_{name}.png").write_bytes(PNG + name.encode())
    (plain / "constraints.json").write_text('{"footprint_x": 4, "style": "Cabin"}', "utf-16")
    structure = {
        "main_body": {"width": 7.32, "depth": 10.97, "stories": 2},
        "roof": {"type": "gambrel"},
        "style_display_name": "Barn",
    }
    (skinned / "structure.json").write_text(json.dumps(structure))
    monkeypatch.setenv("DREAMHOUSE_TASKS_DIR", str(tmp_path))

    catalog = Catalog()
    assert catalog.styles() == {"BN_02_0001": "Barn", "Mine": "Cabin"}
    assert catalog.task("Mine").constraints == {"footprint_x": 4}
    expected = (
        "Generate a 2-story Barn timber-frame structure. Footprint: 7.32m x 10.97m. Roof type: "
        "gambrel."
    )
    assert catalog.task("BN_02_0001").description == expected
    for task in catalog.ids():
        views = catalog.save_views(catalog.task(task), tmp_path / "notes")
        assert (views["right"].read_bytes(), views["top"].read_bytes()) == (
            PNG + b"right",
            PNG + b"front_right",
        )


@pytest.mark.parametrize(
    ("task", "message"),
    [
        ("starter-rnach-1", "Did you mean .*starter-ranch-1"),
        ("BN_01_0003", "official.*not installed.*drive.google.com"),
        ("../x", "no task"),
    ],
)
def test_an_unknown_task(task, message):
    with pytest.raises(HousewrightError, match=message):
        Catalog().task(task)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: None, "no task pack or folder"),
        (lambda path: path.write_text("<html>Quota exceeded</html>"), "corrupt"),
        (lambda path: path.write_bytes(write_pack(path).read_bytes()[:5000]), "corrupt"),
        (lambda path: write_pack(path, version="dreamhouse-dhpack-v2"), "dhpack-v2.*update"),
        (
            lambda path: write_pack(path, constraints="{"),
            "constraints of BN_01_0003.*not valid JSON",
        ),
        (lambda path: path.mkdir(), "holds no task"),
    ],
)
def test_a_bad_pack(tmp_path, spoil, message):
    spoil(tmp_path / "x.dhpack")
    with pytest.raises(HousewrightError, match=message):
        Catalog(tmp_path / "x.dhpack").task()


@pytest.mark.parametrize("value", ["NaN", '"7,32"', '"n/a"', "-1"])
def test_a_constraint_that_is_no_number_is_refused(tmp_path, value):
    (tmp_path / "constraints.json").write_text(f'{{"footprint_x": {value}}}')
    with pytest.raises(HousewrightError, match=r"footprint_x in .* positive number"):
        Catalog(tmp_path).task()
