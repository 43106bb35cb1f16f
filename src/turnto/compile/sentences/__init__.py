"""Read the rules that a book states in plain sentences."""
