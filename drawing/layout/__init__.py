"""A floor plan as walls, doorways and labels, for the report and the viewport."""
