"""The ledger's drop and win for a run of gaming days as they stand, and what changed them after a given event."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from functools import cached_property
from itertools import groupby
from typing import NamedTuple, TypeVar

from service.basics.formatting import clipped, counted, moment, money
from service.evidence.snapshot import Snapshot
from service.evidence.summaries import read_summaries
from service.games.money import Money
from service.games.registry import game_of
from service.journal.counts import ChipCount
from service.journal.sessions import ChipSession, sessions_of
from service.ledger.counts import counts_around
from service.ledger.events.reporting import Restatement, ReturnLine
from service.ledger.events.rounds import RoundOpened
from service.ledger.ledger import Ledger
from service.ledger.search import NEVER
from service.reports.paper_totals import PaperTotals, paper_totals_in
from service.reports.returns.sums import grouped, month_of, total
from service.reports.returns.takings import TAKINGS, LateEntry, Takings

T = TypeVar("T")

_MOST_CAUSES = 8

DayAtTable = tuple[str, str]
"""A gaming day, such as `2026-03-04`, and a table."""


class RestatementCause(NamedTuple):
    words: str
    win: Money = 0  # what it added to the house's


class Books:
    """The lines for a run of gaming days, as the ledger stands at a snapshot."""

    def __init__(self, snapshot: Snapshot, mode: str, first_day: date, last_day: date) -> None:
        self._calendar = snapshot.venue.calendar
        self._currency = snapshot.venue.currency
        self._takings: dict[DayAtTable, dict[str, Takings]] = defaultdict(dict)  # then by game
        self._sessions: dict[DayAtTable, list[ChipSession]] = defaultdict(list)
        self._totals: dict[DayAtTable, list[PaperTotals]] = defaultdict(list)
        for summary in read_summaries(snapshot, TAKINGS, mode, first_day=first_day, last_day=last_day):
            self._takings[summary.day.isoformat(), summary.table][summary.key] = summary.value
        for totals in paper_totals_in(snapshot):
            day = self._calendar.gaming_day(totals.from_ms)
            if totals.mode == mode and first_day <= day <= last_day:
                self._add_totals(snapshot.ledger, (day.isoformat(), totals.table), totals)
        start_ms = -NEVER if first_day == date.min else self._calendar.start_ms(first_day)
        end_ms = NEVER if last_day == date.max else self._calendar.start_ms(last_day + timedelta(days=1))
        for session in sessions_of(counts_around(snapshot.ledger, start_ms, end_ms, snapshot.as_of)):
            day = self._calendar.gaming_day(session.opening.time_ms)
            if session.opening.mode == mode and first_day <= day <= last_day:
                self._sessions[day.isoformat(), session.table].append(session)
        self._places: dict[tuple[str, str], list[DayAtTable]] = defaultdict(list)  # by month and table
        self.months: dict[str, list[ReturnLine]] = {}
        for place in sorted({*self._takings, *self._sessions}):
            gaming_day, table = place
            self._places[month_of(gaming_day), table].append(place)
            for line in self._lines(place):
                self.months.setdefault(month_of(gaming_day), []).append(line)

    def _add_totals(self, ledger: Ledger, place: DayAtTable, totals: PaperTotals) -> None:
        self._totals[place].append(totals)
        games = self._takings[place]
        if totals.game not in games:
            games[totals.game] = _nothing_taken(ledger, totals)
        takings = games[totals.game]
        takings.rounds += totals.rounds or 0
        takings.add(totals.transfers)

    def _lines(self, place: DayAtTable) -> Iterator[ReturnLine]:
        """Gives a line for each game. Chips are counted for a table, so the drop goes with the game played most."""
        day, table = place
        complete = [session for session in self._sessions.get(place, ()) if session.difference is not None]
        played = [takings for takings in self._takings.get(place, {}).values() if not takings.is_all_withdrawn]
        games = sorted(played, key=lambda takings: (-takings.rounds, takings.title))
        if complete and not games:
            games = [Takings(title="", banked=True)]
        for rank, takings in enumerate(games):
            own_sessions = complete if rank == 0 else []
            yield ReturnLine(
                period=day,
                table=table,
                game=takings.title,
                banked=takings.banked,
                rounds=takings.rounds,
                win=takings.win,
                paper_win=takings.paper_win,
                drop=sum(session.total("drop") for session in own_sessions) if complete else None,
                win_with_drop=takings.win if complete else 0,
                counted_win=sum(session.counted_win or 0 for session in own_sessions),
            )

    @cached_property
    def game_names(self) -> dict[str, list[str]]:
        """The names of the games, by title. Two games may have the same."""
        names: dict[str, set[str]] = defaultdict(set)
        for games in self._takings.values():
            for name, takings in games.items():
                names[takings.title].add(name)
        return {title: sorted(each) for title, each in names.items()}

    def days_of(self, month: str) -> tuple[ReturnLine, ...]:
        return tuple(self.months.get(month, ()))

    def months_before(self, month: str) -> tuple[ReturnLine, ...]:
        """Gives a line for each table and game in each earlier month of the same year."""
        year = month[:4]
        earlier = [line for other, lines in self.months.items() if year <= other < month for line in lines]
        groups = grouped(earlier, lambda line: (month_of(line.period), line.table, line.game))
        return tuple(_as_one_month(groups[place]) for place in sorted(groups))

    def uncounted_sessions(self, month: str) -> int:
        """Gives the number of the month's sessions that have no closer or no drop count yet."""
        return sum(session.difference is None for session in _in_month(self._sessions, month))

    def totals_alone(self, month: str) -> list[PaperTotals]:
        """Gives the month's totals from paper, for which no hands were written down."""
        return _in_month(self._totals, month)

    def restatements(
        self, filed: Iterable[ReturnLine], now: Iterable[ReturnLine], as_of: int
    ) -> tuple[Restatement, ...]:
        """Gives each line that differs from what was filed as of an event, with what has been entered since."""
        before = {line.place: line for line in filed}
        after = {line.place: line for line in now}
        found = []
        for place in sorted(before.keys() | after.keys()):
            period, table, game = place
            blank = ReturnLine(period=period, table=table, game=game)
            was = before.get(place, blank)
            line = after.get(place, blank)
            if was != line:
                found.append(Restatement(was=was, now=line, causes=self._explained(was, line, as_of)))
        return tuple(found)

    def _explained(self, was: ReturnLine, now: ReturnLine, as_of: int) -> tuple[str, ...]:
        """Gives a sentence for each cause of a line's change, and one for any part that has no cause."""
        causes: list[RestatementCause] = []
        for day, table in self._places[month_of(now.period), now.table]:
            if day.startswith(now.period):
                causes += self._causes((day, table), now.game, as_of)
        words = [cause.words for cause in causes]
        if len(causes) > _MOST_CAUSES:
            rest = causes[_MOST_CAUSES - 1 :]
            effect = self._effect(sum(cause.win for cause in rest))
            words[_MOST_CAUSES - 1 :] = [f"{len(rest)} more entries: {effect}."]
        unexplained = now.win - was.win - sum(cause.win for cause in causes)
        if unexplained or not causes:
            what = self._effect(unexplained) if unexplained else "this"
            words.append(f"No correction or paper entry explains {what}. A clock may have been wrong.")
        return tuple(words)

    def _causes(self, place: DayAtTable, game: str, as_of: int) -> Iterator[RestatementCause]:
        """Gives all that was entered after `as_of` about one game on a table day."""
        played = [takings for takings in self._takings.get(place, {}).values() if takings.title == game]
        changes = sorted(change for takings in played for change in takings.changes if change.id > as_of)
        for _, alike in groupby(changes, _told_together):
            yield self._of_play(list(alike))
        for session in self._sessions.get(place, ()):
            yield from (self._of_count(count) for count in session.counts if count.id > as_of)

    def _of_play(self, changes: list[LateEntry]) -> RestatementCause:
        first = changes[0]
        win = sum(change.win for change in changes)
        what = {
            "correction": f"Round {first.round} corrected",
            "paper_round": f"{counted(len(changes), 'paper round')} entered",
            "paper_totals": "Totals from paper entered",
            "round_withdrawn": f"{counted(len(changes), 'paper round')} withdrawn",
            "totals_withdrawn": "Totals from paper withdrawn",
        }[first.what]
        words = self._entered(what, first.by, first.time_ms, first.reason)
        return RestatementCause(f"{words}: {self._effect(win)}.", win)

    def _of_count(self, count: ChipCount) -> RestatementCause:
        kind = count.kind.replace("_", " ").capitalize()
        what = f"{kind} counted again" if count.replaces else f"{kind} counted"
        words = self._entered(what, count.by, count.time_ms, count.reason)
        return RestatementCause(f"{words}: {money(count.amount, self._currency)}.")

    def _entered(self, what: str, by: str, time_ms: int, reason: str) -> str:
        who = f" by {by}" if by else ""
        why = f" ({clipped(reason.rstrip('.'), 200)})" if reason else ""
        return f"{what}{who} on {moment(time_ms, self._calendar)}{why}"

    def _effect(self, win: Money) -> str:
        if not win:
            return "no change in win"
        return f"{money(abs(win), self._currency)} {'more' if win > 0 else 'less'} win"


