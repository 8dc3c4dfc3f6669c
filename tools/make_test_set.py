"""Writes a fixed test set's descriptions. A released set never changes, so name a new one.

Its seed is drawn at random and not kept.
"""

import json
import secrets
import sys

from housewright.taskpack.frame import generated

COUNT = 200

if __name__ == "__main__":
    if generated.TEST_SET.exists():
        sys.exit(f"{generated.TEST_SET} exists. Give TEST_SET and TEST_SET_PREFIX new values.")
    seed = secrets.randbelow(generated.LARGEST_SEED)
    with generated.TEST_SET.open("w", encoding="utf-8", newline="\n") as file:
        for number in range(1, COUNT + 1):
            task = generated.generate_task(number, seed=seed, split="test")
            level, style = task.constraints["difficulty"], generated.slug(task.style)
            row = {
                "id": f"{generated.TEST_SET_PREFIX}{number:03d}-{style}-{level}",
                "style": task.style,
                "difficulty": level,
                "house": json.loads(generated.described(task.house)),
            }
            print(json.dumps(row, separators=(",", ":")), file=file)
