"""What a batch pays for, and at what price."""

import pytest
from housewright import api
from housewright.base.errors import HousewrightError
from housewright.evaluation.batch.budget import cost_of
from housewright.mock_model.server import MockModel

USAGE = {
    "input_tokens": 10e6,
    "cached_tokens": 6e6,
    "cache_write_tokens": 2e6,
    "output_tokens": 1e6,
}
TRACKS = {
    "frame": lambda agent, **more: api.batch(agent, limit=1, max_retries=1, workers=1, **more),
    "layout": lambda agent, **more: (
        api.layout_run(agent, "basic_studio_01", generate=True, **more).batch
    ),
    "home": lambda agent, **more: api.home_run(agent, max_samples=1, **more),
}


@pytest.mark.parametrize(
    ("price", "cost"),
    [
        ((4, 20), 2 * 4 + 6 * 4 + 2 * 5 + 20),
        ((4, 20, 0.5), 2 * 4 + 6 * 0.5 + 2 * 5 + 20),
        ((4, 20, 0.5, 8), 2 * 4 + 6 * 0.5 + 2 * 8 + 20),
    ],
)
def test_cached_input_is_priced_apart(price, cost):
    assert cost_of(USAGE, price) == pytest.approx(cost)


@pytest.mark.parametrize("track", TRACKS)
def test_a_model_at_a_new_address_is_not_paid_again_unasked(serve, tmp_path, track):
    old, new = serve(MockModel(0)), serve(MockModel(0))

    def run(server, **options):
        agent = f"openai:mock,url={server.url},images=off"
        return TRACKS[track](agent, output_dir=tmp_path, prices={agent: (1, 1, 1)}, **options).tally

    first = run(old)
    with pytest.raises(HousewrightError, match="--same-model"):
        run(new)
    assert run(new, same_model=True) == first and not new.answered
    assert run(new, same_model=False).tokens == 2 * first.tokens and new.answered
