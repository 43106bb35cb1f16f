"""Work out the odds, exactly or by simulation."""
