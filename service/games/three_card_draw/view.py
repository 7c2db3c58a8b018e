"""What every role may see, with all that a tablet needs so that it holds no rules.

Cards enter only through `_dealer_shown` and `_hand_shown`, which are reached only after the reveal, and only for hands
that are turned over. Choices are offered as cards, without their payouts.
"""

from typing import cast

from service.games.cards import UNKNOWN
from service.games.game import Event, Json
from service.games.money import Money
from service.games.observations import Place
from service.games.shapes import View
from service.games.three_card_draw.checks import can_undo
from service.games.three_card_draw.deck import in_play, position_names, repaired
from service.games.three_card_draw.fitting import Fit, Verdict, known
from service.games.three_card_draw.holds import advice
from service.games.three_card_draw.narration import narrate
from service.games.three_card_draw.ranking import best_three, category, strength
from service.games.three_card_draw.settlement import Settlement, first3_hand
from service.games.three_card_draw.showdown import Showdown, must_turn_discard, showdown
from service.games.three_card_draw.state import Cards, Round
from service.games.three_card_draw.stub import count_is_due

_HIDDEN_DEALER = dict.fromkeys(("cards", "question", "best", "hand", "confirm", "camera"))
_HIDDEN_SEAT = dict.fromkeys(
    (
        *("cards", "drawn", "discard", "final", "hand", "first3_hand"),
        *("question", "prompt", "choices", "any_card", "confirm", "camera"),
        *("outcome", "bets", "net", "owed"),
    )
)
_PROMPTS = {
    "cards": "Which three cards are face up?",
    "drawn": "Which card lies crosswise?",
    "discard": "Which card is gone?",
}


def phase(state: Round) -> str:
    if state.hold:
        return "held"
    if state.revealed:
        return "showdown"
    if not state.closed:
        return "betting"
    return "dealing" if state.shoe and in_play(state) < state.deal_size else "deciding"


def _hand_name(hands: list[Cards]) -> str | None:
    names = {None if UNKNOWN in hand else category(strength(hand)).label for hand in hands}
    return names.pop() if len(names) == 1 else None


def _to_confirm(state: Round, place: Place, hands: list[Cards]) -> list[list[str]]:
    """Whole hands, any of which answers `cards` in one tap."""
    if all(UNKNOWN not in hand for hand in hands):
        return [list(hand) for hand in hands]
    answers = state.answers
    offers = (() if place in answers.overruled else answers.seen.get(place, ()), answers.earlier.get(place, ()))
    return list({frozenset(hand): list(hand) for hand in offers if len(hand) == len(hands[0])}.values())


def _camera(state: Round, place: Place) -> list[str] | None:
    return list(state.answers.overruled.get(place) or state.answers.seen.get(place, ())) or None


def _dealer_shown(state: Round, table: Showdown) -> Json:
    cards = table.dealer.cards
    best = () if UNKNOWN in cards else best_three(cards)
    asked = table.dealer_asked and not state.hold
    return {
        "cards": list(cards),
        "question": "cards" if asked else None,
        "best": list(best) or None,
        "hand": _hand_name([best]) if best else None,
        "confirm": _to_confirm(state, "dealer", [cards]) if asked else None,
        "camera": _camera(state, "dealer"),
    }


def _question(state: Round, seat: int, verdict: Verdict) -> Json:
    question, options = verdict.question, verdict.fits[::-1]
    if question == "cards":
        confirm = _to_confirm(state, seat, [fit.final for fit in options])
        return {"question": question, "prompt": _PROMPTS[question], "confirm": confirm}
    if question == "drawn":
        return {"question": question, "prompt": _PROMPTS[question], "choices": [fit.drawn for fit in verdict.fits]}
    choices = [fit.discard for fit in options if fit.discard != UNKNOWN]
    any_card = len(choices) < len(options) or must_turn_discard(state, seat)
    prompt = "Turn the discard over. Which card is it?" if any_card else _PROMPTS["discard"]
    return {"question": question, "prompt": prompt, "choices": choices, "any_card": any_card}


def _first3_name(state: Round, hand: Fit) -> str | None:
    paytables = state.rules.paytables
    if paytables.first3_on == "kept_cards" and hand.drawn:
        clear = hand.final and UNKNOWN not in (*hand.final, hand.drawn)
        return first3_hand(paytables, hand.dealt, hand.final).label if clear else None
    return _hand_name([hand.dealt])


def _hand_shown(state: Round, seat: int, verdict: Verdict) -> Json:
    hand = known(verdict.fits)
    shown = {
        "cards": list(hand.dealt),
        "drawn": hand.drawn,
        "discard": None if hand.discard == UNKNOWN else hand.discard,
        "final": list(hand.final) or None,
        "hand": _hand_name([fit.final for fit in verdict.fits]),
        "first3_hand": _first3_name(state, hand) if state.wagers[seat].first3 else None,
        "camera": _camera(state, seat),
    }
    return shown | _question(state, seat, verdict) if verdict.question and not state.hold else shown


