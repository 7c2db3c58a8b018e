"""That the results follow from the events. This catches a payout that was altered with every hash made again.

Each round is played through its game from its opening, which must be what the round before left. The game's referee
judges its moves, and its rules must be on record. `sealed` is not used, so that a ledger and its bundle are judged
alike: cards that were sealed may appear in an opening where replay has none.
"""

from dataclasses import dataclass
from functools import lru_cache

from service.basics.currency import in_currency
from service.evidence.verify.chains import BadEvent
from service.games.cards import DECK, UNKNOWN
from service.games.game import Event, Refusal
from service.games.referee import referee_of
from service.ledger.closed import ROUND_CLOSED, ROUND_CORRECTED, ROUND_OPENED
from service.ledger.entry import VENUE, Entry
from service.ledger.events.rounds import RoundOpened
from service.ledger.events.table import LimitsSet
from service.ledger.stored_events import from_json, to_stored
from service.tables.arrangements import TABLE_EVENTS
from service.tables.recorded_rules import RecordedRules
from service.tables.rounds import Round, first_opening

# What a game raises on data that it never wrote. The text is dropped, as it may quote a card.
UNPLAYABLE = (
    LookupError,
    TypeError,
    ValueError,
    AttributeError,
    ArithmeticError,
    AssertionError,
    StopIteration,
    RecursionError,
    Refusal,
)
_ABOUT_EARLIER_ROUNDS = {ROUND_CORRECTED, *TABLE_EVENTS}
_BY_A_SUPERVISOR = {LimitsSet.type, "payout_approved"}


@lru_cache(maxsize=1024)
def _event(event_type: str, data_json: str) -> Event:
    """Most events come again and again. No game changes an event's data."""
    return from_json(event_type, data_json, None)


@dataclass
class _ReplayedTable:
    """A table as far as its entries have been played."""

    round: Round
    opening: Entry  # the round's latest
    last: Entry
    is_over: bool = False


class RoundReplay:
    def __init__(self, rules: RecordedRules, *, skips_rounds: bool) -> None:
        """A history that `skips_rounds` is a selection. A round that follows a gap is taken from its own opening."""
        self._rules, self._skips_rounds = rules, skips_rounds
        self._tables: dict[str, _ReplayedTable] = {}
        self.has_unrecorded_rules = False  # in rounds from before an old ledger recorded any

    def begin_at(self, opening: Entry) -> None:
        """Takes a round's opening on trust, and goes on from there."""
        try:
            opened = Round.opened(opening.round or 0, opening.read(RoundOpened))
        except UNPLAYABLE:
            raise BadEvent(opening, "cannot be played") from None
        self._tables[opening.chain] = _ReplayedTable(opened, opening, last=opening)

    def take(self, entry: Entry) -> None:
        # An entry without a hash comes after its table's last finished round, from a round that is left out.
        if entry.chain == VENUE or not entry.hash:
            return
        try:
            self._play(entry)
        except UNPLAYABLE:
            raise BadEvent(entry, "cannot be played") from None

    def check_ends(self) -> None:
        """Checks that a whole ledger does not stop between a round's end and its closing, which are one write."""
        for table in self._tables.values():
            if table.round.closing(table.last.time_ms):
                raise BadEvent(table.last, "ends a round, but what was written with it has been cut off")

    def _play(self, entry: Entry) -> None:
        if _needs_supervisor(entry) and not entry.supervisor:
            raise BadEvent(entry, "is not a supervisor's")
        table = self._tables.get(entry.chain)
        if entry.type == ROUND_OPENED:
            self._tables[entry.chain] = _ReplayedTable(self._next_round(table, entry), entry, last=entry)
            return
        if table is None or table.is_over:
            if self._skips_rounds and entry.type in _ABOUT_EARLIER_ROUNDS:
                return
            raise BadEvent(entry, "comes before its round was opened")
        table.last = entry
        if entry.round != table.round.number:
            if entry.type in _ABOUT_EARLIER_ROUNDS and (entry.round or 0) < table.round.number:
                return
            raise BadEvent(entry, f"is misnumbered: round {table.round.number} was in play")
        if entry.type == ROUND_CLOSED:
            self._check_closing(table, entry)
            table.is_over = True
            return
        event = _event(entry.type, entry.data_json)
        try:
            referee_of(table.round.game.kind).judge(table.round.state, event, supervised=bool(entry.supervisor))
        except Refusal as refusal:
            raise BadEvent(entry, f"is a move that the game refuses. {why_refused(refusal)}") from None
        table.round = table.round.after(event, entry.time_ms)

    def _next_round(self, table: _ReplayedTable | None, opening: Entry) -> Round:
        number = opening.round or 0
        follows_a_gap = number > 1 if table is None else table.is_over and number > table.round.number + 1
        if self._skips_rounds and follows_a_gap:
            return Round.opened(number, opening.read(RoundOpened))
        return _opened(opening, table.round, table.is_over) if table else _opened(opening, None, False)

    def _check_closing(self, table: _ReplayedTable, entry: Entry) -> None:
        if (closing := table.round.closing(entry.time_ms)) is None:
            raise BadEvent(entry, "closes a round that its events do not finish")
        require_same(entry, closing, "is not what the round's events give")
        terms, played_ms = table.round.terms, closing.record.get("played_at_ms")
        if terms["mode"] == "practice" and table.opening.data["pit"]["status"] != "practice":
            raise BadEvent(table.opening, "opens a practice round at a table that was not set to practice")
        if self._rules.predates_records(table.opening, played_ms):
            self.has_unrecorded_rules = True
        elif played_ms:
            if not self._rules.allows_paper(entry, terms, played_ms):
                raise BadEvent(entry, "closes a paper round under rules that the table did not have at that time")
        elif not self._rules.allows_dealt(table.opening, terms):
            raise BadEvent(table.opening, "opens a round under rules that nobody approved or recorded for that time")


