"""Runs and reports on any track: an episode, its record, a batch of them, and the report."""
