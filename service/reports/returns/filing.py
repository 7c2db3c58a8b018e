"""Filing a month's return, and setting what was filed against the ledger as it stands.

A filing is an event that holds the whole statement, so nothing that happens later can change it. Filing a month again
is a further event, which lists its restatements.
"""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date, timedelta
from typing import Literal, NamedTuple

from service.basics import formatting
from service.basics.clock import now_ms
from service.basics.errors import BadInput
from service.basics.formatting import counted, money
from service.evidence.gaps import entries_of, gaps_in
from service.evidence.snapshot import Snapshot
from service.evidence.summaries import main_mode
from service.games.money import Money
from service.ledger.adjustments import adjustments_in
from service.ledger.clock_steps import was_jumped_past
from service.ledger.entry import VENUE, Entry
from service.ledger.events.adjustments import ADJUSTMENT_EVENTS
from service.ledger.events.reporting import Restatement, ReturnStatement
from service.ledger.round_filter import RoundFilter
from service.reports.paper_totals import PaperTotals
from service.reports.returns.books import Books
from service.reports.returns.months import first_day_of, next_month
from service.reports.returns.sums import month_of, total

ReturnStatus = Literal["open", "not filed", "filed", "restated"]


class Filing(NamedTuple):
    """One time that a month's return was filed."""

    number: int  # for its month, from 1
    entry: Entry

    @property
    def statement(self) -> ReturnStatement:
        return self.entry.read(ReturnStatement)


class MonthlyReturn(NamedTuple):
    """One month's return, as it was filed and as it stands."""

    shown: ReturnStatement  # as filed, or as it stands if it has not been
    filing: Filing | None
    filings: list[Filing]
    now: ReturnStatement  # what filing it would store: its `restated` are against the last filing
    is_over: bool
    game_names: Mapping[str, Sequence[str]]  # by the title that its lines give
    all_filings: Mapping[str, Sequence[Filing]]  # by month

    @property
    def status(self) -> ReturnStatus:
        if not self.filings:
            return "not filed" if self.is_over else "open"
        return "restated" if self.now.restated else "filed"


def _earliest_month_told(first: date) -> date:
    """Gives the first month that a return tells of: January, or in January the December before."""
    month_before = (first - timedelta(days=1)).replace(day=1)
    return min(first.replace(month=1), month_before)


def month_in_words(month: str) -> str:
    return f"{first_day_of(month):%B %Y}"


