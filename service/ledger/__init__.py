"""The append-only, hash-chained record. Nothing else touches the database."""
