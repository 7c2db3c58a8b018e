"""The deck's events as sentences. None names a card that was sealed."""

from service.games.cards import UNKNOWN
from service.games.custody import events

_REPAIRED = {"read_twice": "was read twice", "missed": "was missed by the shoe", "burned": "is burned"}


def narrate(event: events.DeckEvent) -> str:
    match event:
        case events.CardLeftShoe():
            return "A card leaves unread." if event.card == UNKNOWN else f"The shoe reads {event.card}."
        case events.FaceNamed():
            return f"The shoe says that card {event.position} was {event.card}."
        case events.CountDoubted():
            return "A message was lost before the first card was read."
        case events.ShoeAwaited():
            return "The wait for the first card starts afresh, as the clock was set."
        case events.ShoeSilent():
            return "The shoe has read no card since the deal began."
        case events.ReadingRepaired() if event.replaced_by:
            return f"Card {event.position} is burned, and card {event.replaced_by} takes its place."
        case events.ReadingRepaired():
            return f"Card {event.position} {_REPAIRED[event.kind]}."
        case events.TableHeld():
            return f"The table is held. {event.message}"
        case events.PlayResumed():
            return "Play resumes by hand." if event.by_hand else "Play resumes."
        case events.WentByHand():
            return "The readings are set aside, and the round goes on by hand."
        case events.CardOutOfTurn():
            return "A card is pulled out of turn."
        case events.SealedFaceNamed():
            return "The shoe gives the face of a card that is not in play."
        case events.CardsTaken():
            return f"Cards pulled early are taken into the round: {' '.join(event.cards)}."
        case events.CardsDropped():
            return f"The cards pulled out of turn ({event.count}) are dropped."
        case events.DeckShuffled():
            return "The shuffler has a complete deck ready."
        case events.OrderAdopted():
            return "The shuffler gives the order of this round's deck."
        case events.OrderDoubted():
            return "After a fault, the order of the waiting deck is in doubt."
        case events.StubCountStarted():
            return "The dealer starts to count the stub through the shoe."
        case events.StubCardRead():
            return "A card of the stub is read."
        case events.StubCountCancelled():
            return "The count of the stub is given up."
        case events.StubCounted():
            return f"{event.count} cards are counted, of {event.due} due."
    raise ValueError(f"the deck has no event {event.type!r}")
