"""The forms of roof that a task may ask for."""

import re

FORMS = ("gable", "hip", "gambrel", "shed", "saltbox", "a-frame")


def form_named(value: object) -> str | None:
    """However it is written: ` Gable `, `Hipped roof`, `A_Frame`."""
    words = re.sub(r"[^a-z]|roof", "", str(value).lower())
    return next((f for f in FORMS if re.fullmatch(f.replace("-", "") + "(d|ped)?", words)), None)
