"""Three Card Draw Poker, played against the house."""
