"""Draws card scenes and trains the card reader on them. Only `networks`, `batches` and `train` need torch."""
