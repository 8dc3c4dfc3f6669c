"""The briefs of the layout track, and users' own."""
