"""Watches the shuffle at every table whose deck is read, whatever its game."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from service.surveillance.detectors import shuffle
from service.surveillance.detectors.fair_bets import Bets, Proof
from service.surveillance.detectors.recent import Recent
from service.surveillance.findings import Finding
from service.surveillance.stretch import Stretch
from service.surveillance.suspects import Suspect, Suspects

SHUFFLE_STAKE = 5e-7  # each round, for each of runs and places
_MOST_FROM_A_ROW = 100  # rows of a sheet get copied and edited, so a repeat or two must not suffice


class _Way(NamedTuple):
    """One way of foretelling a deck."""

    bets: Callable[[shuffle.Orders, Sequence[shuffle.Memory]], Bets]
    explain: Callable[[Proof], str]
    message: str


_RUNS = _Way(shuffle.on_runs, shuffle.explain_runs, "Runs of cards are surviving the shuffle.")
_PLACES = _Way(shuffle.on_places, shuffle.explain_places, "The shuffle is not spreading cards evenly.")


@dataclass(slots=True, eq=False)
class _Table(Suspect):
    memory: shuffle.Memory = field(default_factory=shuffle.Memory)


class Shuffles:
    def __init__(self, most_tables: int = 1_000) -> None:
        self._tables = Recent(_Table, most_tables)

    def watch(self, stretch: Stretch) -> Iterator[tuple[int, Finding]]:
        """Each finding, with its round's place."""
        headings, cards = stretch.headings, stretch.decks
        tables = Suspects(self._tables[each.venue, each.mode, each.table] for each in headings)
        unchosen = np.array([each.unchosen for each in headings])
        most = np.array([[_MOST_FROM_A_ROW if each.is_one_row else np.inf] for each in headings])
        for way, orders in ((_RUNS, shuffle.Orders.of(cards)), (_PLACES, shuffle.Orders.of(cards, unchosen))):
            bets = way.bets(orders, [table.memory for table in tables.by_turn])
            bets[:, :, 0], rows = np.minimum(bets[:, :, 0], most), np.flatnonzero(orders.read[:, 0])
            played = tables.play(way.message, SHUFFLE_STAKE, rows, bets[rows])
            for row in played.proven:
                heading, evidence = headings[place := int(rows[row])], way.explain(played.proof(row))
                yield place, Finding("weak_shuffle", heading.table, heading.number, None, None, way.message, evidence)
