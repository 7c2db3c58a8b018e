"""That what was changed outside ordinary play was changed as its entries say."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable

from service.evidence.verify.chains import BadEvent
from service.evidence.verify.replay import UNPLAYABLE, require_same
from service.games.registry import game_of
from service.ledger.closed import ROUND_CLOSED, ROUND_CORRECTED
from service.ledger.entry import VENUE, Entry

RoundKey = tuple[str, int | None]
Results = Callable[[Collection[RoundKey]], Iterable[Entry]]
"""The closings and corrections of some rounds, each round's in order."""


class Changes:
    TYPES = frozenset({ROUND_CORRECTED})

    def __init__(self) -> None:
        self.corrections: list[Entry] = []

    def take(self, entry: Entry) -> None:
        if entry.type == ROUND_CORRECTED and entry.chain != VENUE:
            self.corrections.append(entry)

    def check_corrections(self, results: Results) -> None:
        firsts = {(entry.chain, entry.round): entry.id for entry in reversed(self.corrections)}
        earlier: dict[RoundKey, list[Entry]] = defaultdict(list)
        for entry in results(firsts) if firsts else ():
            if entry.id < firsts[key := (entry.chain, entry.round)]:
                earlier[key].append(entry)
        for entry in self.corrections:
            versions = earlier[entry.chain, entry.round]
            if not entry.supervisor or not versions or versions[0].type != ROUND_CLOSED:
                raise BadEvent(entry, "is not a supervisor's correction of a finished round")
            _check_correction(versions[0], versions[-1], entry)
            versions.append(entry)


def _check_correction(closing: Entry, before: Entry, entry: Entry) -> None:
    try:
        closed, given = closing.data, entry.data["correction"]
        game = game_of(closed["game"], closed["rules"])
        rules, correction = game.rules.model_validate(closed["rules"]), game.correction.model_validate(given)
        due = game.correct(rules, before.data["record"], correction)
    except UNPLAYABLE:
        raise BadEvent(entry, "is a correction that the game refuses") from None
    require_same(entry, {"correction": given, "record": due}, "is not what the correction gives")
