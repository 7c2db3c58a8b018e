"""The entries that belong to a selection: its rounds, and what `verify` and the report need in order to judge them."""

import heapq
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from service.evidence.bundles.manifest import SESSION_SUMS, Stated, WhyLeftOut, runs_between
from service.evidence.concealed import ConcealedSnapshot
from service.evidence.gaps import gaps_in
from service.evidence.history import History
from service.evidence.snapshot import Snapshot
from service.evidence.trials import Trial, statements_of, trials_in
from service.games.alerts import AlertRaised
from service.ledger.adjustments import Adjustment, adjustments_in
from service.ledger.alerts import closed_by, subject_of, table_and_round_of
from service.ledger.audience import OUTSIDER, audience_in_files, may_see
from service.ledger.closed import ROUND_CLOSED, ROUND_CORRECTED, ClosedRound, closed_round
from service.ledger.entry import VENUE, Entry
from service.ledger.events.adjustments import ADJUSTMENT_EVENTS
from service.ledger.events.chips import ChipsCounted
from service.ledger.events.notes import AlertAcknowledged, DisputeNoted
from service.ledger.events.paper import PaperTotalsEntered
from service.ledger.events.players import PlayerEvent, PlayerParted, PlayersJoined
from service.ledger.events.reporting import DailyFiguresGiven, TrialDeclared
from service.ledger.events.rules import RULE_EVENTS, RulesConfigured, RulesLostInRestore
from service.ledger.events.venue import ClockStepped
from service.tables.chips import SESSION_ENTRIES, chip_sessions
from service.tables.recorded_rules import RecordedRules
from service.tables.rule_changes import RuleHistory

_DEVICE_CHANGED = "device_changed"
_AFTER_THE_ROUND = (ROUND_CORRECTED, DisputeNoted.type)


def may_go_in_a_bundle(entry: Entry) -> bool:
    return may_see(OUTSIDER, audience_in_files(entry))


