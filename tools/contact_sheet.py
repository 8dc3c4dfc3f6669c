"""Remakes docs/images/styles.png and views.png, from the fixed test set."""

import io
from pathlib import Path

from housewright.drawing.clad import PLAN_TOP, WIDTH
from housewright.taskpack.frame.generated import fixed_test_set
from PIL import Image, ImageDraw, ImageFont

IMAGES = Path(__file__).parents[1] / "docs/images"
COLUMNS, ROWS, CELL, CAPTION = 5, 5, (400, 195), 30  # a column for each difficulty
SHOWN = 8  # the task whose views are shown


def view(task_id: str, name: str) -> Image.Image:
    return Image.open(io.BytesIO(fixed_test_set().view(task_id, name))).convert("RGB")


def main() -> None:
    ids = list(fixed_test_set().styles())
    sheet = Image.new("RGB", (COLUMNS * CELL[0], ROWS * (CELL[1] + CAPTION)), "white")
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(20)
    for n, task_id in enumerate(ids[: COLUMNS * ROWS]):
        x, y = n % COLUMNS * CELL[0], n // COLUMNS * (CELL[1] + CAPTION)
        perspective = view(task_id, "top").crop((0, 0, WIDTH, PLAN_TOP))
        sheet.paste(perspective.resize(CELL, Image.Resampling.LANCZOS), (x, y))
        pen.text((x + CELL[0] / 2, y + CELL[1]), task_id, "black", font, anchor="mt")
    sheet.quantize(128).save(IMAGES / "styles.png", optimize=True)

    views = Image.new("RGB", (2 * WIDTH, WIDTH), "white")
    for name, place in {"top": (0, 0), "front": (WIDTH, 0), "right": (WIDTH, WIDTH // 2)}.items():
        views.paste(view(ids[SHOWN], name), place)
    views.quantize(128).save(IMAGES / "views.png", optimize=True)


if __name__ == "__main__":
    main()
