"""Floor plans in; a score and findings out."""
