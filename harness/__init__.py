"""Episodes, workshops and run folders: the code that every front door calls."""
