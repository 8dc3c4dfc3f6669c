import pytest
from homes import REAL, write_data
from housewright.taskpack.home.data import load_data


@pytest.fixture
def folder(tmp_path):
    return write_data(tmp_path / "données du test")


@pytest.fixture(scope="session")
def samples(tmp_path_factory):
    return {
        each.id: each for each in load_data(write_data(tmp_path_factory.mktemp("home"))).samples
    }


@pytest.fixture(scope="session")
def real():
    if not REAL.is_dir():
        pytest.skip(f"HomeBench's files are not in {REAL}")
    return load_data(REAL)
