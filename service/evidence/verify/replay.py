"""Checks that the results follow from the events. This catches a payout that was altered and then hashed again.

Each round is played through its game from its opening, which must be what the round before left. The game's referee
judges its moves, and its rules must be on record. `sealed` is not used, so that a ledger and its bundle are judged
alike: cards that were sealed may appear in an opening where replay has none.
"""

from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache

from msgspec.structs import replace

from service.basics.currency import in_currency
from service.evidence.verify.chains import BadEvent
from service.games.cards import DECK, UNKNOWN
from service.games.game import Event, Refusal
from service.games.referee import referee_of
from service.games.stacks import GameWithStacks, moves_between
from service.ledger.entry import VENUE, Entry
from service.ledger.events.rounds import RoundClosed, RoundCorrected, RoundOpened
from service.ledger.events.table import (
    LimitsSet,
    PayoutApproved,
    RestoreChecked,
    RoundTriedAgain,
    StackMoved,
    StatusSet,
)
from service.ledger.older_shapes import GAME_WITH_OLDER_NAMES
from service.ledger.stored_events import UnknownVersion, from_json, to_stored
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
_ABOUT_EARLIER_ROUNDS = {RoundCorrected.type, *TABLE_EVENTS}
_BY_A_SUPERVISOR = {RoundTriedAgain.type, LimitsSet.type, PayoutApproved.type, RestoreChecked.type}

SetAsideRounds = Mapping[tuple[str, int | None], int]
"""By table and round, the `seq` of the entry by which that round was last set aside."""


@lru_cache(maxsize=1024)
def _event(event_type: str, data_json: str) -> Event:
    """Gives an event without its sealed fields. Most events come again and again, and no game changes one."""
    return from_json(event_type, data_json, None)


class _ReplayedRound:
    """A table's round, as far as its entries have been played."""

    def __init__(self, opening: Entry, opened: RoundOpened) -> None:
        self.opening = opening
        self.opened = opened
        self.round = Round.opened(opening.round or 0, opened)
        self.referee = referee_of(self.round.game.kind)
        self.last = opening
        self.is_over = False
        self._unbooked: list[StackMoved] = []  # the changes to stacks that may yet be booked, with no player

    def play(self, entry: Entry, event: Event) -> None:
        """Moves the round on by one event. One that books a change to a stack must be borne out by the game's."""
        before = self.round
        self.round = before.after(event, entry.time_ms)
        game = before.game
        if isinstance(event, StackMoved):
            booked = replace(event, player="")
            if booked not in self._unbooked:
                raise BadEvent(entry, "books a change to a stack that the round's events do not give")
            self._unbooked.remove(booked)
        elif isinstance(game, GameWithStacks):
            for move in moves_between(game.stack_moves(before.state), game.stack_moves(self.round.state)):
                self._unbooked.append(StackMoved(*move, "", before.terms["mode"], game.for_money(before.state)))


