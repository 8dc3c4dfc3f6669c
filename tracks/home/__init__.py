"""The home track: a request, tools to look at a smart home, and commands to score."""
