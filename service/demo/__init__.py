"""A ready pit with simulated shoes. Everything but the cards and the people is the real service."""
