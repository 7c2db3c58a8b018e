"""What the shoe and the shuffler mean for the deck.

A card that may belong to the next round goes in an event's sealed part. A hold names the position of the card that
caused it, never the one that it repeats: that would let someone find a known card by passing its twin through the shoe.
"""

from service.games.alerts import AlertKind, AlertRaised
from service.games.cards import DECK, UNKNOWN, Card
from service.games.custody.events import (
    CardLeftShoe,
    CardOutOfTurn,
    CardsDropped,
    CountDoubted,
    DeckShuffled,
    FaceNamed,
    OrderAdopted,
    OrderDoubted,
    SealedFaceNamed,
    ShoeAwaited,
    ShoeSilent,
    StubCardRead,
    TableHeld,
)
from service.games.custody.holds import hold, hold_and_alert
from service.games.custody.state import Cards, Custody, DealProgress, agree
from service.games.game import Context, Event
from service.games.observations import CardRead, DeckReady, FaceRead, Fault, Observation, Tick

# A shoe with no heartbeat shows that it is dead only when no card follows the start of a deal.
FIRST_CARD_WAIT_MS = 20_000

_BAD_DECK = ("foreign_card", "short_deck", "long_deck")
_MOST_READINGS = 2 * len(DECK)  # a babbling shoe must not fill the ledger


def observe(progress: DealProgress, observation: Observation, context: Context) -> list[Event]:
    match observation:
        case CardRead(card):
            return _card_read(progress, card)
        case FaceRead():
            return _face_read(progress, observation)
        case DeckReady():
            return _deck_ready(progress, observation)
        case Fault():
            return _fault(progress, observation)
        case Tick():
            return _tick(progress.custody, observation, context.now_ms)
    return []


def _tick(custody: Custody, tick: Tick, now_ms: int) -> list[Event]:
    due_ms = deadline_ms(custody)
    if due_ms is None:
        return []
    if tick.clock_was_set:
        return [ShoeAwaited(now_ms + FIRST_CARD_WAIT_MS)]
    return [ShoeSilent()] if now_ms >= due_ms else []


def awaits_first_card(custody: Custody) -> bool:
    return custody.dealt and custody.by_shoe and not (custody.reads or custody.repairs or custody.hold)


def deadline_ms(custody: Custody) -> int | None:
    return custody.first_card_due_ms if awaits_first_card(custody) and not custody.shoe_silent else None


def _doubts(custody: Custody, card: Card, position: int) -> list[Event]:
    """Gives the hold that a newly known card calls for, if any."""
    if card == UNKNOWN or not custody.by_shoe:
        return []
    cards = custody.cards
    order = custody.order
    # Once the deck is used up, discards that were shuffled again rightly come round a second time.
    start = 0 if position <= len(DECK) else len(DECK)
    if card in cards[start : start + len(DECK)]:
        message = f"Card {position} had been read already."
        detail = f"{card} was read as card {cards.index(card, start) + 1} and as card {position}."
        return hold_and_alert(custody, AlertKind.DUPLICATE_CARD, message, after_round=detail, position=position)
    # Once the two are out of step, every later card would disagree too.
    if position <= len(order) and card != order[position - 1] and agree(cards, order):
        message = f"The shoe and the shuffler disagree about card {position}."
        detail = f"The shoe read {card} as card {position}, where the shuffler had {order[position - 1]}."
        return hold_and_alert(custody, AlertKind.CARD_MISMATCH, message, after_round=detail, position=position)
    return []


def _card_read(progress: DealProgress, card: Card) -> list[Event]:
    custody = progress.custody
    if custody.stub is not None:
        return [StubCardRead(card)] if len(custody.stub) < _MOST_READINGS else []
    if progress.takes_cards:
        if len(custody.reads) >= _MOST_READINGS:
            return []
        return [CardLeftShoe(card), *_doubts(custody, card, len(custody.cards) + 1)]
    if len(custody.strays) >= _MOST_READINGS:
        return []
    stray = CardOutOfTurn(card)
    when = "after the round had all its cards" if custody.dealt else "before the deal"
    return [stray] if custody.strays else [stray, AlertRaised(AlertKind.CARD_OUT_OF_TURN, f"A card was pulled {when}.")]


def _face_read(progress: DealProgress, reading: FaceRead) -> list[Event]:
    """Places the face of an unread card. One that comes too late is let go, and its card is asked for."""
    custody = progress.custody
    if custody.dealt and progress.takes_cards:
        not_in_play: Cards = ()
    else:
        not_in_play = custody.strays if custody.stub is None else custody.stub
    position = len(not_in_play) - reading.cards_since
    if position >= 1:
        unread = position <= len(not_in_play) and not_in_play[position - 1] == UNKNOWN
        return [SealedFaceNamed(position, reading.card)] if unread else []
    position += len(custody.reads)
    if progress.revealed or position < 1 or custody.reads[position - 1] != UNKNOWN:
        return []
    face = FaceNamed(position, reading.card)
    # The shoe counts back in its own readings, which repairs may have moved.
    moved = custody.repaired(range(1, len(custody.reads) + 1), 0)
    if position not in moved:
        return [face]
    return [face, *_doubts(custody, reading.card, moved.index(position) + 1)]


def _deck_ready(progress: DealProgress, deck: DeckReady) -> list[Event]:
    custody = progress.custody
    if deck.order is not None and sorted(deck.order) != sorted(DECK):
        return _fault(progress, Fault("foreign_card", "The shuffler’s deck is not the 52 cards."))
    # Cards pulled before a new deck came out belong to the old one.
    stale = custody.strays and not progress.cards_to_come
    events = [CardsDropped(len(custody.strays))] if stale else []
    if deck.order is None:
        return [*events, DeckShuffled()]
    # The deal may have been entered just before the dealer took its deck.
    maybe_this_deal = progress.untouched and not custody.usable_order
    if maybe_this_deal and custody.by_shoe and not custody.reads:
        return [OrderAdopted(tuple(deck.order))]
    # With no shoe to say which round it is for, it goes to the next, in doubt.
    return [*events, DeckShuffled(tuple(deck.order), doubted=maybe_this_deal)]


def _fault(progress: DealProgress, fault: Fault) -> list[Event]:
    custody = progress.custody
    code, message = fault
    # The waiting deck may have been disturbed, or swapped for one whose order was missed.
    doubt = custody.next_order and not custody.next_order_doubted
    events: list[Event] = [OrderDoubted(code)] if doubt else []
    if code in _BAD_DECK:
        return events + hold_and_alert(custody, AlertKind(code), message)
    if code == "jam":
        held = hold(custody, TableHeld(code, message, needs_supervisor=progress.cards_to_come))
        return [*events, *held, AlertRaised(AlertKind.JAM, message)]
    if code == "restored" and progress.at_stake:  # it replaces any other hold, since the round may be over and paid
        return [*events, TableHeld(code, message, needs_supervisor=True)]
    if code == "sequence_gap" and custody.by_shoe and progress.takes_cards and not custody.reads:
        # A gap shows only when the next message comes, so it may be the last round's. If not, the count will be short.
        return events if custody.doubted else [*events, CountDoubted()]
    if progress.cards_to_come and custody.by_shoe:
        return events + hold(custody, TableHeld(code, message, needs_supervisor=False))
    return events
