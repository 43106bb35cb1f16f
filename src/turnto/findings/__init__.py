"""What a check can find, and how it is worded."""
