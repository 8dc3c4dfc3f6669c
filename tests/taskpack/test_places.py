import sqlite3
from contextlib import closing
from pathlib import PurePosixPath, PureWindowsPath

import pytest
from housewright.taskpack.frame.dhpack import read_only_uri


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        (r"\\host\share\a b.dhpack", "file:////host/share/a%20b.dhpack?mode=ro"),
        (r"C:\é#1.dhpack", "file:///C:/%C3%A9%231.dhpack?mode=ro"),
    ],
)
def test_a_pack_on_windows_gets_a_uri_with_no_host(path, uri):
    assert read_only_uri(PureWindowsPath(path)) == uri


def test_sqlite_takes_a_path_that_begins_as_a_share_does(tmp_path):
    (file := tmp_path / "a?.dhpack").touch()
    with closing(sqlite3.connect(read_only_uri(PurePosixPath(f"/{file}")), uri=True)) as pack:
        assert pack.execute("SELECT count(*) FROM sqlite_master").fetchone() == (0,)
