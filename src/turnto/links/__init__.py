"""What the links alone show."""
