"""The flowchart of a book: its layout, and the files that it is drawn in."""
