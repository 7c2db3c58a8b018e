"""The pit's side of the service: the floor's figures, chip counts and the change of shift."""
