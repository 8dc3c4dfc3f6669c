"""From a file or a reply to a plan or a ground truth."""
