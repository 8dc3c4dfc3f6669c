"""Frame tasks: from a `.dhpack`, from folders, or from the starter pack."""
