"""Asking for a floor plan, and reading the reply."""
