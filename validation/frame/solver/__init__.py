"""Solves the model, and reads each member's stresses and sag from the result."""
