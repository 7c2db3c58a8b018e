"""Works out what is still known of a table whose round cannot be played: its arrangements, its stacks and its stakes.

Any entry may be the one at fault, and a game may raise anything on it. So each step here goes as far as it can.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from service.games.game import Json
from service.games.money import Money
from service.games.stacks import GameWithStacks, StackMove
from service.ledger.entry import Entry
from service.ledger.events.rounds import RoundOpened
from service.ledger.events.table import StackMoved
from service.ledger.ledger import Ledger
from service.tables.arrangements import TABLE_EVENTS, Arrangements
from service.tables.rounds import ROUND_EVENTS, Round, first_round, replay, round_opened_by, split_at_set_aside
from service.tables.rulings import sums_at_stake
from service.tables.setup import TableSetup


class Salvage(NamedTuple):
    """What a fresh round can take over from one that cannot be played."""

    idle: Round  # as it last stood with nothing at stake
    arrangements: Arrangements
    stacks: dict[int, Money] | None  # as booked before the deal, or None if the books cannot be read
    later_moves: list[StackMove]  # those that were booked after `idle`
    are_stacks_sure: bool
    at_stake: Money | None  # None unless the whole round can be read

    @property
    def has_stacks(self) -> bool:
        return isinstance(self.idle.game, GameWithStacks)

    def stacks_view(self) -> Json | None:
        """Gives what a form needs in order to ask for the stacks, or None in a game that has none."""
        if not self.has_stacks:
            return None
        booked = {str(seat): stack for seat, stack in (self.stacks or {}).items()}
        for_money = self.idle.game.for_money(self.idle.state)
        return {"booked": booked, "sure": self.are_stacks_sure, "seats": self.idle.game.seats, "for_money": for_money}


def salvage(ledger: Ledger, table: str, number: int, setup: TableSetup) -> Salvage:
    _, entries = split_at_set_aside(ledger.round_entries(table, number))
    opened, since = last_opening(entries)
    opened = opened or _left_by_round_before(ledger, table, number)
    has_books = opened is not None or number == 1
    opened = opened or replace(first_round(setup)[0], number=number)

    steps = _play_as_far_as_possible(opened, since)
    idle_at = max(place for place, step in enumerate(steps) if place == 0 or step.game.is_idle(step.state))
    fails_between_hands = len(steps) <= len(since) and idle_at == len(steps) - 1
    was_restored = any(entry.epoch < ledger.epoch for entry in entries)
    is_doubtful = fails_between_hands or was_restored or not all(map(_is_sound_booking, since))
    at_stake = None
    with suppress(Exception):
        at_stake = sum(sums_at_stake(entries).values())
    return Salvage(
        idle=steps[idle_at],
        arrangements=arrangements_after(opened.arrangements, since),
        stacks=booked_stacks(opened, since) if has_books else None,
        later_moves=_moves_in(since[idle_at:]),
        are_stacks_sure=has_books and not is_doubtful,
        at_stake=at_stake,
    )


def last_opening(entries: Sequence[Entry]) -> tuple[Round | None, Sequence[Entry]]:
    """Gives a round as its last usable opening leaves it, if it has one, and the entries after that."""
    for place, entry in reversed(list(enumerate(entries))):
        if entry.type == RoundOpened.type and (opened := round_opened_by(entry)):
            return opened, entries[place + 1 :]
    return None, entries


def last_known_round(ledger: Ledger, table: str) -> Round | None:
    """Gives a table's round as the last of all its usable openings leaves it, if it has one."""
    rounds = map(round_opened_by, ledger.chain_back(table, RoundOpened.type))
    return next(filter(None, rounds), None)


def _left_by_round_before(ledger: Ledger, table: str, number: int) -> Round | None:
    with suppress(Exception):
        ended = replay(ledger.round_entries(table, number - 1))
        opened = Round.opened(number, ended.opening_after(ended.terms))
        opened.game.view(opened.state)
        return opened
    return None


def _play_as_far_as_possible(opened: Round, entries: Iterable[Entry]) -> list[Round]:
    """Gives the round at its opening, and then after each entry up to the first that cannot be played."""
    steps = [opened]
    with suppress(Exception):
        for entry in entries:
            is_play = entry.type not in ROUND_EVENTS
            steps.append(steps[-1].after(entry.event, entry.time_ms) if is_play else steps[-1])
    return steps


def arrangements_after(arrangements: Arrangements, entries: Iterable[Entry]) -> Arrangements:
    """Gives the arrangements that a fresh round takes over after these entries."""
    for entry in entries:
        if entry.type in TABLE_EVENTS and entry.is_readable:
            arrangements = arrangements.after(entry.event)
    return arrangements._replace(approved={})


def booked_stacks(opened: Round, entries: Iterable[Entry]) -> dict[int, Money]:
    """Gives the stacks between hands by the table's own bookings, which need no game to be read."""
    stacks = opened.stacks
    for kind, seat, amount in _moves_in(entries):
        stacks[seat] = stacks.get(seat, 0) + (-amount if kind == "cash_out" else amount)
    return {seat: stack for seat, stack in sorted(stacks.items()) if stack}


def _moves_in(entries: Iterable[Entry]) -> list[StackMove]:
    bookings = (entry.read(StackMoved) for entry in entries if entry.type == StackMoved.type and entry.is_readable)
    return [StackMove(moved.kind, moved.seat, moved.amount) for moved in bookings]


def _is_sound_booking(entry: Entry) -> bool:
    return entry.type != StackMoved.type or entry.is_readable
