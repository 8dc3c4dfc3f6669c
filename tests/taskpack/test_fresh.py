import io
import json
import sqlite3
from collections import Counter
from contextlib import closing

import pytest
from housewright.base.errors import HousewrightError
from housewright.taskpack.frame.catalog import OFFICIAL_ID, Catalog
from housewright.taskpack.frame.generated import build_pack, fresh_task
from PIL import Image


def test_the_starter_pack_has_five_tasks_of_each_of_thirteen_styles():
    styles = Catalog().styles()
    assert list(Counter(styles.values()).values()) == [5] * 13
    assert not any(map(OFFICIAL_ID.search, styles))


def test_seeds_give_other_houses_and_every_style_gets_its_turn():
    tasks, houses = zip(
        *(fresh_task(seed, n + 1) for seed in (0, 1) for n in range(65)), strict=True
    )
    assert len(set(houses)) == len({task.id for task in tasks}) == 130
    kinds = Counter((task.style, task.constraints["complexity"]) for task in tasks)
    assert list(kinds.values()) == [2] * 65


def test_the_same_seed_gives_the_same_pack_in_the_official_format(cli, tmp_path):
    done = cli("pack", "build", "-o", "new ü/a.dhpack", "--count", 2, "--seed", 7, "--json")
    assert json.loads(done.stdout)["tasks"] == 2 and "2/2" in done.stderr
    build_pack(path := tmp_path / "b.dhpack", 2, 7, lambda: None)
    assert path.read_bytes() == (tmp_path / "new ü/a.dhpack").read_bytes()

    with closing(sqlite3.connect(path)) as pack:
        assert ("format", "dreamhouse-dhpack-v1") in pack.execute("SELECT key, value FROM metadata")
        sql = "SELECT view, content FROM images WHERE task_id = 'fresh-7-0002-barn'"
        views = {view: Image.open(io.BytesIO(png)).size for view, png in pack.execute(sql)}
    assert views == dict.fromkeys(("front", "back", "left", "right", "top"), (512, 512))
    assert Catalog(path).task("fresh-7-0002-barn") == fresh_task(7, 2)[0]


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
