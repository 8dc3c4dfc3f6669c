"""Judges timber frames: `judging.judge` takes a `Frame` and gives a `Verdict`."""

DEFAULT_RULES = "strict"
