"""The structural tests: pure functions from a `Structure` and `Limits` to findings."""
