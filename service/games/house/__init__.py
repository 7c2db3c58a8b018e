"""Games against the house. Each is a file: `definition` is its language, and one engine deals them all."""
