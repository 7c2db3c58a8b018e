"""What every role may see. A card appears only once its player has turned it up.

At fixed limit the dealer may say how many cards a seat drew only until there is action after the draw.
"""

from service.games.cards import DECK
from service.games.custody.view import deck_view
from service.games.five_card_draw import betting, moves, openers, seating, stacks
from service.games.five_card_draw.deck import (
    can_turn_up,
    cards_taken,
    certainly_held,
    deal_names,
    deal_progress,
    is_dealing,
)
from service.games.five_card_draw.events import HandShown
from service.games.five_card_draw.narration import as_shown
from service.games.five_card_draw.pots import pots
from service.games.five_card_draw.ranking import arranged, hand_name
from service.games.five_card_draw.settlement import Award, HandSettlement, questions, settle
from service.games.five_card_draw.state import BETTING, TURNS, FiveCardState, HandPlay, PokerSeat
from service.games.game import Json
from service.games.shapes import SeatView, View, with_own

_PHASES = {"first_bets": "betting", "second_bets": "betting"}


def phase(state: FiveCardState) -> str:
    if state.custody.hold:
        return "held"
    return "dealing" if is_dealing(state) else _PHASES.get(state.play.stage, state.play.stage)


def _may_say_draws(state: FiveCardState) -> bool:
    return not (state.rules.fixed_limit and state.play.action_after_draw)


def _bets_are_out(play: HandPlay) -> bool:
    return (play.interrupted if play.stage == "openers" else play.stage) in BETTING


def _status(seat: PokerSeat, ready: bool) -> str:
    if seat.dealt_in:
        return seat.out or ("in" if seat.stack else "all_in")
    if seat.sitting_out:
        return "sitting_out"
    if ready:
        return "ready"
    return "waiting" if seat.stack else "no_chips"


def _face_up(state: FiveCardState, seat: PokerSeat) -> Json:
    if state.custody.hold or seat.out in ("folded", "mucked"):
        return {"cards": None, "hand": None, "seen": None}
    if seat.shown:
        low = state.rules.low
        return {"cards": arranged(seat.shown, low), "hand": hand_name(seat.shown, low), "seen": None}
    sight = dict(state.seen).get(seat.number)
    return {
        "cards": list(certainly_held(state, seat.number)) if seat.turned_up else None,
        "hand": None,
        "seen": arranged(sight, state.rules.low) if sight else None,
    }


def _pot_taken(play: HandPlay, seat: int) -> int:
    """Gives any carried pot that has gone to this seat's stack since the last hand, for the dealer to push across."""
    own = [move for move in play.chip_moves if move["seat"] == seat]
    return own[-1]["amount"] if own and own[-1]["kind"] == "took_carried_pot" and play.stage == "waiting" else 0


def _seat(state: FiveCardState, seat: PokerSeat, settlement: HandSettlement | None, question: str | None) -> SeatView:
    play = state.play
    says = seat.discarded is not None and _may_say_draws(state)
    paid = settlement if seat.dealt_in else None
    own = {
        "stack": seat.stack,
        "status": _status(seat, play.stage == "waiting" and seat in seating.ready(play)),
        "claim": seat.claim,
        "took_pot": _pot_taken(play, seat.number),
        "leaving": seat.number in state.leaving,
        "bet": betting.bet_of(play, seat) if _bets_are_out(play) else 0,
        "handed_back": seat.handed_back,
        "returned": seat.returned,
        "last_action": seat.last_action,
        "missing": seat.missing if seat.discarded is None else 0,
        "drew": seat.drew if says else None,
        "ace": seat.ace if says and seat.live else None,
        **_face_up(state, seat),
        "question": question,
        "winner": bool(paid and paid.is_winner(seat)),
        "collects": paid.won(seat) + paid.returned(seat) if paid else None,
    }
    return with_own(SeatView(seat=seat.number, net=paid.net(seat) if paid else None, staked=seat.staked), own)


