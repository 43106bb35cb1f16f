"""The full-screen player."""
