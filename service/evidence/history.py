"""The one way to read finished rounds: from a ledger, from bundles or from hand sheets, for a selection.

    with open_history(config, files, Selection(tables=("T1",))) as history:    # see opening.py
        for played in history.rounds(): ...                  # house games, as statistics see them
        for venue, closed in history.closed(): ...           # any game, with its corrections; sheets have none
        for result in history.map_batches(work, 500): ...    # the same, parsed and worked on in other processes
        for venue, entry in history.entries(DeviceChanged.type): ...
    history.notes                                            # what the reader should be told; complete after a stream

Every stream is in the order played, takes flat memory and can be asked for again. No round comes twice: where files
overlap, the one made later is used, since it knows more corrections. Live, simulated and practice rounds never mix.
A sheet's problems are raised at the end of `rounds`, so print nothing before that.
"""

import heapq
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cached_property, partial
from itertools import groupby, islice
from typing import TypeVar

from service.basics.clock import Calendar
from service.basics.errors import BadInput
from service.basics.formatting import counted
from service.basics.processes import parallel_map
from service.config.settings import Config
from service.evidence.closings import Copies, LeftOut, VenueRounds, selected, work_on_batch
from service.evidence.played import PlayedRound, played_round
from service.evidence.selection import Mode, Selection
from service.evidence.sheets.reader import Sheet
from service.evidence.snapshot import EventSource, Venue
from service.evidence.sources import CandidateRound, HistorySource, candidates_in, house_rules_in, oldest_first
from service.games.game import Json
from service.ledger.entry import VENUE, Entry
from service.ledger.events.adjustments import AdjustmentMade
from service.ledger.round_filter import RoundFilter
from service.ledger.round_index import RoundFacts

T = TypeVar("T")

UNCHECKED = (
    "This comes from a bundle that was not checked against a trusted key, so anybody could have made it. "
    "Give the venue's signing.key.pub as --key."
)

IdentifiedRounds = Iterator[tuple[Hashable, PlayedRound]]
"""Rounds, each with a key that is the same in every file that holds it."""


class History:
    """The selected part of some ledgers, bundles and sheets, read as one."""

    def __init__(self, recorded: Sequence[EventSource], sheets: Sequence[Sheet], selection: Selection) -> None:
        self.selection = selection
        self.sheets = sheets
        self.sources = [
            HistorySource.of(events, _named_apart(events.venue, recorded), selection) for events in recorded
        ]
        self.is_unchecked = False  # whether it has a bundle that was not checked against a trusted key
        self._notes: list[str] = []
        self._left_out = LeftOut()
        if sheets and selection.trial:
            raise BadInput("A hand sheet knows no trials. Choose its tables and days instead.")
        if sheets and selection.only not in (None, "void"):
            raise BadInput(f"--only {selection.only} needs the ledger or a bundle. A hand sheet shows only voids.")
        if selection.player or selection.least_win:
            self.note("These are whole rounds: the other seats' hands in them are counted too.")
        self.currency = _one_currency(recorded, sheets)  # empty if no sheet says
        self.calendar: Calendar = recorded[0].venue.calendar if recorded else Calendar(Config().day_start)
        self.trial = self.sources[0].trial if self.sources else None

    @cached_property
    def mode(self) -> Mode:
        """The mode that was selected, or else the first of live, simulated and practice that has rounds."""
        if self.selection.mode:
            return self.selection.mode
        modes = {source.main_mode() for source in self.sources}
        for sheet in self.sheets:
            modes.update(sheet.modes)
        return next((mode for mode in ("live", "simulated", "practice") if mode in modes), "live")

    @cached_property
    def oldest_first(self) -> list[HistorySource]:
        """The sources in the order made. Where they overlap, the later account stands."""
        return oldest_first(self.sources)

    def note(self, text: str) -> None:
        self._notes.append(text)

    @property
    def notes(self) -> list[str]:
        """What the reader should be told, each once."""
        notes = list(self._notes)
        if self._left_out.has_repeats:
            notes.append("Rounds that are in more than one file are counted once.")
        if self.mode != "live":
            notes.append(f"These are {self.mode} rounds, not live play.")
        for mode, count in Counter(self._left_out.other_modes.values()).items():
            notes.append(f"Left out: {counted(count, f'{mode} round')}.")
        for sheet in self.sheets:
            notes += sheet.remarks.notes.lines() + sheet.remarks.differences.lines()
        return list(dict.fromkeys(notes))

    def closed(self) -> VenueRounds:
        """Gives the selected rounds of every game, voids included."""
        return selected(self._copies(), self.mode, self._left_out)

    def map_batches(self, work: Callable[[VenueRounds], T], most_rounds: int) -> Iterator[T]:
        """Gives what `work` makes of `closed`, a batch at a time, on every core. It is a module's own function."""
        copies = self._copies()
        batches = iter(lambda: list(islice(copies, most_rounds)), [])
        for result, left_out in parallel_map(partial(work_on_batch, work, self.mode), batches):
            self._left_out.add(left_out)
            yield result

    def rounds(self) -> Iterator[PlayedRound]:
        """Gives the selected rounds of every house game, as last corrected, voids included."""
        dated = [(sheet.as_of, self._sheet_rounds(sheet)) for sheet in self.sheets]
        if self.sources:
            as_of = max(source.events.as_of for source in self.sources)
            dated.append((as_of, self._recorded_rounds()))
        latest_first = [stream for _, stream in sorted(dated, key=lambda pair: -pair[0])]
        if len(latest_first) == 1:
            yield from (played for _, played in latest_first[0])
            return
        seen: set[int] = set()  # hashes, which take less memory than the keys
        for key, played in heapq.merge(*latest_first, key=_second_played):
            if hash(key) in seen:
                self._left_out.has_repeats = True
            else:
                seen.add(hash(key))
                yield played

    def house_rules(self) -> list[Json]:
        """Gives the rules under which the selected rounds of house games were played."""
        return [rules for source in self.sources for rules in house_rules_in(source, self.mode)]

    def entries(self, *types: str) -> Iterator[tuple[Venue, Entry]]:
        """Gives the entries of these types at the selected tables, or on the venue's chain, on the selected days."""
        for venue, entry, filters in self.entries_of_any_day(*types):
            if any(each.has_time(entry.time_ms) for each in filters):
                yield venue, entry

    def entries_of_any_day(self, *types: str) -> Iterator[tuple[Venue, Entry, list[RoundFilter]]]:
        """Gives the entries of these types, each with the filters of the sources that select its chain."""
        for sources in self._by_venue():
            merged = heapq.merge(*(source.events.entries(*types) for source in sources), key=_place_of)
            for _, copies in groupby(merged, _place_of):
                entry = next(copies)
                filters = [source.filter for source in sources]
                if entry.chain != VENUE:
                    filters = [each for each in filters if each.has_table(entry.chain)]
                if filters:
                    yield sources[0].venue, entry, filters

    def adjustments_made(self) -> Iterator[tuple[Venue, Entry]]:
        """Gives the `AdjustmentMade` entries of the selected rounds, whenever they were made."""
        made = [
            (venue, entry, (venue.id, entry.chain, entry.read(AdjustmentMade).round))
            for venue, entry, _ in self.entries_of_any_day(AdjustmentMade.type)
        ]
        if not made:
            return iter(())
        adjusted = {place for _, _, place in made}
        wanted = set()
        for source in self.sources:
            for candidate in candidates_in(source):
                closing = candidate.marked.closing
                place = (source.venue.id, closing.chain, closing.round)
                closed = candidate.if_selected() if place in adjusted else None
                if closed and closed.mode == self.mode:
                    wanted.add(place)
        return ((venue, entry) for venue, entry, place in made if place in wanted)

    def _by_venue(self) -> list[list[HistorySource]]:
        """Gives each venue's sources, the latest first."""
        latest_first = self.oldest_first[::-1]
        ordered = sorted(latest_first, key=lambda source: source.venue.id)
        return [list(sources) for _, sources in groupby(ordered, lambda source: source.venue.id)]

    def _copies(self) -> Iterator[Copies]:
        """Gives the copies of each recorded round, with the venues' rounds merged by time."""
        by_venue = map(_copies_at_one_venue, self._by_venue())
        return iter(heapq.merge(*by_venue, key=lambda copies: copies[0].marked.closing.time_ms))

    def _recorded_rounds(self) -> IdentifiedRounds:
        for venue, closed in self.closed():
            played = played_round(venue.name, closed)
            if played:
                yield _key_of(venue.id, played), played
            else:
                self.note(f"Left out: the rounds of {closed.played_game.title}, which has no odds to judge them by.")

    def _sheet_rounds(self, sheet: Sheet) -> IdentifiedRounds:
        wanted = self.selection.filter_at(self.calendar)
        for played, rows, *_ in sheet.rounds():
            if wanted.picks_anything and not wanted.keeps(_facts_of(played)):
                continue
            key = _key_of(rows[0]["venue_id"], played)
            if played.mode == self.mode:
                yield key, played
            else:
                self._left_out.other_modes[key] = played.mode


