"""Plans the entry of the house's win over a period for which no hands were written down."""

from collections.abc import Iterator
from datetime import timedelta

from msgspec.structs import replace

from service.basics.clock import DAY_MS
from service.basics.formatting import counted, day, money
from service.games.game import Json, Refusal
from service.ledger.entry import Draft
from service.ledger.events.paper import PaperTotalsEntered
from service.ledger.paper import paper_rounds, totals_covering
from service.tables.adjustments.paper import dealer_of, paper_summary
from service.tables.adjustments.plan import AdjustmentPlan
from service.tables.commands import EnterPaperTotals
from service.tables.context import CommandContext
from service.tables.history import TableHistory, require_past


def plan_paper_totals(context: CommandContext, fields: Json) -> AdjustmentPlan:
    """Plans `enter_paper_totals`, with the reversal of any totals that it corrects."""
    command = EnterPaperTotals.model_validate(fields)
    current = context.round
    require_past(command.from_ms, context.now_ms)
    require_past(command.to_ms, context.now_ms)
    if not 0 < command.to_ms - command.from_ms <= DAY_MS:
        raise Refusal("bad_period", "The period must end after it begins, and last a day at most.")
    mode = current.terms["mode"]
    if mode == "practice" or not current.game.for_money(current.state):
        raise Refusal("not_cash", "This table is not playing for money, so it has no win to enter.")

    history = TableHistory(context.ledger, context.table, current.number)
    then = history.at(command.from_ms)
    totals = PaperTotalsEntered(
        from_ms=command.from_ms,
        to_ms=command.to_ms,
        house_net=command.house_net,
        rounds=command.rounds,
        game=then.offer.game,
        mode=mode,
        dealer=dealer_of(context.ledger, command.dealer, then),
        reason=command.reason,
        reversal=False,
    )
    replaced = _totals_replaced(context, totals)
    if not replaced and not totals.house_net and not totals.rounds:
        raise Refusal("no_change", "Give the house’s win, or the number of rounds.")
    if inside := next(paper_rounds(context.ledger, context.table, mode, totals.from_ms, totals.to_ms - 1), None):
        entered = f"Round {inside.number} was entered from paper for that time"
        raise Refusal("covered", f"{entered}, and would count twice.")

    events = [replaced.reversed(totals.reason), totals] if replaced else [totals]
    was = replaced.house_net if replaced else None
    facts = {
        "from_ms": totals.from_ms,
        "to_ms": totals.to_ms,
        "house_net": totals.house_net,
        "rounds": totals.rounds,
        "was": was,
    }
    shown = paper_summary(current, "paper_totals", totals.reason, total=abs(totals.house_net - (was or 0)), facts=facts)
    return AdjustmentPlan(
        shown=replace(shown, dealer=totals.dealer),
        following=current,
        drafts=[Draft.of(event) for event in events],
        subject=f"totals {totals.from_ms}",
        notes=list(_notes(context, history, totals)),
    )


def _totals_replaced(context: CommandContext, new: PaperTotalsEntered) -> PaperTotalsEntered | None:
    """Gives the totals on record for the same period, if any. Refuses a repeat, and a period that overlaps another."""
    replaced = None
    for entry in totals_covering(context.ledger, context.table, new.mode, new.from_ms, new.to_ms - 1):
        old = entry.read(PaperTotalsEntered)
        if old.from_ms != new.from_ms or old.to_ms != new.to_ms:
            raise Refusal("covered", "Totals were entered for part of that time. To correct them, give their period.")
        if old.house_net == new.house_net and old.rounds == new.rounds:
            raise Refusal("repeated", "These totals are on record already. Nothing more was done.")
        replaced = old
    return replaced


def _notes(context: CommandContext, history: TableHistory, totals: PaperTotalsEntered) -> Iterator[str]:
    dealt = [closed for closed in history.dealt_between(totals.from_ms, totals.to_ms) if closed.mode == totals.mode]
    if dealt:
        win = sum(closed.record["house_net"] for closed in dealt)
        result = f"{'lost' if win < 0 else 'won'} {money(abs(win), context.currency)}"
        yield (
            f"The table recorded {counted(len(dealt), 'round')} in that time, in which the house {result}. "
            "Leave that out of these totals, or it counts twice."
        )
    calendar = context.allowance.calendar
    first_day = calendar.gaming_day(totals.from_ms)
    if first_day != calendar.gaming_day(totals.to_ms - 1):
        day_ends = calendar.local(calendar.start_ms(first_day + timedelta(days=1)))
        yield (
            f"This runs into another gaming day, but reports and returns put it all on {day(first_day)}. "
            f"To share it out, enter one period up to {day_ends:%H:%M} and one from then."
        )
