"""How like its task's envelope a frame is, in three dimensions. docs/likeness.md has the method."""
