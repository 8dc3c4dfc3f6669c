"""The report on home episodes."""
