"""Measures batches against the mock endpoint.

python benchmarks/batch.py memory [EPISODES]   peak memory, at so many episodes and ten times more
python benchmarks/batch.py kills [SEED]        all starter tasks, calmly and under faults and kills
"""

import json
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "support"))

from chaos import calm_and_stormy, serving, start_batch
from housewright.mock_model.server import MockModel

MEGABYTE = 2**20
TASKS = 5


def memory(scratch, episodes=40):
    for count in (episodes, 10 * episodes):
        options = ["--agent", "openai:mock", "--limit", TASKS, "--samples", count // TASKS]
        own, family = 0, 0
        with serving(MockModel(0)) as model:
            process = start_batch(
                scratch / str(count), *options, "--max-retries", 1, OPENAI_BASE_URL=model.url
            )
            while process.poll() is None:
                with suppress(psutil.Error):
                    batch = psutil.Process(process.pid)
                    own = max(own, batch.memory_info().rss)
                    members = [batch, *batch.children(recursive=True)]
                    family = max(family, sum(each.memory_full_info().pss for each in members))
                time.sleep(0.2)
        assert json.loads(process.communicate()[0])["failed"] == count
        print(
            f"{count} episodes: {own / MEGABYTE:.0f} MB in the batch's own process (RSS), "
            f"{family / MEGABYTE:.0f} MB with its workers (PSS)"
        )


def kills(scratch, seed=1):
    print(json.dumps(calm_and_stormy(scratch, ["--jobs", 8], seed, (4, 24)), indent=2))
    print("The results are the same, and no saved reply was asked for again.")


if __name__ == "__main__":
    measures = {each.__name__: each for each in (memory, kills)}
    if len(sys.argv) < 2 or sys.argv[1] not in measures:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        measures[sys.argv[1]](Path(folder), *map(int, sys.argv[2:]))
