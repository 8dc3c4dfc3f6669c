"""Grows a house by rules: a main block, then wings, garages, porches and dormers, then openings.

Each rule proposes a change, which stands only if the house can still be framed. A style sets the
main block's form, and how likely each rule is. The difficulty is how many changes stand.
"""

import hashlib
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations
from random import Random
from typing import TypeVar

from .framing import lay_out
from .house import FACES, ROOFS, SPACINGS, Block, Dormer, Face, House, ImpossibleHouse, Porch, Range
from .joins import contact
from .measures import around, inset, middle, shared, size, without
from .openings import with_openings
from .porches import PorchLayout
from .styles import Style

MODULE = 0.6  # m; every block's sides are multiples of it
CHANGES = {1: (0, 0), 2: (1, 1), 3: (2, 3), 4: (4, 5), 5: (6, 8)}  # by difficulty
TRIES = 30  # proposals for each change, before the house is begun again
LONGEST = 26.0  # m over all, so that the views keep a scale that can be measured from
GARAGE_FLOOR = 0.2  # m
OVERHANG = 0.6  # m
CLEAR = 0.6  # m between a porch or dormer and whatever else is on its wall
MOST_PORCH = 0.7  # of the area indoors
HIGHEST_ATTIC = 4.0  # m
NARROWEST_YARD = 1.5  # m; a narrower gap between floors is taken for a bay with no joist

Option = TypeVar("Option")
Part = TypeVar("Part", Porch, Dormer)
Blocks = tuple[Block, ...]
Plan = tuple[Range, Range]
Rule = Callable[[Blocks, Random], Blocks]


def grow(style: Style, difficulty: int, random: Random) -> House:
    spacing = random.choice((style.spacing, SPACINGS[0], SPACINGS[1]))
    rules = _rules_for(style)
    while True:
        changes = random.randint(*CHANGES[difficulty])
        with suppress(ImpossibleHouse):
            blocks: Blocks = (_main_block(style, difficulty, random),)
            _check(blocks, spacing)
            first = [wing] * min(style.wings, difficulty - 1, changes)
            for rule in [*first, *[None] * (changes - len(first))]:
                blocks = _changed(blocks, spacing, {rule: 1} if rule else rules, random)
            blocks = _centred(_with_stairs_and_trusses(blocks, spacing, random))
            return with_openings(House(blocks, spacing, None), style.openings, random)
        spacing = SPACINGS[0]  # a tall house may need the closer studs


def massing(house: House) -> str:
    """The same for houses of the same blocks, however these are turned, roofed and arranged."""
    sizes = sorted(
        (*sorted(round(size(side) / MODULE) for side in (block.x, block.y)), block.storeys)
        for block in house.blocks
    )
    return hashlib.sha256(repr(sizes).encode()).hexdigest()


def _rules_for(style: Style) -> dict[Rule, float]:
    return {
        wing: 1 + style.wings,
        low_wing: 2,
        step: 6 if style.steps else 1,
        garage: 1.5,
        porch: 2,
        deck: 0.6,
        dormers: 3,
        overhang: 1.5,
    }


def _changed(blocks: Blocks, spacing: float, rules: dict[Rule, float], random: Random) -> Blocks:
    for rule in random.choices(list(rules), list(rules.values()), k=TRIES):
        with suppress(ImpossibleHouse):
            changed = rule(blocks, random)
            _check(changed, spacing)
            return changed
    raise ImpossibleHouse("Nothing more fits on this house.")


def _main_block(style: Style, difficulty: int, random: Random) -> Block:
    designs = [style.house(design).blocks for design in style.designs[: difficulty + 1]]
    mains = [max(blocks, key=lambda each: each.length * each.span) for blocks in designs]
    model = random.choice(mains)
    span = _length(random, 0.8 * model.span, min(1.2 * model.span, 10.2))
    longest = min(1.25 * model.length, 16.8) + (MODULE if style.wings else 0) * difficulty
    length = _length(random, max(0.7 * longest, span if style.roof == "hip" else 4.8), longest)
    along, across = (0, length), (0, span)
    ridge = model.ridge if random.random() < 0.8 else "xy".replace(model.ridge, "")
    low, high = ROOFS[style.roof]
    return Block(
        *((along, across) if ridge == "x" else (across, along)),
        ridge,
        min(random.choice(mains).storeys, 3),
        random.choice((0.8, 1.0, 1.2)),
        style.roof
        if style.roof != "hip" or difficulty < 3
        else random.choice(("hip", "hip", "gable")),
        min(
            max(round(12 * model.pitch) + random.randint(-2, 3), round(12 * low + 0.49)),
            int(12 * high),
        )
        / 12,
        style.open_plan,
    )


