"""Finds the play that was kept on paper during an outage, and entered afterwards."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from service.games.common_events import PaperRoundEntered
from service.games.money import Money
from service.ledger.closed import ClosedRound
from service.ledger.entry import Entry
from service.ledger.events.adjustments import AdjustmentMade
from service.ledger.events.paper import PaperTotalsEntered
from service.ledger.events.rounds import RoundClosed, RoundCorrected
from service.ledger.ledger import Ledger


class PaperEntry(NamedTuple):
    """A sheet, a single round or some totals, as a supervisor entered it."""

    seq: int  # in its table's chain. Commands name it by this
    kind: Literal["sheet", "round", "totals"]
    mode: str
    entered_ms: int
    by: str
    reason: str
    from_ms: int
    to_ms: int
    dealers: list[str]
    house_net: Money  # as it was signed for, before any correction of a round
    rounds: int | None  # None for totals whose rounds were not counted
    first_round: int | None = None  # the others follow it. Totals have none
    is_withdrawn: bool = False

    @property
    def numbers(self) -> range:
        """The numbers that its rounds have at the table."""
        if self.first_round is None:
            return range(0)
        return range(self.first_round, self.first_round + (self.rounds or 0))


def paper_entries(ledger: Ledger, table: str) -> list[PaperEntry]:
    """Gives all that was entered from paper at a table, in that order. Totals come only as last corrected."""
    kinds = "json_extract(data, '$.shown.kind') IN ('paper_round', 'paper_day', 'paper_withdrawal')"
    found = [*_rounds_of_the_first_release(ledger, table), *_totals_entries(ledger, table)]
    withdrawn = set()
    for entry in _entries_where(ledger, AdjustmentMade.type, table, kinds):
        shown = entry.read(AdjustmentMade).shown
        if shown.kind == "paper_withdrawal":
            withdrawn.add(shown.facts["entry"])
        else:
            found.append(_entry_of_rounds(ledger, entry))
    return sorted(each._replace(is_withdrawn=each.seq in withdrawn) for each in found)


def _entry_of_rounds(ledger: Ledger, made: Entry) -> PaperEntry:
    """Reads the entry of a sheet or of one round. Its rounds follow it at once in the table's chain."""
    shown = made.read(AdjustmentMade).shown
    facts = shown.facts
    following = ledger.chain_entry(made.chain, made.seq + 1)
    assert following
    return PaperEntry(
        seq=made.seq,
        kind="sheet" if shown.kind == "paper_day" else "round",
        mode=shown.mode,
        entered_ms=made.time_ms,
        by=_who_asked(made),
        reason=shown.reason,
        from_ms=facts["from_ms"],
        to_ms=facts.get("to_ms") or facts["from_ms"],
        dealers=list(facts.get("dealers", [shown.dealer])),
        house_net=facts["house_net"],
        rounds=facts.get("rounds", 1),
        first_round=following.round,
    )


def _rounds_of_the_first_release(ledger: Ledger, table: str) -> Iterator[PaperEntry]:
    """Gives the paper rounds from before there were adjustments. Each is an entry by itself."""
    before_adjustments = "id < coalesce((SELECT min(id) FROM events WHERE type = ?), 1 << 62)"
    for entry in _entries_where(ledger, PaperRoundEntered.type, table, before_adjustments, AdjustmentMade.type):
        (closing,) = ledger.round_entries(table, entry.round or 0, RoundClosed.type)
        closed = ClosedRound.of(closing)
        yield PaperEntry(
            seq=entry.seq,
            kind="round",
            mode=closed.mode,
            entered_ms=entry.time_ms,
            by=entry.supervisor,
            reason=closed.record["reason"] or "",
            from_ms=closed.played_ms,
            to_ms=closed.played_ms,
            dealers=[closed.dealer],
            house_net=closed.record["house_net"],
            rounds=1,
            first_round=closed.number,
        )


def _totals_entries(ledger: Ledger, table: str) -> Iterator[PaperEntry]:
    """Gives the totals that stand, and those that were withdrawn."""
    standing: dict[tuple[str, int, int], PaperEntry] = {}
    for entry in _entries_where(ledger, PaperTotalsEntered.type, table, "TRUE"):
        totals = entry.read(PaperTotalsEntered)
        period = totals.mode, totals.from_ms, totals.to_ms
        earlier = standing.pop(period, None)
        if earlier and totals.withdrawn:
            yield earlier
        elif totals.stands:
            standing[period] = PaperEntry(
                seq=entry.seq,
                kind="totals",
                mode=totals.mode,
                entered_ms=entry.time_ms,
                by=_who_asked(next(ledger.chain_back(table, AdjustmentMade.type, as_of=entry.id))),
                reason=totals.reason,
                from_ms=totals.from_ms,
                to_ms=totals.to_ms,
                dealers=[totals.dealer],
                house_net=totals.house_net,
                rounds=totals.rounds,
            )
    yield from standing.values()


def _who_asked(made: Entry) -> str:
    """Gives the supervisor who asked for an adjustment. One that was approved has the second person as supervisor."""
    return made.actor if made.read(AdjustmentMade).approved_by else made.supervisor


def paper_rounds(ledger: Ledger, table: str, mode: str, first_ms: int, last_ms: int) -> Iterator[ClosedRound]:
    """Gives the paper rounds that were played in this time, both ends included, and have not been withdrawn."""
    condition = """
        json_extract(data, '$.played_at_ms') BETWEEN ? AND ? AND NOT EXISTS (
            SELECT 1 FROM events AS correction INDEXED BY events_by_round
            WHERE correction.chain = events.chain AND correction.round = events.round AND correction.type = ?
                AND json_extract(correction.data, '$.record.withdrawn')
        )
    """
    found = _entries_where(ledger, PaperRoundEntered.type, table, condition, first_ms, last_ms, RoundCorrected.type)
    for entry in found:
        closing, *corrections = ledger.round_entries(table, entry.round or 0, RoundClosed.type, RoundCorrected.type)
        closed = ClosedRound.of(closing, corrections)
        if closed.mode == mode:
            yield closed


def totals_covering(ledger: Ledger, table: str, mode: str, first_ms: int, last_ms: int) -> list[Entry]:
    """Gives the entries of the totals that stand for any of this time."""
    condition = "json_extract(data, '$.to_ms') > ? AND json_extract(data, '$.from_ms') <= ?"
    latest = {}
    for entry in _entries_where(ledger, PaperTotalsEntered.type, table, condition, first_ms, last_ms):
        totals = entry.read(PaperTotalsEntered)
        if totals.mode == mode:
            latest[totals.from_ms, totals.to_ms] = entry
    return [entry for entry in latest.values() if entry.read(PaperTotalsEntered).stands]


def _entries_where(ledger: Ledger, entry_type: str, table: str, condition: str, *values: object) -> list[Entry]:
    clauses = f"INDEXED BY events_by_type WHERE type = ? AND chain = ? AND {condition} ORDER BY id"
    return ledger.select(clauses, entry_type, table, *values)
