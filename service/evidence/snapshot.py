"""What may leave a ledger, as of one event. Exports, bundles, checkpoints and reports all read through here.

An entry's hash depends on every card before it in its chain, and 52 guesses undo one card. So a table's chain is
disclosed only up to the close of its last finished round. Later entries that can hold no live card (a correction to a
finished round, a change of dealer) are disclosed without their hashes. `sealed` is never disclosed.

A delay on the unturned cards of house games moves the `as_of` event back, to just before the first round that is still
within it. A delay that only games between players have must not hold up the other tables. So it stops only the chains
of the tables that have such a hand, at `as_of_at`. What needs no hashes reads on past that, through ConcealedSnapshot.
"""

import re
from collections.abc import Iterable, Iterator
from datetime import time
from functools import cached_property
from operator import not_
from typing import Protocol
from zoneinfo import ZoneInfo

import orjson
from msgspec.structs import replace
from pydantic import Field

from service.basics.clock import Calendar, DayChange, DayStart
from service.basics.errors import BadInput
from service.config.settings import Config
from service.evidence.selection import Selection
from service.evidence.trials import Day
from service.games.game import Model
from service.ledger.audience import Secrecy, secrecy_of
from service.ledger.card_delay import CardDelay, HiddenHands, first_secret
from service.ledger.currency import currency_of
from service.ledger.entry import VENUE, Entry
from service.ledger.events.rounds import RoundClosed, RoundOpened
from service.ledger.gaming_days import venue_calendar
from service.ledger.ledger import Ledger

_CARD = re.compile(r"\b[2-9TJQKA][cdhs]\b")


def cards_in(value: object) -> set[str]:
    """Gives the cards named anywhere in a piece of JSON."""
    return set(_CARD.findall(orjson.dumps(value).decode()))


class StatedDayChange(Model):
    """A change of the time zone or of the start of the gaming day, as a bundle names it."""

    first_day: Day
    timezone: str
    gaming_day_starts: time


class Venue(Model):
    """A venue as a bundle or a report names it."""

    id: str
    name: str
    currency: str
    timezone: str  # with the next, the setting up to the first change
    gaming_day_starts: time
    day_changes: tuple[StatedDayChange, ...] = Field((), exclude_if=not_)

    @cached_property
    def calendar(self) -> Calendar:
        changes = tuple(DayChange(change.first_day, _start_of(change)) for change in self.day_changes)
        return Calendar(_start_of(self), changes)


def _start_of(stated: Venue | StatedDayChange) -> DayStart:
    return DayStart(ZoneInfo(stated.timezone), stated.gaming_day_starts)


def _venue_of(ledger: Ledger, config: Config, as_of: int) -> Venue:
    calendar = venue_calendar(ledger, config.day_start, as_of)
    return Venue(
        id=ledger.venue_id,
        name=config.venue,
        currency=currency_of(ledger, config.currency),
        timezone=calendar.first.zone.key,
        gaming_day_starts=calendar.first.time_of_day,
        day_changes=tuple(
            StatedDayChange(first_day=first_day, timezone=start.zone.key, gaming_day_starts=start.time_of_day)
            for first_day, start in calendar.changes
        ),
    )


class EventSource(Protocol):
    """One venue's disclosable entries: a ledger or a bundle."""

    venue: Venue
    as_of: int
    selection: Selection  # what it was already narrowed to

    def entries(self, *types: str) -> Iterator[Entry]:
        """Gives entries in the order written. One that is past the disclosable end of its chain has an empty hash."""


class Snapshot:
    """The `EventSource` for a ledger. With `delayed=False` it does not wait for the delay on unturned cards."""

    selection = Selection()

    def __init__(self, ledger: Ledger, config: Config, as_of: int | None = None, *, delayed: bool = True) -> None:
        self.ledger = ledger
        self.last_id = ledger.last_id()
        delay = config.card_delay if delayed else CardDelay(0, 0)
        latest = min(self.last_id, first_secret(ledger, delay.house_ms) - 1)
        self.as_of = latest if as_of is None else as_of
        self.is_held_back = as_of is None and latest < self.last_id
        if not 1 <= self.as_of <= self.last_id:
            raise BadInput(f"There is no event {as_of}: the ledger's events are 1 to {self.last_id}.")
        if self.as_of > latest:
            raise BadInput(
                f"Event {as_of} is within the delay on unturned cards. The latest to be had now is {latest}."
            )
        self.venue = _venue_of(ledger, config, self.as_of)
        self.hidden_hands = HiddenHands(ledger, delay.between_players_ms, self.as_of)

    def as_of_at(self, table: str) -> int:
        """Gives the last event that counts at a table: `as_of`, or the one before its first hidden hand was closed."""
        hidden = self.hidden_hands.by_table.get(table)
        return min(hidden.values()) - 1 if hidden else self.as_of

    @property
    def as_of_ms(self) -> int:
        return next(self.ledger.entries(after=self.as_of - 1)).time_ms

    @cached_property
    def tables(self) -> list[str]:
        """The tables whose chains had begun by `as_of`."""
        chains = (chain for chain in self.ledger.chains() if chain != VENUE)
        return [chain for chain in chains if any(self.ledger.chain_back(chain, as_of=self.as_of))]

    @cached_property
    def last_closings(self) -> dict[str, Entry]:
        """The closing at which the disclosable part of each table's chain ends, if it has a finished round."""
        closings = {table: self._last_closing(table) for table in self.tables}
        return {table: closing for table, closing in closings.items() if closing}

    def _last_closing(self, table: str) -> Entry | None:
        last = None
        for closing in self.ledger.chain_back(table, RoundClosed.type, as_of=self.as_of_at(table)):
            last = last or closing
            record = closing.read(RoundClosed).record
            if record["status"] != "void" and not record.get("played_at_ms"):
                break
            if not self._inherited(closing) <= cards_in(record):
                last = None  # voided before the deal, or entered from paper, with a known deck that may yet be dealt
        return last

    def _inherited(self, closing: Entry) -> set[str]:
        """Gives the cards that a round took over from the one before, such as a deck that a shuffler had read."""
        openings = self.ledger.round_entries(closing.chain, closing.round or 0, RoundOpened.type)
        return cards_in([entry.read(RoundOpened).carried if entry.is_readable else entry.data for entry in openings])

    def entries(self, *types: str) -> Iterator[Entry]:
        return self.disclosable(self.ledger.entries(*types, as_of=self.as_of))

    def disclosable(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        """Gives those of the ledger's entries up to `as_of` that may leave it, in the form in which they may."""
        ends = {table: closing.id for table, closing in self.last_closings.items()} | {VENUE: self.as_of}
        table_ends = {table: self.as_of_at(table) for table in self.tables}
        for entry in entries:
            if entry.id <= ends.get(entry.chain, 0):
                yield entry if entry.sealed_json is None else replace(entry, sealed_json=None)
            elif entry.id <= table_ends[entry.chain] and self._holds_no_live_card(entry):
                yield replace(entry, hash="", sealed_json=None)

    def unchained(self, table: str) -> Iterator[Entry]:
        """Gives a table's disclosable entries after its last finished round."""
        closing = self.last_closings.get(table)
        later = self.ledger.chain(table, after_seq=closing.seq if closing else 0, as_of=self.as_of_at(table))
        return filter(self._holds_no_live_card, later)

    def _holds_no_live_card(self, entry: Entry) -> bool:
        closing = self.last_closings.get(entry.chain)
        if closing and entry.round and entry.round <= (closing.round or 0):
            return True
        return secrecy_of(entry) is Secrecy.EVIDENCE