def _told_together(change: LateEntry) -> object:
    """Gives a key that the rounds of one entry from paper share. Each correction is told by itself."""
    if change.what in ("paper_round", "round_withdrawn"):
        return change.what, change.reason, change.by
    return change.id


def _in_month(by_place: dict[DayAtTable, list[T]], month: str) -> list[T]:
    return [item for (day, _), items in by_place.items() if month_of(day) == month for item in items]


def _nothing_taken(ledger: Ledger, totals: PaperTotals) -> Takings:
    """Gives empty takings for the game that totals name, under the title that the table's rounds gave it."""
    for opening in ledger.chain_back(totals.table, RoundOpened.type, as_of=totals.id):
        terms = opening.read(RoundOpened).terms if opening.is_readable else {}
        if terms.get("game") == totals.game:
            game = game_of(terms["game"], terms["rules"])
            return Takings(game.title, game.banked)
    return Takings(totals.game, banked=True)


def _as_one_month(days: list[ReturnLine]) -> ReturnLine:
    """Gives one line for a month's days of one game at one table."""
    first = days[0]
    whole = total(days)
    return ReturnLine(
        period=month_of(first.period),
        table=first.table,
        game=first.game,
        banked=first.banked,
        rounds=whole.rounds,
        win=whole.win,
        paper_win=whole.paper_win,
        drop=whole.drop,
        win_with_drop=whole.win_with_drop,
        counted_win=whole.counted_win,
    )