class RoundReplay:
    """Plays each table's entries again, and raises BadEvent for one that does not follow from those before it."""

    def __init__(self, rules: RecordedRules, set_aside: SetAsideRounds, *, skips_rounds: bool) -> None:
        """A history that `skips_rounds` is a selection. A round that follows a gap is taken from its own opening."""
        self._rules = rules
        self._set_aside = set_aside
        self._passing_over: set[str] = set()  # the tables that are in a round which is to be set aside
        self._skips_rounds = skips_rounds
        self._rounds: dict[str, _ReplayedRound] = {}  # by table
        self.has_unrecorded_rules = False  # in rounds from before an old ledger recorded any

    def begin_at(self, opening: Entry) -> None:
        """Takes a round's opening on trust, and goes on from there."""
        try:
            if self._is_set_aside(opening):
                self._passing_over.add(opening.chain)
                return
            self._passing_over.discard(opening.chain)
            self._rounds[opening.chain] = _ReplayedRound(opening, opening.read(RoundOpened))
        except UNPLAYABLE as problem:
            raise _unplayable(opening, problem) from None

    def take(self, entry: Entry) -> None:
        # An entry without a hash comes after its table's last finished round, from a round that is left out.
        if entry.chain == VENUE or not entry.hash:
            return
        try:
            if self._is_set_aside(entry) or entry.chain in self._passing_over:
                self._pass_over(entry)
            else:
                self._play(entry)
        except UNPLAYABLE as problem:
            raise _unplayable(entry, problem) from None

    def check_ends(self) -> None:
        """Checks that a whole ledger does not stop between a round's end and its closing, which are one write."""
        for played in self._rounds.values():
            if played.round.closing(played.last.time_ms):
                raise BadEvent(played.last, "ends a round, but what was written with it has been cut off")

    def _is_set_aside(self, entry: Entry) -> bool:
        last_seq = self._set_aside.get((entry.chain, entry.round))
        return last_seq is not None and entry.seq <= last_seq

    def _pass_over(self, entry: Entry) -> None:
        """Takes an entry of a round that was set aside, up to its fresh opening, which `SetAsideCheck` judges."""
        if entry.chain not in self._passing_over:
            if entry.type != RoundOpened.type:
                raise BadEvent(entry, "comes before its round was opened")
            self._passing_over.add(entry.chain)
            with suppress(*UNPLAYABLE):
                self._open(entry, self._rounds.get(entry.chain))
        elif entry.type == RoundClosed.type:
            raise BadEvent(entry, "closes a round that was set aside")
        elif entry.seq - 1 == self._set_aside.get((entry.chain, entry.round)):
            self.begin_at(entry)
        elif not self._is_set_aside(entry) and entry.type not in _ABOUT_EARLIER_ROUNDS:
            raise BadEvent(entry, "is misnumbered: a round that was set aside was in play")

    def _play(self, entry: Entry) -> None:
        if entry.type in TABLE_EVENTS and _needs_supervisor(entry) and not entry.supervisor:
            raise BadEvent(entry, "is not a supervisor's")
        played = self._rounds.get(entry.chain)
        if entry.type == RoundOpened.type:
            self._open(entry, played)
            return
        if played is None or played.is_over:
            if self._skips_rounds and entry.type in _ABOUT_EARLIER_ROUNDS:
                return
            raise BadEvent(entry, "comes before its round was opened")
        played.last = entry
        if entry.round != played.round.number:
            if entry.type in _ABOUT_EARLIER_ROUNDS and (entry.round or 0) < played.round.number:
                return
            raise BadEvent(entry, f"is misnumbered: round {played.round.number} was in play")
        if entry.type == RoundClosed.type:
            self._close(entry, played)
            return
        event = _event(entry.type, entry.data_json)
        if event.type != entry.type and played.round.game.name != GAME_WITH_OLDER_NAMES:
            raise BadEvent(entry, "is of a type that its game never stored")
        try:
            played.referee.judge(played.round.state, event, supervised=bool(entry.supervisor))
        except Refusal as refusal:
            raise BadEvent(entry, f"is a move that the game refuses. {why_refused(refusal)}") from None
        played.play(entry, event)

    def _open(self, entry: Entry, before: _ReplayedRound | None) -> None:
        is_reopening = before is not None and not before.is_over
        last_number = before.round.number if before else 0
        due_number = last_number if is_reopening else last_number + 1
        follows_a_gap = self._skips_rounds and not is_reopening and (entry.round or 0) > due_number
        if entry.round != due_number and not follows_a_gap:
            raise BadEvent(entry, f"is misnumbered: round {due_number} was due")
        if before and is_reopening and not before.round.game.is_idle(before.round.state):
            raise BadEvent(entry, "opens a round again while stakes are down")
        opened = entry.read(RoundOpened)
        if not follows_a_gap and not _inherits_rightly(opened, before):
            raise BadEvent(entry, "does not open with what the round before left")
        played = _ReplayedRound(entry, opened)
        is_same_game = before is not None and before.round.game.name == played.round.game.name
        oldest_version = before.opened.rules_version if before and is_same_game else 1
        if not oldest_version <= opened.rules_version <= played.round.game.rules_version:
            raise BadEvent(entry, "opens a round under a version of its game's rules that was not in use")
        self._rounds[entry.chain] = played

    def _close(self, entry: Entry, played: _ReplayedRound) -> None:
        due = played.round.closing(entry.time_ms)
        if due is None:
            raise BadEvent(entry, "closes a round that its events do not finish")
        require_same(entry, due, "is not what the round's events give")
        terms = played.round.terms
        if terms["mode"] == "practice" and played.opened.pit["status"] != "practice":
            raise BadEvent(played.opening, "opens a practice round at a table that was not set to practice")
        on_paper_at_ms = due.record.get("played_at_ms")
        if self._rules.predates_records(played.opening, on_paper_at_ms):
            self.has_unrecorded_rules = True
        elif on_paper_at_ms:
            if not self._rules.allows_paper(entry, terms, on_paper_at_ms):
                raise BadEvent(entry, "closes a paper round under rules that the table did not have at that time")
        elif not self._rules.allows_dealt(played.opening, terms):
            raise BadEvent(played.opening, "opens a round under rules that nobody approved or recorded for that time")
        played.is_over = True


