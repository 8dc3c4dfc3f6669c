"""Runs one untrusted script behind guards. They stop accidents, not attacks."""