def _copies_at_one_venue(sources: list[HistorySource]) -> Iterator[Copies]:
    def place_of(candidate: CandidateRound) -> tuple[int, int]:
        return _place_of(candidate.marked.closing)

    merged = heapq.merge(*map(candidates_in, sources), key=place_of)
    return (list(copies) for _, copies in groupby(merged, place_of))


def _place_of(entry: Entry) -> tuple[int, int]:
    """Gives an entry's place in its venue's history. A restore begins an epoch, in which ids are used again."""
    return entry.epoch, entry.id


def _key_of(venue_id: str, played: PlayedRound) -> Hashable:
    # A sheet kept by hand names no venue, and may number its rounds from 1 each day.
    venue = venue_id or (played.venue, played.time_ms, played.dealer_cards)
    return venue, played.epoch, played.table, played.number


def _second_played(identified: tuple[Hashable, PlayedRound]) -> int:
    """Gives a round's time in whole seconds, since a sheet may have lost the rest."""
    _, played = identified
    return (played.time_ms or 0) // 1000


def _facts_of(played: PlayedRound) -> RoundFacts:
    return RoundFacts(
        table=played.table,
        played_ms=played.time_ms,
        dealer=played.dealer,
        number=played.number,
        mode=played.mode,
        marks=frozenset(["void"] if played.void and not played.withdrawn else []),
        hands=[(hand.player, hand.settlement.net) for hand in played.hands],
    )


def _named_apart(venue: Venue, recorded: Sequence[EventSource]) -> Venue:
    """Gives a venue with its id in its name, if another venue here has the same name."""
    if any(other.venue.name == venue.name and other.venue.id != venue.id for other in recorded):
        return venue.model_copy(update={"name": f"{venue.name} ({venue.id})"})
    return venue


def _one_currency(recorded: Sequence[EventSource], sheets: Sequence[Sheet]) -> str:
    currencies = {events.venue.currency for events in recorded}
    for sheet in sheets:
        currencies.update(sheet.currencies)
    currencies.discard("")
    if len(currencies) > 1:
        raise BadInput(
            f"Amounts in {' and '.join(sorted(currencies))} cannot be added up. Take one currency at a time."
        )
    return next(iter(currencies), "")
