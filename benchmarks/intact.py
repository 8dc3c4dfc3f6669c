"""What reaches the validator behind DreamHouse's server: `python benchmarks/intact.py`.

Each house is built and sent twice, by DreamHouse's own client and by `run --server`, to a validator
that only records the boxes it is given. It needs `make peer`, and takes about two minutes.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import peer
from housewright import api

HOUSES = Path(__file__).resolve().parents[1] / "tests" / "houses"
FIVE = (
    "aframe_bmesh_nested.py",
    "colonial_ops_scale.py",
    "gable_ops_apply.py",
    "hip_pydata_world.py",
    "saltbox_array_modifier.py",
)
TOLERANCE = 0.001  # m, at each corner
# Unchanged but for its limit of 120 s, which the slowest house passes on a busy machine.
QUICKSTART = "from examples import quickstart as it; it.BLENDER_TIMEOUT = None; it.main()"
RECORDER = """\
import json, pathlib

def run_all_tests(collection):
    boxes = {
        each.name: [list(each.matrix_world @ vertex.co) for vertex in each.data.vertices]
        for each in collection.objects
    }
    pathlib.Path(__file__).with_name("received.json").write_text(json.dumps(boxes))
    return {"completeness": False}
"""


def write_recorder(folder):
    (folder / "recorder.py").write_text(RECORDER)
    return folder / "recorder.py"


def received(folder):
    """The corners of each box that the validator got since this was last asked, by name."""
    if not (file := folder / "received.json").exists():
        return {}
    boxes = json.loads(file.read_text())
    file.unlink()
    return boxes


def send_ours(house, url, folder):
    """Returns the run, and the corners of each member that was built."""
    run = api.run(
        f"script:{HOUSES / house}",
        peer.TASK,
        server=url,
        max_retries=1,
        output_dir=folder / f"ours-{house}",
    )
    members = json.loads((run.folder / "submission.json").read_text())["members"]
    return run, {member["name"]: member["bbox_world_corners"] for member in members}


def send_theirs(house, url, folder):
    """Returns the status of its one attempt."""
    reply = (HOUSES / house).read_text("utf-8")
    (folder / "replay.py").write_text(f"def generate(*_):\n    return {reply!r}\n")
    output = folder / f"theirs-{house}"
    options = ["--server", url, "--task", peer.TASK, "--agent", "replay:generate"]
    subprocess.run(
        [peer.PYTHON, "-Bc", QUICKSTART, *options, "--max-retries=1", "--output-dir", output],
        env=peer.environment(folder) | {"PYTHONPATH": str(folder)},
        stdout=subprocess.DEVNULL,
        check=True,
    )
    return json.loads((output / "summary.json").read_text())["history"][0]["status"]


def in_place(built, boxes):
    """How many of the members arrived as a box with the same corners, under any name."""
    boxes = np.array(list(boxes.values())).reshape(-1, 8, 3)
    centres, count = boxes.mean(axis=1), 0
    for corners in map(np.array, built.values()):
        near = boxes[np.linalg.norm(centres - corners.mean(axis=0), axis=1) < TOLERANCE]
        gaps = np.linalg.norm(near[:, None] - corners[None, :, None], axis=3).min(axis=2)
        count += bool((gaps < TOLERANCE).all(axis=1).any())
    return count


def main():
    if not peer.INSTALLED:
        sys.exit("Run `make peer` first.")
    print("| House | Members | Its client: boxes | in place | status | Ours: boxes | in place |")
    print("|---|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        with peer.serving(folder, validator=write_recorder(folder)) as url:
            for house in FIVE:
                built, ours = send_ours(house, url, folder)[1], received(folder)
                status, theirs = send_theirs(house, url, folder), received(folder)
                row = [house, len(built), len(theirs), in_place(built, theirs), status]
                row += [len(ours), in_place(built, ours)]
                print("|", " | ".join(map(str, row)), "|", flush=True)


if __name__ == "__main__":
    main()
