"""Frames in a batch: the track, and the work that it sends to the pool."""
