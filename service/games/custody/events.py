"""The deck's events, which every game shares. A position counts from 1 at the top of the deck."""

from service.games.cards import UNKNOWN, Card
from service.games.common_events import TimedEvent
from service.games.custody.state import Cards, RepairKind
from service.games.observations import Place


class DeckEvent(TimedEvent, frozen=True):
    """An event that changes what is known of the deck."""


class CardLeftShoe(DeckEvent, frozen=True):
    """The shoe read a card of this round."""

    type = "card_read"
    card: Card  # `??` if the shoe could not say which


class FaceNamed(DeckEvent, frozen=True):
    """The shoe gave the face of a card that had left unread."""

    type = "face_read"
    position: int  # in the shoe's own readings, before any repair
    card: Card


class CountDoubted(DeckEvent, frozen=True):
    """A message from the shoe was lost before the first card was read."""

    type = "count_doubted"


class ShoeAwaited(DeckEvent, frozen=True):
    """The wait for the first card starts afresh, because the clock was set."""

    type = "shoe_awaited"
    due_ms: int


class ShoeSilent(DeckEvent, frozen=True):
    """The wait for the first card ran out."""

    type = "shoe_silent"


class ReadingRepaired(DeckEvent, frozen=True):
    """Somebody says that the card at a position was read twice, missed or burned.

    `renumbers` is never stored. It is set as a format 1 event is read, so that its hand replays to the same record.
    """

    type = "reading_repaired"
    version = 2  # version 1 had no `replaced_by`, and reads as it is
    kind: RepairKind
    position: int
    replaced_by: int | None = None  # the position of the card that took a burned one's place; None is the one after it
    renumbers: bool = False  # the reading is deleted outright, so that a later FaceNamed counts without it


class TableHeld(DeckEvent, frozen=True):
    """Play stops until somebody has checked the felt.

    `keeps_readings` is never stored. It is set as a format 1 event is read, like `ReadingRepaired.renumbers`.
    """

    type = "table_held"
    code: str
    message: str  # for the dealer, so it names no card
    needs_supervisor: bool
    position: int | None = None  # of the card that caused the hold
    seat: Place | None = None  # whose cards caused the hold
    cards: Cards = ()  # those that were entered or seen there
    keeps_readings: bool = False  # readings that disagree stand as they were read, and do not become unknown


class PlayResumed(DeckEvent, frozen=True):
    """A hold is lifted."""

    type = "play_resumed"
    by_hand: bool = False  # the readings are set aside in the same step


class WentByHand(DeckEvent, frozen=True):
    """The devices' readings are set aside for the rest of the round."""

    type = "went_by_hand"


class CardOutOfTurn(DeckEvent, frozen=True):
    """The shoe read a card that belongs to no round yet."""

    type = "card_out_of_turn"
    sealed_fields = ("card",)
    card: Card = UNKNOWN


class SealedFaceNamed(DeckEvent, frozen=True):
    """The shoe gave the face of an unread card that was out of turn, or in the stub."""

    type = "sealed_face_read"
    sealed_fields = ("card",)
    position: int  # among those cards
    card: Card = UNKNOWN


class CardsTaken(DeckEvent, frozen=True):
    """Cards that were pulled out of turn become the start of this round's deal."""

    type = "cards_taken"
    cards: Cards


class CardsDropped(DeckEvent, frozen=True):
    """The cards that were pulled out of turn will join no round."""

    type = "cards_dropped"
    count: int


class DeckShuffled(DeckEvent, frozen=True):
    """The shuffler has a complete deck ready for the next deal."""

    type = "deck_ready"
    sealed_fields = ("order",)
    order: Cards = ()  # top card first, if the shuffler reads cards
    doubted: bool = False  # the deck may be that of the deal which has just begun


class OrderAdopted(DeckEvent, frozen=True):
    """The shuffler gave the order of the deck whose deal has just begun."""

    type = "order_adopted"
    order: Cards


class OrderDoubted(DeckEvent, frozen=True):
    """After a fault, the waiting deck may no longer be in the order that the shuffler gave."""

    type = "order_doubted"
    code: str  # of the fault; empty in format 1


class StubCountStarted(DeckEvent, frozen=True):
    """The dealer starts to count the stub, which is the undealt cards, through the shoe."""

    type = "stub_count_started"


class StubCardRead(DeckEvent, frozen=True):
    """The shoe read a card of the stub. It is sealed, in case it was really the next deal."""

    type = "stub_card_read"
    sealed_fields = ("card",)
    card: Card = UNKNOWN


class StubCountCancelled(DeckEvent, frozen=True):
    """A count of the stub is given up."""

    type = "stub_count_cancelled"


class StubCounted(DeckEvent, frozen=True):
    """A count of the stub is finished."""

    type = "stub_counted"
    count: int
    due: int
    complete: bool  # the deck was found to be whole
    cards: Cards = ()  # given only once they have proved to be the rest of this round's deck
