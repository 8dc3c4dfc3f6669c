"""Whatever answers a prompt: models, users' functions, and the built-in agents."""
