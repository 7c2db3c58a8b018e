"""Best play as a card that a person can follow. It is derived from the exact values, and right for all 22,100 hands.

Each kind of hand has a usual play, and the exceptions are listed by rank: `Q-9-(5..2)` is a queen, a nine, and any
card from five down to two.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from service.games.cards import RANKS, Card
from service.games.three_card_draw.ranking import Category, category, strength
from service.odds.counting import deals
from service.odds.exact import Odds, Play
from service.odds.shapes import hand_of

Hand = tuple[Card, ...]  # highest card first


class Rule(NamedTuple):
    hands: str
    usually: str
    exceptions: dict[str, list[str]]  # the ranks that call for each other play


def strategy_card(odds: Odds) -> list[Rule]:
    by_category: dict[Category, dict[Hand, list[str]]] = defaultdict(dict)
    for hand in map(hand_of, reversed(range(len(deals().hands)))):
        choices = odds.choices(hand)
        plays = (choices.stand, *choices.draws, choices.fold)
        best = [advice(hand, play) for play in plays if play.ways == choices.best().ways]
        by_category[category(strength(hand))][hand] = best
    return [rule for kind in reversed(Category) for rule in _rules(kind, by_category[kind])]


def advice(hand: Hand, play: Play) -> str:
    if play.discard is None:
        return play.decision
    kept = [card for card in hand if card != play.discard]
    if kept[0][0] == kept[1][0]:
        return "draw, keeping a pair"
    if len({card[0] for card in hand}) == 2:
        return f"draw, breaking the pair to keep {'one suit' if kept[0][1] == kept[1][1] else 'two suits'}"
    return f"draw, discarding the {('highest', 'middle', 'lowest')[hand.index(play.discard)]} card"


def suiting(hand: Hand) -> str:
    high, middle, low = (card[1] for card in hand)
    if len({high, middle, low}) != 2:
        return "one suit" if high == low else "three suits"
    if len({card[0] for card in hand}) == 2:
        return "two suits"
    return f"{'top two' if high == middle else 'top and bottom' if high == low else 'bottom two'} suited"


def _rules(kind: Category, best: dict[Hand, list[str]]) -> list[Rule]:
    whole = _rule(kind.label, best)
    suitings = sorted({suiting(hand) for hand in best})
    if not whole.exceptions or len(suitings) == 1:
        return [whole]
    return [
        _rule(f"{kind.label}, {suits}", {hand: plays for hand, plays in best.items() if suiting(hand) == suits})
        for suits in suitings
    ]


def _rule(name: str, best: dict[Hand, list[str]]) -> Rule:
    [(usually, _)] = Counter(play for plays in best.values() for play in plays).most_common(1)
    others: dict[str, set[tuple[int, ...]]] = defaultdict(set)
    for hand, plays in best.items():
        if usually not in plays:
            others[plays[0]].add(tuple(RANKS.index(card[0]) for card in hand))
    return Rule(name, usually, {play: _runs(ranks) for play, ranks in sorted(others.items())})


def _runs(hands: Iterable[tuple[int, ...]]) -> list[str]:
    runs = []
    # Within a run the lowest rank falls by one as the position rises by one.
    for _, group in groupby(enumerate(sorted(hands, reverse=True)), lambda at: (at[1][:2], at[0] + at[1][2])):
        run = [[RANKS[rank] for rank in ranks] for _, ranks in group]
        high, middle, low = run[0]
        runs.append(f"{high}-{middle}-{low if len(run) == 1 else f'({low}..{run[-1][2]})'}")
    return runs
