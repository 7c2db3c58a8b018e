"""What the service keeps for cameras: their tokens, layouts, permits and pictures."""
