"""Frames any rectilinear floor plan. Joists and trusses span along Y, between lines along X."""
