"""The exact odds of any house game, by counting every deal. Other folders use `analysis`; the sums start at `pricing`."""