# The rules.


def wing(blocks: Blocks, random: Random) -> Blocks:
    """As high as the block that it leaves, so that their roofs meet in valleys."""
    host = _choose(random, [b for b in blocks if b.roof in ("gable", "hip") and not b.slab])
    face, span = random.choice(host.eaves), _length(random, 3.6, min(host.span, 7.2))
    new = _beside(host, face, _within(host.along, span, random), _length(random, 2.4, 6.6))
    return (*blocks, replace(new, storeys=host.storeys, roof=host.roof, pitch=host.pitch))


def low_wing(blocks: Blocks, random: Random) -> Blocks:
    host = _choose(random, [block for block in blocks if block.storeys > 1])
    face = random.choice(list(FACES))
    span = _length(random, 3.0, min(size(host.run(face)) - MODULE, 6.6))
    new = _beside(host, face, _within(host.run(face), span, random), _length(random, 3.0, 6.0))
    roof = "hip" if host.roof == "hip" else random.choice(("gable", "gable", "hip", "shed"))
    pitch = random.randint(3, 4 if roof == "shed" else 8) / 12
    return (
        *blocks,
        replace(new, storeys=random.randint(1, host.storeys - 1), roof=roof, pitch=pitch),
    )


def step(blocks: Blocks, random: Random) -> Blocks:
    """It goes on from a gable end, with another width, height or floor level."""
    host = _choose(random, [b for b in blocks if b.roof not in ("hip", "saltbox") and not b.slab])
    new = _at_an_end(host, _length(random, 3.6, 7.8), _length(random, 3.6, 7.2), random)
    other_floor = round(host.floor % 1.6 + 0.8, 1)
    floor = random.choice((host.floor, host.floor, other_floor))
    storeys = 1 if host.roof in ("a-frame", "gambrel") else random.randint(1, max(host.storeys, 2))
    if storeys > host.storeys:  # or its upper floor would run on into the host's attic
        floor = other_floor
    roof = "shed" if host.roof == "shed" else "gable"
    pitch = host.pitch if host.roof in ("gable", "shed") else random.randint(4, 9) / 12
    return (*blocks, replace(new, storeys=storeys, floor=floor, roof=roof, pitch=pitch))


def garage(blocks: Blocks, random: Random) -> Blocks:
    host = _choose(random, [] if any(block.slab for block in blocks) else blocks)
    span, length = _length(random, 5.4, 6.6), _length(random, 4.2, 7.2)
    face = random.choice(list(FACES))
    if face in host.ends and host.roof != "hip":
        new = _at_an_end(host, span, length, random)
    else:
        new = _beside(host, face, _within(host.run(face), span, random), length)
    pitch = min(max(host.pitch, 4 / 12), 8 / 12)
    return (*blocks, replace(new, floor=GARAGE_FLOOR, slab=True, trusses=True, pitch=pitch))


def porch(blocks: Blocks, random: Random, roofed: bool = True) -> Blocks:
    host = _choose(random, [b for b in blocks if not b.slab and b.floor < 1.5])
    likeliest: Face = "front" if roofed else "back"
    face = random.choice([*FACES, likeliest])
    if sum(each.roofed == roofed for block in blocks for each in block.porches) >= 2:
        raise ImpossibleHouse("Two are enough.")
    taken = [each.run for each in host.porches if each.face == face]
    stretch = _choose(random, _free(host, blocks, face, taken))
    run = _within(stretch, _length(random, 3.0, min(size(stretch), 9.0)), random)
    new = Porch(face, run, random.choice((1.8, 2.4) if roofed else (2.4, 3.0, 3.6)), roofed)
    return _with(blocks, host, porches=(*host.porches, new))


def deck(blocks: Blocks, random: Random) -> Blocks:
    return porch(blocks, random, roofed=False)


