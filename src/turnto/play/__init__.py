"""Run a Program: this defines what one means."""
