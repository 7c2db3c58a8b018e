"""The ways out of a slip: repairs, resuming, going by hand, cards out of turn, and the supervisor's rulings."""

from service.games.cards import DECK, UNKNOWN
from service.games.game import NEEDS_SUPERVISOR, Context, Event, Refusal, alert
from service.games.money import to_major
from service.games.three_card_draw import commands
from service.games.three_card_draw.checks import undecided
from service.games.three_card_draw.deck import agree, last_position, repaired
from service.games.three_card_draw.holds import hold, hold_and_alert
from service.games.three_card_draw.play import closing, require_seat, wager_data, wrong_draw_count
from service.games.three_card_draw.rules import Wager
from service.games.three_card_draw.state import Round

_PROBLEMS = {
    "exposed_card": "The dealer reports an exposed card.",
    "foreign_card": "The dealer reports a card that is not of this deck.",
    "jam": "The dealer reports a jam.",
    "misdeal": "The dealer reports a hand with the wrong cards, or a player who has left.",
}
_BY_HAND = Event("went_by_hand", {})


def stop_play(state: Round, command: commands.StopPlay, _: Context) -> list[Event]:
    if command.problem == "foreign_card":
        return hold_and_alert(state, command.problem, _PROBLEMS[command.problem])
    return hold(state, command.problem, _PROBLEMS[command.problem], needs_supervisor=True)


def resume(state: Round, command: commands.Resume, context: Context) -> list[Event]:
    set_aside = command.by_hand and not state.by_hand
    if state.revealed:
        if set_aside and not context.supervised:
            raise Refusal(NEEDS_SUPERVISOR, "After the reveal, going by hand needs a supervisor.")
        if refusal := undecided(state):
            raise refusal
        if not set_aside and (problem := wrong_draw_count(state)):
            raise Refusal("draw_count", f"{problem} Change a decision, repair the readings or resume by hand.")
    return [*([_BY_HAND] if set_aside else []), Event("play_resumed", {})]


def go_by_hand(_: Round, __: commands.GoByHand, ___: Context) -> list[Event]:
    return [_BY_HAND]


def repair(state: Round, command: commands.Repair, _: Context) -> list[Event]:
    """Taken on trust, whatever the cards are: a repair that could be refused for its card would be an oracle."""
    if not state.shoe and command.kind != "burned":
        raise Refusal("no_shoe", "No shoe is reading this round, so a card can only be burned.")
    if state.order and not state.shoe and not command.position:
        raise Refusal("no_position", "No shoe is reading this round, so say which card was burned.")
    last = last_position(state) + (command.kind == "missed")
    position = command.position or last
    if not 1 <= position <= last:
        raise Refusal("no_position", f"There is no card {max(position, 1)}: {last_position(state)} have been counted.")
    if command.kind == "missed" and last > len(DECK):
        raise Refusal("no_position", "The whole deck has been counted already.")
    if command.kind != "missed" and position in repaired(state)[1]:
        raise Refusal("no_position", f"Card {position} has been burned.")
    return [Event("reading_repaired", {"kind": command.kind, "position": position})]


def take_cards(state: Round, command: commands.TakeCards, _: Context) -> list[Event]:
    strays = state.between.strays
    if command.last and command.last > len(strays):
        raise Refusal("no_cards", f"Only {len(strays)} cards were pulled out of turn.")
    taken = strays[-(command.last or len(strays)) :]
    events = [*([] if state.closed else [closing(state)]), Event("cards_taken", {"cards": list(taken)})]
    if state.wagers != state.between.last_wagers:
        events.append(alert("late_wager", "Wagers unlike the last round's were entered after the first card."))
    cards = taken + state.reads
    faces = [card for card in cards if card != UNKNOWN]
    if len(set(faces)) < len(faces):
        return events + hold_and_alert(state, "duplicate_card", "A card was read twice among those taken in.")
    if not agree(cards, state.order if state.closed else state.between.order):
        return events + hold_and_alert(state, "card_mismatch", "The cards taken in are not in the shuffler's order.")
    return events


def drop_cards(state: Round, _: commands.DropCards, __: Context) -> list[Event]:
    return [Event("cards_dropped", {"count": len(state.between.strays)})]


def void(_: Round, command: commands.Void, __: Context) -> list[Event]:
    return [Event("round_voided", {"reason": command.reason})]


def _stakes(wager: Wager) -> str:
    side = f" with a First 3 of {to_major(wager.first3)}" if wager.first3 else ""
    return f"an Ante of {to_major(wager.ante)}{side}" if wager.ante else "no wager"


def change_wager(state: Round, command: commands.ChangeWager, _: Context) -> list[Event]:
    seat, data = command.seat, wager_data(state, command)
    old, new = state.wagers.get(seat, Wager(0, 0)), Wager(data["ante"], data["first3"])
    if new == old:
        raise Refusal("no_change", f"Seat {seat} already has {_stakes(old)}.")
    if state.revealed and not state.hold and not (old.ante and new.ante):
        raise Refusal("revealed", "After the reveal, hold the table before adding or removing a seat.")
    if not new.ante and seat in state.answers.paid:
        raise Refusal("already_paid", f"Seat {seat} is marked as paid: declare its hand dead instead.")
    if not new.ante and len(state.wagers) == 1:
        raise Refusal("last_seat", f"Seat {seat} is the only seat: void the round instead.")
    message = f"Seat {seat} was changed from {_stakes(old)} to {_stakes(new)} after bets closed."
    return [Event("wager_changed", data | {"reason": command.reason}), alert("late_wager", message, seat=seat)]


def change_decision(state: Round, command: commands.ChangeDecision, _: Context) -> list[Event]:
    require_seat(state, command.seat)
    return [Event("decision_changed", command.model_dump())]


def rule_hand(state: Round, command: commands.RuleHand, _: Context) -> list[Event]:
    """The hand leaves play, but a draw card that it took stays with it."""
    require_seat(state, command.seat)
    marked = state.decisions.get(command.seat) == "draw"
    drew = marked if command.drew is None else command.drew
    if drew != marked and state.revealed and not state.hold:
        raise Refusal("revealed", "After the reveal, hold the table before changing who drew.")
    return [Event("hand_ruled", command.model_dump() | {"drew": drew})]
