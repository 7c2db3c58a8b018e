"""The exact odds of any house game, by counting every deal. Start at `analysis`, and then `pricing`."""
