"""Thin operators: read properties, call one function, report."""
