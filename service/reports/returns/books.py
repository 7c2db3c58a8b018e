"""The ledger's drop and win for a run of gaming days as they stand, and what changed them after a given event."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date
from itertools import groupby
from typing import NamedTuple

from service.basics import formatting
from service.basics.formatting import counted, moment, money
from service.evidence.snapshot import Snapshot
from service.evidence.summaries import read_summaries
from service.games.money import Money
from service.games.registry import game_of
from service.ledger.closed import ROUND_OPENED
from service.ledger.events.chips import ChipsCounted
from service.ledger.events.rounds import RoundOpened
from service.ledger.ledger import Ledger
from service.reports.paper_totals import PaperTotals, paper_totals_in
from service.reports.returns.statement import Line, Restatement, grouped, total
from service.reports.returns.takings import TAKINGS, Change, Takings
from service.tables.chips import ChipCount, ChipSession, chip_sessions

_MOST_CAUSES = 8

Day = tuple[str, str]  # a gaming day and a table


class Cause(NamedTuple):
    words: str
    win: Money = 0


class Books:
    def __init__(self, snapshot: Snapshot, mode: str, first_day: date, last_day: date) -> None:
        self._calendar, self._currency = snapshot.venue.calendar, snapshot.venue.currency
        self._takings: dict[Day, dict[str, Takings]] = defaultdict(dict)
        self._sessions: dict[Day, list[ChipSession]] = defaultdict(list)
        self._totals: dict[Day, list[PaperTotals]] = defaultdict(list)
        ledger, as_of = snapshot.ledger, snapshot.as_of
        for day, table, game, takings in read_summaries(
            snapshot, TAKINGS, mode, first_day=first_day, last_day=last_day
        ):
            self._takings[day.isoformat(), table][game] = takings
        for totals in paper_totals_in(snapshot):
            if totals.mode == mode and first_day <= (day := self._calendar.gaming_day(totals.from_ms)) <= last_day:
                place = day.isoformat(), totals.table
                self._totals[place].append(totals)
                games = self._takings[place]
                takings = games.get(totals.game) or games.setdefault(totals.game, _nothing_taken(ledger, totals))
                takings.rounds += totals.rounds or 0
                takings.win += totals.house_net
                takings.paper_win += totals.house_net
        for session in chip_sessions(ledger.entries(ChipsCounted.type, as_of=as_of)):
            day = self._calendar.gaming_day(session.opening.time_ms)
            if session.opening.mode == mode and first_day <= day <= last_day:
                self._sessions[day.isoformat(), session.table].append(session)
        self._places: dict[tuple[str, str], list[Day]] = defaultdict(list)  # by month and table
        self.months: dict[str, list[Line]] = {}
        for place in sorted({*self._takings, *self._sessions}):
            self._places[place[0][:7], place[1]].append(place)
            for line in self._lines(place):
                self.months.setdefault(place[0][:7], []).append(line)

    def _lines(self, place: Day) -> Iterator[Line]:
        """Chips are counted for a table, so the drop goes with the game of which it played most that day."""
        complete = [session for session in self._sessions.get(place, ()) if session.difference is not None]
        games = sorted(self._takings.get(place, {}).values(), key=lambda takings: (-takings.rounds, takings.title))
        for rank, takings in enumerate(games or [Takings("", True)] * bool(complete)):
            has_drop = bool(complete)
            yield Line(
                period=place[0],
                table=place[1],
                game=takings.title,
                banked=takings.banked,
                rounds=takings.rounds,
                win=takings.win,
                paper_win=takings.paper_win,
                drop=sum(session.total("drop") for session in complete if not rank) if has_drop else None,
                win_with_drop=takings.win * has_drop,
                counted_win=sum(session.counted_win or 0 for session in complete if not rank),
            )

    def days_of(self, month: str) -> tuple[Line, ...]:
        return tuple(self.months.get(month, ()))

    def months_before(self, month: str) -> tuple[Line, ...]:
        """In the same year."""
        earlier = (line for each, lines in self.months.items() if month[:4] <= each < month for line in lines)
        groups = grouped(earlier, lambda line: (line.period[:7], line.table, line.game))
        return tuple(_joined(place[0], groups[place]) for place in sorted(groups))

    def uncounted_sessions(self, month: str) -> int:
        sessions = (each for (day, _), them in self._sessions.items() if day.startswith(month) for each in them)
        return sum(session.difference is None for session in sessions)

    def totals_alone(self, month: str) -> list[PaperTotals]:
        return [each for (day, _), them in self._totals.items() if day.startswith(month) for each in them]

    def restatements(self, filed: Iterable[Line], now: Iterable[Line], as_of: int) -> tuple[Restatement, ...]:
        """Each line that differs from what was filed as of an event, with what has been entered since."""
        before, after = ({line.place: line for line in lines} for lines in (filed, now))
        found = []
        for place in sorted(before.keys() | after.keys()):
            blank = Line(period=place[0], table=place[1], game=place[2])
            was, line = before.get(place, blank), after.get(place, blank)
            if was != line:
                found.append(Restatement(was=was, now=line, causes=self._explained(was, line, as_of)))
        return tuple(found)

    def _explained(self, was: Line, now: Line, as_of: int) -> tuple[str, ...]:
        days = (place for place in self._places[now.period[:7], now.table] if place[0].startswith(now.period))
        causes = [cause for place in days for cause in self._causes(place, now.game, as_of)]
        words = [cause.words for cause in causes]
        if len(words) > _MOST_CAUSES:
            rest = sum(cause.win for cause in causes[_MOST_CAUSES - 1 :])
            words[_MOST_CAUSES - 1 :] = [f"{len(words) - _MOST_CAUSES + 1} more entries: {self._effect(rest)}."]
        if (rest := now.win - was.win - sum(cause.win for cause in causes)) or not causes:
            words.append(
                f"No correction or paper entry explains {f'{self._effect(rest)}' if rest else 'this'}. The time zone "
                "or the start of the gaming day may have changed, or a clock was wrong."
            )
        return tuple(words)

    def _causes(self, place: Day, game: str, as_of: int) -> Iterator[Cause]:
        played = [takings for takings in self._takings.get(place, {}).values() if takings.title == game]
        changes = sorted(change for takings in played for change in takings.changes if change.id > as_of)
        for _, alike in groupby(changes, lambda change: (change.reason, change.by, change.is_paper or -change.id)):
            yield self._of_rounds(list(alike))
        for totals in self._totals.get(place, ()):
            if totals.id > as_of and self._takings[place][totals.game].title == game:
                words = self._entered("Totals from paper entered", totals.by, totals.time_ms, totals.reason)
                yield Cause(f"{words}: {self._effect(totals.house_net)}.", totals.house_net)
        for session in self._sessions.get(place, ()):
            yield from (self._of_count(count) for count in session.counts if count.id > as_of)

    def _of_rounds(self, changes: list[Change]) -> Cause:
        first, win = changes[0], sum(change.win for change in changes)
        what = f"{counted(len(changes), 'paper round')} entered" if first.is_paper else f"Round {first.round} corrected"
        return Cause(f"{self._entered(what, first.by, first.time_ms, first.reason)}: {self._effect(win)}.", win)

    def _of_count(self, count: ChipCount) -> Cause:
        what = f"{count.kind.replace('_', ' ').capitalize()} {'counted again' if count.replaces else 'counted'}"
        return Cause(
            f"{self._entered(what, count.by, count.time_ms, count.reason)}: {money(count.amount, self._currency)}."
        )

    def _entered(self, what: str, by: str, time_ms: int, reason: str) -> str:
        why = f" ({formatting.clipped(reason.rstrip('.'), 200)})" * bool(reason)
        return f"{what}{f' by {by}' * bool(by)} on {moment(time_ms, self._calendar)}{why}"

    def _effect(self, win: Money) -> str:
        return f"{money(abs(win), self._currency)} {'more' if win > 0 else 'less'} win" if win else "no change in win"


def _nothing_taken(ledger: Ledger, totals: PaperTotals) -> Takings:
    """Totals name their game, and the table's rounds have its title."""
    openings = (
        entry.read(RoundOpened).terms for entry in ledger.chain_back(totals.table, ROUND_OPENED, as_of=totals.id)
    )
    game = next((game_of(each["game"], each["rules"]) for each in openings if each["game"] == totals.game), None)
    return Takings(game.title, game.banked) if game else Takings(totals.game, True)


def _joined(month: str, days: list[Line]) -> Line:
    whole = total(days)
    sums = {
        name: getattr(whole, name) for name in ("rounds", "win", "paper_win", "drop", "win_with_drop", "counted_win")
    }
    return days[0].model_copy(update=sums | {"period": month})
