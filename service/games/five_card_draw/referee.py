"""The stored moves that five-card draw would have refused."""

from service.games.five_card_draw import betting, claims, corrections, moves, seating
from service.games.five_card_draw.commands import CorrectHand
from service.games.five_card_draw.rules import SEATS
from service.games.five_card_draw.state import BETTING, CARDS_OUT, ENDED, TURNS, FiveCardState, Stage
from service.games.game import Command, Json
from service.games.money import Money
from service.games.referee import Referee, require
from service.games.shapes import Record

_RULINGS = frozenset({"fouled", "voided"})  # not `stack_set`: a dealer may move an adjustment's chips into a stack


def _require_stage(state: FiveCardState, *stages: Stage) -> None:
    require(state.status is None and state.play.stage in stages, "The hand was not at that stage.")


def _require_play(state: FiveCardState, *stages: Stage) -> None:
    _require_stage(state, *stages)
    require(not state.custody.hold, "The table was held.")


def _require_turn(state: FiveCardState, data: Json) -> None:
    require(data["seat"] == state.play.turn, "It was not that seat's turn.")


def _require_chips(state: FiveCardState, amount: Money, least: Money, most: Money) -> None:
    words = state.rules.in_words
    require(type(amount) is int, "That is not a whole amount.")
    require(least <= amount <= most, f"{words(amount)} is outside {words(least)} to {words(most)}.")


def _sat_down(state: FiveCardState, data: Json) -> None:
    _require_stage(state, "waiting")
    require(data["seat"] in range(1, SEATS + 1) and data["seat"] not in state.play.seats, "That seat was not free.")
    rules = state.rules
    least, most = rules.limits.buy_in if rules.cash else (rules.stack, rules.stack)
    _require_chips(state, data["amount"], least, most)


def _topped_up(state: FiveCardState, data: Json) -> None:
    _require_stage(state, "waiting")
    require(state.rules.cash, "That is for cash play only.")
    stack = seating.seated(state.play, data["seat"]).stack
    _require_chips(state, data["amount"], 1, state.rules.limits.buy_in[1] - stack)


def _stack_set(state: FiveCardState, data: Json) -> None:
    _require_stage(state, "waiting")
    require(seating.seated(state.play, data["seat"]).stack + data["amount"] >= 0, "A stack cannot be below nothing.")


def _left(state: FiveCardState, data: Json) -> None:
    _require_stage(state, "waiting")
    require(seating.seated(state.play, data["seat"]).stack == -data["amount"], "That was not the seat's stack.")


def _all_cashed_out(state: FiveCardState, data: Json) -> None:
    _require_stage(state, "waiting")
    shares = claims.shares_at_closing(state.rules, state.play)
    due = [(seat.number, seat.stack, shares.get(seat.number, 0)) for seat in state.play.seats.values()]
    stored = [(seat["seat"], seat["stack"], seat["share"]) for seat in data["seats"]]
    require(stored == due, "Those were not the seats' stacks and shares.")


def _carried_pot_taken(state: FiveCardState, data: Json) -> None:
    _require_stage(state, "waiting")
    if state.play.pot:  # otherwise a leaver's going has handed it over already
        claimants = [seat.number for seat in state.play.seats.values() if seat.claim]
        require(claimants == [data["seat"]], "That seat was not the last with a claim.")
        require(data["amount"] == state.play.pot, "That was not the pot.")


def _game_begun(state: FiveCardState, data: Json) -> None:
    _require_stage(state, "waiting")
    require(not state.rules.cash and data["stack"] == state.rules.stack, "That was not the starting stack.")


def _dealt(state: FiveCardState, data: Json) -> None:
    _require_play(state, "waiting", "misdeal")
    players = state.play.dealt if state.play.stage == "misdeal" else seating.ready(state.play)
    require(len(players) > 1, "A hand needs two players.")
    require(data["seats"] == sorted(seat.number for seat in players), "Those were not the seats in the hand.")


def _misdealt(state: FiveCardState, _data: Json) -> None:
    _require_stage(state, *CARDS_OUT)
    require(not state.play.had_action, "After any action it is too late for a misdeal.")


def _acted(state: FiveCardState, data: Json) -> None:
    _require_play(state, *BETTING)
    _require_turn(state, data)
    options = betting.options(state.rules, state.play)
    if data["action"] in ("check", "call"):
        require(data["action"] == ("call" if options.call else "check"), "That was not the seat's choice.")
        called = betting.bet_of(state.play, options.seat) + options.call
        # A check on running out of time names the table's bet.
        require(data["to"] == called or (not options.call and data["to"] == state.play.bet), "That was not the bet.")
    elif options.raise_to:
        _require_chips(state, data["to"], *options.raise_to)
    else:
        require(False, "That seat could only call or fold.")


def _folded(state: FiveCardState, data: Json) -> None:
    _require_play(state, *TURNS)
    moves.in_hand(state.play, data["seat"])


def _drew(state: FiveCardState, data: Json) -> None:
    _require_play(state, "drawing")
    _require_turn(state, data)
    choices = moves.draw_choices(state.rules, state.play.seats[data["seat"]])
    require(data["cards"] in choices, "The seat could not draw that many.")
    require(data["cards"] <= state.rules.draw_limit or str(data["ace"]).startswith("A"), "The seat showed no ace.")


def _fouled(state: FiveCardState, data: Json) -> None:
    _require_stage(state, *CARDS_OUT)
    moves.in_hand(state.play, data["seat"])


def _shown_or_mucked(state: FiveCardState, data: Json) -> None:
    _require_play(state, "showdown")
    moves.in_hand(state.play, data["seat"])


def _finished(state: FiveCardState, _data: Json) -> None:
    _require_play(state, *ENDED)


def _voided(state: FiveCardState, _data: Json) -> None:
    _require_stage(state, *CARDS_OUT, "misdeal")


def _correction(state: FiveCardState, record: Record, stored: Command) -> None:
    """Vetting worked out the nets and the rake from any cards that were given, and must give the same again."""
    assert isinstance(stored, CorrectHand)
    given = stored
    if any(due.cards for due in stored.seats):
        without_nets = tuple(due.model_copy(update={"net": None}) for due in stored.seats)
        given = stored.model_copy(update={"seats": without_nets})
    vetted = corrections.vet(state, record, given)
    if stored.pots is not None:
        nets, nets_due = ({due.seat: due.net for due in each.seats} for each in (stored, vetted))
        require((nets, stored.rake) == (nets_due, vetted.rake), "Those nets do not follow from the cards.")


REFEREE = Referee(
    moves={
        "sat_down": _sat_down,
        "topped_up": _topped_up,
        "stack_set": _stack_set,
        "left": _left,
        "all_cashed_out": _all_cashed_out,
        "carried_pot_taken": _carried_pot_taken,
        "game_begun": _game_begun,
        "dealt": _dealt,
        "misdealt": _misdealt,
        "acted": _acted,
        "folded": _folded,
        "drew": _drew,
        "fouled": _fouled,
        "turned_up": _shown_or_mucked,
        "shown": _shown_or_mucked,
        "mucked": _shown_or_mucked,
        "finished": _finished,
        "voided": _voided,
    },
    needs_supervisor=lambda _state, event_type: event_type in _RULINGS,
    correction=_correction,
)