class Extract:
    """Flat in memory but for a line on each round, and the entries that are in no round."""

    def __init__(self, history: History, snapshot: Snapshot) -> None:
        self._snapshot, self._selection, self._mode = snapshot, history.selection, history.mode
        self._bounds, self._trial = history.sources[0].filter, history.trial
        self._recorded_rules = RecordedRules(snapshot.entries(*RecordedRules.TYPES))
        self._rounds: dict[str, dict[int, int]] = defaultdict(dict)  # each closing's id, by table and number
        self._players = {self._selection.player}
        self._limits_set: set[Entry] = set()
        self._has_paper = False
        for _, closed in history.closed():
            self._take(closed)
        self._sessions = self._session_ids()
        self._others = {entry.id: entry for entry in self._other_entries() if may_go_in_a_bundle(entry)}

    def _take(self, closed: ClosedRound) -> None:
        self._rounds[closed.table][closed.number] = closed.closed_id
        self._players.update(closed.players.values())
        is_paper = bool(closed.record.get("played_at_ms"))
        self._has_paper |= is_paper
        limits = closed.rules.get("limits", {})
        behind = self._recorded_rules.limits_behind(closed.table, closed.closed_id, limits, is_paper=is_paper)
        self._limits_set.update(behind)

    @property
    def tables(self) -> list[str]:
        """Those that it speaks for. A selection that picks rounds names only the tables at which it found some."""
        if self._bounds.picks_rounds:
            return sorted({*self._rounds, *(entry.chain for entry in self._others.values())} - {VENUE})
        return [table for table in self._snapshot.tables if self._bounds.has_table(table)]

    def entries(self) -> Iterator[Entry]:
        """In the order written, once each."""
        by_id = attrgetter("id")
        others = sorted(self._others.values(), key=by_id)
        merged = heapq.merge(others, *map(self._played_at, self._rounds), key=by_id)
        return (next(copies) for _, copies in groupby(merged, by_id))

    def stated(self) -> Stated:
        left_out = {table: causes for table in self.tables if (causes := dict(self._causes_of_runs_left_out(table)))}
        gaps = tuple(gaps_in(self._snapshot, self._bounds))
        return Stated(gaps=gaps, sessions=self._play_beyond(), left_out=left_out, held_back=dict(self._held_back()))

    def _held_back(self) -> Iterator[tuple[str, int]]:
        ledger = self._snapshot.ledger
        for table, closing_ids in self._snapshot.hidden_hands.by_table.items():
            hands = map(ClosedRound.of, ledger.with_ids([*closing_ids.values()]))
            selected = sum(hand.mode == self._mode and self._bounds.has_closed(hand) for hand in hands)
            if selected or table in self.tables:
                yield table, selected

    def _causes_of_runs_left_out(self, table: str) -> Iterator[tuple[int, WhyLeftOut]]:
        """Each run goes by its first round's number, and by the cause for its last, which `verify` can test."""
        last = self._snapshot.last_closings.get(table)
        if self._bounds.picks_rounds or last is None:
            return
        held = [*self._rounds.get(table, ())]
        for run in runs_between(held if self._bounds.picks_days else [0, *held, (last.round or 0) + 1]):
            closed = closed_round(self._snapshot.ledger, table, run[-1])
            if closed and not self._bounds.has_time(closed.played_ms):
                yield run.start, "day"
            elif closed and closed.mode != self._mode:
                yield run.start, "mode"

    def _played_at(self, table: str) -> Iterator[Entry]:
        """Each round up to its closing."""
        for number, closed_id in self._rounds[table].items():
            for entry in self._snapshot.ledger.round_entries(table, number):
                if entry.id <= closed_id and may_go_in_a_bundle(entry):
                    yield entry

    def _has_round(self, table: str, number: int | None) -> bool:
        return number in self._rounds.get(table, ())

    def _has_table(self, table: str) -> bool:
        return table in self._rounds if self._bounds.picks_rounds else self._bounds.has_table(table)

    def _other_entries(self) -> Iterator[Entry]:
        snapshot = self._snapshot
        yield from (each for each in snapshot.entries(*_AFTER_THE_ROUND) if self._has_round(each.chain, each.round))
        yield from self._adjustments()
        yield from self._alerts()
        yield from self._outages()
        yield from self._rules()
        yield from self._trials()
        yield from self._joinings()
        yield from (each for each in snapshot.entries(ChipsCounted.type) if _session_of(each) in self._sessions)
        if not self._selection.is_narrowed and self._mode != "practice":
            yield from snapshot.entries(DailyFiguresGiven.type)

    def _adjustments(self) -> Iterator[Entry]:
        """With the totals from paper, each period's from first to last."""
        totals = [*self._snapshot.entries(PaperTotalsEntered.type)]
        latest = {_period_of(entry): entry.data for entry in totals}
        periods = {
            period
            for period, data in latest.items()
            if data["mode"] == self._mode and self._bounds.has_round(period.table, period.from_ms, data["dealer"])
        }
        yield from (entry for entry in totals if _period_of(entry) in periods)
        steps = [*self._snapshot.entries(*ADJUSTMENT_EVENTS)]
        chosen = {(each.table, each.id) for each in adjustments_in(steps) if self._has_adjustment(each, periods)}
        yield from (entry for entry in steps if (entry.chain, entry.data["adjustment"]) in chosen)

    def _has_adjustment(self, adjustment: Adjustment, periods: set["_Period"]) -> bool:
        table, facts = adjustment.table, adjustment.facts
        if adjustment.kind == "paper_totals" and adjustment.status == "made":
            return _Period(table, adjustment.mode, facts["from_ms"], facts["to_ms"]) in periods
        if adjustment.round:
            last = self._snapshot.last_closings.get(table)
            is_over = last is not None and adjustment.round <= (last.round or 0)
            if is_over or adjustment.status != "pending":
                return self._has_round(table, adjustment.round)
        from_ms: int = facts.get("from_ms", adjustment.time_ms)
        to_ms: int = facts.get("to_ms", from_ms)
        is_within = self._bounds.overlaps(from_ms, to_ms) and self._bounds.has_table(table)
        return is_within and adjustment.mode == self._mode and not self._bounds.picks_rounds

    def _alerts(self) -> Iterator[Entry]:
        """Each with the acknowledgement that closed it."""
        answers = defaultdict(list)
        for answer in self._snapshot.entries(AlertAcknowledged.type):
            subject, through = closed_by(answer)
            if subject.mode in (None, self._mode):
                answers[subject._replace(mode=None)].append((through, answer))
        for alert in self._snapshot.entries(AlertRaised.type):
            if may_go_in_a_bundle(alert) and self._has_alert(alert):
                yield alert
                yield from [answer for through, answer in answers[subject_of(alert, None)] if through >= alert.id][:1]

    def _has_alert(self, alert: Entry) -> bool:
        table, number = table_and_round_of(alert)
        if table and number:
            return self._has_round(table, number)
        is_within = self._bounds.has_table(table or "") and self._bounds.has_time(alert.time_ms)
        return is_within and alert.read(AlertRaised).mode in (None, self._mode) and not self._bounds.picks_rounds

    def _outages(self) -> Iterator[Entry]:
        """When each device went and came back, if it was away during the selected days."""
        offline: dict[tuple[str, str, object], Entry] = {}
        for entry in self._snapshot.entries(_DEVICE_CHANGED):
            if not self._has_table(entry.chain):
                continue
            data = entry.data
            device = (entry.chain, data["driver"], data.get("device"))
            if not data["online"]:
                offline.setdefault(device, entry)
            elif (lost := offline.pop(device, None)) and self._bounds.overlaps(lost.time_ms, entry.time_ms):
                yield from (lost, entry)
        yield from (lost for lost in offline.values() if self._bounds.has_time(lost.time_ms))

    def _rules(self) -> Iterator[Entry]:
        """How these tables came by their rules, up to the end of the selection."""
        snapshot, bounds = self._snapshot, self._bounds
        last_id = max((closed_id for rounds in self._rounds.values() for closed_id in rounds.values()), default=0)
        history = RuleHistory([])
        for entry in snapshot.entries(*RULE_EVENTS):
            history.take(entry)
            is_in_time = entry.id < last_id or entry.time_ms < bounds.end_ms
            if entry.type == RulesConfigured.type and is_in_time and any(map(self._has_table, entry.data["tables"])):
                yield entry
        for change in history.applied:
            if change.approved and change.ended and any(map(self._has_table, change.was)):
                is_in_time = change.ended.id < last_id or change.from_ms < bounds.end_ms
                yield from (change.proposed, change.approved, change.ended) if is_in_time else ()
        for entry in snapshot.entries(RulesLostInRestore.type):
            spells = entry.read(RulesLostInRestore).spells
            if any(self._has_table(each.table) and bounds.overlaps(each.from_ms, each.to_ms) for each in spells):
                yield entry
        for entry in snapshot.entries(ClockStepped.type):
            step = entry.read(ClockStepped)
            if self._has_paper or bounds.overlaps(step.from_ms, step.to_ms):
                yield entry
        yield from self._limits_set
        if self._recorded_rules.is_old_ledger:
            yield from snapshot.ledger.with_ids([1])  # which shows that it is

    def _trials(self) -> Iterator[Entry]:
        statements = [*self._snapshot.entries(TrialDeclared.type)]
        for trial in trials_in(statements):
            if self._has_trial(trial):
                yield from statements_of(statements, trial.name)

    def _has_trial(self, trial: Trial) -> bool:
        """The one that was named, or any that the selection has all the tables and some of the days of."""
        if self._trial:
            return trial.name == self._trial.name
        bounds = self._bounds
        is_within = all(map(bounds.has_table, trial.tables)) and bounds.overlaps(trial.start_ms, trial.end_ms - 1)
        return is_within and not bounds.picks_rounds

    def _joinings(self) -> Iterator[Entry]:
        """Those that decide which of the selection's pseudonyms are one person."""
        entries = [*self._snapshot.entries(PlayersJoined.type, PlayerParted.type)]
        linked = defaultdict(set)
        for joined in (entry.read(PlayersJoined) for entry in entries if entry.type == PlayersJoined.type):
            linked[joined.player].add(joined.other)
            linked[joined.other].add(joined.player)
        found, waiting = set(self._players), [*self._players]
        while waiting:
            new = linked[waiting.pop()] - found
            found |= new
            waiting += new
        return (entry for entry in entries if entry.read(PlayerEvent).player in found)

    def _session_ids(self) -> set[int]:
        """Chips are counted for a table, so a selection that picks rounds has no sessions."""
        bounds = self._bounds
        sessions = () if bounds.picks_rounds else chip_sessions(self._snapshot.entries(ChipsCounted.type))
        openers = (session.opening for session in sessions if session.opening.mode == self._mode)
        return {each.id for each in openers if bounds.has_table(each.table) and bounds.has_time(each.time_ms)}

    def _play_beyond(self) -> dict[int, tuple[int, ...]]:
        """What the rounds, corrections and totals that are left out add to each selected session."""

        def is_left_out(entry: Entry) -> bool:
            is_held = entry.id in self._others or (
                entry.type == ROUND_CLOSED and self._has_round(entry.chain, entry.round)
            )
            return not is_held and self._bounds.has_table(entry.chain)

        # A tray holds the rake of hands whose cards are still hidden, too.
        entries = ConcealedSnapshot(self._snapshot).entries(*SESSION_ENTRIES) if self._sessions else ()
        sessions = chip_sessions(entry for entry in entries if entry.type == ChipsCounted.type or is_left_out(entry))
        sums = {each.id: tuple(getattr(each, name) for name in SESSION_SUMS) for each in sessions}
        return {opener: amounts for opener, amounts in sums.items() if opener in self._sessions and any(amounts)}


class _Period(NamedTuple):
    table: str
    mode: str
    from_ms: int
    to_ms: int


def _period_of(totals: Entry) -> _Period:
    data = totals.data
    return _Period(totals.chain, data["mode"], data["from_ms"], data["to_ms"])


def _session_of(count: Entry) -> int:
    opener: int = count.data["session"] or count.id
    return opener
