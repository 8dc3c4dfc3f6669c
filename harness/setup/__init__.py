"""Fetches, verifies and installs what is not ours to ship."""
