"""Plans the setting aside of a round that cannot be played. The table opens it afresh, under the same number.

The round is not closed, since it has no result. So its cards stay secret until the fresh round is over.
"""

from msgspec.structs import replace

from service.games.game import Json, Refusal
from service.games.money import Money
from service.games.stacks import GameWithStacks, StackMove
from service.ledger.entry import Draft
from service.ledger.events.adjustments import AdjustmentDeclined, SeatAdjustment
from service.ledger.events.rounds import RoundOpened
from service.ledger.events.table import RoundSetAside, StackMoved
from service.tables.adjustments.plan import AdjustmentPlan, changed, size_of, summary_in_play
from service.tables.commands import SetRoundAside
from service.tables.context import CommandContext
from service.tables.rounds import Round, advance, first_opening
from service.tables.salvage import Salvage, salvage


def plan_set_aside(context: CommandContext, fields: Json) -> AdjustmentPlan:
    command = SetRoundAside.model_validate(fields)
    if context.outstanding.is_unreadable:  # a fresh round would forget them
        raise Refusal("ledger_damaged", "This table's chips to move cannot be read. The ledger must be restored.")
    number = context.round.number
    known = salvage(context.ledger, context.table, number, context.setup)
    stacks = _stacks_to_carry(known, command)
    booked = stacks if known.stacks is None else known.stacks
    seats = [changed(seat, booked.get(seat, 0), stacks.get(seat, 0)) for seat in sorted({*booked, *stacks})]

    opening = _fresh_opening(context, known, stacks, corrections_of(seats))
    fresh = Round.opened(number, opening)
    total = (known.at_stake or 0) + sum(map(size_of, seats))
    old = replace(known.idle, arrangements=known.arrangements)  # the fresh round may be in another game or mode
    shown = summary_in_play(old, "set_aside", command.reason, seats, total=total, facts={"at_stake": known.at_stake})

    bookings = [
        StackMoved(*move, shown.players.get(str(move.seat), ""), shown.mode, cash=shown.for_money)
        for move in corrections_of(seats)
    ]
    drafts = [Draft.of(event, number) for event in (*bookings, RoundSetAside(command.reason), opening)]
    following, under_new_terms = advance(fresh, [], context.setup, context.now_ms)
    drafts += [*under_new_terms, *_declining_what_waited(context)]
    is_sum_unknown = known.at_stake is None and shown.mode != "practice"
    return AdjustmentPlan(shown, following, drafts, f"set aside {number}", is_sum_unknown=is_sum_unknown)


def corrections_of(seats: list[SeatAdjustment]) -> list[StackMove]:
    """Gives the moves that take the stacks from what was booked to what was counted."""
    return [StackMove("stack_corrected", each.seat, each.now - each.was) for each in seats if each.now != each.was]


def _stacks_to_carry(known: Salvage, command: SetRoundAside) -> dict[int, Money]:
    if command.stacks is None:
        if known.has_stacks and not known.are_stacks_sure:
            raise Refusal("stacks_needed", "Pitwatch cannot be sure of the stacks. Count each one, and enter it.")
        return known.stacks or {}
    stacks = {each.seat: each.stack for each in command.stacks}
    seats = known.idle.game.seats if known.has_stacks else 0
    if len(stacks) < len(command.stacks) or any(seat > seats for seat in stacks):
        raise Refusal("no_such_seat", "A seat that is named can have no stack at this table, or is named twice.")
    if uncounted := sorted((known.stacks or {}).keys() - stacks.keys()):
        raise Refusal("stacks_needed", f"Enter seat {uncounted[0]}'s stack, or 0 if its player has left.")
    return {seat: stack for seat, stack in stacks.items() if stack}


def _fresh_opening(
    context: CommandContext, known: Salvage, stacks: dict[int, Money], corrections: list[StackMove]
) -> RoundOpened:
    game = known.idle.game
    if not isinstance(game, GameWithStacks):
        return first_opening(context.setup.terms(known.arrangements), known.arrangements)
    carried = game.carry_stacks(known.idle.state, stacks, [*known.later_moves, *corrections])
    return RoundOpened(known.idle.terms, carried, known.arrangements._asdict(), game.rules_version)


def _declining_what_waited(context: CommandContext) -> list[Draft]:
    """Declines what was asked about the round that is set aside, so that nobody takes it for the fresh one's."""
    return [
        Draft.of(AdjustmentDeclined(each.id, each.round, context.open_after_seq, "The round was set aside."))
        for each in context.outstanding.pending
        if each.round == context.round.number and each.kind in ("void", "payout", "stack")
    ]
