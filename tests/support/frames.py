"""Frames written by hand, and ways to break or disguise one."""

import re
from itertools import product

import numpy as np
from housewright.validation.frame.frame import Frame
from housewright.validation.frame.geometry.boxes import Boxes

T = 0.038


def box(name, x, y, z):
    """A member that fills three ranges."""
    low, high = np.array([x, y, z], float).T
    return name, (low + high) / 2, np.eye(3), (high - low) / 2


def stick(name, start, end, width=T, depth=0.184):
    """A square-ended member on edge, by the ends of its centre line."""
    start, end = np.array(start, float), np.array(end, float)
    length = np.linalg.norm(end - start)
    grain = (end - start) / length
    across = np.cross((0, 0, 1), grain)
    across /= np.linalg.norm(across)
    return (
        name,
        (start + end) / 2,
        np.array([grain, across, np.cross(grain, across)]),
        np.array([length, width, depth]) / 2,
    )


def at(centre, size=T):
    return centre - size / 2, centre + size / 2


def frame(*members):
    names, *columns = zip(*members, strict=True)
    return Frame(names, Boxes(*map(np.array, columns)))


def parts(house):
    return list(
        zip(house.names, house.boxes.centres, house.boxes.axes, house.boxes.half, strict=True)
    )


def adding(house, *members):
    return frame(*parts(house), *members)


def changed(house, pattern, change):
    """`change` takes and returns (centre, axes, half), or returns None to remove the member."""
    hit = [bool(re.fullmatch(pattern, name)) for name in house.names]
    assert any(hit), f"no member matches {pattern}"
    results = (
        (name, change(*rest) if is_hit else rest)
        for is_hit, (name, *rest) in zip(hit, parts(house), strict=True)
    )
    return frame(*((name, *rest) for name, rest in results if rest is not None))


def without(house, pattern):
    return changed(house, pattern, lambda *_: None)


def moved(house, pattern, offset):
    return changed(house, pattern, lambda centre, axes, half: (centre + offset, axes, half))


def shortened(house, pattern, by, direction=(0, 0, 1)):
    """Cut back at the end that points in `direction`."""

    def cut(centre, axes, half):
        k = half.argmax()
        return (
            centre - axes[k] * np.sign(axes[k] @ direction) * by / 2,
            axes,
            half - np.eye(3)[k] * by / 2,
        )

    return changed(house, pattern, cut)


def renamed(house, pattern, replacement):
    return Frame(tuple(re.sub(pattern, replacement, name) for name in house.names), house.boxes)


def turned(house, degrees, offset=(0, 0, 0), mirror=False):
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    turn = np.diag([-1 if mirror else 1, 1, 1]) @ np.array(
        [[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]]
    )
    boxes = house.boxes
    return Frame(house.names, Boxes(boxes.centres @ turn + offset, boxes.axes @ turn, boxes.half))


def shuffled(house, seed):
    """The same members in another order, each with its axes in another order too."""
    random = np.random.default_rng(seed)
    members = []
    for name, centre, axes, half in parts(house):
        order = random.permutation(3)
        members.append((name, centre, axes[order] * random.choice([-1, 1], (3, 1)), half[order]))
    return frame(*(members[i] for i in random.permutation(len(members))))


def jittered(house, metres, seed):
    noise = np.random.default_rng(seed).uniform(-metres, metres, (len(house), 3))
    return Frame(
        house.names, Boxes(house.boxes.centres + noise, house.boxes.axes, house.boxes.half)
    )


def nameless(house):
    return Frame(tuple(f"Cube.{n:03}" for n in range(len(house))), house.boxes)


def floor(span, depth=0.235, spacing=0.4064, count=7, z=0.2, width=T, name="Joist"):
    """Joists along X with this clear span, between two sills on the ground."""
    length = (count - 1) * spacing
    sills = [
        box(f"Sill_{n}", x, (-T, length + T), (0, z))
        for n, x in enumerate([(-0.14, 0), (span, span + 0.14)])
    ]
    joists = [
        box(f"{name}_{n}", (-0.14, span + 0.14), at(n * spacing, width), (z, z + depth))
        for n in range(count)
    ]
    return frame(*sills, *joists)


def roof(profile, count=7, spacing=0.4, depth=0.184, z=2.0):
    """Rows of rafters whose centre lines follow (x, height above z), on two long low walls."""
    length = (count - 1) * spacing
    feet = (profile[0][0], profile[-1][0])
    walls = [
        box(f"Foundation_{n}", at(x, 0.14), (-T, length + T), (0, z)) for n, x in enumerate(feet)
    ]
    rafters = [
        stick(
            f"Rafter_{k}_{n}",
            (profile[k][0], n * spacing, z + profile[k][1]),
            (profile[k + 1][0], n * spacing, z + profile[k + 1][1]),
            depth=depth,
        )
        for k, n in product(range(len(profile) - 1), range(count))
    ]
    return frame(*walls, *rafters)
