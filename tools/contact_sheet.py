"""Remakes docs/images/styles.png: one starter house of each style."""

import io
from pathlib import Path

from housewright.builder.styles import STYLES
from housewright.drawing.views import draw_view
from housewright.taskpack.frame.generated import slug, starter_frame
from PIL import Image, ImageDraw, ImageFont

COLUMNS, CELL, CAPTION = 5, 400, 28
COMPLEXITY = {"Carriage House": 3, "Ranch": 4, "Split Level": 5, "Z Plan": 3}  # else 2


def main() -> None:
    rows = -(-len(STYLES) // COLUMNS)
    sheet = Image.new("RGB", (COLUMNS * CELL, rows * (CELL + CAPTION)), "white")
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(22)
    for n, style in enumerate(STYLES):
        task_id = f"starter-{slug(style)}-{COMPLEXITY.get(style.name, 2)}"
        view = Image.open(io.BytesIO(draw_view(starter_frame(task_id), "top"))).convert("RGB")
        x, y = n % COLUMNS * CELL, n // COLUMNS * (CELL + CAPTION)
        sheet.paste(view.resize((CELL, CELL), Image.Resampling.LANCZOS), (x, y))
        pen.text((x + CELL / 2, y + CELL), task_id, "black", font, anchor="mt")
    sheet.quantize(64).save(Path(__file__).parents[1] / "docs/images/styles.png", optimize=True)


if __name__ == "__main__":
    main()
