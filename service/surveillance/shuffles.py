"""Watches the shuffle at every table whose deck is read, whatever its game."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from service.evidence.played import PlayedRound
from service.games.cards import Card
from service.ledger.closed import ClosedRound
from service.surveillance.detectors import shuffle
from service.surveillance.detectors.fair_bets import Purse, play
from service.surveillance.detectors.hands import dealing_order, keeps_order
from service.surveillance.detectors.recent import Recent
from service.surveillance.findings import Finding

SHUFFLE_STAKE = 5e-7  # each round, for each of runs and places
_MOST_FROM_A_ROW = 100  # rows of a sheet get copied and edited, so a repeat or two must not suffice


class Deck(NamedTuple):
    venue: str
    mode: str
    table: str
    round: int
    cards: Sequence[Card | None]  # from the top; none after a void, which may leave its deck, unused, to the next round
    unchosen: int = 52  # players choose which later cards come out, and a cheat's choice would pass for a bias
    is_one_row: bool = False

    @classmethod
    def of_house_round(cls, played: PlayedRound, is_whole: bool) -> "Deck":
        cards = played.deck or (list(dealing_order(played)) if is_whole and keeps_order(played) else ())
        unchosen = 52 if len(played.deck) == 52 else 3 * len(played.hands) + played.game.dealer.cards
        is_one_row = not played.deck and len(played.hands) <= 1
        return cls(
            played.venue, played.mode, played.table, played.number, () if played.void else cards, unchosen, is_one_row
        )

    @classmethod
    def of_any_round(cls, venue: str, closed: ClosedRound) -> "Deck":
        """Cards past the 52nd are discards that were shuffled again."""
        record = closed.record
        cards = (record.get("deck") or [])[:52] if record["status"] == "finished" else ()
        return cls(venue, closed.mode, closed.table, closed.number, cards)


@dataclass(slots=True, eq=False)
class _Table:
    runs: shuffle.Runs = field(default_factory=shuffle.Runs)
    places: shuffle.Places = field(default_factory=shuffle.Places)
    purses: tuple[Purse, Purse] = field(default_factory=lambda: (Purse(), Purse()))
    rounds: int = 0


class Shuffles:
    def __init__(self, most_tables: int = 1_000) -> None:
        self._tables = Recent(_Table, most_tables)

    def feed(self, decks: Sequence[Deck]) -> Iterator[tuple[int, Finding]]:
        """Each finding, with its deck's place."""
        by_table: dict[_Table, list[int]] = defaultdict(list)
        for place, deck in enumerate(decks):
            by_table[self._tables[deck.venue, deck.mode, deck.table]].append(place)
        cards, depths = (
            np.array([shuffle.by_place(deck.cards) for deck in decks]),
            np.array([d.unchosen for d in decks]),
        )
        owners, turns, read = np.empty(len(decks), int), np.empty(len(decks)), np.empty((2, len(decks)), bool)
        runs, places = (np.empty((len(decks), model.BETS, 4)) for model in (shuffle.Runs, shuffle.Places))
        for owner, (table, own) in enumerate(by_table.items()):
            whole, unchosen = shuffle.Orders.of(cards[own]), shuffle.Orders.of(cards[own], depths[own])
            runs[own], places[own] = table.runs.bets(whole), table.places.bets(unchosen)
            read[:, own] = whole.read[:, 0], unchosen.read[:, 0]
            owners[own], turns[own] = owner, table.rounds + 1 + np.arange(len(own))
            table.rounds += len(own)
        most = np.array([[_MOST_FROM_A_ROW if deck.is_one_row else np.inf] for deck in decks])
        for kind, (bets, explain, message) in enumerate(
            (
                (runs, shuffle.explain_runs, "Runs of cards are surviving the shuffle."),
                (places, shuffle.explain_places, "The shuffle is not spreading cards evenly."),
            )
        ):
            bets[:, :, 0], rows = np.minimum(bets[:, :, 0], most), np.flatnonzero(read[kind])
            played = play(
                [each.purses[kind] for each in by_table], owners[rows], turns[rows] * SHUFFLE_STAKE, bets[rows]
            )
            for row in played.proven:
                deck = decks[place := int(rows[row])]
                yield (
                    place,
                    Finding("weak_shuffle", deck.table, deck.round, None, None, message, explain(played.proof(row))),
                )
