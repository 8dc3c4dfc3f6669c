"""Runs that are already on disk: reading them, and judging them again."""
