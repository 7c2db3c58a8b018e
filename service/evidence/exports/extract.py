"""The entries that belong to a selection: its rounds, and what `verify` and the report need in order to judge them."""

import heapq
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from service.evidence.bundles.manifest import SESSION_SUMS, StatedFacts, WhyLeftOut, runs_between
from service.evidence.gaps import gaps_in
from service.evidence.history import History
from service.evidence.selection import Selection
from service.evidence.snapshot import Snapshot
from service.evidence.trials import Trial, statements_of, trials_in
from service.games.alerts import AlertRaised
from service.journal.session_play import play_around
from service.journal.sessions import ChipSession, SessionFinder, sessions_of
from service.journal.transfers import TransferOrigin
from service.ledger.adjustments import Adjustment, adjustments_in
from service.ledger.alerts import closed_by, subject_of, table_and_round_of
from service.ledger.audience import OUTSIDER, audience_in_files, may_see
from service.ledger.closed import ClosedRound, closed_round
from service.ledger.entry import VENUE, Entry
from service.ledger.events.adjustments import ADJUSTMENT_EVENTS, AdjustmentStep
from service.ledger.events.chips import ChipsCounted
from service.ledger.events.notes import AlertAcknowledged, DisputeNoted
from service.ledger.events.paper import PaperTotalsEntered
from service.ledger.events.players import PlayerEvent, PlayerParted, PlayersJoined
from service.ledger.events.reporting import DailyFiguresGiven, TrialDeclared
from service.ledger.events.rounds import RoundCorrected
from service.ledger.events.rules import RULE_EVENTS, RulesConfigured, RulesLostInRestore
from service.ledger.events.table import DeviceChanged
from service.ledger.events.venue import ClockStepped, GamingDaysSet
from service.tables.recorded_rules import RecordedRules
from service.tables.rule_changes import RuleHistory

_AFTER_THE_ROUND = (RoundCorrected.type, DisputeNoted.type)


def may_go_in_a_bundle(entry: Entry) -> bool:
    return may_see(OUTSIDER, audience_in_files(entry))


class _PaperPeriod(NamedTuple):
    """A time at one table for which only totals were entered from paper."""

    table: str
    mode: str
    from_ms: int
    to_ms: int


