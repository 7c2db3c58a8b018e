"""Bundles and checkpoints: a venue's released history in one signed ZIP file. The format is in docs/formats.md."""
