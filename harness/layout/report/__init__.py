"""The report on a folder of floor plans."""
