"""A likeness with its words: what differs, in the views' coordinates.

A missing part is placed only to the metre, so that hints cannot stand in for the views.
"""

import math
from collections.abc import Iterator
from itertools import chain, islice

import numpy as np

from ..geometry.arrays import Floats
from ..verdict import Likeness
from .comparison import (
    HEIGHT_TOLERANCE,
    LENGTH_TOLERANCE,
    PITCH_TOLERANCE,
    THRESHOLD,
    Differences,
    Target,
)
from .exterior import Apertures, Exterior

MOST_TOLD = 3
DOOR_SILL = 0.25  # m; a door's may be its sole plate
CLEAR_GAIN, CLOSE_FIT = 0.1, 0.85  # of the walls' and openings' mean match, to advise a turn
# Each takes a point as a row vector.
TURNS = {
    "The plan is mirrored: swap its left and right (x becomes -x).": ((-1, 0), (0, 1)),
    "The plan is mirrored: swap its front and back (y becomes -y).": ((1, 0), (0, -1)),
    "The house faces the wrong way: give it a half turn.": ((-1, 0), (0, -1)),
    "The house faces the wrong way: turn it a quarter anticlockwise, seen from above.": (
        (0, 1),
        (-1, 0),
    ),
    "The house faces the wrong way: turn it a quarter clockwise, seen from above.": (
        (0, -1),
        (1, 0),
    ),
    "The plan is mirrored: swap x and y.": ((0, 1), (1, 0)),
    "The plan is mirrored: x becomes -y, and y becomes -x.": ((0, -1), (-1, 0)),
}


def likeness(target: Target, built: Exterior) -> Likeness:
    found = target.differences(built)
    score = math.floor(found.score * 1000 + 1e-6) / 1000
    parts = {name: round(part, 3) for name, part in found.parts.items()}
    hint = "" if score >= THRESHOLD else _turn(target, found) or _hint(target, found)
    return Likeness(score=score, threshold=THRESHOLD, alike=not hint, parts=parts, hint=hint)


def _hint(target: Target, found: Differences) -> str:
    if not len(found.built.edges):
        return "The members make no floor with walls, so there is no house to compare."
    faults = list(
        dict.fromkeys(chain(_walls(target, found), _roof(target, found), _openings(target, found)))
    )
    more = [f"And {len(faults) - MOST_TOLD} more: look at the views again."] * (
        len(faults) > MOST_TOLD
    )
    return " ".join([*islice(faults, MOST_TOLD), *more])


def _turn(target: Target, found: Differences) -> str:
    own, best, advice = found.parts, 0.0, ""
    if (least := (own["walls"] + own["openings"]) / 2 + CLEAR_GAIN) > 1:
        return ""
    wanted = target.exterior.bounds
    plan = Exterior(found.built.edges, found.built.roof[:0], found.built.openings)
    for words, matrix in TURNS.items():
        turned = plan.mapped(np.array(matrix, float), np.zeros(2))
        if np.allclose(np.ptp(turned.bounds, axis=0), np.ptp(wanted, axis=0), rtol=0.04):
            turned = target.laid_over(turned)
            parts = target.walls(turned.edges).matches, target.openings(turned.openings).matches
            fit = sum(float(part.mean()) if len(part) else 1 for part in parts) / 2
            if fit > max(least, CLOSE_FIT, best):
                best, advice = fit, words
    return advice


def _walls(target: Target, found: Differences) -> Iterator[str]:
    points, errors, edges = target.points, found.walls, target.exterior.edges
    worst_first = np.argsort(errors.matches, kind="stable")
    worst_first = worst_first[errors.matches[worst_first] < THRESHOLD]
    for n in worst_first[np.sort(np.unique(points.edge[worst_first], return_index=True)[1])]:
        height, distance, step = points.height[n], errors.distance[n], errors.step[n]
        if not points.walled[n] and distance > LENGTH_TOLERANCE:
            floor = min(
                (each for each in target.envelope.floors if each.kind != "storey"),
                key=lambda each: math.dist(points.place[n], (np.mean(each.x), np.mean(each.y))),
            )
            middle = _near((sum(floor.x) / 2, sum(floor.y) / 2))
            yield f"The {floor.kind} around {middle} is missing or the wrong size."
        elif distance <= LENGTH_TOLERANCE:
            off = f"{abs(step):.1f} m {_way(step, 'higher', 'lower')}"
            yield f"A floor should be at z = {height:.1f} m; the nearest is {off}."
        else:
            start, end = edges.ends[points.edge[n]]
            side, gap = _side((end - start)[::-1] * (1, -1)), f"{min(distance, 99):.1f} m"
            wall = f"the {side} wall at {_near(points.place[n])}"
            yield f"On the floor at z = {height:.1f} m, {wall} is {gap} from yours."
    if len(errors.strays):
        yield f"The reference has no floor at {_near(errors.strays[0])}."


