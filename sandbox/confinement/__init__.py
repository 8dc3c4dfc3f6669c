"""What a script may touch, and how each system enforces that."""
