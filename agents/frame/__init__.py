"""What frame agents are told, how their replies are read, and the two that need no model."""
