"""A book as its author wrote it, and the author's answers."""
