"""Reads a selection of a ledger's journal, at a cost that follows the selection and not the history.

Most transfers come from rounds that were never corrected. The index of rounds finds those, and they are streamed.
All the others are few (corrected rounds, counts, stacks and totals from paper), so they are read first and merged in.

A transfer is on the gaming day of its `booked_ms`. So a correction is on its round's day, chips that were ticked off
are on the day of the tick, and a count is on the day of its session's opener.
"""

import heapq
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from service.basics.formatting import counted
from service.evidence.journal.query import JournalQuery
from service.evidence.journal.scope import on_any_day, scope_of
from service.evidence.opening import history_of
from service.evidence.round_search import find_closings
from service.evidence.selection import Selection
from service.evidence.snapshot import Snapshot
from service.games.shapes import is_for_money
from service.journal.play import play_in
from service.journal.rounds import origin_of, round_transfers
from service.journal.sessions import ChipSession, SessionFinder, sessions_of
from service.journal.stacks import stacks_during
from service.journal.transfers import Transfer, TransferOrigin
from service.ledger.adjustments import open_adjustments
from service.ledger.closed import ClosedRound, round_of
from service.ledger.counts import counts_around
from service.ledger.entry import Entry
from service.ledger.events.paper import PaperTotalsEntered
from service.ledger.events.rounds import RoundClosed, RoundCorrected
from service.ledger.players import PLAYER_EVENTS, Players
from service.ledger.round_filter import RoundFilter, WantedHand
from service.ledger.search import MarkedRound, entries_during, entries_with_ids, marked_rounds, ticks_during

_CORRECTED = RoundFilter(marks=frozenset(["corrected"]))
_WITHDRAWN = RoundFilter(marks=frozenset(["withdrawn"]))  # by a correction, though it is not marked as corrected


