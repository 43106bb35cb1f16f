"""The one intermediate form, and what can be worked out about it."""
