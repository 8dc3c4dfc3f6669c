"""Boxes, intervals and graphs on NumPy arrays. Nothing here knows about houses."""
