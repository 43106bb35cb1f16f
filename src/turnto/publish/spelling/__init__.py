"""Written rules, put into words for a reader with a pencil."""
