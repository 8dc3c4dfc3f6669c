"""What the checks share: who touches whom, what carries what, and over which spans."""
