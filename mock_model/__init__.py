"""A local endpoint that speaks every provider's format, and fails as it is told to."""