def _roof(target: Target, found: Differences) -> Iterator[str]:
    errors = found.roof
    wrong = errors.judged & (errors.matches < THRESHOLD)
    planes, areas = np.unique(target.plane[wrong], return_counts=True)
    told = set()
    for plane in planes[np.argsort(-areas, kind="stable")]:
        cells = wrong & (target.plane == plane)
        places = target.places(cells)
        place = _near(places[np.linalg.norm(places - places.mean(axis=0), axis=1).argmin()])
        if place in told:  # two slopes of one ridge would read as a contradiction
            continue
        told.add(place)
        if plane < 0:
            yield f"The reference has no roof at {place}."
            continue
        kind, built = target.envelope.roofs[plane].kind, cells & np.isfinite(errors.height)
        if built.sum() < cells.sum() / 2:
            yield f"The {kind} at {place} is missing."
            continue
        wanted, rise = target.rise[cells][0], np.median(np.nan_to_num(errors.rise[built]), axis=0)
        pitches = [float(np.linalg.norm(each)) for each in (rise, wanted)]
        gap = float(np.median((errors.height - target.height)[built]))
        if pitches[0] > 0.05 and _side(-rise) != _side(-wanted):
            ways = f"to the {_side(-wanted)}, and not to the {_side(-rise)}"
            if kind == "dormer":  # the main roof shows where there is none
                yield f"The dormer at {place} is missing, or should fall {ways}."
            else:
                yield f"Part of the {kind} near {place} should fall {ways}."
        elif abs(np.diff(np.degrees(np.arctan(pitches)))[0]) > PITCH_TOLERANCE:
            yield (
                f"The {kind} that falls to the {_side(-wanted)} rises {pitches[0]:.2f} m in a "
                f"metre, and should rise {pitches[1]:.2f} m."
            )
        elif abs(gap) > HEIGHT_TOLERANCE:
            yield f"The {kind} at {place} is {abs(gap):.1f} m too {_way(gap, 'high', 'low')}."
        else:
            yield f"The {kind} at {place} has another shape."


def _openings(target: Target, found: Differences) -> Iterator[str]:
    wanted, built, errors = target.exterior.openings, found.built.openings, found.openings
    seen = np.flatnonzero(target.visible)
    if len(missing := seen[errors.partner[seen] < 0]) > MOST_TOLD:
        yield f"{len(missing)} of the {len(seen)} doors and windows in the views are missing."
    for n, matched in sorted(zip(seen, errors.matches, strict=False), key=lambda each: each[1]):
        if (own := errors.partner[n]) < 0:
            yield f"The {_named(wanted, n)} is missing."
        elif matched < THRESHOLD:
            axis = int(abs(wanted.facing[n, 0]) > 0.5)
            offsets = {
                ("too far along +" + "XY"[axis], "too far along -" + "XY"[axis]): (
                    built.place[own] - wanted.place[n]
                )[axis],
                ("too wide", "too narrow"): built.width[own] - wanted.width[n],
                ("too high at its sill", "too low at its sill"): built.sill[own] - wanted.sill[n],
                ("too high at its head", "too low at its head"): built.head[own] - wanted.head[n],
            }
            words, offset = max(offsets.items(), key=lambda each: abs(each[1]))
            yield f"The {_named(wanted, n)} is {abs(offset):.1f} m {_way(offset, *words)}."
    for n in errors.extra:
        yield f"The reference has no {_named(built, n)}."


def _named(openings: Apertures, n: int) -> str:
    kind = "door" if openings.sill[n] < DOOR_SILL else "window"
    axis = int(abs(openings.facing[n, 0]) > 0.5)
    height = openings.floor[n] + (openings.sill[n] + openings.head[n]) / 2
    place = f"{'xy'[axis]} = {round(openings.place[n, axis])}, z = {round(height)}"
    return f"{kind} in the {_side(openings.facing[n])} view near {place}"


def _side(way: Floats) -> str:
    return (
        _way(way[0], "right", "left")
        if abs(way[0]) > abs(way[1])
        else _way(way[1], "back", "front")
    )


def _way(value: float, positive: str, negative: str) -> str:
    return positive if value > 0 else negative


def _near(place: Floats | tuple[float, float]) -> str:
    return f"({round(place[0])}, {round(place[1])})"