def dormers(blocks: Blocks, random: Random) -> Blocks:
    """One long shed dormer, or a row of gabled ones."""
    host = _choose(
        random, [b for b in blocks if b.roof == "gable" and b.pitch > 0.6 and not b.slab]
    )
    face = _choose(random, [f for f in host.eaves if all(d.face != f for d in host.dormers)])
    stretch = inset(_choose(random, _free(host, blocks, face, [])), 2 * CLEAR)
    if host.pitch * host.span / 2 > HIGHEST_ATTIC:
        raise ImpossibleHouse("With dormers, this attic would be a storey.")
    if random.random() < 0.35 and all(each.roof != "shed" for each in host.dormers):
        run = _within(stretch, _length(random, 2.4, min(size(stretch), 7.2)), random)
        return _with(blocks, host, dormers=(*host.dormers, Dormer(face, run, "shed")))
    count = random.randint(1, max(min(int(size(stretch) / 3.2), 3), 1))
    bay, width = size(stretch) / count, random.choice((2.0, 2.2, 2.4))
    if bay < width:
        raise ImpossibleHouse("There is no room for a dormer.")
    centres = (round(stretch[0] + (n + 0.5) * bay, 1) for n in range(count))
    row = (Dormer(face, _rounded(around(centre, width))) for centre in centres)
    return _with(blocks, host, dormers=(*host.dormers, *row))


def overhang(blocks: Blocks, random: Random) -> Blocks:
    host = _choose(random, [b for b in blocks if b.storeys == 2 and not b.overhang])
    return _with(blocks, host, overhang=OVERHANG)


def _with_stairs_and_trusses(blocks: Blocks, spacing: float, random: Random) -> Blocks:
    """Neither shows from outside, so neither counts as a change."""
    for n, block in enumerate(blocks):
        if block.storeys > 1 and block.length > 4.5:
            stair = round(random.uniform(*inset(block.along, 2.0)), 1)
            blocks = _with(blocks, blocks[n], stair=stair)
        if random.random() < 0.4:
            with suppress(ImpossibleHouse):
                _check(trussed := _with(blocks, blocks[n], trusses=True), spacing)
                blocks = trussed
    return blocks


# What the rules must keep to, beside what can be framed.


def _check(blocks: Blocks, spacing: float) -> None:
    house = House(blocks, spacing, None)
    tallest = max(block.storeys for block in blocks)
    # An A-frame's loft is narrower than its floor.
    tall = sum(_area(b) / (1 + (b.roof == "a-frame")) for b in blocks if b.storeys == tallest)
    if max(house.footprint) > LONGEST or (tallest > 1 and tall < sum(map(_area, blocks)) / 3):
        raise ImpossibleHouse("It is too long, or its top storey is only a turret.")
    for block in blocks:
        _check_faces(block, blocks)
    outside = [
        (layout.block, PorchLayout(layout, each))
        for layout in lay_out(house)
        for each in layout.block.porches
    ]
    plans = [(host, _plan(place)) for host, place in outside]
    roofed = sum(size(p.porch.run) * p.porch.depth for _, p in outside if p.porch.roofed)
    if roofed > MOST_PORCH * sum(map(_area, blocks)):
        raise ImpossibleHouse("It would be as much porch as house.")
    pairs = [(a, b) for (_, a), (_, b) in combinations(plans, 2)]
    pairs += [(plan, (b.x, b.y)) for host, plan in plans for b in blocks if b is not host]
    if any(_gap(*pair) < NARROWEST_YARD for pair in pairs):
        raise ImpossibleHouse("A porch runs into something.")
    gaps = [_gap((a.x, a.y), (b.x, b.y)) for a, b in combinations(blocks, 2)]
    if sum(gap < NARROWEST_YARD for gap in gaps) >= len(blocks):
        raise ImpossibleHouse("Two blocks leave a slot between them, or shut a yard in.")


def _gap(one: Plan, other: Plan) -> float:
    """Negative if they overlap."""
    return round(max(-size(shared(a, b)) for a, b in zip(one, other, strict=True)), 3)


