"""Frames that models wrote without sight of the rules, each model-labelled sound or unsound."""

import json
import lzma
from functools import cache

import numpy as np
from housewright.validation.frame.frame import Frame
from housewright.validation.frame.geometry.boxes import Boxes
from places import TESTS

FOLDER = TESTS / "data" / "frames"
# A label is `doubtful` if its writer was unsure, and `disputed` if the solve says why it is wrong.
LABELS = json.loads((FOLDER / "labels.json").read_text("utf-8"))
SURE = {name: label for name, label in LABELS.items() if not {"doubtful", "disputed"} & set(label)}


@cache
def _stored():
    return json.loads(lzma.decompress((FOLDER / "boxes.json.xz").read_bytes()))


def labelled(name):
    stored = _stored()[name]
    boxes = Boxes(*(np.array(stored[key]) for key in ("centres", "axes", "half")))
    notches = {member: np.array(corners) for member, corners in stored["notches"].items()}
    return Frame(tuple(stored["names"]), boxes, notches=notches)
