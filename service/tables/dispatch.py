"""Turns a command of any type into what must be stored for it. Every command goes through `decide`."""

from service.games.cards import Card
from service.games.game import Command, Context, Event, Json, Refusal
from service.games.stacks import GameWithStacks
from service.ledger.closed import closed_round
from service.ledger.events.table import CallAnswered, DealerChanged, LimitsSet, StatusSet, SupervisorCalled
from service.tables import restore_answers, seating
from service.tables.adjustments import workflow
from service.tables.commands import (
    TABLE_COMMANDS,
    AnswerCall,
    ApproveAdjustment,
    CallSupervisor,
    CheckChips,
    CheckRound,
    CheckStacks,
    DeclineAdjustment,
    NewPlayer,
    SeatPlayer,
    SetLimits,
    SetStatus,
    TakeTable,
    TickOffChips,
    WatchSeat,
)
from service.tables.context import CommandContext, TableWrite
from service.tables.disputes import note_dispute
from service.tables.gate import require_allowed, require_on_duty
from service.tables.rulings import ruling_events
from service.tables.stack_moves import stack_move_events


def decide(context: CommandContext, kind: str, fields: Json) -> TableWrite:
    """Gives what to store for a command. Raises Refusal, or pydantic's ValidationError for a bad field."""
    require_on_duty(context, kind)
    require_allowed(context, kind, supervised=bool(context.caller.supervisor))

    if workflow.is_adjustment(context.round, kind):
        return workflow.confirm(context, kind, fields)
    if kind in context.round.game.commands:
        return context.write_of(_play(context, kind, fields))
    if kind == "note_dispute":  # its fields were checked when its words were set aside
        return note_dispute(context, fields)

    match command := TABLE_COMMANDS[kind].model_validate(fields):
        case ApproveAdjustment():
            return workflow.approve(context, command)
        case DeclineAdjustment():
            return workflow.decline(context, command)
        case TickOffChips():
            return workflow.tick_off(context, command)
        case CheckRound():
            return restore_answers.check_round(context, command)
        case CheckStacks():
            return restore_answers.check_stacks(context, command)
        case CheckChips():
            return restore_answers.check_chips(context, command)
        case _:
            return context.write_of(_arrange(context, command))


def _play(context: CommandContext, kind: str, fields: Json) -> list[Event]:
    """Gives the events of one of the game's commands, between those that the table adds."""
    current = context.round
    command = current.game.commands[kind].model_validate(fields)
    game_context = Context(
        now_ms=context.now_ms,
        supervised=bool(context.caller.supervisor),
        watched=frozenset(current.arrangements.watched),
        shoe_online=context.shoe_online,
        last_hands=_last_hands(context) if kind == "count_stub" else frozenset(),
    )
    played = current.game.decide(current.state, command, game_context)

    events: list[Event] = []
    if current.arrangements.status == "idle" and not command.supervisors_only:
        events.append(StatusSet("open"))
    if not current.arrangements.on_duty:
        events.append(DealerChanged(context.caller.name))
    events += played
    events += stack_move_events(context, played)
    events += _ruling_events(context, kind, command)
    paid_seats = context.outstanding.restore.paid_seats
    return restore_answers.with_paid_seats_ticked(current, events, paid_seats, context.now_ms)


def _last_hands(context: CommandContext) -> frozenset[Card]:
    """Gives the cards in the hands of the round before.

    They are read from its record, since a round's own state and events must not hold another round's folded cards.
    """
    last = closed_round(context.ledger, context.table, context.round.number - 1)
    if last is None or "played_at_ms" in last.record:  # a round from paper was not dealt from this deck
        return frozenset()
    return frozenset(each.card for hand in last.played_game.hands(last.record) for each in hand.cards)


def _ruling_events(context: CommandContext, kind: str, command: Command) -> list[Event]:
    """Notes a ruling, if the command can decide a result and a supervisor is behind it."""
    game = context.round.game
    caller = context.caller
    if kind in game.paying or kind in game.neutral:
        return []
    people = context.allowance.holders.people_behind(caller.supervisor or caller.name)
    if not caller.supervisor and people == {caller.name}:  # a dealer's ordinary play
        return []
    seat = getattr(command, "seat", None)
    return ruling_events(context.outstanding.rulings, context.round, context.round_entries, seat, people)


def _arrange(context: CommandContext, command: Command) -> list[Event]:
    """Gives the events of a command that changes the table's arrangements."""
    arrangements = context.round.arrangements
    players = context.players
    if isinstance(command, NewPlayer | SeatPlayer | WatchSeat) and command.seat > context.round.game.seats:
        raise Refusal("no_such_seat", f"This table has seats 1 to {context.round.game.seats}.")

    match command:
        case TakeTable():
            return [DealerChanged(context.caller.name)]
        case CallSupervisor() if arrangements.call:  # the wait is still counted from the first call
            return [SupervisorCalled(**arrangements.call)]
        case CallSupervisor():
            return [SupervisorCalled(context.caller.name, context.now_ms)]
        case AnswerCall():
            return [CallAnswered()]
        case SetStatus():
            return _set_status(context, command)
        case SetLimits():
            return _set_limits(context, command)
        case NewPlayer():
            guest = f"guest-{context.seq + 1}-{context.now_ms % 4096:03x}"
            return seating.new_player(context.round, players, command.seat, guest)
        case SeatPlayer():
            return seating.name_player(context.round, players, command.seat, command.player, command.from_round)
        case WatchSeat():
            return seating.watch_seat(arrangements, players, command.seat, command.watched)
    raise TypeError(f"{type(command).__name__} is not dispatched")


def _set_status(context: CommandContext, command: SetStatus) -> list[Event]:
    current = context.round
    game = context.round.game
    changes_mode = (command.status == "practice") != (current.arrangements.status == "practice")
    if command.status != "open" or changes_mode:
        if not game.is_idle(current.state):
            raise Refusal("round_in_play", "Finish or void the round first.")
        if context.unapproved:
            raise Refusal("needs_approval", "A result waits for another supervisor's approval first.")
    if changes_mode and not current.is_empty():
        raise Refusal("players_seated", "Practice and live play never mix: every player must leave first.")

    events: list[Event] = []
    if command.status == "closed" and isinstance(game, GameWithStacks):
        if refusal := context.outstanding.restore.stacks_refusal():
            raise refusal
        cash_outs = game.cash_out_all(current.state, context.now_ms)
        events = [*cash_outs, *stack_move_events(context, cash_outs)]
    return [*events, StatusSet(command.status)]


def _set_limits(context: CommandContext, command: SetLimits) -> list[Event]:
    setup = context.setup
    configured = setup.rules.model_dump(mode="json")
    if "limits" not in configured:
        raise Refusal("no_limits", "This game's stakes are set in the configuration.")
    rules = setup.terms(context.round.arrangements)["rules"]
    limits = rules["limits"] | command.limits
    checked = setup.game.rules.model_validate(rules | {"limits": limits})
    return [LimitsSet(set=checked.model_dump(mode="json")["limits"], instead_of=configured["limits"])]
