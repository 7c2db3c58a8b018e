"""Turns a supervisor's answers after a restore into events. None of them asks for a chip to be moved."""

from collections.abc import Collection, Sequence

from service.games.common_events import StackSet
from service.games.game import Event, Json, Refusal
from service.games.stacks import GameWithStacks
from service.ledger.events.table import RestoreChecked
from service.tables.adjustments.plan import supervised_events
from service.tables.commands import CheckChips, CheckRound, CheckStacks
from service.tables.context import CommandContext, TableWrite
from service.tables.large_payouts import unapproved_payouts
from service.tables.restore_doubts import is_ready_to_finish
from service.tables.rounds import Round
from service.tables.stack_moves import stack_move_events


def check_round(context: CommandContext, command: CheckRound) -> TableWrite:
    """Takes the answer to whether the round in play was already paid."""
    if any(
        each.facts.get("already_paid") and each.round == context.round.number for each in context.outstanding.pending
    ):
        raise Refusal("needs_approval", "A void of this round waits: a supervisor must approve or decline it first.")
    if command.seats and command.answer != "paid":
        raise Refusal("bad_answer", "Seats are named only with the answer `paid`.")
    if command.answer == "paid":
        return context.write_of(_as_paid(context, command.seats))
    return context.write_of([RestoreChecked("not_paid")])


def _as_paid(context: CommandContext, named: Collection[int]) -> list[Event]:
    """Ticks the paid seats off. If all were paid and nothing more is needed, it finishes the round too."""
    current = context.round
    in_round = {seat["seat"] for seat in current.game.view(current.state)["seats"]}
    seats = set(named) or in_round
    if not seats <= in_round:
        raise Refusal("no_such_seat", "A seat that is named is not in this round.")
    events = with_paid_seats_ticked(current, [RestoreChecked("paid", sorted(seats))], seats, context.now_ms)
    if seats == in_round and _may_finish(context):
        events += _given(context, events, "finish", {})
    return events


def _may_finish(context: CommandContext) -> bool:
    """Whether the result is known, and needs no second person. Saying that it was paid approves nothing."""
    current = context.round
    outstanding = context.outstanding
    if not is_ready_to_finish(current) or outstanding.void_waits(current.number):
        return False
    threshold = outstanding.threshold(context.config.approval_threshold(current.game.for_money(current.state)))
    return not unapproved_payouts(current, current.game.view(current.state), threshold, outstanding.rulings)


def with_paid_seats_ticked(current: Round, events: Sequence[Event], seats: Collection[int], now_ms: int) -> list[Event]:
    """Gives the events, and a tick for each of these seats whose pay they make known, so that it is never offered."""
    ticked = list(events)
    game = current.game
    if not seats or "mark_paid" not in game.commands:
        return ticked
    following = _after(current, events, now_ms)
    if game.check(following.state, "mark_paid", True):
        return ticked
    for seat in game.view(following.state)["seats"]:
        if seat["seat"] in seats and seat["net"] not in (None, seat.get("paid_net")):
            ticked += supervised_events(following, "mark_paid", {"seat": seat["seat"]}, now_ms)
    return ticked


def check_stacks(context: CommandContext, command: CheckStacks) -> TableWrite:
    """Takes the word that the stacks are right. What the replaced ledger told of them goes on record first."""
    doubts = context.outstanding.restore
    game = context.round.game
    stacks = context.round.stacks
    if not set(command.cashed_out) <= stacks.keys():
        raise Refusal("no_such_seat", "A seat that is named has no stack. Somebody else may have changed it.")
    events: list[Event] = []
    for seat, recorded in stacks.items():
        stack = doubts.cashed_out.get(seat, (doubts.last_stacks or {}).get(seat, recorded))
        if stack != recorded:
            # It was on record once, so it need not be in whole chips as a typed one must.
            played = [StackSet(seat, stack - recorded, "As it was before the restore", at_ms=context.now_ms)]
            events += [*played, *stack_move_events(_following(context, events), played)]
        if isinstance(game, GameWithStacks) and (seat in doubts.cashed_out or seat in command.cashed_out):
            events += _given(context, events, game.cash_out, {"seat": seat})
    return context.write_of([RestoreChecked("stacks_counted", sorted(command.cashed_out)), *events])


def check_chips(context: CommandContext, command: CheckChips) -> TableWrite:
    """Takes the word that the chips which an adjustment still lists have not been moved."""
    if command.adjustment not in context.outstanding.in_doubt:
        raise Refusal("nothing_to_check", "Somebody has dealt with those chips already.")
    return context.write_of([RestoreChecked("not_moved", adjustment=command.adjustment)])


def _given(context: CommandContext, earlier: Sequence[Event], kind: str, fields: Json) -> list[Event]:
    """Gives the events of one of the game's commands, as it would be given after some earlier events."""
    context = _following(context, earlier)
    played = supervised_events(context.round, kind, fields, context.now_ms)
    return [*played, *stack_move_events(context, played)]


def _following(context: CommandContext, earlier: Sequence[Event]) -> CommandContext:
    return context._replace(round=_after(context.round, earlier, context.now_ms))


def _after(current: Round, events: Sequence[Event], now_ms: int) -> Round:
    for event in events:
        current = current.after(event, now_ms)
    return current
