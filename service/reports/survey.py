"""One pass over a history, keeping all that the report will say."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from service.basics.clock import Calendar
from service.basics.formatting import clipped
from service.evidence.history import History
from service.evidence.records import GAME, played_round
from service.games.money import Money
from service.ledger.closed import ClosedRound
from service.reports.figures import Figures, Named
from service.reports.registers import Registers
from service.tables.chips import CHIPS_COUNTED, SESSION_ENTRIES, ChipSession, chip_sessions

_LONGEST_NAME = 100


@dataclass
class Rake:
    """A game played between players, in which the house has no edge."""

    hands: int = 0
    rake: Money = 0

    def add(self, closed: ClosedRound) -> None:
        if closed.record["status"] == "finished":
            self.hands += 1
            self.rake += closed.record["house_net"]


class Survey:
    def __init__(self, history: History) -> None:
        self.history = history
        self.figures, self.registers = Figures(), Registers(history)
        self.other_games: dict[Named, Rake] = defaultdict(Rake)
        self._calendars = {source.venue.name: (source.trial or source.venue).calendar for source in history.sources}
        recorded = set()
        for venue, closed in history.closed():
            self.registers.add_closed(venue, closed)
            if not closed.played_game.banked:
                self.other_games[venue.name, closed.table].add(closed)
            elif closed.game != GAME:
                history.note(f"Left out: the rounds of {closed.played_game.title}.")
            elif history.sheets:
                recorded.add((venue.name, closed.epoch, closed.table, closed.number))
            else:
                self.figures.add(played_round(venue.name, closed), self.calendar(venue.name))
        # Only `rounds` knows which of a sheet's rounds are in a bundle too, so beside a sheet bundles are read again.
        for played in history.rounds() if history.sheets else ():
            self.figures.add(played, self.calendar(played.venue))
            if (played.venue, played.epoch, played.table, played.number) not in recorded:
                self.registers.add_from_sheet(played)

    @cached_property
    def sessions(self) -> list[tuple[str, ChipSession]]:
        """Table sessions, each with its venue. Where bundles overlap, the later account of a session stands."""
        history, found = self.history, {}
        for source in sorted(history.sources, key=lambda source: source.record.as_of):
            record, bounds = source.record, source.bounds
            # Chips are counted for a table, not a dealer. With no counts, the rounds need not be read again.
            if bounds.dealers or not next(record.entries(CHIPS_COUNTED), None):
                continue
            for session in chip_sessions(record.entries(*SESSION_ENTRIES)):
                opening = session.opening
                if (
                    opening.mode == history.mode
                    and bounds.has_table(session.table)
                    and bounds.has_time(opening.time_ms)
                ):
                    found[source.venue.id, session.id, opening.time_ms] = source.venue.name, session
        return list(found.values())

    def calendar(self, venue: str) -> Calendar:
        return self._calendars.get(venue, self.history.calendar)

    @cached_property
    def venues(self) -> list[str]:
        return sorted({*self._calendars, *(venue for venue, _ in self.figures.by_table)} - {""})

    def name(self, named: Named) -> str:
        """A table or dealer, with its venue if there are several."""
        venue, name = named
        name = clipped(name, _LONGEST_NAME) or "Not stated"
        return f"{clipped(venue, _LONGEST_NAME)}: {name}" if venue and len(self.venues) > 1 else name
