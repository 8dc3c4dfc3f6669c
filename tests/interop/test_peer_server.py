"""`run --server`, against DreamHouse's own server."""

import intact
import numpy as np
import peer
import pytest
from places import EXPECTED

pytestmark = pytest.mark.skipif(not peer.INSTALLED, reason="no DreamHouse: run `make peer`")


@pytest.fixture(scope="module")
def theirs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("peer")
    with peer.serving(folder, validator=intact.write_recorder(folder)) as url:
        yield url, folder


@pytest.mark.parametrize("house", intact.FIVE)
def test_every_member_reaches_its_validator_in_place(theirs, house):
    url, folder = theirs
    run, built = intact.send_ours(house, url, folder)
    boxes, expected = intact.received(folder), EXPECTED[house]
    assert list(boxes) == list(built)
    assert intact.in_place(built, boxes) == expected["members"]
    corners = np.reshape(list(boxes.values()), (-1, 3))
    beyond = np.r_[
        expected["bounds_min"] - corners.min(axis=0), corners.max(axis=0) - expected["bounds_max"]
    ]
    assert beyond.min() > -0.001 and beyond.max() < 0.1  # a box reaches past a plumb-cut tail
    summary = run.summary
    assert (summary.server, summary.rules) == (url, "DreamHouse's server")
    assert summary.history[0].failed_tests == ["completeness"]
    assert len(summary.session_id) == 36 and len(list(run.folder.glob("images/*.png"))) == 5


def test_its_own_client_does_not_bring_a_house_there_intact(theirs):
    url, folder = theirs
    assert intact.send_theirs("hip_pydata_world.py", url, folder) == "failed"
    centres = np.mean(list(intact.received(folder).values()), axis=1)
    assert centres.shape == (638, 3) and abs(centres).max() < 1e-6  # all piled on the origin
