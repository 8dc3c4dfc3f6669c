import io
import json
import sqlite3
from collections import Counter
from contextlib import closing

import pytest
from housewright import api
from housewright.base.errors import HousewrightError
from housewright.taskpack.frame.catalog import OFFICIAL_ID, Catalog
from housewright.taskpack.frame.dhpack import build_pack
from housewright.taskpack.frame.generated import HOUSES, fixed_test_set, generate_task
from PIL import Image


def test_the_starter_pack_has_five_tasks_of_each_of_thirteen_styles():
    styles = Catalog().styles()
    assert list(Counter(styles.values()).values()) == [5] * 13
    assert not any(map(OFFICIAL_ID.search, styles))


def test_seeds_give_other_houses_and_every_style_and_difficulty_gets_its_turn():
    tasks = [generate_task(n + 1, seed=seed) for seed in (0, 1) for n in range(65)]
    assert len({task.house for task in tasks}) == len({task.id for task in tasks}) == 130
    kinds = Counter((task.style, task.constraints["difficulty"]) for task in tasks)
    assert list(kinds.values()) == [2] * 65


def block_sizes(house):
    return tuple(
        sorted((*sorted((round(b.length, 1), round(b.span, 1))), b.storeys) for b in house.blocks)
    )


def test_the_splits_share_no_massing():
    """At difficulty 1 there are so few that chance alone would give both splits the same ones."""
    train, test = (
        {block_sizes(generate_task(n + 1, split=split, difficulty=1).house) for n in range(150)}
        for split in ("train", "test")
    )
    fixed = {block_sizes(fixed_test_set().house(each)) for each in api.list_tasks(split="test")}
    assert len(test) > 20 and not (train | set(map(block_sizes, HOUSES.values()))) & (test | fixed)


def test_a_test_pack_does_not_give_its_seed_away(cli, tmp_path):
    options = "--split", "test", "--difficulty", 4, "--style", "z plan", "--seed", 918273645
    assert cli("pack", "build", "-o", "a.dhpack", "--count", 2, *options).returncode == 0
    assert b"918273645" not in (tmp_path / "a.dhpack").read_bytes()
    catalog = Catalog(tmp_path / "a.dhpack")
    tasks = list(map(catalog.task, catalog.ids()))
    assert [(task.style, task.constraints["difficulty"]) for task in tasks] == [("Z Plan", 4)] * 2


def test_a_training_task_needs_no_pack():
    made = api.generate_task(3, seed=5, split="train", difficulty=2, style="ranch")
    assert made.id == "train-5-0003-ranch-2" and api.get_task(made.id.upper()) == made
    assert "house" not in made.model_dump() and len(made.views) == 5


def test_the_fixed_test_set_has_every_kind_of_part():
    ids = api.list_tasks(split="test")
    levels = Counter(api.get_task(each).constraints["difficulty"] for each in ids)
    assert levels == dict.fromkeys(range(1, 6), 40)
    blocks = [block for each in ids for block in fixed_test_set().house(each).blocks]
    for part in ("overhang", "slab", "trusses", "stair", "dormers", "porches", "openings"):
        assert any(getattr(block, part) for block in blocks), part


def test_the_same_seed_gives_the_same_pack_in_the_official_format(cli, tmp_path):
    done = cli("pack", "build", "-o", "new ü/a.dhpack", "--count", 2, "--seed", 7, "--json")
    assert json.loads(done.stdout)["tasks"] == 2 and "2/2" in done.stderr
    build_pack(path := tmp_path / "b.dhpack", 2, 7, lambda: None)
    assert path.read_bytes() == (tmp_path / "new ü/a.dhpack").read_bytes()

    with closing(sqlite3.connect(path)) as pack:
        assert ("format", "dreamhouse-dhpack-v1") in pack.execute("SELECT key, value FROM metadata")
        sql = "SELECT view, content FROM images WHERE task_id = 'fresh-7-0002-barn'"
        views = {view: Image.open(io.BytesIO(png)).width for view, png in pack.execute(sql)}
    assert views == dict.fromkeys(("front", "back", "left", "right", "top"), 1024)
    task, made = Catalog(path).task("fresh-7-0002-barn"), generate_task(2, seed=7)
    assert task.model_dump() == made.model_dump() and Catalog(path).views(task) == made.views


def test_an_interrupted_build_leaves_the_old_pack_and_nothing_else(tmp_path):
    def interrupt():
        raise KeyboardInterrupt

    build_pack(path := tmp_path / "a.dhpack", 1, 0, lambda: None)
    before = path.read_bytes()
    with pytest.raises(KeyboardInterrupt):
        build_pack(path, 1000, 1, interrupt)
    assert path.read_bytes() == before and list(tmp_path.iterdir()) == [path]


def test_no_file_is_replaced_but_a_pack_built_here(tmp_path):
    build_pack(foreign := tmp_path / "official.dhpack", 1, 0, lambda: None)
    with closing(sqlite3.connect(foreign)) as pack, pack:
        pack.execute("DELETE FROM metadata WHERE key != 'format'")
    (notes := tmp_path / "notes.txt").write_text("mine")
    for path in (foreign, notes, tmp_path):
        with pytest.raises(HousewrightError, match="Name another file"):
            build_pack(path, 1, 0, lambda: None)
    assert notes.read_text() == "mine"


@pytest.mark.parametrize(("count", "seed"), [(0, 0), (10**9, 0), (1, -1), (1, 2**64)])
def test_a_count_or_seed_out_of_range_is_refused(tmp_path, count, seed):
    with pytest.raises(HousewrightError, match="must be from"):
        build_pack(tmp_path / "a.dhpack", count, seed, lambda: None)


@pytest.mark.parametrize(
    ("option", "said"),
    [({"difficulty": 0}, "1 to 5"), ({"style": "igloo"}, "ranch"), ({"split": "dev"}, "train")],
)
def test_an_unknown_option_is_refused_with_the_choices(option, said):
    with pytest.raises(HousewrightError, match=said):
        generate_task(**option)


def test_a_damaged_house_is_named(tmp_path):
    build_pack(path := tmp_path / "a.dhpack", 1)
    with closing(sqlite3.connect(path)) as pack, pack:
        pack.execute("UPDATE houses SET envelope_json = '{\"floors\": 1}'")
    with pytest.raises(HousewrightError, match=r"house of fresh-0-0001.* is damaged"):
        (catalog := Catalog(path)).reference(catalog.task())
