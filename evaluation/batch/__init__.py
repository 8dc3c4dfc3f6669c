"""Runs agents × tasks × samples, and resumes."""
