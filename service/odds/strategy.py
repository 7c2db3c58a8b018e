"""Best play as a card that a person can follow. It is derived from the exact values, and right for all 22,100 hands.

Where strength alone decides, the card is a ladder: "Q-6-4 or better: play". Otherwise each kind of hand has a usual
play, and the exceptions are listed by rank: `Q-9-(5..2)` is a queen, a nine, and any card from five down to two.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import chain, groupby
from typing import NamedTuple

from service.games.cards import RANKS, Card
from service.games.house.definition import FOLD, Definition
from service.games.house.ranking import Category, Strength, category, strength
from service.odds.counting import deals
from service.odds.gains import MAIN, Move
from service.odds.pricing import Odds
from service.odds.shapes import hand_of

Hand = tuple[Card, ...]  # highest card first

_MOST_RUNGS = 6


class Rule(NamedTuple):
    """What to do with one kind of hand."""

    hands: str
    usually: str
    exceptions: dict[str, list[str]]  # the ranks that call for each other play


class _Shape(NamedTuple):
    hand: Hand
    strength: Strength
    suiting: str


Best = list[tuple[_Shape, list[str]]]  # with all the plays that are as good as any


@cache
def _shapes() -> list[_Shape]:
    return [_Shape(hand, strength(hand), suiting(hand)) for hand in map(hand_of, range(len(deals().hands)))]


def strategy_card(odds: Odds) -> list[Rule]:
    """Gives the rules for the main game, the best hands first."""
    values = odds.values[MAIN]
    are_best = (values == values.max(axis=1, keepdims=True)) & odds.gains.allowed
    best = [
        (shape, [advice(odds.game, shape.hand, move) for move, is_best in zip(odds.moves, row, strict=True) if is_best])
        for shape, row in zip(_shapes(), are_best.tolist(), strict=True)
    ]
    best.sort(key=lambda each: -each[0].strength)
    kinds = groupby(best, lambda each: category(each[0].strength))
    return _ladder(best) or [rule for kind, shapes in kinds for rule in _rules(kind, list(shapes))]


def advice(game: Definition, hand: Hand, move: Move) -> str:
    """Says a move in words."""
    if move.decision == FOLD:
        return FOLD
    decision = game.decision_named[move.decision].title.lower()
    if move.discard is None:
        return decision
    kept = [card for place, card in enumerate(hand) if place != move.discard]
    if kept[0][0] == kept[1][0]:
        return f"{decision}, keeping a pair"
    if len({card[0] for card in hand}) == 2:
        return f"{decision}, breaking the pair to keep {'one suit' if kept[0][1] == kept[1][1] else 'two suits'}"
    return f"{decision}, discarding the {('highest', 'middle', 'lowest')[move.discard]} card"


def suiting(hand: Hand) -> str:
    """Says which of a hand's cards share a suit."""
    high, middle, low = (card[1] for card in hand)
    if len({high, middle, low}) != 2:
        return "one suit" if high == low else "three suits"
    if len({card[0] for card in hand}) == 2:
        return "two suits"
    if high == middle:
        return "top two suited"
    return "top and bottom suited" if high == low else "bottom two suited"


def _ladder(best: Best) -> list[Rule]:
    """Gives the card as a ladder of strengths, or nothing if a few rungs cannot say it all."""
    rungs: list[tuple[_Shape, list[str]]] = []  # each one's weakest hand
    for _, level in groupby(best, lambda each: each[0].strength):
        (shape, plays), *others = level
        plays = [play for play in plays if all(play in theirs for _, theirs in others)]
        shared = [play for play in rungs[-1][1] if play in plays] if rungs else []
        if shared:
            rungs[-1] = shape, shared
        else:
            rungs.append((shape, plays))
        if not plays or len(rungs) > _MOST_RUNGS:
            return []
    names = [f"{_least(shape)} or better" for shape, _ in rungs[:-1]] + ["Anything less" if rungs[1:] else "Any hand"]
    return [Rule(name, plays[0], {}) for name, (_, plays) in zip(names, rungs, strict=True)]


def _least(shape: _Shape) -> str:
    """Names a rung's weakest hand: by its kind if it is the lowest of that kind, and otherwise by its ranks."""
    kind = category(shape.strength)
    ranks = "-".join(card[0] for card in shape.hand)
    if shape.strength == min(each.strength for each in _shapes() if category(each.strength) is kind):
        return kind.label
    return f"{ranks} suited" if shape.suiting == "one suit" else ranks


def _rules(kind: Category, best: Best) -> list[Rule]:
    whole = _rule(kind.label, best)
    suitings = sorted({shape.suiting for shape, _ in best})
    if not whole.exceptions or len(suitings) == 1:
        return [whole]
    return [_rule(f"{kind.label}, {suits}", [each for each in best if each[0].suiting == suits]) for suits in suitings]


def _rule(name: str, best: Best) -> Rule:
    [(usually, _)] = Counter(chain.from_iterable(plays for _, plays in best)).most_common(1)
    others: dict[str, set[tuple[int, ...]]] = defaultdict(set)
    for shape, plays in best:
        if usually not in plays:
            others[plays[0]].add(tuple(RANKS.index(card[0]) for card in shape.hand))
    return Rule(name, usually, {play: _runs(ranks) for play, ranks in sorted(others.items())})


def _runs(hands: Iterable[tuple[int, ...]]) -> list[str]:
    """Writes hands by rank, joining those whose lowest cards are neighbours, as in `Q-9-(5..2)`."""
    runs = []
    # Within a run the lowest rank falls by one as the position rises by one.
    for _, group in groupby(enumerate(sorted(hands, reverse=True)), lambda at: (at[1][:2], at[0] + at[1][2])):
        run = [[RANKS[rank] for rank in ranks] for _, ranks in group]
        high, middle, low = run[0]
        lows = low if len(run) == 1 else f"({low}..{run[-1][2]})"
        runs.append(f"{high}-{middle}-{lows}")
    return runs
