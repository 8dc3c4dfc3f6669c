"""Keeps a script to its own folder: by the operating system, or else by Python's audit hooks."""