class Returns:
    """A venue's returns for one month, or with none given for all."""

    def __init__(self, snapshot: Snapshot, month: str | None = None) -> None:
        self._snapshot = snapshot
        self._calendar = snapshot.venue.calendar
        self._mode = main_mode(snapshot) or "live"
        first = date.min
        last = date.max
        if month:
            start = first_day_of(month)
            first = _earliest_month_told(start)
            last = next_month(start) - timedelta(days=1)
        self._books = Books(snapshot, self._mode, first, last)
        self._filings: dict[str, list[Filing]] = {}
        for entry in snapshot.ledger.entries(ReturnStatement.type, as_of=snapshot.as_of):
            filed = entry.read(ReturnStatement)
            if filed.mode == self._mode:
                filings = self._filings.setdefault(filed.month, [])
                filings.append(Filing(len(filings) + 1, entry))

    def months(self) -> list[str]:
        """Gives the months with play or a filing, the latest first."""
        return sorted(self._books.months.keys() | self._filings.keys(), reverse=True)

    def of(self, month: str, filing: int | None = None) -> MonthlyReturn:
        """Gives a month's return, showing the filing with this number or else the last."""
        start = first_day_of(month)
        month = f"{start:%Y-%m}"
        end_ms = self._calendar.start_ms(next_month(start))
        filings = self._filings.get(month, [])
        now = self._statement(month, start, end_ms)
        if filing and filing > len(filings):
            raise BadInput(f"The return for {month_in_words(month)} has {counted(len(filings), 'filing')}.")
        chosen = filings[(filing or len(filings)) - 1] if filings else None
        shown = chosen.statement if chosen else now
        return MonthlyReturn(shown, chosen, filings, now, now_ms() >= end_ms, self._books.game_names, self._filings)

    def file(self, month: str, by: str = "", fingerprint: str = "") -> bool:
        """Files a month, or gives False if these figures are filed already. `fingerprint` is of those shown."""
        ledger = self._snapshot.ledger
        due = self.of(month)
        name = month_in_words(due.now.month)
        if was_jumped_past(ledger, self._calendar.start_ms(next_month(first_day_of(month)))):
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
            meanwhile = ledger.entries(ReturnStatement.type, after=self._snapshot.as_of)
            if any(entry.read(ReturnStatement).month == due.now.month for entry in meanwhile):
                raise BadInput(f"Somebody else has just filed the return for {name}.")
            ledger.append(VENUE, [due.now], by)
        return True

    def _statement(self, month: str, start: date, end_ms: int) -> ReturnStatement:
        venue = self._snapshot.venue
        days = self._books.days_of(month)
        earlier = self._books.months_before(month)
        restated: tuple[Restatement, ...] = ()
        if month in self._filings:
            filed = self._filings[month][-1].statement
            restated = self._books.restatements(filed.lines, earlier + days, filed.as_of)
        since = f"{_earliest_month_told(start):%Y-%m}"
        earlier_restated: list[Restatement] = []
        for other in sorted(self._filings):
            if since <= other < month:
                filed = self._filings[other][-1].statement
                earlier_restated += self._books.restatements(filed.days, self._books.days_of(other), filed.as_of)
        day_start = self._calendar.start_on(start)
        last_day = next_month(start) - timedelta(days=1)
        return ReturnStatement(
            month=month,
            mode=self._mode,
            venue=venue.name,
            currency=venue.currency,
            timezone=day_start.zone.key,
            gaming_day_starts=f"{day_start.time_of_day:%H:%M}",
            as_of=self._snapshot.as_of,
            days=days,
            earlier_months=earlier,
            notes=tuple(self._notes(month, self._calendar.start_ms(start), end_ms)),
            restated=restated,
            earlier_restated=tuple(earlier_restated),
            day_changes=tuple(formatting.day_changes(self._calendar, start, last_day)),
        )

    def _notes(self, month: str, start_ms: int, end_ms: int) -> Iterator[str]:
        snapshot = self._snapshot
        currency = snapshot.venue.currency
        days = self._books.days_of(month)
        alone = self._books.totals_alone(month)
        whole = total(days)
        if whole.paper_win or alone:
            yield _paper_note(whole.paper_win, alone, currency)
        without_drop = {(line.period, line.table) for line in days if line.drop is None}
        if without_drop:
            yield (
                f"No drop was counted on {counted(len(without_drop), 'table day')}, whose win of "
                f"{money(whole.win - whole.win_with_drop, currency)} is in the win but not in the hold."
            )
        waiting = self._books.uncounted_sessions(month)
        if waiting:
            yield f"{counted(waiting, 'table session')} had no closer or no drop count yet."
        difference = whole.counted_win - whole.win_with_drop
        if difference:
            yield (
                f"Where chips were counted they show a win of {money(whole.counted_win, currency)}, which is "
                f"{money(abs(difference), currency)} {'more' if difference > 0 else 'less'} than the rounds of those "
                "days. The report on the same days accounts for the difference."
            )
        adjustments = adjustments_in(entries_of(snapshot, *ADJUSTMENT_EVENTS))
        pending = sum(each.status == "pending" and each.mode == self._mode for each in adjustments)
        if pending:
            yield f"{counted(pending, 'adjustment')} awaited a second person, and may restate this or another month."
        for gap in gaps_in(snapshot, RoundFilter(start_ms=start_ms, end_ms=end_ms)):
            if gap.cause in ("restore", "clock"):
                yield gap.in_words(self._calendar)


def _paper_note(paper_win: Money, totals: list[PaperTotals], currency: str) -> str:
    note = f"{money(paper_win, currency)} of the win was entered from paper"
    if totals:
        note += f", {money(sum(each.house_net for each in totals), currency)} of it as totals with no hands"
    rounds = sum(each.rounds or 0 for each in totals)
    if rounds:
        note += f" for {counted(rounds, 'round')}"
    return f"{note}."


def period_in_words(period: str) -> str:
    return month_in_words(period) if period == month_of(period) else formatting.day(date.fromisoformat(period))
