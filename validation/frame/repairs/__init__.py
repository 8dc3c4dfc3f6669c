"""Changes to a frame that may cure a finding, and the search for one that does."""