def _bets(state: Round, seat: int, settlement: Settlement) -> list[Json]:
    """Each bet on the felt, with what to do. A push's amount is the stake that stays with the player."""
    ante, first3 = state.wagers[seat]
    play = "Draw" if state.decisions[seat] == "draw" else "In To Win"
    bets = (
        ("ante", "Ante", ante, settlement.ante_net),
        ("play", play, _play_bet(state, seat), settlement.play_net),
        ("bonus", f"{play} bonus", 0, settlement.bonus_net),
        ("first3", "First 3", first3, settlement.first3_net),
    )
    return [
        {
            "bet": bet,
            "label": label,
            "action": "pay" if net > 0 else "take" if net else "push",
            "amount": abs(net) or stake,
        }
        for bet, label, stake, net in bets
        if stake or net
    ]


def _play_bet(state: Round, seat: int) -> Money:
    return state.wagers[seat].ante if state.decisions.get(seat) in ("stand", "draw") else 0


def _seat(state: Round, seat: int, table: Showdown | None) -> Json:
    ruling, paid = state.rulings.get(seat), state.answers.paid.get(seat)
    shown: Json = {
        "seat": seat,
        **state.wagers[seat]._asdict(),
        "play": _play_bet(state, seat),
        "decision": "fold" if ruling else state.decisions.get(seat),
        "ruling": ruling,
        **_HIDDEN_SEAT,
        "paid": False,
        "paid_net": paid,
    }
    if table and seat in table.verdicts:
        shown |= _hand_shown(state, seat, table.verdicts[seat])
    if table and not state.hold and (settlement := table.settlements[seat]):
        net = settlement.net
        shown |= {"outcome": settlement.outcome, "bets": _bets(state, seat, settlement), "net": net}
        shown |= {"paid": paid == net, "owed": net - (paid or 0)}
    return shown


def _reminders(state: Round) -> list[Json]:
    due = {}
    if state.shoe_silent and state.closed and state.shoe and not state.reads:
        due["shoe_silent"] = "The shoe has read no card. Check it, or go by hand."
    if strays := len(state.between.strays):
        first = "finish this round and " if state.revealed else "" if state.wagers else "enter the wagers and "
        due["out_of_turn"] = f"Cards pulled out of turn: {strays}. If they began a deal, {first}take them in."
    unread = [str(position) for position, card in enumerate(repaired(state)[0], 1) if card == UNKNOWN]
    if unread and state.face_down and state.shoe:
        due["unread_card"] = f"Not read: card {', '.join(unread)}. Carry on: an unread card keeps its place."
    if state.doubted and state.face_down and state.shoe:
        due["check_count"] = "Check that the tablet has counted as many cards as are on the felt."
    if state.sources.order and not state.between.order and not state.closed:
        due["no_order"] = "Take a freshly shuffled deck from the shuffler."
    if count_is_due(state) and not state.face_down and state.stub is None:
        due["count_stub"] = "Count the stub."
    return [{"code": code, "message": message} for code, message in due.items()]


def _next(state: Round, table: Showdown | None) -> str | None:
    """The one obvious next command, where there is one."""
    if state.hold:
        return "resume"
    if state.stub is not None:
        return "count_stub"
    if table:
        return "finish" if table.settled else None
    if state.closed:
        ready = phase(state) == "deciding" and (state.shoe or len(state.decisions) == len(state.wagers))
        return "reveal" if ready else None
    if not state.wagers:
        return "repeat_wagers" if state.between.last_wagers else None
    return "close_bets"


def view(state: Round) -> View:
    table = showdown(state) if state.revealed else None
    hold, limits = state.hold, state.rules.limits
    repairable = state.face_down or (state.closed and hold)
    shown = {
        "phase": phase(state),
        "hold": hold._asdict() | {"advice": advice(state, hold.code)} if hold else None,
        "next": _next(state, table),
        "revealed": state.revealed,
        "unverified": state.unverified,
        "by_hand": state.by_hand,
        "default_decision": "draw" if state.shoe else None,
        "cards_read": len(repaired(state)[0]),
        "deal_size": state.deal_size if state.wagers else 0,
        "positions": position_names(state) if repairable and not state.by_hand else [],
        "out_of_turn": len(state.between.strays),
        "stub_read": None if state.stub is None else len(state.stub),
        "undo": narrate(Event(state.steps[-1].event_type, state.steps[-1].data)) if can_undo(state) else None,
        "reminders": _reminders(state),
        "limits": {"ante": list(limits.ante), "first3": list(limits.first3)},
        "last_wagers": [{"seat": seat, **wager._asdict()} for seat, wager in state.between.last_wagers.items()],
        "staked": sum(sum(wager) + _play_bet(state, seat) for seat, wager in state.wagers.items()),
        "dealer": _dealer_shown(state, table) if table else dict(_HIDDEN_DEALER),
        "seats": [_seat(state, seat, table) for seat in state.wagers],
    }
    return cast(View, shown)
