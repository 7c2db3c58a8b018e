"""Filing a month's return, and setting what was filed against the ledger as it stands.

A filing is an event that holds the whole statement, so nothing that happens later can change it. Filing a month again
is a further event, which lists its restatements.
"""

import re
from collections.abc import Iterator
from datetime import date, timedelta
from typing import Literal, NamedTuple

from msgspec.structs import asdict

from service.basics import formatting
from service.basics.clock import now_ms
from service.basics.errors import BadInput
from service.basics.formatting import counted, money
from service.evidence.gaps import entries_of, gaps_in
from service.evidence.snapshot import Snapshot
from service.evidence.summaries import main_mode
from service.ledger.adjustments import adjustments_in
from service.ledger.clock_steps import was_jumped_past
from service.ledger.entry import VENUE, Entry
from service.ledger.events.adjustments import ADJUSTMENT_EVENTS
from service.ledger.events.reporting import ReturnFiled
from service.ledger.round_filter import RoundFilter
from service.reports.returns.books import Books
from service.reports.returns.statement import Restatement, Statement, total

Status = Literal["open", "not filed", "filed", "restated"]


class Filing(NamedTuple):
    number: int  # for its month, from 1
    entry: Entry

    @property
    def statement(self) -> Statement:
        return Statement(**asdict(self.entry.read(ReturnFiled)))


class Return(NamedTuple):
    shown: Statement  # as filed, or as it stands if it has not been
    filing: Filing | None
    filings: list[Filing]
    now: Statement  # what filing it would store: its `restated` are against the last filing
    is_over: bool

    @property
    def status(self) -> Status:
        if not self.filings:
            return "not filed" if self.is_over else "open"
        return "restated" if self.now.restated else "filed"


def first_day_of(month: str) -> date:
    if not (found := re.fullmatch(r"((?:19[7-9]|2\d\d)\d)-(0?[1-9]|1[0-2])", month.strip())):
        raise BadInput(f"{month[:40]!r} is not a month: write it like 2026-03.")
    return date(int(found[1]), int(found[2]), 1)


def _next_month(first: date) -> date:
    return (first + timedelta(days=31)).replace(day=1)


def month_in_words(month: str) -> str:
    return f"{first_day_of(month):%B %Y}"


