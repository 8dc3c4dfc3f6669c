"""Judges timber frames: `rules.judge` takes a `Frame` and gives a `Verdict`."""

DEFAULT_RULES = "strict"
