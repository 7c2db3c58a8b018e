"""Bundles and checkpoints: a venue's disclosed history in one signed ZIP file, described in docs/formats.md."""