class Returns:
    """A venue's returns for one month, or with none given for all."""

    def __init__(self, snapshot: Snapshot, month: str | None = None) -> None:
        self._snapshot, self._calendar = snapshot, snapshot.venue.calendar
        self._mode = main_mode(snapshot) or "live"
        first, last = date.min, date.max
        if month:  # the year so far, and in January the month before, whose restatements must be told too
            start = first_day_of(month)
            first = min(start.replace(month=1), (start - timedelta(days=1)).replace(day=1))
            last = _next_month(start) - timedelta(days=1)
        self._books = Books(snapshot, self._mode, first, last)
        self._filings: dict[str, list[Filing]] = {}
        for entry in snapshot.ledger.entries(ReturnFiled.type, as_of=snapshot.as_of):
            filed = entry.read(ReturnFiled)
            if filed.mode == self._mode:
                filings = self._filings.setdefault(filed.month, [])
                filings.append(Filing(len(filings) + 1, entry))

    def months(self) -> list[str]:
        """Those with play or a filing, the latest first."""
        return sorted(self._books.months.keys() | self._filings.keys(), reverse=True)

    def of(self, month: str, filing: int | None = None) -> Return:
        start = first_day_of(month)
        month, end_ms = f"{start:%Y-%m}", self._calendar.start_ms(_next_month(start))
        filings, now = self._filings.get(month, []), self._statement(month, start, end_ms)
        if filing and filing > len(filings):
            raise BadInput(f"The return for {month_in_words(month)} has {counted(len(filings), 'filing')}.")
        chosen = filings[(filing or len(filings)) - 1] if filings else None
        return Return(chosen.statement if chosen else now, chosen, filings, now, now_ms() >= end_ms)

    def file(self, month: str, by: str = "", fingerprint: str = "") -> bool:
        """False if these figures are filed already. A `fingerprint` is of the figures that the person saw."""
        ledger, due = self._snapshot.ledger, self.of(month)
        name = month_in_words(due.now.month)
        if was_jumped_past(ledger, self._calendar.start_ms(_next_month(first_day_of(month)))):
            raise BadInput(
                f"The server's clock jumped past the end of {name}, so nothing was filed. "
                "Check that it is right, and answer the alert about it first."
            )
        if not due.is_over:
            raise BadInput(f"{name} is not over, so its return cannot be filed yet.")
        if fingerprint and fingerprint != due.now.fingerprint:
            raise BadInput(f"The figures for {name} have changed since they were shown. Look again before filing.")
        if due.status == "filed":
            return False
        with ledger.transaction():
            meanwhile = ledger.entries(ReturnFiled.type, after=self._snapshot.as_of)
            if any(entry.read(ReturnFiled).month == due.now.month for entry in meanwhile):
                raise BadInput(f"Somebody else has just filed the return for {name}.")
            ledger.append(VENUE, [ReturnFiled(**due.now.model_dump())], by)
        return True

    def _statement(self, month: str, start: date, end_ms: int) -> Statement:
        venue, books = self._snapshot.venue, self._books
        days, earlier = books.days_of(month), books.months_before(month)
        restated: tuple[Restatement, ...] = ()
        if month in self._filings:
            filed = self._filings[month][-1].statement
            restated = books.restatements(filed.lines, earlier + days, filed.as_of)
        since = min(f"{start:%Y}-01", f"{start - timedelta(days=1):%Y-%m}")
        others = (self._filings[each][-1].statement for each in sorted(self._filings) if since <= each < month)
        return Statement(
            month=month,
            mode=self._mode,
            venue=venue.name,
            currency=venue.currency,
            timezone=venue.timezone,
            gaming_day_starts=f"{venue.gaming_day_starts:%H:%M}",
            as_of=self._snapshot.as_of,
            days=days,
            earlier_months=earlier,
            notes=tuple(self._notes(month, self._calendar.start_ms(start), end_ms)),
            restated=restated,
            earlier_restated=tuple(
                each
                for other in others
                for each in books.restatements(other.days, books.days_of(other.month), other.as_of)
            ),
        )

    def _notes(self, month: str, start_ms: int, end_ms: int) -> Iterator[str]:
        snapshot, currency = self._snapshot, self._snapshot.venue.currency
        days, alone = self._books.days_of(month), self._books.totals_alone(month)
        whole = total(days)
        if whole.paper_win or alone:
            totals = f", {money(sum(each.house_net for each in alone), currency)} of it as totals with no hands"
            if rounds := sum(each.rounds or 0 for each in alone):
                totals += f" for {counted(rounds, 'round')}"
            yield f"{money(whole.paper_win, currency)} of the win was entered from paper{totals * bool(alone)}."
        if bare := {line.place[:2] for line in days if line.drop is None}:
            yield (
                f"No drop was counted on {counted(len(bare), 'table day')}, whose win of "
                f"{money(whole.win - whole.win_with_drop, currency)} is in the win but not in the hold."
            )
        if waiting := self._books.uncounted_sessions(month):
            yield f"{counted(waiting, 'table session')} had no closer or no drop count yet."
        if difference := whole.counted_win - whole.win_with_drop:
            yield (
                f"Where chips were counted they show a win of {money(whole.counted_win, currency)}, which is "
                f"{money(abs(difference), currency)} {'more' if difference > 0 else 'less'} than the rounds of those "
                "days. The report on the same days accounts for the difference."
            )
        adjustments = adjustments_in(entries_of(snapshot, *ADJUSTMENT_EVENTS))
        if pending := sum(each.status == "pending" and each.mode == self._mode for each in adjustments):
            yield f"{counted(pending, 'adjustment')} awaited a second person, and may restate this or another month."
        for gap in gaps_in(snapshot, RoundFilter(None, start_ms, end_ms)):
            if gap.cause in ("restore", "clock"):
                yield gap.in_words(self._calendar)


def period_in_words(period: str) -> str:
    return month_in_words(period) if len(period) == 7 else formatting.day(date.fromisoformat(period))
