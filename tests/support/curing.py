"""Does to a house what a finding's cure says."""

import re

import numpy as np
from frames import adding, at, box, changed, parts


def _pattern(finding):
    return "|".join(map(re.escape, finding.members))


def with_the_section(house, finding):
    """Each member keeps its top face. None if the cure names no section."""
    if not (said := re.search(r"se (\d+) × (\d+) mm", finding.fix)):
        return None
    width, depth = (int(side) / 2000 for side in said.groups())

    def resized(centre, axes, half):
        length, *sides = np.argsort(-half, kind="stable")
        upright = abs(axes[length, 2]) > 0.99
        deep, wide = sides if upright else sorted(sides, key=lambda k: -abs(axes[k, 2]))
        size = half.copy()
        size[wide], size[deep] = width, depth
        drop = axes[deep] * np.sign(axes[deep, 2]) * (depth - half[deep]) * (not upright)
        return centre - drop, axes, size

    return changed(house, _pattern(finding), resized)


def with_the_posts(house, finding):
    """From the ground, evenly along each member. None if the cure asks for no supports."""
    if not (said := re.search(r"at most ([\d.]+) m apart", finding.fix)):
        return None
    posts = []
    for name, centre, axes, half in parts(house):
        if name in finding.members:
            way = axes[half.argmax()] * half.max()
            bays = int(np.ceil(2 * np.linalg.norm(way[:2]) / float(said[1])))
            under = np.abs(axes[:, 2]) @ half - abs(way[2])
            for n in range(1, bays):
                x, y, z = centre + way * (2 * n / bays - 1)
                posts.append(box(f"Prop_{name}_{n}", at(x, 0.14), at(y, 0.14), (0, z - under)))
    return adding(house, *posts)
