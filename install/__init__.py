"""`setup` and `doctor`: fetches what is not ours to ship, and checks all that a run needs."""
