"""A floor plan in the scene."""
