"""Five-card draw, played between players. One hand is one round."""
