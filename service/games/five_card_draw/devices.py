"""What the shoe, the shuffler, the camera and the clock mean for a hand.

A card or an order that may belong to the next hand is sealed. A hold names the position of the card that caused it,
never the one that it repeats: that would tell which seat has a card whose twin was passed through the shoe.
"""

from service.games.cards import DECK, UNKNOWN, Card
from service.games.five_card_draw import moves, showdown
from service.games.five_card_draw.clock import timed
from service.games.five_card_draw.deck import is_counted, surplus, was_read_before
from service.games.five_card_draw.repairs import DEALER_MAY_RESUME
from service.games.five_card_draw.state import TURNS, State
from service.games.game import Context, Event, alert
from service.games.observations import CardRead, DeckReady, FaceRead, Fault, Observation, Seen, Tick

_BAD_DECK = ("foreign_card", "short_deck", "long_deck")
_MOST_READINGS = 2 * len(DECK)  # a babbling shoe must not fill the ledger


def _takes_cards(state: State) -> bool:
    """Whether a card that leaves the deck now belongs to this hand."""
    if state.play.stage == "showdown":
        return not state.revealed and surplus(state) < 0
    return state.play.stage in (*TURNS, "openers")


def _needs_supervisor(state: State) -> bool:
    return state.hold is not None and state.hold.code not in DEALER_MAY_RESUME


def _doubts(state: State, position: int, card: Card) -> list[Event]:
    if not is_counted(state) or _needs_supervisor(state) or card == UNKNOWN:
        return []
    order = state.deck.order
    if was_read_before(state.deck.read, position, card):
        message = f"Card {position} had been read already."
        detail = f"{card} was read again as card {position}."
        return [showdown.held("duplicate_card", message), alert("duplicate_card", message, after_round=detail)]
    if position <= len(order) and order[position - 1] != card:
        detail = f"The shoe read {card} where the shuffler had {order[position - 1]}."
        return showdown.mismatch(f"The shoe and the shuffler disagree about card {position}.", None, detail)
    return []


def _card_read(state: State, card: Card) -> list[Event]:
    if len(state.deck.read if _takes_cards(state) else state.strays) >= _MOST_READINGS:
        return []
    if not _takes_cards(state):
        return [Event("card_out_of_turn", {}, {"card": card})]
    return [Event("card_read", {"card": card}), *_doubts(state, len(state.deck.read) + 1, card)]


def _face_read(state: State, card: Card, cards_since: int) -> list[Event]:
    if cards_since < len(state.strays):
        return [Event("face_out_of_turn", {"position": len(state.strays) - cards_since}, {"card": card})]
    position = len(state.deck.read) + len(state.strays) - cards_since
    if position < 1 or state.deck.read[position - 1] != UNKNOWN or state.revealed:
        return []
    return [Event("face_read", {"position": position, "card": card}), *_doubts(state, position, card)]


def _deck_ready(state: State, order: tuple[Card, ...]) -> list[Event]:
    if order and sorted(order) != sorted(DECK):
        return _fault(state, Fault("foreign_card", "The shuffler’s deck is not the 52 cards."))
    # Straight after a deal that had no order, nobody can say whether the deck is this hand's or the next one's.
    if order and state.play.stage in TURNS and not (state.deck.order or state.play.had_action or state.deck.read):
        return [Event("order_dropped", {})]
    return [Event("deck_ready", {}, {"order": list(order)})]


def _holds(state: State, fault: Fault) -> bool:
    """Apart from a bad deck, a fault holds the table only while it could have touched this hand's cards."""
    if fault.code in _BAD_DECK:
        return True
    still_to_draw = state.play.stage in ("first_bets", "openers", "drawing")
    if fault.code == "jam":
        return still_to_draw
    return is_counted(state) and (still_to_draw or (surplus(state) < 0 and _takes_cards(state)))


def _fault(state: State, fault: Fault) -> list[Event]:
    events = [alert(*fault)] if fault.code in _BAD_DECK else []
    if state.next_order:  # the deck may have been changed, or a newer order missed
        events.append(Event("order_dropped", {}))
    if _holds(state, fault) and not _needs_supervisor(state):
        return [showdown.held(*fault), *events]
    if fault.code in ("restart", "write_failed") and state.clock.deadline_ms is not None:
        return [Event("clock_reset", {}), *events]
    return events


def _tick(state: State, now_ms: int) -> list[Event]:
    if state.clock.deadline_ms is None or now_ms < state.clock.deadline_ms:
        return []
    if state.rules.timeouts == "automatic":
        return moves.timed_out(state)
    return [Event("time_ran_out", {"seat": state.play.turn})]


def observe(state: State, observation: Observation, context: Context) -> list[Event]:
    match observation:
        case CardRead(card):
            events = _card_read(state, card)
        case FaceRead(card, cards_since):
            events = _face_read(state, card, cards_since)
        case DeckReady(order):
            events = _deck_ready(state, order or ())
        case Fault():
            events = _fault(state, observation)
        case Seen():
            events = showdown.seen(state, observation)
        case Tick():
            events = _tick(state, context.now_ms)
    return timed(events, context)
