"""Finding and reading cards in pictures."""
