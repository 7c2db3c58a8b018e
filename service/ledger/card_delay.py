"""Which rounds are still within the delay on unturned cards, whatever the clock has done meanwhile.

Players who play each other would gain from knowing how the others fold and bluff, so their hands have a delay unless
the venue says otherwise. A house game's folded cards tell nothing about the next round, and have none.

A round's age is the sum of the gaps between the closings since, less what may have been the clock's own doing. A step
forward that was noticed counts for nothing. A step back is set against a gap at least as long, before or after it,
which may have been the same error coming or going. Rounds become disclosable in the order closed.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple, Self

from service.basics.clock import MINUTE_MS, now_ms
from service.games.registry import game_of
from service.ledger.closed import ClosedRound
from service.ledger.events.rounds import RoundClosed, RoundOpened
from service.ledger.events.table import RoundSetAside
from service.ledger.events.venue import ClockStepped
from service.ledger.ledger import Ledger

DEFAULT_MINUTES_BETWEEN_PLAYERS = 30
_LOOK_FURTHER = 500  # closings past the delay, among which a step back would still be found


class CardDelay(NamedTuple):
    """How long after a round its unturned cards stay hidden. A house game's delay is never the longer."""

    house_ms: int
    between_players_ms: int

    @classmethod
    def from_setting(cls, minutes: float | None) -> Self:
        """Gives the delay for a setting. A number that the venue has written applies to every game."""
        if minutes is None:
            return cls(0, DEFAULT_MINUTES_BETWEEN_PLAYERS * MINUTE_MS)
        delay_ms = int(minutes * MINUTE_MS)
        return cls(delay_ms, delay_ms)

    def of(self, ledger: Ledger, closed: ClosedRound) -> int:
        if closed.played_game.banked and (closed.table, closed.number) not in _hands_set_aside(ledger):
            return self.house_ms
        return self.between_players_ms


def _hands_set_aside(ledger: Ledger) -> set[tuple[str, int | None]]:
    """Gives the rounds in which a hand between players was set aside. They may have closed as a house game."""
    found = set()
    for entry in ledger.entries(RoundSetAside.type):
        fresh = ledger.chain_entry(entry.chain, entry.seq + 1)
        if fresh and fresh.type == RoundOpened.type:
            terms = fresh.read(RoundOpened).terms
            if not game_of(terms["game"], terms["rules"]).banked:
                found.add((entry.chain, entry.round))
    return found


def is_within_delay(ledger: Ledger, delay: CardDelay, closed: ClosedRound) -> bool:
    return closed.closed_id >= first_secret(ledger, delay.of(ledger, closed))


class HiddenHands:
    """The rounds of games between players, up to event `as_of`, that are within the delay when first asked for."""

    def __init__(self, ledger: Ledger, delay_ms: int, as_of: int, also_from: int | None = None) -> None:
        self._ledger = ledger
        self._delay_ms = delay_ms
        self._as_of = as_of
        self._also_from = also_from

    def and_those_from(self, event: int) -> "HiddenHands":
        """Gives these hands and all closed from this event on, so that an earlier export can be made again."""
        return HiddenHands(self._ledger, self._delay_ms, self._as_of, event)

    @cached_property
    def by_table(self) -> dict[str, dict[int, int]]:
        """The id of each one's closing, by its table and its number."""
        first = first_secret(self._ledger, self._delay_ms)
        if self._also_from:
            first = min(first, self._also_from)
        query = """
            SELECT id, chain, round, json_extract(data, '$.game') FROM events INDEXED BY events_by_type
            WHERE type = ? AND id BETWEEN ? AND ?
        """
        is_banked: dict[str, bool] = {}  # each game is asked once, since parsing every round would be slow
        hidden: dict[str, dict[int, int]] = {}
        rows = self._ledger.store.rows(query, [RoundClosed.type, first, self._as_of])
        set_aside = _hands_set_aside(self._ledger)
        for closing_id, table, number, game in rows:
            if game not in is_banked:
                (closing,) = self._ledger.with_ids([closing_id])
                is_banked[game] = ClosedRound.of(closing).played_game.banked
            if not is_banked[game] or (table, number) in set_aside:
                hidden.setdefault(table, {})[number] = closing_id
        return hidden

    @property
    def first_closing(self) -> int | None:
        return min((min(rounds.values()) for rounds in self.by_table.values()), default=None)


def first_secret(ledger: Ledger, delay_ms: int) -> int:
    """Gives the id of the first closing that is still within the delay, or one past the ledger's end."""
    first = ledger.last_id() + 1
    if not delay_ms:
        return first
    age_ms = 0
    longest_ms = 0  # the longest gap so far, which a step back may undo
    unmatched_ms = 0  # steps back that no gap has yet been set against
    looked_further = 0
    for closing_id, gap_ms in _gaps(ledger, first):
        if gap_ms >= 0:
            if gap_ms >= unmatched_ms:
                gap_ms -= unmatched_ms
                unmatched_ms = 0
            age_ms += gap_ms
            longest_ms = max(longest_ms, gap_ms)
        elif longest_ms >= -gap_ms:
            age_ms += gap_ms
            longest_ms += gap_ms
        else:
            unmatched_ms -= gap_ms
        if closing_id and age_ms < delay_ms:
            first = closing_id
            looked_further = 0
        else:
            looked_further += 1
        if looked_further > _LOOK_FURTHER:
            break
    return first


def _gaps(ledger: Ledger, before: int) -> Iterator[tuple[int | None, int]]:
    """Gives the time from each closing to what came next, newest first. A step of the clock has no id here."""
    steps = list(ledger.entries(ClockStepped.type, as_of=before))
    later_ms = now_ms()
    query = f"SELECT id, time_ms FROM events WHERE type = ? AND id < ? ORDER BY id DESC LIMIT {_LOOK_FURTHER}"
    while page := ledger.store.rows(query, [RoundClosed.type, before]):
        for before, time_ms in page:
            while steps and steps[-1].id > before:
                step = steps.pop().read(ClockStepped)
                yield None, later_ms - step.to_ms
                later_ms = min(step.from_ms, step.to_ms)
            yield before, later_ms - time_ms
            later_ms = time_ms
