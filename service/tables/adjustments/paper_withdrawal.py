"""Plans the withdrawal of a whole entry from paper: a sheet, a single round, or totals.

A withdrawal says that the entry was wrong, so its play never happened as written and none of its chips moved. Totals
are reversed. Each round gets a correction that voids it, and says that nothing was paid at the time.

Chips that were ticked off for a correction of such a round did really move. They stay in their tray's figures, and are
listed to be moved back. Chips that were only listed are struck off.
"""

from collections.abc import Sequence

from msgspec.structs import replace

from service.games.game import Json, Refusal
from service.games.money import Money
from service.journal.paper import totals_transfers
from service.journal.rounds import money_by_seat, round_transfers
from service.journal.transfers import house_win
from service.ledger.adjustments import Adjustment, open_adjustments
from service.ledger.closed import ClosedRound, closed_round
from service.ledger.entry import Draft
from service.ledger.events.adjustments import AdjustmentSummary
from service.ledger.events.paper import PaperTotalsEntered
from service.ledger.events.rounds import RoundCorrected
from service.ledger.ledger import Ledger
from service.ledger.paper import PaperEntry, paper_entries
from service.tables.adjustments.paper import PaperContext, paper_summary
from service.tables.adjustments.plan import AdjustmentPlan, settled
from service.tables.commands import WithdrawPaper


def require_standing(ledger: Ledger, table: str, seq: int) -> PaperEntry:
    """Gives an entry from paper. Raises Refusal if the table has none such, or if it no longer stands."""
    found = next((each for each in paper_entries(ledger, table) if each.seq == seq), None)
    if found is None:
        why = f"Table {table} has no such entry from paper. If it was totals, somebody may have corrected them since."
        raise Refusal("no_such_entry", why)
    if found.is_withdrawn:
        raise Refusal("repeated", "That entry has been withdrawn already. Nothing more was done.")
    return found


def plan_withdrawal(paper: PaperContext, fields: Json) -> AdjustmentPlan:
    """Plans `withdraw_paper`."""
    command = WithdrawPaper.model_validate(fields)
    entry = require_standing(paper.ledger, paper.table, command.entry)
    if entry.kind == "totals":
        return _withdraw_totals(paper, entry, command.reason)
    return _withdraw_rounds(paper, entry, command.reason)


def withdrawing(closed: ClosedRound, reason: str) -> RoundCorrected:
    """Gives the correction that withdraws a round. All that it counts as paid is what was ticked off afterwards."""
    game = closed.played_game
    seats = [{"seat": seat, "paid": money.made_good} for seat, money in money_by_seat(closed).items()]
    correction = game.correction.model_validate({"reason": reason, "void": True, "seats": seats})
    record = game.correct(game.rules.model_validate(closed.rules), closed.record, correction)
    record["withdrawn"] = True
    return RoundCorrected(correction.model_dump(mode="json"), record)


def _withdraw_totals(paper: PaperContext, entry: PaperEntry, reason: str) -> AdjustmentPlan:
    stored = paper.ledger.chain_entry(paper.table, entry.seq)
    assert stored
    reversal = stored.read(PaperTotalsEntered).reversed(reason, withdrawn=True)
    win = house_win(totals_transfers(stored))
    shown = _summary(paper, entry, reason, total=abs(win), win=win)
    return AdjustmentPlan(replace(shown, dealer=reversal.dealer), paper.round, [Draft.of(reversal)], _subject(entry))


def _withdraw_rounds(paper: PaperContext, entry: PaperEntry, reason: str) -> AdjustmentPlan:
    still_open = open_adjustments(paper.ledger, paper.table)
    drafts = []
    parts = []
    total = 0
    win = 0
    for number in entry.numbers:
        closed = closed_round(paper.ledger, paper.table, number)
        assert closed
        corrected = withdrawing(closed, reason)
        drafts.append(Draft.of(corrected, number))
        total += _sum_withdrawn(closed)
        win += house_win(round_transfers(closed))
        if part := _part_for_chips(paper, entry, closed, corrected, still_open):
            parts.append(part)
    shown = _summary(paper, entry, reason, total=total, win=win, parts=parts)
    return AdjustmentPlan(shown, paper.round, drafts, _subject(entry), parts=parts)


def _sum_withdrawn(closed: ClosedRound) -> Money:
    """Gives what withdrawing a round counts for: every seat's result and mispay, and the chips to move back."""
    seats = money_by_seat(closed).values()
    return sum(abs(money.due) + abs(money.mispaid) + abs(money.made_good) for money in seats)


def _part_for_chips(
    paper: PaperContext, entry: PaperEntry, closed: ClosedRound, corrected: RoundCorrected, still_open: list[Adjustment]
) -> AdjustmentSummary | None:
    """Gives the part of a withdrawal that lists one round's chips to move back, or strikes its listed chips off.

    Most rounds have neither, and need none.
    """
    correction = corrected.record["corrections"][-1]
    seats = [settled(account) for account in correction["seats"]]
    replaces = [
        {"adjustment": earlier.id, "seat": seat, "move": move}
        for earlier in still_open
        for seat, move in earlier.to_move.items()
        if earlier.round == closed.number
    ]
    if not replaces and not any(change.move for change in seats):
        return None
    facts = {"entry": entry.seq, "replaces": replaces}
    shown = paper_summary(paper.round, "paper_withdrawal", correction["reason"], total=0, facts=facts)
    return replace(
        shown,
        round=closed.number,
        mode=closed.mode,
        for_money=True,
        dealer=closed.dealer,
        players=closed.players,
        seats=seats,
    )


def _summary(
    paper: PaperContext,
    entry: PaperEntry,
    reason: str,
    *,
    total: Money,
    win: Money,
    parts: Sequence[AdjustmentSummary] = (),
) -> AdjustmentSummary:
    """Gives what is signed for. `win` is the house's, as the entry stands now."""
    facts = {
        "entry": entry.seq,
        "of": entry.kind,
        "entered_ms": entry.entered_ms,
        "entered_by": entry.by,
        "from_ms": entry.from_ms,
        "to_ms": entry.to_ms,
        "rounds": entry.rounds,
        "first_round": entry.first_round,
        "house_net": -win,
        "to_move": [[part.round, each.seat, each.move] for part in parts for each in part.seats if each.move],
        "struck_off": [[part.round, each["seat"], each["move"]] for part in parts for each in part.facts["replaces"]],
    }
    shown = paper_summary(paper.round, "paper_withdrawal", reason, total=total, facts=facts)
    return replace(shown, mode=entry.mode, for_money=True)


def _subject(entry: PaperEntry) -> str:
    return f"withdrawal {entry.seq}"