class SelectedJournal:
    """The transfers that a selection and a query take from a snapshot."""

    def __init__(self, snapshot: Snapshot, selection: Selection, query: JournalQuery) -> None:
        self._snapshot = snapshot
        self._ledger = snapshot.ledger
        self._query = query
        self._left_out = Counter[str]()  # rounds, by what they are called
        self._players: frozenset[str] = frozenset()  # whose own transfers are wanted
        if selection.player and not query.whole_rounds:
            # These may be in a round that is no longer theirs, or in no round, so they cannot be chosen by round.
            self._players = frozenset(Players(snapshot.entries(*PLAYER_EVENTS)).pseudonyms(selection.player))
            selection = selection.model_copy(update={"player": ""})

        self._history = history_of(snapshot, selection)
        self._wanted, self._has_session_of, named_mode = scope_of(snapshot, self._history.sources[0].filter, query)
        if named_mode and not selection.mode:
            self._history = history_of(snapshot, selection.model_copy(update={"mode": named_mode}))
        self.mode = self._history.mode

    def transfers(self, after: int = 0) -> Iterator[Transfer]:
        """Gives the transfers of the events after this one, in the order of their events."""
        others = [transfer for transfer in self._others() if self._has_origin(transfer.origin)]
        later = sorted((transfer for transfer in others if _event_of(transfer) > after), key=_event_of)
        return filter(self._keeps, heapq.merge(self._of_plain_rounds(after), later, key=_event_of))

    @property
    def notes(self) -> list[str]:
        """What the reader should be told. It is complete once all the transfers have been read."""
        notes = self._history.notes
        notes += [f"Left out: {counted(count, name)}." for name, count in self._left_out.items()]
        pending = sum(map(self._pending_at, filter(self._wanted.has_table, self._snapshot.tables)))
        if pending:
            notes.append(f"Not counted until a second supervisor agrees: {counted(pending, 'adjustment')}.")
        return notes

    def _pending_at(self, table: str) -> int:
        begun = [each for each in open_adjustments(self._ledger, table) if each.first.id <= self._snapshot.as_of]
        return sum(each.status == "pending" and each.mode == self.mode for each in begun)

    def _keeps(self, transfer: Transfer) -> bool:
        if self._players and transfer.player not in self._players:
            return False
        return self._has_session_of(transfer) and self._query.keeps(transfer)

    def _of_plain_rounds(self, after: int) -> Iterator[Transfer]:
        if not self._query.can_keep_plain_rounds:
            return
        wanted = self._wanted
        if self._players:
            wanted = wanted.narrowed_by(RoundFilter(hands=frozenset([WantedHand(self._players)])))
        corrected = {marked.closing.id for marked in self._corrected}
        plain = (closing for closing in find_closings(self._snapshot, wanted, after + 1) if closing not in corrected)
        finder = SessionFinder(self._tray_sessions)
        for closing in self._snapshot.disclosable(entries_with_ids(self._ledger, plain)):
            closed = ClosedRound.of(closing)
            if closed.mode != self.mode:
                self._left_out[f"{closed.mode} round"] += 1
            elif not is_for_money(closed.record):
                self._left_out["play-chip round"] += 1
            elif self._query.keeps_play(origin_of(closed)):
                yield from map(finder.book, round_transfers(closed))

    def _others(self) -> Iterator[Transfer]:
        """Gives the transfers that may be selected and are not of a plain round."""
        yield from map(SessionFinder(self._tray_sessions).book, play_in(self._late_play))
        for session in self._tray_sessions:
            yield from session.counted
        if self._query.can_keep_stacks:
            yield from stacks_during(self._ledger, self._wanted.start_ms, self._wanted.end_ms, self._snapshot.as_of)

    def _has_origin(self, origin: TransferOrigin) -> bool:
        """Whether the selection has the event behind one of the other transfers."""
        wanted = self._wanted
        if origin.mode != self.mode or not wanted.has_time(origin.booked_ms) or not self._query.keeps_play(origin):
            return False
        is_of_selected_round = origin.round is not None
        return is_of_selected_round or wanted.has_round(origin.table, origin.booked_ms, origin.dealer)

    def _late_play(self, *types: str) -> Iterator[Entry]:
        """Stands in for the ledger's `entries`, with only the selected corrected rounds and all totals from paper."""
        if PaperTotalsEntered.type in types:
            return self._snapshot.entries(*types)
        of_rounds = [(marked.closing, *marked.marking, *marked.steps) for marked in self._corrected]
        wanted = [entry for entries in of_rounds for entry in entries if entry.type in types]
        return self._snapshot.disclosable(sorted(wanted, key=lambda entry: entry.id))

    def _moving_chips(self) -> list[Entry]:
        """Gives the ticks of the selected days. The first release had none: its chips moved with the correction."""
        wanted = self._wanted
        period = wanted.start_ms, wanted.end_ms, self._snapshot.as_of
        entries = [*ticks_during(self._ledger, *period), *entries_during(self._ledger, RoundCorrected.type, *period)]
        return [entry for entry in entries if wanted.has_table(entry.chain)]

    @cached_property
    def _tray_sessions(self) -> list[ChipSession]:
        """The sessions in which a selected transfer can be."""
        wanted = self._wanted
        counts = counts_around(self._ledger, wanted.start_ms, wanted.end_ms, self._snapshot.as_of)
        return [session for session in sessions_of(counts) if wanted.has_table(session.table)]

    @cached_property
    def _corrected(self) -> list[MarkedRound]:
        """The corrected rounds that were played on the selected days or whose chips moved then."""
        closings = set(find_closings(self._snapshot, self._wanted.narrowed_by(_CORRECTED)))
        closings.update(find_closings(self._snapshot, self._wanted.narrowed_by(_WITHDRAWN)))
        for entry in self._moving_chips():
            of_round = self._ledger.round_entries(entry.chain, round_of(entry), RoundClosed.type)
            closings.update(closing.id for closing in of_round)
        wanted = on_any_day(self._wanted)
        rounds = marked_rounds(self._ledger, sorted(closings), self._snapshot.as_of)
        return [marked for marked in rounds if wanted.keeps(marked.facts())]


def _event_of(transfer: Transfer) -> int:
    return transfer.origin.entry
