"""Turns a device's readings into a game's observations, with no I/O, so that a simulation can do it too."""

from hardware.readings import Deck, Face, Pulled, Reading, Trouble
from service.games.cards import UNKNOWN
from service.games.observations import CardRead, DeckReady, FaceRead, Fault, Observation


def observation_of(reading: Reading) -> Observation | None:
    """Gives what a reading tells the game, or None if it does not concern the game, as with noise."""
    match reading:
        case Pulled(card):
            return CardRead(card or UNKNOWN)
        case Face(card, cards_since):
            return FaceRead(card, cards_since)
        case Deck(order):
            return DeckReady(order)
        case Trouble(code, message):
            return Fault(code, message)
    return None
