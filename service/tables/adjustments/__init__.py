"""Money that moves outside ordinary play. Each kind has a planner, and all go through `path`."""