def _unplayable(entry: Entry, problem: Exception) -> BadEvent:
    if isinstance(problem, UnknownVersion):
        return BadEvent(entry, "has a version that this Pitwatch does not know: it was changed, or needs a newer one")
    return BadEvent(entry, "cannot be played")


def why_refused(refusal: Refusal) -> str:
    """Gives a refusal's message as the end of a finding, which gets its own full stop."""
    return in_currency(refusal.message, "").rstrip(".")


def _needs_supervisor(entry: Entry) -> bool:
    if entry.type == StatusSet.type:
        return entry.read(StatusSet).status != "open"
    return entry.type in _BY_A_SUPERVISOR


def _inherits_rightly(opened: RoundOpened, before: _ReplayedRound | None) -> bool:
    """Whether an opening has the arrangements, and carries the things, that the round before it left."""
    due = before.round.opening_after(opened.terms) if before else first_opening(opened.terms)
    if due.pit != opened.pit:
        return False
    return _fits(due.carried, opened.carried) if due.carried else not opened.carried


def _fits(replayed: object, stored: object) -> bool:
    """Whether two pieces of JSON are the same, but for sealed cards, which only the stored one can have."""
    if replayed == stored:
        return True
    if isinstance(replayed, dict) and isinstance(stored, dict):
        return replayed.keys() == stored.keys() and all(_fits(replayed[key], stored[key]) for key in stored)
    if isinstance(replayed, list) and isinstance(stored, list) and replayed:
        return len(replayed) == len(stored) and all(map(_fits, replayed, stored))
    return replayed in (None, UNKNOWN, []) and _is_cards(stored)


def _is_cards(value: object) -> bool:
    if isinstance(value, list):
        return all(map(_is_cards, value))
    return value == UNKNOWN or value in DECK


def require_same(entry: Entry, due: Event, problem: str) -> None:
    """Raises BadEvent, naming the first field that differs, unless an entry's event is the one that is due."""
    stored = entry.event
    if stored == due:
        return
    path = _first_difference(to_stored(due).data, to_stored(stored).data)
    if path is not None:  # a tuple and a list are the same once stored
        raise BadEvent(entry, f"{problem}: it differs at {'.'.join(path) or 'the top'}")


def _first_difference(due: object, stored: object) -> list[str] | None:
    """Gives the keys that lead to the first difference between two pieces of JSON, or None if there is none."""
    if isinstance(due, list) and isinstance(stored, list):
        due = dict(enumerate(due))
        stored = dict(enumerate(stored))
    if not (isinstance(due, dict) and isinstance(stored, dict) and due.keys() == stored.keys()):
        return None if due == stored else []
    for key in due:
        path = _first_difference(due[key], stored[key])
        if path is not None:
            return [str(key), *path]
    return None
