"""A body that is refused takes little more memory than its own bytes."""

import tracemalloc

import pytest
from housewright.server.bodies import MalformedError, TooLargeError, pack

POINTS = b"[0,0,0]," * 10**6


@pytest.mark.parametrize(
    ("members", "refusal"),
    [
        (b'{"name":""},' * 10**6 + b"{}", TooLargeError),
        (b'{"name":"","bbox_world_corners":[%b[]]}' % POINTS, MalformedError),
        (
            b'{"name":"","location":[0,0,0],"dimensions":[1,1,1],"notches":[[%b[]]]}' % POINTS,
            TooLargeError,
        ),
        (b'{"name":"","matrix_world":[%b[]]}' % POINTS, MalformedError),
    ],
    ids=["members", "corners", "notches", "rows"],
)
def test_too_many_of_anything(members, refusal):
    body = b'{"members":[%b]}' % members
    tracemalloc.start()
    try:
        with pytest.raises(refusal):
            pack(body)
        assert tracemalloc.get_traced_memory()[1] < len(body)
    finally:
        tracemalloc.stop()