class BundleExtract:
    """Chooses a bundle's entries. It keeps only an id for each round, and the entries that are in no round."""

    def __init__(self, history: History, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._selection = history.selection
        self._mode = history.mode
        self._selected = history.sources[0].filter
        self._trial = history.trial
        self._recorded_rules = RecordedRules(snapshot.entries(*RecordedRules.TYPES))
        self._rounds: dict[str, dict[int, int]] = defaultdict(dict)  # each closing's id, by table and number
        self._players = {self._selection.player}
        self._limits_set: set[Entry] = set()
        self._has_paper = False
        for _, closed in history.closed():
            self._take(closed)
        self._all_sessions = sessions_of(snapshot.entries(ChipsCounted.type))
        self._sessions = self._selected_sessions()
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
        """The tables that the bundle speaks for. A selection that picks rounds names only those where it found some."""
        if self._selected.picks_rounds:
            return sorted({*self._rounds, *(entry.chain for entry in self._others.values())} - {VENUE})
        return [table for table in self._snapshot.tables if self._selected.has_table(table)]

    def entries(self) -> Iterator[Entry]:
        """Gives the entries in the order written, once each."""
        by_id = attrgetter("id")
        others = sorted(self._others.values(), key=by_id)
        merged = heapq.merge(others, *map(self._played_at, self._rounds), key=by_id)
        return (next(copies) for _, copies in groupby(merged, by_id))

    def stated(self) -> StatedFacts:
        left_out = {}
        for table in self.tables:
            if causes := dict(self._causes_of_runs_left_out(table)):
                left_out[table] = causes
        return StatedFacts(
            gaps=tuple(gaps_in(self._snapshot, self._selected)),
            sessions=self._play_beyond(),
            left_out=left_out,
            held_back=dict(self._held_back()),
        )

    def _held_back(self) -> Iterator[tuple[str, int]]:
        """Gives, for each table, how many selected hands are still within the delay on unturned cards."""
        ledger = self._snapshot.ledger
        for table, closing_ids in self._snapshot.hidden_hands.by_table.items():
            hands = map(ClosedRound.of, ledger.with_ids([*closing_ids.values()]))
            count = sum(hand.mode == self._mode and self._selected.has_closed(hand) for hand in hands)
            if count or table in self.tables:
                yield table, count

    def _causes_of_runs_left_out(self, table: str) -> Iterator[tuple[int, WhyLeftOut]]:
        """Gives each run's first round, and the cause for leaving out its last, which `verify` can test."""
        last = self._snapshot.last_closings.get(table)
        if self._selected.picks_rounds or last is None:
            return
        held = [*self._rounds.get(table, ())]
        for run in runs_between(held if self._selected.picks_days else [0, *held, (last.round or 0) + 1]):
            closed = closed_round(self._snapshot.ledger, table, run[-1])
            if closed and not self._selected.has_time(closed.played_ms):
                yield run.start, "day"
            elif closed and closed.mode != self._mode:
                yield run.start, "mode"

    def _played_at(self, table: str) -> Iterator[Entry]:
        """Gives the entries of a table's selected rounds, each up to its closing."""
        for number, closed_id in self._rounds[table].items():
            for entry in self._snapshot.ledger.round_entries(table, number):
                if entry.id <= closed_id and may_go_in_a_bundle(entry):
                    yield entry

    def _has_round(self, table: str, number: int | None) -> bool:
        return number in self._rounds.get(table, ())

    def _has_table(self, table: str) -> bool:
        return table in self._rounds if self._selected.picks_rounds else self._selected.has_table(table)

    def _other_entries(self) -> Iterator[Entry]:
        snapshot = self._snapshot
        yield from (each for each in snapshot.entries(*_AFTER_THE_ROUND) if self._has_round(each.chain, each.round))
        yield from self._adjustments()
        yield from self._alerts()
        yield from self._outages()
        yield from self._rules()
        yield from self._gaming_days()
        yield from self._trials()
        yield from self._joinings()
        yield from (each for each in snapshot.entries(ChipsCounted.type) if _session_of(each) in self._sessions)
        if not self._selection.is_narrowed and self._mode != "practice":
            yield from snapshot.entries(DailyFiguresGiven.type)

    def _adjustments(self) -> Iterator[Entry]:
        """Gives the steps of the selection's adjustments, and all the totals of its periods on paper."""
        totals = [*self._snapshot.entries(PaperTotalsEntered.type)]
        latest_dealers = {_period_of(entry): entry.read(PaperTotalsEntered).dealer for entry in totals}
        periods = {
            period
            for period, dealer in latest_dealers.items()
            if period.mode == self._mode and self._selected.has_round(period.table, period.from_ms, dealer)
        }
        yield from (entry for entry in totals if _period_of(entry) in periods)
        steps = [*self._snapshot.entries(*ADJUSTMENT_EVENTS)]
        chosen = {(each.table, each.id) for each in adjustments_in(steps) if self._has_adjustment(each, periods)}
        yield from (entry for entry in steps if (entry.chain, entry.read(AdjustmentStep).adjustment) in chosen)

    def _has_adjustment(self, adjustment: Adjustment, periods: set[_PaperPeriod]) -> bool:
        table = adjustment.table
        facts = adjustment.facts
        is_withdrawal = adjustment.kind == "paper_withdrawal" and not adjustment.round
        if is_withdrawal and facts["of"] != "totals":
            numbers = range(facts["first_round"], facts["first_round"] + facts["rounds"])
            return any(self._has_round(table, number) for number in numbers)
        if is_withdrawal or (adjustment.kind == "paper_totals" and adjustment.status == "made"):
            return _PaperPeriod(table, adjustment.mode, facts["from_ms"], facts["to_ms"]) in periods
        if adjustment.round:
            last = self._snapshot.last_closings.get(table)
            is_over = last is not None and adjustment.round <= (last.round or 0)
            if is_over or adjustment.status != "pending":
                return self._has_round(table, adjustment.round)
        from_ms: int = facts.get("from_ms", adjustment.time_ms)
        to_ms: int = facts.get("to_ms", from_ms)
        is_within = self._selected.overlaps(from_ms, to_ms) and self._selected.has_table(table)
        return is_within and adjustment.mode == self._mode and not self._selected.picks_rounds

    def _alerts(self) -> Iterator[Entry]:
        """Gives the selection's alerts, each with the acknowledgement that closed it."""
        answers = defaultdict(list)
        for answer in self._snapshot.entries(AlertAcknowledged.type):
            subject, through = closed_by(answer)
            if subject.mode in (None, self._mode):
                answers[subject._replace(mode=None)].append((through, answer))
        for alert in self._snapshot.entries(AlertRaised.type):
            if may_go_in_a_bundle(alert) and self._has_alert(alert):
                yield alert
                for through, answer in answers[subject_of(alert, None)]:
                    if through >= alert.id:
                        yield answer
                        break

    def _has_alert(self, alert: Entry) -> bool:
        table, number = table_and_round_of(alert)
        if table and number:
            return self._has_round(table, number)
        is_within = self._selected.has_table(table or "") and self._selected.has_time(alert.time_ms)
        return is_within and alert.read(AlertRaised).mode in (None, self._mode) and not self._selected.picks_rounds

    def _outages(self) -> Iterator[Entry]:
        """Gives the entries that say when each device went and came back, if it was away during the selected days."""
        offline: dict[tuple[str, str, int], Entry] = {}
        for entry in self._snapshot.entries(DeviceChanged.type):
            if not self._has_table(entry.chain):
                continue
            change = entry.read(DeviceChanged)
            device = (entry.chain, change.driver, change.device)
            if not change.online:
                offline.setdefault(device, entry)
            elif device in offline:
                lost = offline.pop(device)
                if self._selected.overlaps(lost.time_ms, entry.time_ms):
                    yield from (lost, entry)
        yield from (lost for lost in offline.values() if self._selected.has_time(lost.time_ms))

    def _rules(self) -> Iterator[Entry]:
        """Gives the entries that show how these tables came by their rules, up to the end of the selection."""
        snapshot = self._snapshot
        selected = self._selected
        last_id = max((closed_id for rounds in self._rounds.values() for closed_id in rounds.values()), default=0)
        history = RuleHistory([])
        for entry in snapshot.entries(*RULE_EVENTS):
            history.take(entry)
            is_in_time = entry.id < last_id or entry.time_ms < selected.end_ms
            if entry.type != RulesConfigured.type or not is_in_time:
                continue
            if any(map(self._has_table, entry.read(RulesConfigured).tables)):
                yield entry
        for change in history.applied:
            if change.approved and change.ended and any(map(self._has_table, change.was)):
                is_in_time = change.ended.id < last_id or change.from_ms < selected.end_ms
                if is_in_time:
                    yield from (change.proposed, change.approved, change.ended)
        for entry in snapshot.entries(RulesLostInRestore.type):
            spells = entry.read(RulesLostInRestore).spells
            if any(self._has_table(each.table) and selected.overlaps(each.from_ms, each.to_ms) for each in spells):
                yield entry
        for entry in snapshot.entries(ClockStepped.type):
            step = entry.read(ClockStepped)
            if self._has_paper or selected.overlaps(step.from_ms, step.to_ms):
                yield entry
        yield from self._limits_set
        if self._recorded_rules.is_old_ledger:
            yield from snapshot.ledger.with_ids([1])  # which shows that it is

    def _gaming_days(self) -> list[Entry]:
        """Gives the entries from which the venue's calendar follows, if its setting was ever changed."""
        settings = [*self._snapshot.entries(GamingDaysSet.type)]
        return settings if len(settings) > 1 else []

    def _trials(self) -> Iterator[Entry]:
        statements = [*self._snapshot.entries(TrialDeclared.type)]
        for trial in trials_in(statements):
            if self._has_trial(trial):
                yield from statements_of(statements, trial.name)

    def _has_trial(self, trial: Trial) -> bool:
        """Whether a trial is the one named or, if none was, has all its tables and some of its days selected."""
        if self._trial:
            return trial.name == self._trial.name
        selected = self._selected
        days = Selection().filter_at(self._snapshot.venue.calendar, trial)
        is_within = all(map(selected.has_table, trial.tables)) and selected.overlaps(days.start_ms, days.end_ms - 1)
        return is_within and not selected.picks_rounds

    def _joinings(self) -> Iterator[Entry]:
        """Gives the entries that decide which of the selection's pseudonyms are one person."""
        entries = [*self._snapshot.entries(PlayersJoined.type, PlayerParted.type)]
        linked = defaultdict(set)
        for entry in entries:
            if entry.type == PlayersJoined.type:
                joined = entry.read(PlayersJoined)
                linked[joined.player].add(joined.other)
                linked[joined.other].add(joined.player)
        found = set(self._players)
        waiting = list(self._players)
        while waiting:
            new = linked[waiting.pop()] - found
            found |= new
            waiting += new
        return (entry for entry in entries if entry.read(PlayerEvent).player in found)

    def _selected_sessions(self) -> dict[int, ChipSession]:
        """Gives the selected tray sessions, by the id of the opener."""
        selected = self._selected
        if selected.picks_rounds:  # chips are counted for a whole table
            return {}
        return {
            session.id: session
            for session in self._all_sessions
            if session.opening.mode == self._mode
            and selected.has_table(session.table)
            and selected.has_time(session.opening.time_ms)
        }

    def _play_beyond(self) -> dict[int, tuple[int, ...]]:
        """Gives what the transfers that are left out add to each selected session.

        They include the rake of hands whose cards are still hidden, which is in the tray like any other.
        """
        finder = SessionFinder(self._all_sessions)
        beyond = {}
        for session in self._sessions.values():
            left_out = ChipSession(session.opening)
            for transfers in play_around(self._snapshot.ledger, session, self._snapshot.as_of):
                for transfer in transfers:
                    if finder.session_of(transfer) is session and not self._holds(transfer.origin):
                        left_out.take(transfer)
            sums = tuple(getattr(left_out, name) for name in SESSION_SUMS)
            if any(sums):
                beyond[session.id] = sums
        return beyond

    def _holds(self, origin: TransferOrigin) -> bool:
        """Whether the bundle has the event behind some transfers."""
        closing = self._rounds.get(origin.table, {}).get(origin.round or 0)
        return origin.entry == closing or origin.entry in self._others


def _period_of(entry: Entry) -> _PaperPeriod:
    totals = entry.read(PaperTotalsEntered)
    return _PaperPeriod(entry.chain, totals.mode, totals.from_ms, totals.to_ms)


def _session_of(count: Entry) -> int:
    return count.read(ChipsCounted).session or count.id
