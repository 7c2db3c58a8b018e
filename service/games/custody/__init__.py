"""Where each card of the deck is, in any game: readings, repairs, cards out of turn, the stub, and holds.

A game keeps a `Custody` in its state and describes its round as a `DealProgress`. It hands these modules the deck's
commands, observations and events, and decides only who gets which card.
"""
