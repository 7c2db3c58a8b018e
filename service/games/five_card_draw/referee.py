"""The stored moves that five-card draw would have refused."""

from service.games.common_events import SeatEvent, StackSet
from service.games.five_card_draw import betting, claims, corrections, moves, seating
from service.games.five_card_draw.commands import CorrectHand
from service.games.five_card_draw.events import (
    AllCashedOut,
    CarriedPotTaken,
    GameBegun,
    HandDealt,
    HandFinished,
    HandFouled,
    HandMucked,
    HandShown,
    HandTurnedUp,
    HandVoided,
    LeftTable,
    Misdealt,
    SatDown,
    SeatActed,
    SeatDrew,
    SeatFolded,
    ToppedUp,
)
from service.games.five_card_draw.rules import SEATS
from service.games.five_card_draw.state import BETTING, CARDS_OUT, ENDED, TURNS, FiveCardState, Stage
from service.games.game import Command
from service.games.money import Money
from service.games.referee import Referee, require
from service.games.shapes import Record

_RULINGS = (HandFouled, HandVoided)  # not StackSet: a dealer may move an adjustment's chips into a stack


def _require_stage(state: FiveCardState, *stages: Stage) -> None:
    require(state.status is None and state.play.stage in stages, "The hand was not at that stage.")


def _require_play(state: FiveCardState, *stages: Stage) -> None:
    _require_stage(state, *stages)
    require(not state.custody.hold, "The table was held.")


def _require_turn(state: FiveCardState, event: SeatEvent) -> None:
    require(event.seat == state.play.turn, "It was not that seat's turn.")


def _require_chips(state: FiveCardState, amount: Money, least: Money, most: Money) -> None:
    words = state.rules.in_words
    require(least <= amount <= most, f"{words(amount)} is outside {words(least)} to {words(most)}.")


def _sat_down(state: FiveCardState, event: SatDown) -> None:
    _require_stage(state, "waiting")
    require(event.seat in range(1, SEATS + 1) and event.seat not in state.play.seats, "That seat was not free.")
    rules = state.rules
    least, most = rules.limits.buy_in if rules.cash else (rules.stack, rules.stack)
    _require_chips(state, event.amount, least, most)


def _topped_up(state: FiveCardState, event: ToppedUp) -> None:
    _require_stage(state, "waiting")
    require(state.rules.cash, "That is for cash play only.")
    stack = seating.seated(state.play, event.seat).stack
    _require_chips(state, event.amount, 1, state.rules.limits.buy_in[1] - stack)


def _stack_set(state: FiveCardState, event: StackSet) -> None:
    _require_stage(state, "waiting")
    require(seating.seated(state.play, event.seat).stack + event.amount >= 0, "A stack cannot be below nothing.")


def _left(state: FiveCardState, event: LeftTable) -> None:
    _require_stage(state, "waiting")
    require(seating.seated(state.play, event.seat).stack == -event.amount, "That was not the seat's stack.")


def _all_cashed_out(state: FiveCardState, event: AllCashedOut) -> None:
    _require_stage(state, "waiting")
    shares = claims.shares_at_closing(state.rules, state.play)
    due = [(seat.number, seat.stack, shares.get(seat.number, 0)) for seat in state.play.seats.values()]
    stored = [(seat.seat, seat.stack, seat.share) for seat in event.seats]
    require(stored == due, "Those were not the seats' stacks and shares.")


def _carried_pot_taken(state: FiveCardState, event: CarriedPotTaken) -> None:
    _require_stage(state, "waiting")
    if state.play.pot:  # otherwise a leaver's going has handed it over already
        claimants = [seat.number for seat in state.play.seats.values() if seat.claim]
        require(claimants == [event.seat], "That seat was not the last with a claim.")
        require(event.amount == state.play.pot, "That was not the pot.")


def _game_begun(state: FiveCardState, event: GameBegun) -> None:
    _require_stage(state, "waiting")
    require(not state.rules.cash and event.stack == state.rules.stack, "That was not the starting stack.")


