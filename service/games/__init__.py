"""The rules of the games: pure functions, with no I/O, clock or randomness."""

DEFAULT_GAME = "three_card_draw"
"""What a command means when it names no game."""
