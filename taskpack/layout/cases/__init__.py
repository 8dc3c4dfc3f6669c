"""The 20 cases, a file each."""
