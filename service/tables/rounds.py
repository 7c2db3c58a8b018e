"""A table's round as a pure value: how events move it, how it closes, and how the next one opens.

The live table, the simulator and `verify` all go through here, which is why replay equals live state. A round starts
at its latest `round_opened` entry: an idle round is opened again, under the same number, when its rules or mode change.
So is a round that has been set aside.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import repeat
from types import MappingProxyType
from typing import Any

import orjson
from msgspec import Struct
from msgspec.structs import replace

from service.games.game import AnyGame, Event, Json, Model
from service.games.money import Money
from service.games.observations import Sources
from service.games.registry import game_of, is_same_game
from service.ledger.entry import Draft, Entry
from service.ledger.events.paper import PaperCredited
from service.ledger.events.rounds import RoundClosed, RoundCorrected, RoundOpened
from service.ledger.events.table import PlayerSeated, RestoreChecked, RestoreNoted, RoundSetAside
from service.ledger.ledger import Ledger
from service.tables.arrangements import NEW_TABLE, TABLE_EVENTS, Arrangements
from service.tables.setup import TableSetup

ROUND_EVENTS = frozenset({RoundOpened.type, RoundClosed.type, RoundCorrected.type})


@lru_cache(maxsize=256)
def _read_terms(stored: bytes) -> tuple[AnyGame, Model, Sources]:
    """Reads a round's terms. The answer is kept, since most rounds have the same terms as the one before."""
    terms = orjson.loads(stored)
    game = game_of(terms["game"], terms["rules"])
    return game, game.rules.model_validate(terms["rules"]), Sources(**terms["sources"])


class Round(Struct, frozen=True):
    """A table's round: its game's state, and all that is set at the table beside the game."""

    number: int
    terms: Json  # game, mode, rules and sources
    game: AnyGame
    state: Any
    arrangements: Arrangements
    started_ms: int | None = None  # when something was first at stake
    credited: PaperCredited | None = None  # the dealer and players of a paper round
    dealt_to: Mapping[str, str] = MappingProxyType({})  # by seat: whose hand it is, where the seat has changed hands
    paid_ms: int | None = None  # if it was paid in a time that a restore lost

    @classmethod
    def opened(cls, number: int, opening: RoundOpened) -> "Round":
        """Gives a round as its `round_opened` entry leaves it."""
        game, rules, sources = _read_terms(orjson.dumps(opening.terms))
        state = game.begin(rules, sources, opening.carried, opening.rules_version)
        return cls(number, opening.terms, game, state, Arrangements(**opening.pit))

    def after(self, event: Event, time_ms: int) -> "Round":
        """Gives the round after one of its game's events, or one of the table's own."""
        if event.type in TABLE_EVENTS:
            return self._rearranged(event)
        state = self.game.apply(self.state, event)
        following = replace(self, state=state)
        if self.started_ms is None and not self.game.is_idle(state):
            following = replace(following, started_ms=time_ms)
        return following._without_leavers() if self.dealt_to else following

    def _without_leavers(self) -> "Round":
        """Forgets whose a hand was if the deal was undone, and its player has since taken their chips away."""
        if self.game.record(self.state):
            return self
        in_play = {str(seat["seat"]) for seat in self.game.view(self.state)["seats"]}
        return replace(self, dealt_to={seat: player for seat, player in self.dealt_to.items() if seat in in_play})

    def _rearranged(self, event: Event) -> "Round":
        following = replace(self, arrangements=self.arrangements.after(event))
        if isinstance(event, PaperCredited):
            return replace(following, credited=event)
        if isinstance(event, RestoreNoted):
            return replace(following, paid_ms=self.paid_ms or event.paid_ms)
        if isinstance(event, RestoreChecked) and event.answer == "not_paid":
            return replace(following, paid_ms=None)
        if isinstance(event, PlayerSeated) and event.hands_stay:
            before = self.arrangements.players
            after = following.arrangements.players
            seats = map(str, self.game.dealt_in(self.state))
            left = {seat: before.get(seat, "") for seat in seats if before.get(seat) != after.get(seat)}
            return replace(following, dealt_to={**left, **self.dealt_to})
        return following

    @property
    def players(self) -> dict[str, str]:
        """The pseudonyms of this round's players, by seat. Somebody else may be waiting at a seat for the next."""
        if self.credited:
            return self.credited.players
        players = {**self.arrangements.players, **self.dealt_to}
        return {seat: player for seat, player in players.items() if player}

    def closing(self, time_ms: int) -> RoundClosed | None:
        """Gives the event that closes the round, once the game says that it is over."""
        record = self.game.record(self.state)
        if record is None:
            return None
        return RoundClosed(
            game=self.terms["game"],
            mode=self.terms["mode"],
            rules=self.terms["rules"],
            dealer=self.credited.dealer if self.credited else self.arrangements.on_duty,
            players=self.players,
            started_ms=self.started_ms or time_ms,
            record=record,
            paid_ms=self.paid_ms,
        )

    def opening_after(self, terms: Json) -> RoundOpened:
        """Gives the event that opens the next round. Nothing carries into another game or mode."""
        arrangements = self.arrangements._replace(approved={})
        if not is_same_game(terms, self.terms) or terms["mode"] != self.terms["mode"]:
            return first_opening(terms, arrangements)
        return RoundOpened(terms, self.game.carry(self.state), arrangements._asdict(), self.game.rules_version)

    @property
    def stacks(self) -> dict[int, Money]:
        """The stacks on the table, by seat. A game against the house has none."""
        seats = self.game.view(self.state)["seats"]
        return {seat["seat"]: seat["stack"] for seat in seats if "stack" in seat}

    def is_empty(self) -> bool:
        """Whether nothing is at stake, and nobody has chips in play."""
        return self.game.is_idle(self.state) and not self.game.view(self.state)["seats"]

    def holds_live_chips(self) -> bool:
        return self.terms["mode"] == "live" and not self.is_empty()

    def must_wait_for(self, terms: Json) -> bool:
        """Whether these terms must wait. Another game or mode starts with an empty table, and would wipe out stacks."""
        return any(terms[key] != self.terms[key] for key in ("game", "mode")) and self.holds_live_chips()


