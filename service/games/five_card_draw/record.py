"""A finished hand in full: its history, its pots and every seat's cards.

The seats' nets, the rake and the pot left for the next hand add up to the pot that the hand before left.
"""

from service.games.cards import UNKNOWN
from service.games.five_card_draw.deck import readings, received
from service.games.five_card_draw.events import DeclaredOpen, HandMucked, SeatActed, SeatDrew, SeatFolded
from service.games.five_card_draw.narration import as_shown
from service.games.five_card_draw.ranking import arranged, hand_name
from service.games.five_card_draw.rules import HAND, chips
from service.games.five_card_draw.settlement import HandSettlement, settle
from service.games.five_card_draw.state import FiveCardState, PokerSeat
from service.games.five_card_draw.view import award_json
from service.games.game import HandCard, HandLine, Json
from service.games.shapes import Fields, Record, SeatRecord, with_own

_MOVES = {each.type for each in (SeatActed, SeatDrew, SeatFolded, HandMucked, DeclaredOpen)}


def _outcome(seat: PokerSeat, settlement: HandSettlement | None) -> str:
    if settlement is None:
        return "void"
    if settlement.is_winner(seat):
        return "win"
    if seat.out:
        return {"folded": "fold", "mucked": "muck", "fouled": "foul", "false_openers": "false openers"}[seat.out]
    return "pass" if settlement.play.unopened else "lose"


def _seat(state: FiveCardState, seat: PokerSeat, settlement: HandSettlement | None) -> SeatRecord:
    dealt, drawn = received(state, seat.number)
    net = settlement.net(seat) if settlement else 0
    low = state.rules.low
    common = SeatRecord(seat=seat.number, staked=seat.staked, net=net, paid_net=net, outcome=_outcome(seat, settlement))
    own = {
        "stack": seat.stack + seat.staked + net,
        "won": settlement.won(seat) if settlement else 0,
        "drew": None if seat.discarded is None else seat.drew,
        "ace": seat.ace,
        "shown": arranged(seat.shown, low) or None,
        "shown_by": seat.shown_by or None,
        "hand": hand_name(seat.shown, low) if seat.shown else None,
        "dealt": list(dealt),
        "drawn": list(drawn),
    }
    return with_own(common, own)


def record(state: FiveCardState) -> Record | None:
    if state.status is None or state.before_deal is None:
        return None
    settlement = settle(state) if state.status == "finished" else None
    play = settlement.play if settlement else state.play
    common = Record(
        status=state.status,
        reason=state.void_reason,
        staked=sum(seat.staked for seat in play.dealt) if settlement else 0,
        house_net=settlement.rake if settlement else 0,
        seats=[_seat(state, seat, settlement) for seat in play.seats.values() if seat.dealt_in],
        corrections=[],
        cash=state.rules.cash,
    )
    own = {
        "variant": state.rules.variant,
        "button": play.button,
        "opener": play.opener,
        "carried_in": state.before_deal.pot,
        "carried_out": settlement.carried if settlement else state.before_deal.pot,
        "chip_moves": list(play.chip_moves),
        "history": list(play.history),
        "pots": [award_json(award) for award in settlement.awards] if settlement else [],
        "deck": list(readings(state.custody)),
        "burned": sorted(state.custody.burned),
        "readings_set_aside": state.custody.set_aside,
    }
    return with_own(common, own)


def conceal(full: Record) -> Record:
    seats = [with_own(seat, {"dealt": None, "drawn": None}) for seat in full["seats"]]
    return with_own(full, {"deck": None, "seats": seats})


def _cards(seat: Json) -> list[HandCard]:
    """Gives the hand as shown and then its discards, or else all that the seat received."""
    dealt = seat["dealt"] or []
    drawn = seat["drawn"] or []
    shown = seat["shown"]
    if not shown:
        cards = [(card, "") for card in dealt or [UNKNOWN] * HAND] + [(card, "drawn") for card in drawn]
        return [HandCard(card, "unobserved" if card == UNKNOWN else "read", note) for card, note in cards]
    typed = set(shown) - {*dealt, *drawn} if seat["shown_by"] == "typed" else set()
    return [
        *(HandCard(card, "typed" if card in typed else "read", "drawn" if card in drawn else "") for card in shown),
        *(HandCard(card, "read", "discard") for card in dealt if card != UNKNOWN and card not in shown),
    ]


def _story(full: Fields, seat: Json) -> str:
    own = f"Seat {seat['seat']} "
    moves = [
        step["text"].removeprefix(own).removesuffix(".")
        for step in full["history"]
        if step.get("seat") == seat["seat"] and step["event"] in _MOVES
    ]
    ending = {"win": f"wins {chips(seat['won'])}", "foul": "fouled", "false openers": "false openers"}
    parts = ["button" if seat["seat"] == full["button"] else None, *moves, seat["hand"], ending.get(seat["outcome"])]
    text = as_shown("; ".join(part for part in parts if part), full["cash"])
    return text[:1].upper() + text[1:]


def hands(full: Fields) -> list[HandLine]:
    return [HandLine(seat["seat"], _cards(seat), _story(full, seat), seat["net"]) for seat in full["seats"]]
