"""What a home agent is told, and the agents that need no model."""
