"""Descriptions drawn from the whole of what the builder accepts, not only from its styles."""

from contextlib import suppress

from housewright.builder.framing import lay_out
from housewright.builder.house import ROOFS, SPACINGS, Block, House, ImpossibleHouse, Openings


def any_house(random):
    wanted = random.choice(list(ROOFS)), random.choice((0, 0, 1, 2))
    while True:
        with suppress(ImpossibleHouse):
            house = _draw(random, *wanted)
            lay_out(house)
            return house


def _draw(random, roof, wings):
    def length(low, high):
        return round(random.uniform(low, high), 2)

    def pitch(roof):
        return random.uniform(*ROOFS[roof])

    main = Block(
        x=(0, length(2.4, 22)),
        y=(0, length(2.4, 20)),
        storeys=random.choice((1, 1, 2, 2, 3, 5)),
        floor=random.choice((0.75, length(0.75, 3.5))),
        roof=roof,
        pitch=pitch(roof),
        open_plan=random.random() < 0.3,
    )
    blocks = [main]
    for _ in range(0 if roof == "a-frame" else wings):
        on_side, low, reach = random.random() < 0.7, random.random() < 0.5, length(2.4, 8)
        face, far = (main.x, main.y[1]) if on_side else (main.y, main.x[1])
        start = random.choice((0, length(0, face[1])))
        across, along = (
            (start, start + length(2.4, 8.6)),
            (-reach, 0) if low else (far, far + reach),
        )
        kind = random.choice((roof, "gable", "hip", "shed"))
        blocks.append(
            Block(
                *((across, along, "y") if on_side else (along, across, "x")),
                storeys=random.choice((1, main.storeys)),
                floor=main.floor if on_side else random.choice((main.floor, length(0.75, 3))),
                roof=kind,
                pitch=random.choice((main.pitch, pitch(kind))),
                open_plan=main.open_plan,
            )
        )
    openings = Openings(length(1.5, 5), length(0.4, 1.8), length(0.4, 1.5), length(0.7, 2.8), 2)
    return House(tuple(blocks), random.choice(SPACINGS), openings)