def _check_faces(block: Block, blocks: Blocks) -> None:
    low = block.eaves[0]
    for face in FACES:
        touching = [at for other in blocks if (at := contact(block, other, *FACES[face]))]
        near = [inset(at, -CLEAR) for at in touching]
        if any(size(shared(d.run, at)) > 0 for d in block.dormers if d.face == face for at in near):
            raise ImpossibleHouse("A dormer runs into a wing.")
        runs = [*touching, *(each.run for each in block.porches if each.face == face)]
        is_under = face in block.ends and any(at[0] < block.across[0] + OVERHANG for at in runs)
        if block.overhang and (is_under or (face == low and runs)):
            raise ImpossibleHouse("Something stands under an overhang.")
    if block.roof == "a-frame" and any(each.face in block.eaves for each in block.porches):
        raise ImpossibleHouse("An A-frame's side has no wall for a door.")
    for each in (each for each in block.porches if each.roofed):
        has_no_wall = block.roof == "a-frame" or (block.roof == "saltbox" and each.face != low)
        is_under_hip = block.roof == "hip" and block.storeys == 1 and each.face in block.ends
        if has_no_wall or is_under_hip:
            raise ImpossibleHouse("There is no wall for this porch's roof to lean on.")


def _plan(place: PorchLayout) -> Plan:
    out = place.between(0, place.porch.depth)
    return (place.porch.run, out) if place.ridge == "x" else (out, place.porch.run)


# Choosing and placing.


def _choose(random: Random, options: Sequence[Option]) -> Option:
    if not options:
        raise ImpossibleHouse("There is no place for it.")
    return random.choice(options)


def _length(random: Random, least: float, most: float) -> float:
    first, last = math.ceil(least / MODULE - 1e-6), math.floor(most / MODULE + 1e-6)
    return round(_choose(random, range(first, last + 1)) * MODULE, 1)


def _within(run: Range, length: float, random: Random) -> Range:
    """Flush with an end, in the middle, or anywhere."""
    if (spare := size(run) - length) < -1e-6:
        raise ImpossibleHouse("It is longer than its wall.")
    anywhere = random.randint(0, int(spare / MODULE + 1e-6)) * MODULE
    start = run[0] + random.choice((0, spare, spare / 2, anywhere))
    return _rounded((start, start + length))


def _beside(host: Block, face: Face, run: Range, length: float) -> Block:
    """A plain block that joins this face by its end."""
    axis, side = FACES[face]
    wall = host.position(face)
    out = _rounded((wall, wall + length) if side else (wall - length, wall))
    x, y = (out, run) if axis == "x" else (run, out)
    return Block(x, y, axis, floor=host.floor)


def _at_an_end(host: Block, span: float, length: float, random: Random) -> Block:
    """It shares at least half of the narrower one's end."""
    shift = random.choice((-3, -2, 2, 3)) * MODULE
    start = random.choice((host.across[0], host.across[1] - span)) + random.choice(
        (0, shift, shift)
    )
    run = _rounded((start, start + span))
    if size(shared(run, host.across)) < max(min(span, host.span) / 2, 2.4):
        raise ImpossibleHouse("The two hardly meet.")
    return _beside(host, random.choice(host.ends), run, length)


def _free(host: Block, blocks: Blocks, face: Face, taken: list[Range]) -> list[Range]:
    touching = [at for other in blocks if (at := contact(host, other, *FACES[face]))]
    return without(host.run(face), [inset(at, -CLEAR) for at in (*touching, *taken)], least=2.9)


def _with(blocks: Blocks, host: Block, **changes: object) -> Blocks:
    return tuple(replace(block, **changes) if block is host else block for block in blocks)  # type: ignore[arg-type]


def _centred(blocks: Blocks) -> Blocks:
    shifts = {
        axis: -middle((min(ends := [e for b in blocks for e in getattr(b, axis)]), max(ends)))
        for axis in "xy"
    }
    return tuple(_moved(block, shifts) for block in blocks)


def _moved(block: Block, shifts: dict[str, float]) -> Block:
    def along(run: Range, axis: str) -> Range:
        return _rounded((run[0] + shifts[axis], run[1] + shifts[axis]))

    def on_its_face(parts: Sequence[Part]) -> Iterator[Part]:
        for part in parts:
            yield replace(part, run=along(part.run, "xy".replace(FACES[part.face][0], "")))

    return replace(
        block,
        x=along(block.x, "x"),
        y=along(block.y, "y"),
        stair=None if block.stair is None else round(block.stair + shifts[block.ridge], 3),
        porches=tuple(on_its_face(block.porches)),
        dormers=tuple(on_its_face(block.dormers)),
    )


def _rounded(run: Range) -> Range:
    return round(run[0], 3) + 0.0, round(run[1], 3) + 0.0


def _area(block: Block) -> float:
    return block.length * block.span
