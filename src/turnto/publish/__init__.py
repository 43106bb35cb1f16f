"""Make editions of a book."""
