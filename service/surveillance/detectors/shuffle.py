"""`weak_shuffle`: the deck's order can be foretold from earlier rounds.

After a fair shuffle each card in turn is equally likely to be any that is still to come. So any guess at it is a fair
bet, and it does not matter how far the deck was read. `on_runs` guesses from the two decks before, since a
shuffling machine alternates two; `on_places` learns where cards tend to fall.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from service.games.alerts import AlertKind
from service.odds.card_arrays import UNSEEN
from service.odds.counting import CARDS, Flags, Floats, Integers
from service.surveillance.detectors.e_values import BetRecord, Bets, results
from service.surveillance.detectors.inspection import Detector, Inspection
from service.surveillance.findings import Finding

FALSE_ALARM_BUDGET = 5e-7  # each round, for each of runs and places

_MOST_FROM_A_ROW = 100  # rows of a sheet get copied and edited, so a repeat or two must not suffice
_NO_CARD = 52
_LEFT = 52.0 - CARDS

# How far a guess is trusted, after a miss and after a hit: for a clump that was never split, and for too few riffles.
_TRUST = np.array([[0.04, 0.75], [0.12, 0.12]])
_GUESSES = ("followed the same card as", "lay in the reverse of their order", "lay in the same place as")


class DeckOrders(NamedTuple):
    """The cards that were read in each round, from the top. Shorter rounds are filled out with no card."""

    places: Integers
    cards: Integers
    turns: Integers  # by card, its turn among `cards`; 52 if it was not read, and -1 for no card

    @classmethod
    def of(cls, decks: Integers, depths: Integers | int = 52) -> "DeckOrders":
        """Takes the rows of `deck_array`, each down to its depth."""
        decks = np.where((np.reshape(depths, (-1, 1)) > CARDS) & (decks != UNSEEN), decks, _NO_CARD)
        unread = decks == _NO_CARD
        places = np.argsort(unread, kind="stable")[:, : max(1, 52 - unread.sum(axis=1).min())]
        cards = np.take_along_axis(decks, places, 1)
        turns = np.full((len(decks), 53), 52)
        np.put_along_axis(turns, cards, CARDS[: cards.shape[1]], 1)
        turns[:, _NO_CARD] = -1
        return cls(places, cards, turns)

    @property
    def read(self) -> Flags:
        return np.asarray(self.cards != _NO_CARD)


@dataclass(slots=True)
class DeckMemory:
    """What one table's earlier decks have taught."""

    # For the last two: the card after each card, the card before it, and the card in each place.
    decks: tuple[bytes, bytes] = (bytes([_NO_CARD] * 3 * 53),) * 2
    counts: Floats = field(default_factory=lambda: np.zeros(len(_DECAY)))  # every learner's cells, end to end


def on_runs(orders: DeckOrders, memories: Sequence[DeckMemory]) -> Bets:
    """Bets by round; then by trust, rounds back and kind of guess. Each round is learnt from after its bets."""
    places, cards, turns = orders
    rounds, depth = cards.shape
    before = np.column_stack([np.full(rounds, _NO_CARD), cards[:, :-1]])
    decks = np.full((rounds, 3, 53), _NO_CARD, np.int8)
    for guess, (keys, values) in enumerate(((before, cards), (cards, before), (places, cards))):
        np.put_along_axis(decks[:, guess], keys, values, 1)
    decks[:, :, _NO_CARD] = _NO_CARD
    earlier: list[bytes] = []
    for memory, deck in zip(memories, decks, strict=True):
        earlier += memory.decks
        memory.decks = deck.tobytes(), memory.decks[0]

    keys = np.stack([before, before, places] * 2, axis=1)
    read = orders.read[:, None]
    guesses = np.take_along_axis(np.frombuffer(b"".join(earlier), np.int8).reshape(rounds, 6, 53), keys, 2)
    hits = (guesses == cards[:, None]) & read
    possible = (np.take_along_axis(turns[:, None], guesses, 2) >= CARDS[:depth]) & read
    after_hit = np.zeros_like(hits)
    after_hit[:, :, 1:] = hits[:, :, :-1]
    after_hit[:, 2::3] = False  # a clump that stays in its place is a run, and is backed as one already
    gains = hits * _LEFT[:depth] - possible
    ratios = np.stack([(1 + np.where(after_hit, hit, miss) * gains).prod(axis=2) for miss, hit in _TRUST], axis=1)
    found = results(ratios, hits.sum(axis=2)[:, None], (possible @ (1 / _LEFT[:depth]))[:, None])
    return found.reshape(rounds, -1, 4)


def _explain_runs(record: BetRecord) -> str:
    back, guess = divmod(record.bet % 6, 3)
    return (
        f"In {record.trials} rounds, {record.observed:.0f} cards {_GUESSES[guess]} "
        f"{('one round', 'two rounds')[back]} before, where chance gives {record.expected:.1f}."
    )


