"""The figures in docs/likeness.md: `python benchmarks/likeness.py [FOLDER]`, about five minutes.

FOLDER holds DreamHouse's published views, as TASK/{target,claude,gemini,gpt5}.png.
"""

import os
import sys
import time
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
from housewright.base.errors import HousewrightError
from housewright.builder.framing import frame_house
from housewright.builder.house import SPACINGS, Openings
from housewright.builder.timbers import as_frame
from housewright.drawing.camera import CAMERAS
from housewright.drawing.likeness import THRESHOLD, Outlines
from housewright.drawing.outline import Wireframe
from housewright.drawing.views import draw_views
from housewright.taskpack.frame.generated import HOUSES, STARTER
from renders import rendered
from variants import clad, roofless, stretched, turned

STYLES = STARTER.styles()
# Model-labelled, by eye: the attempts with the target's plan, storeys and kind of roof.
FAITHFUL = {
    "claude": ("AF", "BN", "CH"),
    "gemini": ("AF", "CH", "FH", "RN", "SL"),
    "gpt5": (),
}


def built(house):
    return as_frame(frame_house(house))


def rebuilt(house):
    spacing = next(each for each in SPACINGS if each != house.spacing)
    house = replace(house, openings=Openings(4.1, 1.6, 0.6, 1.2))
    try:
        return built(replace(house, spacing=spacing))
    except HousewrightError as error:
        print(f"A house keeps its spacing: {error}")
        return built(house)


def with_blocks(house, change):
    """None if that cannot be built."""
    with suppress(HousewrightError):
        return built(replace(house, blocks=tuple(map(change, house.blocks))))


def variants(house, random):
    frame, first = rebuilt(house), house.blocks[0]
    roof = {"gable": "hip", "a-frame": "a-frame"}.get(first.roof, "gable")
    return {
        "other spacing and openings": frame,
        "each side 3% off": stretched(frame, 1 + 0.03 * random.choice((-1, 1), 3)),
        "10% too low or high": stretched(frame, (1, 1, random.choice((0.9, 1.1)))),
        "30% too low": stretched(frame, (1, 1, 0.7)),
        "a storey more": first.roof != "a-frame"
        and with_blocks(house, lambda block: replace(block, storeys=block.storeys + 1)),
        "another kind of roof": roof != first.roof
        and with_blocks(house, lambda block: replace(block, roof=roof, pitch=min(block.pitch, 1))),
        "pitch 2 in 12 more": with_blocks(
            house, lambda block: replace(block, pitch=block.pitch + 2 / 12)
        ),
        "no roof": roofless(frame),
        "no wings": len(house.blocks) > 1 and built(replace(house, blocks=(first,))),
        "a quarter turn": turned(frame),
    }


def row(label, scores):
    least, median, most = np.percentile(scores, (0, 50, 100))
    alike = f"{sum(score >= THRESHOLD for score in scores)} of {len(scores)}"
    print(f"| {label} | {least:.2f} | {median:.2f} | {most:.2f} | {alike} |", flush=True)


def measure(title, pictures, houses, score_of_rival):
    print(f"\n{title}\n| House | Least | Median | Most | Alike |")
    start = time.process_time()
    references = {name: Outlines(views) for name, views in pictures.items()}
    reading = (time.process_time() - start) / len(pictures)
    assert not any(each.warnings for each in references.values())
    scores, seconds, likest = {}, [], 0
    for name, reference in references.items():
        for label, frame in houses[name].items():
            if frame:
                start = time.process_time()
                scores.setdefault(label, []).append(reference.likeness(frame).score)
                seconds.append(time.process_time() - start)
        score = score_of_rival(houses[name]["other spacing and openings"])
        rivals = [score(references[other]) for other in pictures if STYLES[other] != STYLES[name]]
        scores.setdefault("another style", []).extend(rivals)
        likest += scores["other spacing and openings"][-1] > max(rivals)
    for label, values in scores.items():
        row(label, values)
    print(f"Likest to its own reference: {likest} of {len(pictures)}")
    print(
        f"CPU: {reading:.3f} s to read five views; {np.median(seconds):.3f} s an attempt, "
        f"{max(seconds):.3f} s at most"
    )


def from_known_cameras(frame):
    wireframe = Wireframe(frame)
    outlines = {view: wireframe.outline(camera) for view, camera in CAMERAS.items()}
    return lambda references: references.compare(outlines).score


def from_any_camera(frame):
    return lambda references: references.likeness(frame).score


def published(folder):
    print("\nPublished attempts, picture against picture")
    scores = {True: [], False: []}
    for task in sorted(folder.iterdir()):
        references = Outlines({"top": task / "target.png"})
        for model, faithful in FAITHFUL.items():
            score = references.likeness_of_pictures({"top": task / f"{model}.png"}).score
            scores[task.name.split("_")[0] in faithful].append(score)
            print(f"{task.name} {model} {score:.2f}")
    row("faithful", scores[True])
    row("not faithful", scores[False])


@contextmanager
def quietly():
    """Blender reports every render on the standard output."""
    sys.stdout.flush()
    output = os.dup(1)
    with open(os.devnull, "w") as nowhere:
        os.dup2(nowhere.fileno(), 1)
        try:
            yield
        finally:
            os.dup2(output, 1)


if __name__ == "__main__":
    random = np.random.default_rng(0)
    if sys.argv[1:]:
        published(Path(sys.argv[1]))
    houses = {name: variants(house, random) for name, house in HOUSES.items()}
    own = {name: draw_views(built(house)) for name, house in HOUSES.items()}
    measure("Our own views", own, houses, from_known_cameras)
    sample = {name: built(HOUSES[name]) for name in list(HOUSES)[2::5]}  # one of each style
    for title, cover, orthographic in (
        ("Clad, orthographic elevations", clad, True),
        ("Bare, every view a perspective", lambda frame: frame, False),
    ):
        with quietly():
            pictures = {
                name: rendered(cover(frame), random, orthographic=orthographic)
                for name, frame in sample.items()
            }
        measure(title, pictures, houses, from_any_camera)