def why_refused(refusal: Refusal) -> str:
    """As the end of a finding, which gets its own full stop."""
    return in_currency(refusal.message, "").rstrip(".")


def _needs_supervisor(entry: Entry) -> bool:
    return entry.type in _BY_A_SUPERVISOR or (entry.type == "status_set" and entry.data["status"] != "open")


def _opened(entry: Entry, before: Round | None, is_over: bool) -> Round:
    number = before.number + is_over if before else 1
    if entry.round != number:
        raise BadEvent(entry, f"is misnumbered: round {number} was due")
    if before and not is_over and not before.game.is_idle(before.state):
        raise BadEvent(entry, "opens a round again while stakes are down")
    opening = entry.read(RoundOpened)
    due = before.opening_after(opening.terms) if before else first_opening(opening.terms)
    carried_ok = _fits(due.carried, opening.carried) if due.carried else not opening.carried
    if not carried_ok or due.pit != opening.pit:
        raise BadEvent(entry, "does not open with what the round before left")
    return Round.opened(number, opening)


def _fits(replayed: object, stored: object) -> bool:
    if replayed == stored:
        return True
    if isinstance(replayed, dict) and isinstance(stored, dict):
        return replayed.keys() == stored.keys() and all(_fits(replayed[key], stored[key]) for key in stored)
    if isinstance(replayed, list) and isinstance(stored, list) and replayed:
        return len(replayed) == len(stored) and all(map(_fits, replayed, stored))
    return replayed in (None, UNKNOWN, []) and _is_cards(stored)


def _is_cards(value: object) -> bool:
    return all(map(_is_cards, value)) if isinstance(value, list) else value == UNKNOWN or value in DECK


def require_same(entry: Entry, due: Event, problem: str) -> None:
    stored = entry.event
    if stored != due and (path := _first_difference(to_stored(due).data, to_stored(stored).data)):
        raise BadEvent(entry, f"{problem}: it differs at {'.'.join(path[:-1]) or 'the top'}")


def _first_difference(due: object, stored: object) -> list[str]:
    """The keys that lead to it, then an empty one. It is empty if there is no difference."""
    if isinstance(due, list) and isinstance(stored, list):
        due, stored = dict(enumerate(due)), dict(enumerate(stored))
    if isinstance(due, dict) and isinstance(stored, dict) and due.keys() == stored.keys():
        paths = ([str(key), *path] for key in due if (path := _first_difference(due[key], stored[key])))
        return next(paths, [])
    return [] if due == stored else [""]
