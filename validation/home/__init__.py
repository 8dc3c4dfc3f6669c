"""Smart-home commands: reading them, their reward, and what went wrong."""
