"""The changes of rules in a selection, and the rounds of a trial whose rules had not been declared at the time."""

from bisect import bisect_right, insort
from collections import Counter, defaultdict
from collections.abc import Iterable
from operator import itemgetter

from service.basics.clock import HOUR_MS
from service.evidence.sources import HistorySource
from service.evidence.trials import Trial, statements_of
from service.ledger.events.reporting import TrialDeclared
from service.ledger.events.rules import RULE_EVENTS, RulesLostInRestore, RulesPeriod
from service.ledger.round_filter import RoundFilter
from service.odds.analysis import Analysis, analysis_of
from service.reports.figures.by_game import NameAtVenue, TableHour
from service.tables.rule_changes import ConfigEdit, RuleChange, RuleHistory

Declaration = tuple[int, Analysis | None]  # a game and its pays, from a time

_LONGEST_ROUND_MS = HOUR_MS  # one under way at a change ends under the rules that it began with


def changes_in(source: HistorySource) -> tuple[list[RuleChange], list[ConfigEdit]]:
    """Gives the changes of game or pays at the selected tables, within the selected days."""
    history = RuleHistory(source.events.entries(*RULE_EVENTS))
    bounds = source.filter
    edits = (each for each in history.edits if each.was.odds != each.offer.odds)
    return (
        [each for each in history.applied if bounds.has_time(each.from_ms) and any(map(bounds.has_table, each.was))],
        [each for each in edits if bounds.has_time(each.entry.time_ms) and bounds.has_table(each.table)],
    )


def lost_changes_in(source: HistorySource) -> list[RulesPeriod]:
    """Gives the approved changes that restores undid, at the selected tables and within the selected days."""
    bounds = source.filter
    periods = (
        each
        for entry in source.events.entries(RulesLostInRestore.type)
        for each in entry.read(RulesLostInRestore).spells
        if each.approval
    )
    return [each for each in periods if bounds.has_table(each.table) and bounds.overlaps(each.from_ms, each.to_ms)]


def _declarations(source: HistorySource, trial: Trial) -> dict[str, list[Declaration]]:
    """Gives what each table declared in the trial's statements and in approved changes. An edit of the file is none."""
    declared: dict[str, list[Declaration]] = defaultdict(list)
    for entry in statements_of(source.events.entries(TrialDeclared.type), trial.name):
        for table, rules in entry.read(TrialDeclared).rules.items():
            declared[table].append((entry.time_ms, analysis_of(rules)))
    start_ms = trial.calendar_at(source.venue.calendar).start_ms(trial.first_day)
    for change in changes_in(source._replace(filter=RoundFilter(start_ms=start_ms)))[0]:
        for table in change.was.keys() & declared.keys():
            if change.from_ms < declared[table][0][0]:
                declared[table].insert(0, (0, analysis_of(change.was[table].rules)))
            insort(declared[table], (change.from_ms, analysis_of(change.offer.rules)), key=itemgetter(0))
    return declared


def undeclared(source: HistorySource, hours: Iterable[TableHour]) -> Counter[NameAtVenue]:
    """Counts, by table, the rounds that were played under other terms than the trial had declared.

    A trial may be recorded after its play, so a table's first declaration also covers all that came before it.
    """
    rounds = Counter[NameAtVenue]()
    declared = _declarations(source, source.trial) if source.trial else {}
    lost_changes = lost_changes_in(source)
    for place, (_, played), hour in hours:
        stated = declared.get(place.table, []) if place.venue == source.venue.name else []
        if all(each == played for _, each in stated):
            continue
        lost = [each for each in lost_changes if each.table == place.table and analysis_of(each.rules) == played]
        for time_ms in hour.times_ms:
            if not _was_declared(stated, played, time_ms) and not any(each.covers(time_ms) for each in lost):
                rounds[place.venue, place.table] += 1
    return rounds


def _was_declared(stated: list[Declaration], played: Analysis | None, ended_ms: int) -> bool:
    first = bisect_right(stated, ended_ms - _LONGEST_ROUND_MS, key=itemgetter(0))
    last = bisect_right(stated, ended_ms, key=itemgetter(0))
    return any(each == played for _, each in stated[max(0, first - 1) : max(1, last)])
