import pytest
from servers import running


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """With the defaults, but for one judge and a body limit that is quick to reach."""
    folder = tmp_path_factory.mktemp("server")
    with running(folder, "--workers", 1, HOUSEWRIGHT_MAX_SUBMISSION_MB="3") as started:
        yield started
    assert started.process.returncode == 0
    assert "Traceback" not in started.log.read_text()
