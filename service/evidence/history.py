"""The one way to read finished rounds: from a ledger, from bundles or from hand sheets, for a selection.

    with open_history(config, files, Selection(tables=("T1",))) as history:
        for played in history.rounds(): ...                  # house games, as statistics see them
        for venue, closed in history.closed(): ...           # any game, with its corrections; sheets have none
        for result in history.map_batches(digest, 500): ...      # the same, parsed and reduced in other processes
        for venue, entry in history.entries("device_changed"): ...
    history.notes                                            # what the reader should be told; complete after a stream

Every stream is in the order played, takes flat memory and can be asked for again. No round comes twice: where files
overlap, the one made later is used, since it knows more corrections. Live, simulated and practice rounds never mix.
A sheet's problems are raised at the end of `rounds`, so print nothing before that.
"""

import heapq
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property, partial
from itertools import groupby, islice
from pathlib import Path
from typing import NamedTuple, TypeVar

from service.basics.clock import Calendar
from service.basics.errors import BadInput
from service.basics.processes import parallel_map
from service.config.settings import Config
from service.evidence.bundles.reader import Bundle, fingerprint, is_bundle, open_bundle, read_key
from service.evidence.closings import Closing, LeftOut, VenueRounds, digested, selected
from service.evidence.concealed import ConcealedSnapshot
from service.evidence.omissions import held_back
from service.evidence.played import PlayedRound
from service.evidence.records import played_round
from service.evidence.selection import Mode, RoundFilter, Selection
from service.evidence.sheets.cells import SheetOptions
from service.evidence.sheets.reader import Sheet, open_sheet
from service.evidence.snapshot import EventSource, Snapshot, Venue
from service.evidence.summaries import modes_played
from service.evidence.trials import Trial, trial_at, trial_named, trials_in
from service.games.game import Json
from service.ledger.closed import ROUND_CLOSED, ROUND_CORRECTED, ClosedRound
from service.ledger.entry import VENUE, Entry
from service.ledger.events.adjustments import AdjustmentMade
from service.ledger.events.reporting import TrialDeclared
from service.ledger.ledger import Ledger
from service.ledger.lookup import newest_first
from service.ledger.people import People, name_key
from service.ledger.players import PLAYER_EVENTS
from service.ledger.search import dealers_in

T = TypeVar("T")

UNCHECKED = (
    "This comes from a bundle that was not checked against a trusted key, so anybody could have made it. "
    "Give the venue's signing.key.pub as --key."
)
_COUNTED_ONCE = "Rounds that are in more than one file are counted once."


class HistorySource(NamedTuple):
    """One ledger or bundle, and the part of it that is selected."""

    events: EventSource
    venue: Venue  # under a name that no other venue here has
    trial: Trial | None
    filter: RoundFilter


