"""Tasks and verdicts from a server with DreamHouse's API: ours, or its own."""