class _Learner(NamedTuple):
    """One way of counting where cards tend to fall."""

    places: int  # how many neighbouring places are pooled
    cards: int  # 4 pools the suits of a rank
    memory: int  # in rounds
    prior: float  # the count that every cell starts from


_LEARNERS = (
    _Learner(52, 1, 6, 0.5),  # a clump that is never dealt
    _Learner(52, 1, 100, 4),  # a card or two missing
    _Learner(1, 1, 100, 4),  # one card steered to one place
    _Learner(1, 4, 300, 20),  # a rank steered to one place
    _Learner(4, 4, 300, 40),  # high cards near the top, or near the bottom
)
_CELLS = [(52 // each.places) * (52 // each.cards) for each in _LEARNERS]
_STARTS = np.cumsum(_CELLS) - _CELLS
_DECAY: Floats = np.repeat([1 - 1 / each.memory for each in _LEARNERS], _CELLS)


def on_places(orders: DeckOrders, memories: Sequence[DeckMemory]) -> Bets:
    """Bets by round and learner. Each round is learnt from after its bets."""
    places, cards, turns = orders
    read = orders.read
    rounds, depth = cards.shape
    cells = np.stack(
        [
            start + places // each.places * (52 // each.cards) + cards % _NO_CARD // each.cards
            for each, start in zip(_LEARNERS, _STARTS, strict=True)
        ],
        axis=2,
    )
    seen = np.empty((rounds, len(_DECAY)))
    for memory, before, its_cells, count in zip(memories, seen, cells, read.sum(axis=1).tolist(), strict=True):
        before[:] = memory.counts
        memory.counts *= _DECAY
        np.add.at(memory.counts, its_cells[:count].ravel(), 1.0)

    to_come = (turns[:, None, :52] >= CARDS[:depth, None]).astype(float)
    pooled = {1: to_come, 4: to_come[:, :, ::4] + to_come[:, :, 1::4] + to_come[:, :, 2::4] + to_come[:, :, 3::4]}
    ratios = np.ones((rounds, len(_LEARNERS), depth))
    each_round = np.arange(rounds)[:, None]
    for bet, (learner, counts) in enumerate(zip(_LEARNERS, np.split(seen, _STARTS[1:], axis=1), strict=True)):
        in_place = counts.reshape(rounds, 52 // learner.places, -1)[each_round, places // learner.places]
        mean = np.einsum("rtc,rtc->rt", in_place, pooled[learner.cards]) / _LEFT[:depth]
        ratio = (seen[each_round, cells[:, :, bet]] + learner.prior) / (mean + learner.prior)
        ratios[:, bet] = np.where(read, ratio, 1)
    # After a fair shuffle each card's ratio is 1 on average, so their sum explains the bet.
    return results(ratios.prod(axis=2), (ratios * read[:, None]).sum(axis=2), read.sum(axis=1)[:, None])


def _explain_places(record: BetRecord) -> str:
    learner = _LEARNERS[record.bet]
    if learner.places == 52:
        what = "Some cards keep being dealt, and others not"
    else:
        what = f"Some {'cards' if learner.cards == 1 else 'ranks'} keep falling in the same part of the deck"
    return (
        f"{what}. Over {record.trials} rounds, earlier decks foretold {record.expected:.0f} cards "
        f"{record.observed / record.expected - 1:.1%} better than chance."
    )


def _inspect(
    inspection: Inspection,
    orders: DeckOrders,
    make: Callable[[DeckOrders, Sequence[DeckMemory]], Bets],
    message: str,
    explain: Callable[[BetRecord], str],
) -> None:
    """Tries one way of foretelling the decks, at every table whose deck is read, whatever its game."""
    bets = make(orders, [table.memory(DeckMemory) for table in inspection.tables.by_turn])
    most = np.array([[_MOST_FROM_A_ROW if heading.is_one_row else np.inf] for heading in inspection.headings])
    bets[:, :, 0] = np.minimum(bets[:, :, 0], most)
    rounds = np.flatnonzero(orders.read[:, 0])
    steps = inspection.tables.update(message, FALSE_ALARM_BUDGET, rounds, bets[rounds])
    for turn in steps.proven:
        heading = inspection.headings[rounds[turn]]
        evidence = explain(steps.record(turn))
        finding = Finding(DETECTOR.kind, heading.table, heading.number, None, None, message, evidence)
        inspection.findings[rounds[turn]].append(finding)


def _inspect_runs(inspection: Inspection) -> None:
    orders = DeckOrders.of(inspection.decks)
    _inspect(inspection, orders, on_runs, "Runs of cards are surviving the shuffle.", _explain_runs)


def _inspect_places(inspection: Inspection) -> None:
    orders = DeckOrders.of(inspection.decks, np.array([heading.unchosen for heading in inspection.headings]))
    _inspect(inspection, orders, on_places, "The shuffle is not spreading cards evenly.", _explain_places)


DETECTOR = Detector(AlertKind.WEAK_SHUFFLE, 2 * FALSE_ALARM_BUDGET, (_inspect_runs, _inspect_places))