class History:
    def __init__(self, records: Sequence[EventSource], sheets: Sequence[Sheet], selection: Selection) -> None:
        self.selection, self.sheets = selection, sheets
        self.sources = [_source(record, records, selection) for record in records]
        self.is_unchecked = False  # whether it has a bundle that was not checked against a trusted key
        self._notes: list[str] = []
        self._other_modes: Counter[str] = Counter()
        if sheets and selection.trial:
            raise BadInput("A hand sheet knows no trials. Choose its tables and days instead.")
        if sheets and selection.only not in (None, "void"):
            raise BadInput(f"--only {selection.only} needs the ledger or a bundle. A hand sheet shows only voids.")
        if selection.player or selection.least_win:
            self.note("These are whole rounds: the other seats' hands in them are counted too.")
        self.currency = _one_currency(records, sheets)  # empty if no sheet says
        self.calendar: Calendar = records[0].venue.calendar if records else Config().calendar
        self.trial = next((source.trial for source in self.sources), None)

    @cached_property
    def mode(self) -> Mode:
        if self.selection.mode:
            return self.selection.mode
        modes = {mode for sheet in self.sheets for mode in sheet.modes} | {*map(_usual_mode, self.sources)}
        return next((mode for mode in ("live", "simulated", "practice") if mode in modes), "live")

    def note(self, text: str) -> None:
        self._notes.append(text)

    @property
    def notes(self) -> list[str]:
        notes = [] if self.mode == "live" else [f"These are {self.mode} rounds, not live play."]
        notes += [f"Left out: {count:,} {mode} round{'s' * (count > 1)}." for mode, count in self._other_modes.items()]
        for sheet in self.sheets:
            notes += sheet.notes.lines() + sheet.differences.lines()
        return list(dict.fromkeys(self._notes + notes))

    def closed(self) -> VenueRounds:
        """The selected rounds of every game, voids included."""
        yield from selected(self._closings(), self.mode, left_out := LeftOut())
        self._note_left_out([left_out])

    def map_batches(self, digest: Callable[[VenueRounds], T], rounds: int) -> Iterator[T]:
        """What a module's own function makes of `closed`, so many rounds at a time at most, on every core."""
        closings, left_out = self._closings(), []
        jobs = iter(lambda: list(islice(closings, rounds)), [])
        for result, part in parallel_map(partial(digested, digest, self.mode), jobs):
            left_out.append(part)
            yield result
        self._note_left_out(left_out)

    def _note_left_out(self, parts: list[LeftOut]) -> None:
        self._other_modes |= sum((part.other_modes for part in parts), Counter[str]())
        if any(part.repeats for part in parts):
            self.note(_COUNTED_ONCE)

    def rounds(self) -> Iterator[PlayedRound]:
        """The selected rounds of every house game, as last corrected, voids included."""
        dated = [(sheet.as_of, self._sheet_rounds(sheet)) for sheet in self.sheets]
        if self.sources:
            dated.append((max(source.events.as_of for source in self.sources), self._recorded_rounds()))
        streams = [stream for _, stream in sorted(dated, key=lambda pair: -pair[0])]
        if len(streams) == 1:
            yield from (played for _, played in streams[0])
            return
        seen: set[int] = set()
        for venue_id, played in heapq.merge(*streams, key=lambda pair: (pair[1].time_ms or 0) // 1000):
            # A sheet kept by hand names no venue, and may number its rounds from 1 each day.
            place = venue_id or (played.venue, played.time_ms, played.dealer_cards)
            if (key := hash((place, played.epoch, played.table, played.number))) in seen:
                self.note(_COUNTED_ONCE)
            else:
                seen.add(key)
                yield played

    def house_rules(self) -> list[Json]:
        """The rules of the selected rounds of house games, much more quickly than by reading each round."""
        found: dict[str, Json | None] = {}  # by the start of a closing's text: its game, mode and rules
        for source in self.sources:
            record, bounds = source.events, source.filter
            # The sheet in a bundle of version 1 has the columns of rounds that its sieves left out.
            if bounds.sieves and not (isinstance(record, Bundle) and not record.manifest.has_trees):
                rounds = (each for each in closed_in(source) if each.mode == self.mode and each.played_game.banked)
                found |= {str(each.rules): each.rules for each in rounds}
                continue
            for closing in record.entries(ROUND_CLOSED):
                terms = closing.data_json[: closing.data_json.find(',"dealer":"')]
                if terms not in found and bounds.has_table(closing.chain):
                    closed = ClosedRound.of(closing)
                    if closed.mode != self.mode or not closed.played_game.banked:
                        found[terms] = None
                    elif bounds._replace(sieves=()).has_closed(closed):  # a sieve would need its corrections
                        found[terms] = closed.rules
        return [rules for rules in found.values() if rules]

    def entries(self, *types: str) -> Iterator[tuple[Venue, Entry]]:
        """Entries of these types at the selected tables, or on the venue's own chain, within the selected days."""
        for venue, entry, bounds in self.entries_of_any_day(*types):
            if any(each.has_time(entry.time_ms) for each in bounds):
                yield venue, entry

    def adjustments_made(self) -> Iterator[tuple[Venue, Entry]]:
        """The `adjustment_made` entries of the selected rounds, whenever they were made."""
        made = [(venue, entry) for venue, entry, _ in self.entries_of_any_day(AdjustmentMade.type)]
        adjusted = {(entry.chain, entry.data["round"]) for _, entry in made}
        selected = set()
        for source in self.sources if made else ():
            closings = (each for each in _closings_in(source) if (each.entry.chain, each.entry.round) in adjusted)
            for closed in (ClosedRound.of(each.entry, each.corrections) for each in closings):
                if closed.mode == self.mode and source.filter.has_closed(closed):
                    selected.add((source.venue.id, closed.table, closed.number))
        return ((venue, entry) for venue, entry in made if (venue.id, entry.chain, entry.data["round"]) in selected)

    def _recorded_rounds(self) -> Iterator[tuple[str, PlayedRound]]:
        for venue, closed in self.closed():
            if closed.played_game.banked:
                yield venue.id, played_round(venue.name, closed)
            else:
                self.note(f"Left out: the rounds of {closed.played_game.title}, which has no odds to judge them by.")

    def _by_venue(self) -> list[list[HistorySource]]:
        """Each venue's sources, latest first."""
        ordered = sorted(self.sources, key=lambda source: (source.venue.id, -source.events.as_of))
        return [list(sources) for _, sources in groupby(ordered, lambda source: source.venue.id)]

    def entries_of_any_day(self, *types: str) -> Iterator[tuple[Venue, Entry, list[RoundFilter]]]:
        """Each comes with the bounds of the sources that select its chain."""

        def place(entry: Entry) -> tuple[int, int]:
            return entry.epoch, entry.id

        for sources in self._by_venue():
            merged = heapq.merge(*(source.events.entries(*types) for source in sources), key=place)
            for _, copies in groupby(merged, place):
                entry = next(copies)
                if bounds := [
                    each.filter for each in sources if entry.chain == VENUE or each.filter.has_table(entry.chain)
                ]:
                    yield sources[0].venue, entry, bounds

    def _closings(self) -> Iterator[list[Closing]]:
        """Each round's copies, latest first."""

        def place(closing: Closing) -> tuple[int, int]:
            return closing.entry.epoch, closing.entry.id

        merged = (heapq.merge(*map(_closings_in, sources), key=place) for sources in self._by_venue())
        venues = [(list(copies) for _, copies in groupby(each, place)) for each in merged]
        return iter(heapq.merge(*venues, key=lambda copies: copies[0].entry.time_ms))

    def _sheet_rounds(self, sheet: Sheet) -> Iterator[tuple[str, PlayedRound]]:
        bounds = RoundFilter().within(self.selection, self.calendar, None).sifted(self.selection, lambda *_: iter(()))
        other_modes = Counter[str]()
        for played, rows, _ in sheet.rounds():
            if bounds.has_played(played):
                if played.mode == self.mode:
                    yield rows[0]["venue_id"], played
                else:
                    other_modes[played.mode] += 1
        self._other_modes |= other_modes


def _closings_in(source: HistorySource) -> Iterator[Closing]:
    record, venue, _, bounds = source
    corrections = defaultdict(list)
    for entry in record.entries(ROUND_CORRECTED):
        corrections[entry.chain, entry.round].append(entry)
    for entry in record.entries(ROUND_CLOSED):
        if bounds.has_table(entry.chain):
            yield Closing(venue, bounds, entry, corrections.get((entry.chain, entry.round), ()))


def closed_in(source: HistorySource) -> Iterator[ClosedRound]:
    """In every mode."""
    rounds = (ClosedRound.of(closing.entry, closing.corrections) for closing in _closings_in(source))
    return filter(source.filter.has_closed, rounds)


def _usual_mode(source: HistorySource) -> str:
    if source.events.selection.mode:
        return source.events.selection.mode
    if isinstance(source.events, Snapshot):
        played = modes_played(source.events)
        return next((mode for mode in ("live", "simulated") if mode in played), "")
    mode = ""
    for closing in source.events.entries(ROUND_CLOSED):
        if '"mode":"live"' in closing.data_json and closing.data["mode"] == "live":
            return "live"
        if not mode and closing.data["mode"] == "simulated":
            mode = "simulated"
    return mode


def _source(record: EventSource, records: Sequence[EventSource], selection: Selection) -> HistorySource:
    venue, bounds, trial = record.venue, RoundFilter(), None
    for each in (record.selection, selection):
        named = _trial(record, each.trial) if each.trial else None
        bounds, trial = bounds.within(each, venue.calendar, named).sifted(each, record.entries), named or trial
    if any(other.venue.name == venue.name and other.venue.id != venue.id for other in records):
        venue = venue.model_copy(update={"name": f"{venue.name} ({venue.id})"})
    return HistorySource(record, venue, trial, bounds)


def _trial(record: EventSource, name: str) -> Trial:
    if isinstance(record, Snapshot):
        return trial_at(record.ledger, name, record.as_of)
    return trial_named(trials_in(record.entries(TrialDeclared.type)), name)


def _one_currency(records: Sequence[EventSource], sheets: Sequence[Sheet]) -> str:
    currencies = {record.venue.currency for record in records}.union(*(sheet.currencies for sheet in sheets)) - {""}
    if len(currencies) > 1:
        raise BadInput(
            f"Amounts in {' and '.join(sorted(currencies))} cannot be added up. Take one currency at a time."
        )
    return next(iter(currencies), "")


def require_known(ledger: Ledger, selection: Selection) -> None:
    """A mistyped name would otherwise select nothing, which looks like an answer."""
    if selection.dealer and not People(ledger.store).named(selection.dealer):
        dealers = dealers_in(ledger)
        if name_key(selection.dealer) not in map(name_key, dealers):
            raise BadInput(f"{selection.dealer} has dealt no round. The dealers are: {', '.join(dealers) or 'none'}.")
    if player := selection.player:
        named = (newest_first(ledger, each, where={"player": [player]}) for each in (*PLAYER_EVENTS, "player_seated"))
        if not any(map(any, named)):
            raise BadInput(f"No player {player} has been seated. Give the whole pseudonym, with its capitals.")


def snapshot_of(ledger: Ledger, config: Config, selection: Selection, *, delayed: bool = True) -> Snapshot:
    """Pass `delayed=False` only if nothing that depends on an unturned card will be shown."""
    known = {name.upper() for name in (*ledger.chains(), *(table.id for table in config.tables)) if name != VENUE}
    if unknown := [table for table in selection.tables if table.upper() not in known]:
        raise BadInput(f"There is no table {', '.join(unknown)}. The tables are: {', '.join(sorted(known))}.")
    require_known(ledger, selection)
    return Snapshot(ledger, config, selection.as_of, delayed=delayed)


def history_of(snapshot: Snapshot, selection: Selection) -> History:
    """The history of a ledger that is already open."""
    history = History([snapshot], [], selection)
    for note in held_back(snapshot, history.sources[0].filter, history.mode, history.trial):
        history.note(note)
    return history


@contextmanager
def open_history(
    config: Config | None,
    files: Sequence[Path] = (),
    selection: Selection = Selection(),  # noqa: B008  # frozen
    *,
    sheet_options: SheetOptions = SheetOptions(),  # noqa: B008
    keys: Sequence[Path] = (),
    delayed: bool = True,
) -> Iterator[History]:
    """A venue's ledger, or bundles and sheets. A bundle must be as it was signed, by one of `keys` if any are given."""
    if bool(config) == bool(files):
        raise BadInput("Give hand sheets or bundles, or else --config for a venue's own ledger.")
    with ExitStack() as stack:
        if config:
            ledger = stack.enter_context(Ledger(config.database))
            yield history_of(ConcealedSnapshot(snapshot_of(ledger, config, selection, delayed=delayed)), selection)
            return
        if selection.as_of:
            raise BadInput("--as-of needs the ledger. A bundle or a sheet stands as it was exported.")
        bundles = [stack.enter_context(open_bundle(path)) for path in files if is_bundle(path)]
        notes = [_checked(bundle, keys) for bundle in bundles]
        sheets = [stack.enter_context(open_sheet(path, sheet_options)) for path in files if not is_bundle(path)]
        history = History(bundles, sheets, selection)
        history.is_unchecked = bool(bundles and not keys)
        for note in notes:
            history.note(note)
        yield history


def _checked(bundle: Bundle, keys: Sequence[Path]) -> str:
    if bundle.manifest.kind != "bundle":
        raise BadInput(f"{bundle.path} is a checkpoint, which holds no rounds.")
    bundle.check_signature([read_key(path) for path in keys])
    bundle.check_files()
    if not keys:
        return (
            f"{bundle.path.name} was not checked against a trusted key. It carries the key {fingerprint(bundle.key)}."
        )
    return f"{bundle.path.name} is unchanged since it was signed with your key {fingerprint(bundle.key)}."
