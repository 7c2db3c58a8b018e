"""Money that moves outside ordinary play. Each kind of adjustment has a planner, and all go through `workflow.py`."""
