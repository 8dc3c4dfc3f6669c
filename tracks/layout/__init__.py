"""The layout track: ask for a floor plan, and score it against the brief."""
