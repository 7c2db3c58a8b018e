"""Which rounds of a trial were played under rules that had not been declared when they were played."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable

from service.evidence.history import Source
from service.evidence.trials import TRIAL_DECLARED, statements_of
from service.games.game import Json
from service.games.house.rules import stored_rules
from service.reports.survey.days import Terms
from service.reports.survey.figures import Named, Placed

Declaration = tuple[int, Terms | None]  # from a time; None for a game that is not against the house


def _terms(rules: Json) -> Terms | None:
    return Terms(stored_rules(rules).game, rules.get("cap")) if "paytables" in rules else None


def _declarations(source: Source, trial: str) -> dict[str, list[Declaration]]:
    declared: dict[str, list[Declaration]] = defaultdict(list)
    for entry in statements_of(source.record.entries(TRIAL_DECLARED), trial):
        for table, rules in entry.data["rules"].items():
            declared[table].append((entry.time_ms, _terms(rules)))
    return declared


def undeclared(source: Source, turns: Iterable[Placed]) -> Counter[Named]:
    """A trial may be recorded after its play, so a table's first declaration also covers all that came before it."""
    rounds = Counter[Named]()
    declared = _declarations(source, source.trial.name) if source.trial else {}
    for place, terms, turn in turns:
        stated = declared.get(place.table, []) if place.venue == source.venue.name else []
        if any(each != terms for _, each in stated):
            times_ms = [time_ms for time_ms, _ in stated]
            in_force = (stated[max(0, bisect_right(times_ms, each) - 1)][1] for each in turn.times_ms)
            rounds[place[:2]] += sum(each != terms for each in in_force)
    return +rounds