def first_opening(terms: Json, arrangements: Arrangements = NEW_TABLE) -> RoundOpened:
    """Gives the event that opens a table's first round, or its first in another game or mode."""
    game = game_of(terms["game"], terms["rules"])
    return RoundOpened(terms, None, arrangements._asdict(), game.rules_version)


def first_round(setup: TableSetup) -> tuple[Round, list[Draft]]:
    opening = first_opening(setup.terms(NEW_TABLE))
    return Round.opened(1, opening), [Draft.of(opening, 1)]


def advance(current: Round, events: Sequence[Event], setup: TableSetup, time_ms: int) -> tuple[Round, list[Draft]]:
    """Gives the round after these events, and all that must be stored. If it ends, the next one is opened."""
    drafts = [Draft.of(event, current.number) for event in events]
    for event in events:
        current = current.after(event, time_ms)
    closing = current.closing(time_ms)
    if closing is None and not current.game.is_idle(current.state):
        return current, drafts
    terms = setup.terms(current.arrangements)
    if current.must_wait_for(terms):
        terms = current.terms
    if closing is None and terms == current.terms:
        return current, drafts
    number = current.number
    if closing is not None:
        drafts.append(Draft.of(closing, number))
        number += 1
    opening = current.opening_after(terms)
    following, reopening = advance(Round.opened(number, opening), [], setup, time_ms)
    return following, [*drafts, Draft.of(opening, number), *reopening]


def round_in_play(ledger: Ledger, table: str) -> list[Entry]:
    """Gives the entries of a table's latest round, or none if it has never opened."""
    opened = ledger.chain_latest(table, RoundOpened.type)
    return readable_entries(ledger.round_entries(table, opened[0].round or 0)) if opened else []


def split_at_set_aside(entries: Sequence[Entry]) -> tuple[Sequence[Entry], Sequence[Entry]]:
    """Gives those of a round's entries that were set aside, if any, and the rest, which begin with an opening."""
    ends = [place + 1 for place, entry in enumerate(entries) if entry.type == RoundSetAside.type]
    end = max(ends, default=0)
    return entries[:end], entries[end:]


def readable_entries(entries: Sequence[Entry]) -> list[Entry]:
    """Gives a round's entries, without any that were set aside and cannot be read, or that open no round."""
    set_aside, standing = split_at_set_aside(entries)
    readable = (entry for entry in set_aside if entry.is_readable)
    return [*(entry for entry in readable if entry.type != RoundOpened.type or round_opened_by(entry)), *standing]


def round_opened_by(opening: Entry) -> Round | None:
    """Gives the round as an opening leaves it, unless that cannot be shown. A game may raise anything on one."""
    with suppress(Exception):
        opened = Round.opened(opening.round or 0, opening.read(RoundOpened))
        opened.game.view(opened.state)
        return opened
    return None


def replay(entries: Iterable[Entry]) -> Round:
    """Rebuilds one round from its entries."""
    *_, current = replay_steps(entries)
    return current


def replay_steps(entries: Iterable[Entry]) -> Iterator[Round]:
    """Gives one round as each of its entries left it. Entries that were set aside leave it as it was opened afresh."""
    set_aside, (first, *rest) = split_at_set_aside(list(entries))
    current = Round.opened(first.round or 0, first.read(RoundOpened))
    yield from repeat(current, len(set_aside) + 1)
    for entry in rest:
        if entry.type == RoundOpened.type:
            current = Round.opened(current.number, entry.read(RoundOpened))
        elif entry.type not in ROUND_EVENTS:
            current = current.after(entry.event, entry.time_ms)
        yield current
