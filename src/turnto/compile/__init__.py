"""Turn sentences and rules into a Program."""
