"""What the service keeps for cameras: their tokens, zones, looks and stills."""