def _gathered(play: HandPlay) -> list[Json]:
    """Gives the pots in the middle, without the bets that still lie in front of the players."""
    play = betting.without_open_bets(play) if _bets_are_out(play) else play
    if not play.dealt:
        return [{"amount": play.pot, "seats": [seat.number for seat in seating.ready(play)]}] if play.pot else []
    return [{"amount": pot.amount, "seats": sorted(pot.seats)} for pot in pots(play)]


def award_json(award: Award) -> Json:
    return {
        "amount": award.amount,
        "seats": sorted(award.seats),
        "fate": award.fate,
        "won": [{"seat": seat, "amount": amount} for seat, amount in award.won.items()],
        "returned": [{"seat": seat, "amount": amount} for seat, amount in award.returned.items()],
        "rake": award.rake,
    }


def _turn(state: FiveCardState) -> Json | None:
    rules = state.rules
    play = state.play
    if play.turn is None or phase(state) not in ("betting", "drawing"):
        return None
    turn = {"seat": play.turn, "on_timeout": moves.forced_move(state)}
    if play.stage == "drawing":
        choices = moves.draw_choices(rules, play.seats[play.turn])
        return turn | {"draws": [{"cards": count, "needs_ace": count > rules.draw_limit} for count in choices]}
    options = betting.options(rules, play)
    return turn | {"to_match": play.bet, "call": options.call, "raise_to": options.raise_to and list(options.raise_to)}


def _cashed_out(state: FiveCardState) -> list[Json]:
    """Gives each empty seat's last cash-out since the hand before."""
    cash_outs = [move for move in stacks.moves(state) if move.kind == "cash_out"]
    last = {move.seat: move.amount for move in cash_outs if move.seat not in state.play.seats}
    return [{"seat": seat, "amount": amount} for seat, amount in last.items()]


def _misdeal_advice(play: HandPlay) -> str:
    """Says what to do about a wrong hand or a player who has left, naming only what can be done at this stage."""
    if play.stage in TURNS:
        leaver = " If a player has left, resume and fold that seat."
    elif play.stage == "showdown":
        leaver = " If a player has left, resume and muck that hand."
    else:
        leaver = ""
    foul = "" if play.unopened else "foul a hand, "
    return f"Call the supervisor, who can {foul}repair the readings or void the round.{leaver}"


def _last_step(state: FiveCardState) -> str | None:
    if not state.earlier:
        return None
    step = state.play.history[-1]
    if step["event"] == HandShown.type:  # a hold may since have put the cards in doubt
        return f"Seat {step['seat']} shows."
    return str(step["text"])


def view(state: FiveCardState) -> View:
    rules = state.rules
    play = state.play
    clock = state.clock
    settlement = settle(state)
    asked = {} if state.custody.hold else questions(state)
    seats = (settlement.play if settlement else play).seats.values()
    custody = state.custody
    deck = deck_view(deal_progress(state), rules.count_stub_every, lambda: deal_names(play), _misdeal_advice(play))
    last_step = _last_step(state)
    common = View(
        **deck,
        phase=phase(state),
        undo=last_step and as_shown(last_step, state.rules.cash),
        staked=sum(seat.staked for seat in seats),
        seats=[_seat(state, seat, settlement, asked.get(seat.number)) for seat in seats],
        to_pay={str(seat.number): settlement.won(seat) for seat in play.dealt} if settlement else {},
    )
    own = {
        "rules": rules.model_dump(mode="json"),
        "cards_left": len(DECK) - cards_taken(state) if play.stage == "drawing" else None,
        "can_turn_up": can_turn_up(custody),
        "button": seating.next_button(play) if play.stage == "waiting" else play.button,
        "champion": seating.champion(rules, play) if play.stage == "waiting" else None,
        "after_draw": play.draw_begun,
        "opener": play.opener,
        "may_declare": openers.may_declare(play) if play.stage == "openers" else [],
        "turn": _turn(state),
        "clock": clock._asdict() if rules.clock_s and _turn(state) else None,
        "pot": play.pot,
        "pots": [award_json(award) for award in settlement.awards] if settlement else _gathered(play),
        "settled": settlement is not None,
        "cashed_out": _cashed_out(state),
    }
    return with_own(common, own)
