"""The home track: the environment, an episode, a batch of them, and scoring answers from a file."""
