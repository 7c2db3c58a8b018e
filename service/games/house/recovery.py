"""The ways out of a slip that are this game's own: its part in the deck's commands, and the supervisor's rulings."""

from service.games.alerts import AlertKind, AlertRaised
from service.games.custody import commands as deck
from service.games.custody.events import CardsTaken
from service.games.game import NEEDS_SUPERVISOR, Context, Event, Refusal
from service.games.house import commands
from service.games.house.checks import undecided
from service.games.house.deal import wrong_draw_count
from service.games.house.definition import Definition, Stakes
from service.games.house.events import DecisionChanged, HandRuled, RoundVoided, WagerChanged
from service.games.house.play import checked_stakes, closing, require_seat
from service.games.house.state import HouseRound, deal_progress
from service.games.money import to_cash


def resume(state: HouseRound, command: deck.Resume, context: Context) -> list[Event]:
    set_aside = command.by_hand and not state.custody.by_hand
    if state.revealed:
        if set_aside and not context.supervised:
            raise Refusal(NEEDS_SUPERVISOR, "After the reveal, going by hand needs a supervisor.")
        if refusal := undecided(state):
            raise refusal
        problem = wrong_draw_count(state)
        if problem and not set_aside:
            raise Refusal("draw_count", f"{problem} Change a decision, repair the readings or resume by hand.")
    return deck.resuming(state.custody, command)


def take_cards(state: HouseRound, command: deck.TakeCards, _: Context) -> list[Event]:
    taken = deck.strays_to_take(state.custody, command.last)
    events: list[Event] = [] if state.closed else [closing(state)]
    events.append(CardsTaken(taken))
    if state.wagers != state.last_wagers:
        message = "Wagers unlike the last round's were entered after the first card."
        events.append(AlertRaised(AlertKind.LATE_WAGER, message))
    return events + deck.doubts_on_taking(state.custody, taken)


def count_stub(state: HouseRound, command: deck.CountStub, context: Context) -> list[Event]:
    return deck.count_stub(deal_progress(state), command, context)


def void(_: HouseRound, command: commands.SupervisorsRuling, __: Context) -> list[Event]:
    return [RoundVoided(command.reason)]


def _in_words(game: Definition, stakes: Stakes) -> str:
    placed = zip(game.placed, stakes, strict=True)
    return " and ".join(f"{wager.called} {to_cash(amount)}" for wager, amount in placed if amount) or "no wager"


def change_wager(state: HouseRound, command: commands.ChangeWager, _: Context) -> list[Event]:
    seat = command.seat
    game = state.game
    stakes = checked_stakes(state, command)
    old = state.wagers.get(seat, game.stakes({}))
    new = game.stakes(stakes)
    if new == old:
        raise Refusal("no_change", f"Seat {seat} already has {_in_words(game, old)}.")
    if state.revealed and not state.custody.hold and not (old[0] and new[0]):
        raise Refusal("revealed", "After the reveal, hold the table before adding or removing a seat.")
    if not new[0] and seat in state.answers.ticks:
        raise Refusal("already_paid", f"Seat {seat} is marked as paid: declare its hand dead instead.")
    if not new[0] and len(state.wagers) == 1:
        raise Refusal("last_seat", f"Seat {seat} is the only seat: void the round instead.")
    message = f"Seat {seat} was changed from {_in_words(game, old)} to {_in_words(game, new)} after bets closed."
    return [WagerChanged(seat, stakes, command.reason), AlertRaised(AlertKind.LATE_WAGER, message, seat=seat)]


def change_decision(state: HouseRound, command: commands.ChangeDecision, _: Context) -> list[Event]:
    require_seat(state, command.seat)
    return [DecisionChanged(command.seat, command.decision, command.reason)]


def rule_hand(state: HouseRound, command: commands.RuleHand, _: Context) -> list[Event]:
    """Takes a hand out of play. A draw card that it took stays with it."""
    require_seat(state, command.seat)
    marked = state.drew(command.seat)
    drew = marked if command.drew is None else command.drew
    if drew and not state.game.swapping:
        raise Refusal("no_draw", "This game has no draw.")
    if drew != marked and state.revealed and not state.custody.hold:
        raise Refusal("revealed", "After the reveal, hold the table before changing who drew.")
    return [HandRuled(command.reason, command.seat, command.ruling, drew)]
