"""Plans the void of the round in play. A void after some seats were paid is a void and then a correction."""

from service.games.accounts import Paid
from service.games.alerts import AlertKind, AlertRaised
from service.games.game import Json, Refusal
from service.games.money import Money
from service.games.shapes import SeatView
from service.ledger.entry import Draft
from service.ledger.events.adjustments import SeatAdjustment
from service.ledger.events.table import RestoreChecked
from service.tables.adjustments.corrections import correct_as_it_ends
from service.tables.adjustments.fields import VoidFields, split
from service.tables.adjustments.plan import (
    AdjustmentPlan,
    closing_in,
    settled,
    size_of,
    summary_in_play,
    supervised_events,
)
from service.tables.commands import VoidLostRound
from service.tables.context import CommandContext
from service.tables.restore_doubts import is_ready_to_finish
from service.tables.rounds import Round
from service.tables.rulings import sums_at_stake

_LOST = "Its result was lost in a restore"


def plan_void(context: CommandContext, fields: Json) -> AdjustmentPlan:
    """Plans `void`. Every stake goes back, and whatever was already paid or taken is listed to be moved back."""
    current = context.round
    said, own = split(VoidFields, fields)
    events = supervised_events(current, "void", own, context.now_ms)
    on_felt = current.game.view(current.state)["seats"]
    paid = _already_paid(current, on_felt, said)

    write = context.write_of(events)
    drafts = write.drafts
    record = closing_in(drafts).record
    reason = record["reason"] or ""
    seats = []
    if paid:
        corrected = correct_as_it_ends(current, events, record, {"reason": reason, "seats": paid})
        drafts = [*drafts, Draft.of(corrected, current.number)]
        accounts = corrected.record["corrections"][-1]["seats"]
        seats = [settled(account | {"was": account["paid"]}) for account in accounts]

    paid_seats = {change.seat for change in seats}
    returned = [[seat["seat"], seat["staked"]] for seat in on_felt if seat["staked"] and seat["seat"] not in paid_seats]
    total = _voided_sum(context, seats)
    shown = summary_in_play(current, "void", reason, seats, total=total, facts={"returned": returned})
    return AdjustmentPlan(shown, write.following, drafts, f"void {current.number}")


def plan_lost_round(context: CommandContext, fields: Json) -> AdjustmentPlan:
    """Plans `void_lost_round`. The round was paid, so no chips move, and an alert asks for what they came to."""
    VoidLostRound.model_validate(fields)
    current = context.round
    if is_ready_to_finish(current):
        raise Refusal("result_known", "This round's result is on record. Say whether it was paid.")
    remedy = "Enter it, or the house's win, under Paper" if current.game.banked else "Count the stacks"
    alert = AlertRaised(
        AlertKind.RESTORED, f"Round {current.number} was paid, but a restore lost its result. {remedy}."
    )
    voided = supervised_events(current, "void", {"reason": _LOST}, context.now_ms)
    write = context.write_of([RestoreChecked("lost"), alert, *voided])
    shown = summary_in_play(current, "void", _LOST, [], total=_voided_sum(context, []), facts={"already_paid": True})
    return AdjustmentPlan(shown, write.following, write.drafts, f"void {current.number}")


def _already_paid(current: Round, on_felt: list[SeatView], said: VoidFields) -> list[Json]:
    """Gives the seats whose chips have moved: as the supervisor says, or else as the dealer ticked them off."""
    ticked_off = {seat["seat"]: seat.get("paid_net") or 0 for seat in on_felt}
    named = {each.seat: each for each in said.seats}
    if named and not current.game.banked:
        raise Refusal("no_payouts", "A void puts every stack back as it was before the deal.")
    if len(named) < len(said.seats) or not named.keys() <= ticked_off.keys():
        raise Refusal("no_such_seat", "A seat that is named is not in this round, or is named twice.")
    accounts = []
    for seat, net in ticked_off.items():
        stated = named.get(seat, Paid(seat=seat))
        paid = net if stated.paid is None else stated.paid
        if paid or stated.written_off:
            accounts.append({"seat": seat, "paid": paid, "written_off": stated.written_off})
    return accounts


def _voided_sum(context: CommandContext, paid: list[SeatAdjustment]) -> Money:
    """Gives what a void takes away, paid or not: each seat's result, or its stakes if that is not yet known."""
    sums = sums_at_stake(context.round_entries())
    for change in paid:  # saying what was paid cannot make it smaller
        seat = str(change.seat)
        sums[seat] = max(sums[seat], size_of(change))
    return sum(sums.values())
