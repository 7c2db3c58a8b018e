"""One ledger or bundle with the part of it that is selected, and the finished rounds in that part."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec import Raw, Struct, json

from service.evidence.bundles.reader import Bundle
from service.evidence.round_search import find_closings
from service.evidence.selection import Selection
from service.evidence.snapshot import EventSource, Snapshot, Venue
from service.evidence.summaries import main_mode, main_mode_among
from service.evidence.trials import Trial, trial_at, trial_named, trials_in
from service.games.game import Json
from service.ledger.closed import MONEY_STEPS, ROUND_AMENDMENTS, ClosedRound, by_round, closed_round, with_amendments
from service.ledger.events.adjustments import ADJUSTMENT_EVENTS
from service.ledger.events.chips import ChipsCounted
from service.ledger.events.paper import PaperTotalsEntered
from service.ledger.events.reporting import TrialDeclared
from service.ledger.events.rounds import RoundClosed, RoundCorrected
from service.ledger.players import PLAYER_EVENTS, Players
from service.ledger.round_filter import RoundFilter
from service.ledger.round_index import MARK_OF_EVENT, RoundFacts
from service.ledger.search import MarkedRound, entries_with_ids
from service.odds.analysis import analysis_of

_CHANGE_EARLIER_PLAY = (RoundCorrected.type, ChipsCounted.type, PaperTotalsEntered.type, *ADJUSTMENT_EVENTS)


class HistorySource(NamedTuple):
    """One ledger or bundle, and the part of it that is selected."""

    events: EventSource
    venue: Venue  # under a name that no other venue in the history has
    trial: Trial | None
    filter: RoundFilter

    @classmethod
    def of(cls, events: EventSource, venue: Venue, selection: Selection) -> "HistorySource":
        """Selects from a ledger or a bundle. A bundle keeps the selection that it was exported with, too."""
        wanted = RoundFilter()
        trial = None
        for each in (events.selection, selection):
            named_trial = _trial_named(events, each.trial) if each.trial else None
            players = Players(events.entries(*PLAYER_EVENTS)) if each.player else None
            wanted = wanted.narrowed_by(each.filter_at(venue.calendar, named_trial, players))
            trial = named_trial or trial
        return cls(events, venue, trial, wanted)

    def main_mode(self) -> str | None:
        """Gives the mode of its rounds for a selection that names none."""
        if self.events.selection.mode:
            return self.events.selection.mode
        if isinstance(self.events, Snapshot):
            return main_mode(self.events)
        return main_mode_among(closing.read(RoundClosed).mode for closing in self.events.entries(RoundClosed.type))


def oldest_first(sources: Sequence[HistorySource]) -> list[HistorySource]:
    """Puts accounts of the same play in the order made. After a restore, a later one may end at a lower id."""

    def made(source: HistorySource) -> tuple[int, int]:
        entries = source.events.entries(*_CHANGE_EARLIER_PLAY)
        return max((entry.epoch for entry in entries), default=0), source.events.as_of

    return sorted(sources, key=made) if len(sources) > 1 else list(sources)


class CandidateRound(NamedTuple):
    """A round that may be selected. It is parsed and tested last, since that can be done on any core."""

    venue: Venue
    marked: MarkedRound
    filter: RoundFilter  # what it has still to pass

    def if_selected(self) -> ClosedRound | None:
        """Gives the round as last corrected, or None if it does not pass."""
        closed = self.marked.read()
        if self.filter.picks_anything and not self.filter.keeps(RoundFacts.of(closed, self.marked.marking)):
            return None
        return closed


def candidates_in(source: HistorySource) -> Iterator[CandidateRound]:
    """Gives every selected round, in the order closed and in every mode. From a bundle it gives others too."""
    events = source.events
    wanted = source.filter
    if isinstance(events, Snapshot) and wanted.picks_anything:
        closings = events.disclosable(entries_with_ids(events.ledger, find_closings(events, wanted)))
        wanted = RoundFilter()  # the index has chosen
    else:
        closings = events.entries(RoundClosed.type)
    marking_types = {RoundCorrected.type} | {name for name, mark in MARK_OF_EVENT.items() if mark in wanted.marks}
    marking = by_round(events.entries(*marking_types))
    steps = by_round(events.entries(*MONEY_STEPS))
    for closing in closings:
        if wanted.has_table(closing.chain):
            place = closing.chain, closing.round or 0
            marked = MarkedRound(closing, marking.get(place, ()), steps.get(place, ()))
            yield CandidateRound(source.venue, marked, wanted)


def closed_in(source: HistorySource) -> Iterator[ClosedRound]:
    """Gives the selected rounds, in every mode."""
    return filter(None, (candidate.if_selected() for candidate in candidates_in(source)))


def corrected_rounds(source: HistorySource, places: Collection[tuple[str, int]]) -> list[ClosedRound]:
    """Gives those of some rounds, by table and number, that have been corrected. They need not be selected."""
    events = source.events
    rounds: Iterable[ClosedRound | None] = ()
    if isinstance(events, Snapshot):
        rounds = (closed_round(events.ledger, table, number, events.as_of) for table, number in places)
    elif places:
        closings = (entry for entry in events.entries(RoundClosed.type) if (entry.chain, entry.round) in places)
        rounds = with_amendments(closings, events.entries(*ROUND_AMENDMENTS))
    return [closed for closed in rounds if closed and closed.corrections]


class _ClosingTerms(Struct):
    """The fields of a closing that tell whether its rules have been met before. Parsing only these is much quicker."""

    game: str
    mode: str
    rules: Raw


def house_rules_in(source: HistorySource, mode: str) -> Iterator[Json]:
    """Gives the rules of the selected rounds of house games, each once."""
    if isinstance(source.events, Bundle) and not source.events.manifest.has_trees:
        # The sheet in a bundle of version 1 has columns even for the rounds that their outcome left out.
        source = source._replace(filter=source.filter.for_any_outcome())
    given = set()
    for candidate in candidates_in(source):
        terms = json.decode(candidate.marked.closing.data_json, type=_ClosingTerms)
        key = (terms.game, bytes(terms.rules))
        if terms.mode != mode or key in given:
            continue
        closed = candidate.if_selected()
        if closed:
            given.add(key)
            if analysis_of(closed.rules):
                yield closed.rules


def _trial_named(events: EventSource, name: str) -> Trial:
    if isinstance(events, Snapshot):
        return trial_at(events.ledger, name, events.as_of)
    return trial_named(trials_in(events.entries(TrialDeclared.type)), name)
