"""Asking agents for floor plans, and scoring a folder of them."""