def _dealt(state: FiveCardState, event: HandDealt) -> None:
    _require_play(state, "waiting", "misdeal")
    players = state.play.dealt if state.play.stage == "misdeal" else seating.ready(state.play)
    require(len(players) > 1, "A hand needs two players.")
    require(event.seats == sorted(seat.number for seat in players), "Those were not the seats in the hand.")


def _misdealt(state: FiveCardState, _event: Misdealt) -> None:
    _require_stage(state, *CARDS_OUT)
    require(not state.play.had_action, "After any action it is too late for a misdeal.")


def _acted(state: FiveCardState, event: SeatActed) -> None:
    _require_play(state, *BETTING)
    _require_turn(state, event)
    options = betting.options(state.rules, state.play)
    if event.action in ("check", "call"):
        require(event.action == ("call" if options.call else "check"), "That was not the seat's choice.")
        called = betting.bet_of(state.play, options.seat) + options.call
        # A check on running out of time names the table's bet.
        require(event.to == called or (not options.call and event.to == state.play.bet), "That was not the bet.")
    elif options.raise_to:
        _require_chips(state, event.to, *options.raise_to)
    else:
        require(False, "That seat could only call or fold.")


def _folded(state: FiveCardState, event: SeatFolded) -> None:
    _require_play(state, *TURNS)
    moves.in_hand(state.play, event.seat)


def _drew(state: FiveCardState, event: SeatDrew) -> None:
    _require_play(state, "drawing")
    _require_turn(state, event)
    choices = moves.draw_choices(state.rules, state.play.seats[event.seat])
    require(event.cards in choices, "The seat could not draw that many.")
    require(event.cards <= state.rules.draw_limit or str(event.ace).startswith("A"), "The seat showed no ace.")


def _fouled(state: FiveCardState, event: HandFouled) -> None:
    _require_stage(state, *CARDS_OUT)
    moves.in_hand(state.play, event.seat)


def _shown_or_mucked(state: FiveCardState, event: SeatEvent) -> None:
    _require_play(state, "showdown")
    moves.in_hand(state.play, event.seat)


def _finished(state: FiveCardState, _event: HandFinished) -> None:
    _require_play(state, *ENDED)


def _voided(state: FiveCardState, _event: HandVoided) -> None:
    _require_stage(state, *CARDS_OUT, "misdeal")


def _correction(state: FiveCardState, record: Record, stored: Command) -> None:
    """Vets a stored correction again. The nets and the rake that follow from its cards must be those stored."""
    assert isinstance(stored, CorrectHand)
    given = stored
    if any(due.cards for due in stored.seats):
        without_nets = tuple(due.model_copy(update={"net": None}) for due in stored.seats)
        given = stored.model_copy(update={"seats": without_nets})
    vetted = corrections.vet(state, record, given)
    if stored.pots is not None:
        nets = {due.seat: due.net for due in stored.seats}
        nets_due = {due.seat: due.net for due in vetted.seats}
        require((nets, stored.rake) == (nets_due, vetted.rake), "Those nets do not follow from the cards.")


REFEREE = Referee(
    moves={
        SatDown: _sat_down,
        ToppedUp: _topped_up,
        StackSet: _stack_set,
        LeftTable: _left,
        AllCashedOut: _all_cashed_out,
        CarriedPotTaken: _carried_pot_taken,
        GameBegun: _game_begun,
        HandDealt: _dealt,
        Misdealt: _misdealt,
        SeatActed: _acted,
        SeatFolded: _folded,
        SeatDrew: _drew,
        HandFouled: _fouled,
        HandTurnedUp: _shown_or_mucked,
        HandShown: _shown_or_mucked,
        HandMucked: _shown_or_mucked,
        HandFinished: _finished,
        HandVoided: _voided,
    },
    needs_supervisor=lambda _state, event: isinstance(event, _RULINGS),
    correction=_correction,
)
