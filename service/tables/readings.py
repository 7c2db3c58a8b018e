"""A device's readings as a game's observations. It is pure, so a simulation can run parsers and games with no port."""

from hardware.readings import Deck, Face, Pulled, Reading, Trouble
from service.games.cards import UNKNOWN
from service.games.observations import CardRead, DeckReady, FaceRead, Fault, Observation


def observation_of(reading: Reading) -> Observation | None:
    """None for a reading that does not concern the game, such as noise."""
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
