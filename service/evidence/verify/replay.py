"""That the results follow from the events. This catches a payout that was altered with every hash made again.

Each round is played through its game from its opening, which must be what the round before left. `sealed` is not used,
so that a ledger and its bundle are judged alike: cards that were sealed may appear in an opening where replay has none.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache, reduce
from operator import attrgetter
from typing import NamedTuple

import orjson

from service.evidence.verify.chains import BadEvent
from service.games.cards import DECK, UNKNOWN
from service.games.game import Event, Json, Refusal
from service.ledger.closed import ROUND_CLOSED, ROUND_CORRECTED, ROUND_OPENED
from service.ledger.entry import VENUE, Entry
from service.tables.arrangements import NEW_TABLE, TABLE_EVENTS
from service.tables.rounds import Round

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
_NOT_THE_GAMES = {ROUND_OPENED, ROUND_CLOSED, *_ABOUT_EARLIER_ROUNDS}
_LONGEST_REMEMBERED = 60


@lru_cache(maxsize=4096)
def _remembered(event_type: str, data_json: str) -> Event:
    """Most events are short and come again and again. No game changes an event's data."""
    return Event(event_type, orjson.loads(data_json))


def _event(entry: Entry) -> Event:
    return Event(entry.type, orjson.loads(entry.data_json))


def _events(entries: Iterable[Entry]) -> list[Event]:
    return [
        _remembered(entry.type, text) if len(text := entry.data_json) <= _LONGEST_REMEMBERED else _event(entry)
        for entry in entries
    ]


class _Table(NamedTuple):
    round: Round
    last: Entry


class Replay:
    def __init__(self) -> None:
        self._tables: dict[str, _Table] = {}

    def begin_at(self, opening: Entry) -> None:
        try:
            self._tables[opening.chain] = _Table(Round.opened(opening.round or 0, opening.data), opening)
        except UNPLAYABLE:
            raise BadEvent(opening, "cannot be played") from None

    def take(self, chain: str, entries: Iterable[Entry]) -> None:
        if chain == VENUE:
            return
        current, last = self._tables.get(chain) or (None, None)
        moves, in_play = list[Entry](), _in_play(current, last)  # moves change only the game's state, so they can wait
        for entry in filter(attrgetter("hash"), entries):
            if in_play and entry.round == in_play and entry.type not in _NOT_THE_GAMES:
                moves.append(entry)
                continue
            if current and moves:
                current, last, moves = _after_moves(current, moves), moves[-1], []
            try:
                current, last = _after(current, last, entry), entry
            except UNPLAYABLE:
                raise BadEvent(entry, "cannot be played") from None
            in_play = _in_play(current, last)
        if current and last:
            self._tables[chain] = _Table(_after_moves(current, moves), moves[-1] if moves else last)

    def check_ends(self) -> None:
        """A round's end, its record and the next opening are one write, so a whole ledger never stops between them."""
        for current, last in self._tables.values():
            if current.closing(last.time_ms):
                raise BadEvent(last, "ends a round, but what was written with it has been cut off")


def _in_play(current: Round | None, last: Entry | None) -> int:
    """The number of the round that has begun and not ended, or else 0."""
    return current.number if current and last and current.started_ms is not None and last.type != ROUND_CLOSED else 0


def _after_moves(current: Round, moves: Sequence[Entry]) -> Round:
    try:
        return current.after_moves(_events(moves))
    except UNPLAYABLE:
        if len(moves) == 1:
            raise BadEvent(moves[0], "cannot be played") from None
        return reduce(_after_moves, ([move] for move in moves), current)  # to find which


def _after(current: Round | None, last: Entry | None, entry: Entry) -> Round:
    is_over = last is not None and last.type == ROUND_CLOSED
    if entry.type == ROUND_OPENED:
        return _opened(entry, current, is_over)
    if current is None or is_over:
        raise BadEvent(entry, "comes before its round was opened")
    if entry.round != current.number:
        if entry.type in _ABOUT_EARLIER_ROUNDS and (entry.round or 0) < current.number:
            return current
        raise BadEvent(entry, f"is misnumbered: round {current.number} was in play")
    if entry.type != ROUND_CLOSED:
        return current.after(_event(entry), entry.time_ms)
    if (closing := current.closing(entry.time_ms)) is None:
        raise BadEvent(entry, "closes a round that its events do not finish")
    require_same(entry, closing, "is not what the round's events give")
    return current


def _opened(entry: Entry, before: Round | None, is_over: bool) -> Round:
    opening = entry.data
    number = before.number + is_over if before else 1
    if entry.round != number:
        raise BadEvent(entry, f"is misnumbered: round {number} was due")
    if before and not is_over and not before.game.is_idle(before.state):
        raise BadEvent(entry, "opens a round again while stakes are down")
    due = before.opening_after(opening["terms"]) if before else {"carried": None, "pit": NEW_TABLE._asdict()}
    if due != opening:
        due = orjson.loads(orjson.dumps(due))
        carried_ok = _fits(due["carried"], opening["carried"]) if due["carried"] else not opening["carried"]
        if not carried_ok or due["pit"] != opening["pit"]:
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


def require_same(entry: Entry, due: Json, problem: str) -> None:
    written = orjson.dumps(due)
    if written.decode() != entry.data_json and (path := _first_difference(orjson.loads(written), entry.data)):
        raise BadEvent(entry, f"{problem}: it differs at {'.'.join(path[:-1]) or 'the top'}")


def _first_difference(due: object, stored: object) -> list[str]:
    """The keys that lead to it, then an empty one. It is empty if there is no difference."""
    if isinstance(due, list) and isinstance(stored, list):
        due, stored = dict(enumerate(due)), dict(enumerate(stored))
    if isinstance(due, dict) and isinstance(stored, dict) and due.keys() == stored.keys():
        paths = ([str(key), *path] for key in due if (path := _first_difference(due[key], stored[key])))
        return next(paths, [])
    return [] if due == stored else [""]
