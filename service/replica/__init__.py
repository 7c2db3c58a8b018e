"""The venue's continuous copy, from which a new server can be made. docs/replica.md has its design."""
