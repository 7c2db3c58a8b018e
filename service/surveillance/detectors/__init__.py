"""The statistical detectors, one to a module. `registry` lists them, and `e_values` says why they are valid."""
