"""Some rounds of any game, in the order of play, reduced to what the detectors read.

Making a batch needs no earlier round and no odds, and it is small, so a scan has other processes make them.
"""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from service.evidence.hand_arrays import HandArrays, hand_arrays
from service.evidence.played import PlayedRound, played_round
from service.games.cards import UNKNOWN, Card
from service.games.shapes import is_withdrawn
from service.ledger.closed import ClosedRound
from service.odds.analysis import Analysis
from service.odds.card_arrays import UNSEEN, mask_of_rows, positions
from service.odds.counting import Integers

if TYPE_CHECKING:
    from service.evidence.closings import VenueRounds

RoundKey = tuple[str, str, int]
"""A round's venue, table and number."""


class RoundHeading(NamedTuple):
    """A round without its cards and money. The defaults are for a game with no analysis, whose deck alone is read."""

    venue: str
    mode: str
    table: str
    number: int
    time_ms: int
    analysis: Analysis | None = None
    dealer: str = ""
    seats: tuple[tuple[int, str], ...] = ()  # with their players, in order
    keeps_order: bool = True  # each hand's cards are listed as they were dealt
    unchosen: int = 52  # of the deck's cards; players choose which later ones come out, which would pass for a bias
    is_one_row: bool = False  # its deck is no more than one row of a sheet
    unjudged_game: str = ""  # the title of a game against the house that has no analysis

    @classmethod
    def of(cls, played: PlayedRound) -> "RoundHeading":
        return cls(
            played.venue,
            played.mode,
            played.table,
            played.number,
            played.time_ms or 0,
            played.analysis,
            played.dealer,
            seats=tuple([(hand.seat, hand.player) for hand in played.hands_by_seat]),
            keeps_order=_keeps_order(played),
            unchosen=52 if len(played.deck) == 52 else 3 * len(played.hands) + played.analysis.dealer_cards,
            is_one_row=not played.deck and len(played.hands) <= 1,
        )

    @property
    def key(self) -> RoundKey:
        return self.venue, self.table, self.number


class DeckOnly(NamedTuple):
    """A round of a game with no analysis."""

    heading: RoundHeading
    deck: Sequence[Card]


def watched_round(venue: str, closed: ClosedRound) -> PlayedRound | DeckOnly:
    """Gives as much of a stored round as the detectors can judge."""
    if played := played_round(venue, closed):
        return played
    game = closed.played_game
    deck = closed.record.get("deck") if closed.record["status"] == "finished" else None
    unjudged = game.title if game.banked else ""
    heading = RoundHeading(venue, closed.mode, closed.table, closed.number, closed.closed_ms, unjudged_game=unjudged)
    return DeckOnly(heading, (deck or [])[:52])  # later cards are discards that were shuffled again


class RoundBatch(NamedTuple):
    headings: list[RoundHeading]
    hands: HandArrays  # in the order of the headings' seats
    decks: Integers  # by round, as `deck_array` gives them

    @classmethod
    def of(cls, rounds: Sequence[PlayedRound | DeckOnly]) -> "RoundBatch":
        with_hands = {place: each for place, each in enumerate(rounds) if isinstance(each, PlayedRound)}
        hands = hand_arrays(list(with_hands.values()))
        hands = hands._replace(round=np.array(list(with_hands), int)[hands.round])
        whole = set(hands.round[hands.whole].tolist())
        headings = [RoundHeading.of(each) if isinstance(each, PlayedRound) else each.heading for each in rounds]
        return cls(headings, hands, deck_array([_deck(each, place in whole) for place, each in enumerate(rounds)]))


def batch_of_closed(rounds: "VenueRounds") -> RoundBatch:
    """Leaves out the rounds that were withdrawn, since they were never played."""
    return RoundBatch.of(
        [watched_round(venue.name, closed) for venue, closed in rounds if not is_withdrawn(closed.record)]
    )


def deck_array(decks: Sequence[Sequence[Card]]) -> Integers:
    """Gives a row of 52 places for each deck. One with a card twice, or too many, is the table's fault to raise."""
    cards = positions([deck if len(deck) <= 52 else () for deck in decks], 52)
    is_sound = np.bitwise_count(mask_of_rows(cards)) == (cards != UNSEEN).sum(axis=1)
    return np.where(is_sound[:, None], cards, UNSEEN)


def dealing_order(played: PlayedRound) -> Iterator[Card]:
    """Rebuilds the top of the deck from the hands."""
    hands = played.hands_by_seat
    packets = [hand.cards for hand in hands]
    for turn in packets if played.deal == "packets" else zip(*packets, strict=True):
        yield from turn
    yield from played.dealer_cards
    yield from (hand.drawn or UNKNOWN for hand in hands if hand.decision in played.game.swapping)


def _keeps_order(played: PlayedRound) -> bool:
    """Whether a device listed the cards as they were dealt. People and cameras list a hand in an order of their own."""
    return played.source not in ("typed", "camera", "paper")


def _deck(each: PlayedRound | DeckOnly, is_whole: bool) -> Sequence[Card]:
    """Gives a round's deck from the top. A void has none, since it may leave its deck, unused, to the next round."""
    if isinstance(each, DeckOnly):
        return each.deck
    if each.void:
        return ()
    if not each.deck and is_whole and _keeps_order(each):
        return list(dealing_order(each))
    return each.deck
