"""Rectilinear plans of any outline, made with no thought for how they could be framed."""

from random import Random

from plans import moved

KINDS = ("LivingRoom", "Bedroom", "Kitchen", "Office", "DiningRoom", "Hallway")


def divided(rect, dice):
    x, y, width, depth = rect
    if max(width, depth) < dice.uniform(4.8, 8):
        return [rect]
    cut = round(dice.uniform(2.3, max(width, depth) - 2.3), dice.choice((1, 1, 2)))
    if width > depth:
        halves = (x, y, cut, depth), (x + cut, y, width - cut, depth)
    else:
        halves = (x, y, width, cut), (x, y + cut, width, depth - cut)
    return [each for half in halves for each in divided(half, dice)]


def odd_plan(seed):
    """One to three levels, each divided afresh, with rooms left out, thick walls or a turn."""
    dice, rooms = Random(seed), []
    x, y, width, depth = 0, 0, round(dice.uniform(6, 16), 1), round(dice.uniform(5, 12), 1)
    gap = dice.choice((0, 0, 0.1, 0.2))
    for level in range(dice.choice((1, 2, 2, 3))):
        rects = divided((x, y, width, depth), dice)
        last = rects.pop(dice.choice((0, -1))) if len(rects) > 3 and dice.random() < 0.6 else None
        kinds = [dice.choice(KINDS) for _ in rects]
        if last and dice.random() < 0.4:
            rects, kinds = [*rects, last], [*kinds, "Balcony"]
        for (left, low, wide, deep), kind in zip(rects, kinds, strict=True):
            rect = [left, low, wide - gap, deep - gap]
            rooms.append({"id": f"room{len(rooms)}", "type": kind, "rect": rect, "level": level})
        if dice.random() < 0.6:
            less = [round(dice.uniform(-0.6, side - 4.5), 1) * dice.choice((0, 1)) for side in (width, depth)]  # fmt: skip
            x, y = x + less[0] * dice.choice((0, 0.5, 1)), y + less[1] * dice.choice((0, 1))
            width, depth = width - less[0], depth - less[1]
    return moved({"rooms": rooms}, dice.choice((0, 0, 0, 30)), (3, -7))
