"""Rounds of a house game cut down to what the report counts, and their hands as columns, which add up quickly."""

from collections.abc import Iterable, Sequence
from itertools import chain
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from service.evidence.played import PlayedRound
from service.games.cards import DECK, UNKNOWN, Card
from service.games.house.definition import Definition
from service.games.house.rules import stored_rules
from service.games.money import Money
from service.games.shapes import Fields
from service.ledger.closed import ClosedRound
from service.odds.counting import Flags, Integers

_PLAY: tuple[str, ...] = ("cards", "decision", "discard")


def _as_numbers(cards: Iterable[Card]) -> NDArray[np.uint16]:
    """Each card's two letters."""
    return np.frombuffer("".join(cards).encode(), np.uint16)


_POSITIONS = np.full(2**16, -1)
_POSITIONS[_as_numbers(DECK)] = range(len(DECK))


class Terms(NamedTuple):
    """All of a table's rules that bear on the odds."""

    game: Definition
    cap: Money | None


class Dealt(NamedTuple):
    number: int
    time_ms: int | None
    dealer: str
    terms: Terms
    dealer_cards: Sequence[Card]
    rows: list[tuple[Any, ...]]  # each hand's cards, decision, discard, stakes and nets; none that was void
    players: list[str]
    withheld: Money

    @classmethod
    def of_closed(cls, closed: ClosedRound) -> "Dealt":
        rules, players = stored_rules(closed.rules), closed.players
        record: Fields = closed.record
        seats = [seat for seat in record["seats"] if seat["outcome"] != "void"] * (record["status"] != "void")
        row = itemgetter(*_PLAY + rules.game.wager_names + rules.game.net_names)
        return cls(
            *(closed.number, closed.played_ms, closed.dealer, Terms(rules.game, rules.cap), record["dealer_cards"]),
            list(map(row, seats)),
            [players.get(str(seat["seat"]), "") for seat in seats] if players else [],
            sum([seat.get("withheld", 0) for seat in seats]) if rules.cap else 0,
        )

    @classmethod
    def of_played(cls, played: PlayedRound) -> "Dealt":
        hands = [hand for hand in played.hands if hand.settlement.outcome != "void"] * (not played.void)
        return cls(
            *(played.number, played.time_ms, played.dealer, Terms(played.game, played.cap), played.dealer_cards),
            [(hand.cards, hand.decision, hand.discard, *hand.stakes, *hand.settlement.nets) for hand in hands],
            [hand.player for hand in hands],
            sum([hand.settlement.withheld for hand in hands]),
        )


class Hands(NamedTuple):
    cards: Sequence[Sequence[Card]]
    decisions: Sequence[str]
    discards: Sequence[Card | None]
    stakes: Sequence[Sequence[Money]]  # for each placed wager
    nets: Sequence[Sequence[Money]]  # for each payout

    @classmethod
    def of(cls, game: Definition, rounds: Iterable[Dealt]) -> "Hands":
        """There must be at least one."""
        cards, decisions, discards, *amounts = zip(*chain.from_iterable(each.rows for each in rounds), strict=True)
        return cls(cards, decisions, discards, amounts[: len(game.placed)], amounts[len(game.placed) :])

    def part(self, span: slice) -> "Hands":
        stakes, nets = ([column[span] for column in columns] for columns in (self.stakes, self.nets))
        return Hands(self.cards[span], self.decisions[span], self.discards[span], stakes, nets)

    def priced_stakes(self, game: Definition) -> list[Sequence[Money]]:
        """The Antes, then each side wager."""
        return [column for wager, column in zip(game.placed, self.stakes, strict=True) if wager.chosen]


def positions_of(cards: Iterable[Card]) -> Integers:
    """Their places in the deck, or -1 for a card that is not known."""
    return _POSITIONS[_as_numbers(cards)]


def observed(hands: Sequence[Sequence[Card]], size: int) -> tuple[Integers, Flags]:
    """The hands of which every card is known, as positions from the lowest up, and which hands those are."""
    unseen = (UNKNOWN,) * size
    whole = hands if {*map(len, hands)} == {size} else [each if len(each) == size else unseen for each in hands]
    positions = np.sort(positions_of(chain.from_iterable(whole)).reshape(-1, size))
    known = (positions[:, 0] >= 0) & np.diff(positions).all(axis=1)
    return positions[known], known
