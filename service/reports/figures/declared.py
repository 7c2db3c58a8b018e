"""The changes of rules in a selection, and the rounds of a trial whose rules had not been declared at the time."""

from bisect import bisect_right, insort
from collections import Counter, defaultdict
from collections.abc import Iterable
from operator import itemgetter

from service.basics.clock import HOUR_MS
from service.evidence.sources import HistorySource
from service.evidence.trials import Trial, statements_of
from service.games.game import Json
from service.games.house.rules import stored_rules
from service.ledger.events.reporting import TrialDeclared
from service.ledger.events.rules import RULE_EVENTS, RulesLostInRestore, RulesPeriod
from service.ledger.round_filter import RoundFilter
from service.reports.figures.by_game import NameAtVenue, TableHour
from service.reports.figures.hands import Terms
from service.tables.rule_changes import ConfigEdit, RuleChange, RuleHistory

Declaration = tuple[int, Terms | None]  # from a time; None for a game that is not against the house

_LONGEST_ROUND_MS = HOUR_MS  # one under way at a change ends under the rules that it began with


def changes_in(source: HistorySource) -> tuple[list[RuleChange], list[ConfigEdit]]:
    """Of the game or pays, at the selected tables and within the selected days."""
    history, bounds = RuleHistory(source.events.entries(*RULE_EVENTS)), source.filter
    edits = (each for each in history.edits if each.was.odds != each.offer.odds)
    return (
        [each for each in history.applied if bounds.has_time(each.from_ms) and any(map(bounds.has_table, each.was))],
        [each for each in edits if bounds.has_time(each.entry.time_ms) and bounds.has_table(each.table)],
    )


def lost_changes_in(source: HistorySource) -> list[RulesPeriod]:
    """Approved changes that restores undid, at the selected tables and within the selected days."""
    bounds = source.filter
    spells = (
        each
        for entry in source.events.entries(RulesLostInRestore.type)
        for each in entry.read(RulesLostInRestore).spells
        if each.approval
    )
    return [each for each in spells if bounds.has_table(each.table) and bounds.overlaps(each.from_ms, each.to_ms)]


def _terms(rules: Json) -> Terms | None:
    return Terms(stored_rules(rules).game, rules.get("cap")) if "paytables" in rules else None


def _declarations(source: HistorySource, trial: Trial) -> dict[str, list[Declaration]]:
    """By the trial's statements, and by changes approved since it began. An edit of the file declares nothing."""
    declared: dict[str, list[Declaration]] = defaultdict(list)
    for entry in statements_of(source.events.entries(TrialDeclared.type), trial.name):
        for table, rules in entry.read(TrialDeclared).rules.items():
            declared[table].append((entry.time_ms, _terms(rules)))
    for change in changes_in(source._replace(filter=RoundFilter(start_ms=trial.start_ms)))[0]:
        for table in change.was.keys() & declared.keys():
            if change.from_ms < declared[table][0][0]:
                declared[table].insert(0, (0, _terms(change.was[table].rules)))
            insort(declared[table], (change.from_ms, _terms(change.offer.rules)), key=itemgetter(0))
    return declared


def undeclared(source: HistorySource, hours_dealt: Iterable[TableHour]) -> Counter[NameAtVenue]:
    """A trial may be recorded after its play, so a table's first declaration also covers all that came before it."""
    rounds = Counter[NameAtVenue]()
    declared = _declarations(source, source.trial) if source.trial else {}
    lost_changes = lost_changes_in(source)
    for place, terms, hour in hours_dealt:
        stated = declared.get(place.table, []) if place.venue == source.venue.name else []
        if any(each != terms for _, each in stated):
            lost = [each for each in lost_changes if each.table == place.table and _terms(each.rules) == terms]
            others = (time_ms for time_ms in hour.times_ms if not any(each.covers(time_ms) for each in lost))
            rounds[place[:2]] += sum(not _was_declared(stated, terms, time_ms) for time_ms in others)
    return +rounds


def _was_declared(stated: list[Declaration], terms: Terms, ended_ms: int) -> bool:
    first, last = (bisect_right(stated, each, key=itemgetter(0)) for each in (ended_ms - _LONGEST_ROUND_MS, ended_ms))
    return any(each == terms for _, each in stated[max(0, first - 1) : max(1, last)])
