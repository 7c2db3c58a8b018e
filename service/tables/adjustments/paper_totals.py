"""Plans the entry or correction of the house's win over a period for which no hands were written down.

Totals are one sum, so nobody can share them out or take a round out of them afterwards. Their period must therefore lie
in one gaming day and one tray session, and hold no other play.
"""

from datetime import timedelta

from msgspec.structs import replace

from service.basics.clock import DAY_MS, Calendar
from service.basics.formatting import counted, day, moment, money
from service.games.game import Json, Refusal
from service.games.money import Money
from service.games.shapes import is_for_money
from service.journal.rounds import round_transfers
from service.journal.sessions import SessionFinder, sessions_of
from service.journal.transfers import house_win
from service.ledger.counts import counts_around
from service.ledger.entry import Draft
from service.ledger.events.paper import PaperTotalsEntered
from service.ledger.paper import paper_rounds, totals_covering
from service.tables.adjustments.paper import dealer_of, paper_summary
from service.tables.adjustments.paper_withdrawal import require_standing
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

    old = _totals_replaced(context, command, mode)
    history = TableHistory(context.ledger, context.table, current.number)
    then = history.at(command.from_ms)
    keeps_dealer = old is not None and command.dealer in (None, "", old.dealer)
    totals = PaperTotalsEntered(
        from_ms=command.from_ms,
        to_ms=command.to_ms,
        house_net=command.house_net,
        rounds=command.rounds,
        game=then.offer.game,
        mode=mode,
        dealer=old.dealer if old and keeps_dealer else dealer_of(context.ledger, command.dealer, then),
        reason=command.reason,
        reversal=False,
    )
    if old is None and not totals.stands:
        raise Refusal("no_change", "Give the house’s win, or the number of rounds.")
    if old and replace(old, reason=totals.reason, game=totals.game) == totals:
        raise Refusal("repeated", "These totals are on record already. Nothing more was done.")
    calendar = context.allowance.calendar
    if old is None or not _has_same_period(old, totals):
        _require_one_gaming_day(totals, calendar)
        _require_one_session(context, totals)
        _require_no_paper_rounds(context, totals)
        _require_no_dealt_rounds(context, history, totals)

    events = [old.reversed(totals.reason), totals] if old else [totals]
    facts = {
        "from_ms": totals.from_ms,
        "to_ms": totals.to_ms,
        "gaming_day": day(calendar.gaming_day(totals.from_ms)),
        "house_net": totals.house_net,
        "rounds": totals.rounds,
        "was": old.house_net if old else None,
    }
    if old:
        facts["before"] = {"from_ms": old.from_ms, "to_ms": old.to_ms, "rounds": old.rounds, "dealer": old.dealer}
    shown = paper_summary(current, "paper_totals", totals.reason, total=_sum_moved(old, totals), facts=facts)
    drafts = [Draft.of(event) for event in events]
    return AdjustmentPlan(replace(shown, dealer=totals.dealer), current, drafts, f"totals {(old or totals).from_ms}")


def _totals_replaced(context: CommandContext, command: EnterPaperTotals, mode: str) -> PaperTotalsEntered | None:
    """Gives the totals that are named, or else any that have the same period. Refuses an overlap with others."""
    replaced = _totals_named(context, command.replaces, mode) if command.replaces else None
    for entry in totals_covering(context.ledger, context.table, mode, command.from_ms, command.to_ms - 1):
        other = entry.read(PaperTotalsEntered)
        if replaced is None and (other.from_ms, other.to_ms) == (command.from_ms, command.to_ms):
            replaced = other
        elif entry.seq != command.replaces:
            calendar = context.allowance.calendar
            period = f"{moment(other.from_ms, calendar)} to {moment(other.to_ms, calendar)}"
            advice = "To change those, choose Correct beside them under “What was entered”."
            raise Refusal("covered", f"Totals were entered for {period}, which is part of that time. {advice}")
    return replaced


def _totals_named(context: CommandContext, seq: int, mode: str) -> PaperTotalsEntered:
    named = require_standing(context.ledger, context.table, seq)
    entry = context.ledger.chain_entry(context.table, seq)
    if entry is None or named.kind != "totals" or named.mode != mode:
        raise Refusal("no_such_entry", f"That entry is not totals of {mode} play.")
    return entry.read(PaperTotalsEntered)


def _has_same_period(old: PaperTotalsEntered, new: PaperTotalsEntered) -> bool:
    return (old.from_ms, old.to_ms) == (new.from_ms, new.to_ms)


def _sum_moved(old: PaperTotalsEntered | None, new: PaperTotalsEntered) -> Money:
    """Gives what counts against the threshold. A new period may take the whole sum to another tray or day."""
    if old is None:
        return abs(new.house_net)
    difference = abs(new.house_net - old.house_net)
    if _has_same_period(old, new):
        return difference
    return max(difference, abs(old.house_net), abs(new.house_net))


def _require_one_gaming_day(totals: PaperTotalsEntered, calendar: Calendar) -> None:
    first_day = calendar.gaming_day(totals.from_ms)
    day_ends_ms = calendar.start_ms(first_day + timedelta(days=1))
    if totals.to_ms > day_ends_ms:
        ends = f"The gaming day of {day(first_day)} ends during these totals."
        raise Refusal("two_days", f"{ends} {_divide_at(day_ends_ms, calendar)}")


def _require_one_session(context: CommandContext, totals: PaperTotalsEntered) -> None:
    counts = counts_around(context.ledger, totals.from_ms, totals.to_ms, context.ledger.last_id())
    during = SessionFinder(sessions_of(counts)).during(context.table, totals.mode, totals.from_ms, totals.to_ms)
    if len(during) > 1:
        first_ends_ms = min(session.ends_ms for session in during)
        advice = _divide_at(first_ends_ms, context.allowance.calendar)
        raise Refusal("two_sessions", f"The tray was closed and opened again during these totals. {advice}")


def _divide_at(time_ms: int, calendar: Calendar) -> str:
    return f"Divide them at {moment(time_ms, calendar)}: enter one period up to then, and one from then."


def _require_no_paper_rounds(context: CommandContext, totals: PaperTotalsEntered) -> None:
    for closed in paper_rounds(context.ledger, context.table, totals.mode, totals.from_ms, totals.to_ms - 1):
        if closed.record["status"] != "void":
            entered = f"Round {closed.number} was entered from paper for that time"
            raise Refusal("covered", f"{entered}, and would count twice.")


def _require_no_dealt_rounds(context: CommandContext, history: TableHistory, totals: PaperTotalsEntered) -> None:
    """Refuses a period in which the table finished rounds itself. It may begin as the last of those ends."""
    dealt = []
    for closed in history.dealt_between(totals.from_ms, totals.to_ms):
        counts = closed.mode == totals.mode and closed.record["status"] != "void" and is_for_money(closed.record)
        if counts and closed.closed_ms > totals.from_ms:
            dealt.append(closed)
    if not dealt:
        return
    win = sum(house_win(round_transfers(closed)) for closed in dealt)
    result = f"{'lost' if win < 0 else 'won'} {money(abs(win), context.currency)}"
    calendar = context.allowance.calendar
    first = calendar.local(dealt[0].closed_ms)
    after_last = calendar.local(dealt[-1].closed_ms + 1000)  # the form takes whole seconds
    raise Refusal(
        "covered",
        f"The table recorded {counted(len(dealt), 'round')} in that time, in which the house {result}. That would "
        f"count twice. Give only the win that is not on record, for a period that ends by {first:%H:%M:%S} "
        f"or begins at {after_last:%H:%M:%S} or later.",
    )
