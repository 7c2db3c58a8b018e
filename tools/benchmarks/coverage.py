"""How often the report's 95% intervals cover the true edges, over seeded trials dealt from real shuffled decks.

    python -m tools.benchmarks.coverage [--trials 500] [--rounds 20 --rounds 5000]

Each round has one to seven seats, with Antes from 5 to 500 and, at six seats in ten, a First 3 wager from 1 to 100.
Players who never fold give a true edge other than the paytables' own, which the intervals must find as well.
Exits 1 if an interval covers less than 92% or more than 98% of trials of 5,000 rounds or more.
"""

from collections import Counter
from functools import cache
from itertools import combinations, permutations

import click
import numpy as np

from service.config.game_file import shipped_game
from service.games.cards import DECK
from service.games.house.ranking import Category
from service.odds.counting import CARDS, Integers, deals
from service.odds.intervals import Z95, EdgeTally, Moments
from service.odds.pricing import odds_of

GAME = shipped_game("three_card_draw")
STAND, FOLD = -1, -2
ANTES = ([500, 1000, 1500, 2500, 5000, 10000, 50000], [0.35, 0.28, 0.12, 0.13, 0.07, 0.04, 0.01])
FIRST3 = ([0, 100, 200, 500, 1000, 2500, 10000], [0.4, 0.15, 0.1, 0.2, 0.1, 0.04, 0.01])


@cache
def strategy(folding: bool) -> Integers:
    """For three cards in any order: the card to discard, STAND or FOLD."""
    table = np.zeros((52, 52, 52), np.int64)
    for hand in combinations(range(52), 3):
        choices = odds_of(GAME).choices(DECK[card] for card in hand)
        play = choices.best() if folding else max(choices.plays[:-1], key=lambda play: play.value)
        for order in permutations(hand):
            table[order] = DECK.index(play.discard) if play.discard else STAND if play.decision == "stand" else FOLD
    return table


def deal(rng: np.random.Generator, rounds: int, folding: bool) -> tuple[Integers, Integers]:
    """Seven seats' gains for each unit staked, in the main game and on the First 3 Bonus."""
    deck = deals()
    cards = rng.permuted(np.tile(CARDS, (rounds, 1)), axis=1)
    hands = cards[:, :21].T.reshape(3, 7, rounds)
    play = strategy(folding)[tuple(hands)]
    final = deck.level[tuple(np.where(hands == play, cards[:, 25:32].T, hands))]
    bonus = np.array([int(GAME.bonuses[0].gain(hand, 0, True)) for hand in Category])[deck.categories[final]]
    main = 2 * np.sign(final - deck.best_level(*cards[:, 21:25].T)) + bonus
    first3 = np.array([int(GAME.side_wagers[0].gain(hand, 0, True)) for hand in Category])[
        deck.categories[deck.level[tuple(hands)]]
    ]
    return np.where(play == FOLD, -1, main).T, np.where(play == FOLD, -1, first3).T


def tally(stakes: Integers, gains: Integers, moments: Moments) -> EdgeTally:
    total = EdgeTally()
    for row, gain in zip(stakes.tolist(), (stakes * gains).sum(axis=1).tolist(), strict=True):
        total.add(EdgeTally.of([(row, -gain)], moments))
    return total


def coverage(trials: int, rounds: int, folding: bool = True) -> dict[tuple[str, str], float]:
    """The share of trials covered, by wager and by method: the report's, or the usual symmetric one."""
    odds = odds_of(GAME)
    wagers = (
        ("main", Moments.of(odds.main), odds.main.edge if folding else odds.edge_without_folding),
        ("first3", Moments.of(odds.prices["first3"]), odds.prices["first3"].edge),
    )
    covered: Counter[tuple[str, str]] = Counter()
    for seed in range(trials):
        rng = np.random.default_rng([seed, rounds, folding])
        seated = np.arange(7) < rng.integers(1, 8, (rounds, 1))
        stakes = [rng.choice(sizes, (rounds, 7), p=chances) * seated for sizes, chances in (ANTES, FIRST3)]
        for (name, moments, edge), staked, gains in zip(wagers, stakes, deal(rng, rounds, folding), strict=True):
            total = tally(staked, gains, moments)
            if interval := total.interval():
                covered[name, "report"] += interval.low <= edge <= interval.high
                covered[name, "usual"] += abs(interval.edge - edge) <= Z95 * total.measured_variance**0.5 / total.staked
    return {key: count / trials for key, count in covered.items()}


@click.command(help=__doc__)
@click.option("--trials", default=500, show_default=True)
@click.option("--rounds", "lengths", multiple=True, default=(20, 50, 200, 1000, 5000), show_default=True)
def main(trials: int, lengths: tuple[int, ...]) -> None:
    click.echo(
        "| Rounds | Play | Main | Main, usual interval | First 3 | First 3, usual interval |\n" + "|---" * 6 + "|"
    )
    missed = False
    for rounds in lengths:
        for folding in (True, False):
            shares = coverage(trials, rounds, folding)
            cells = " | ".join(f"{share:.1%}" for share in shares.values())
            click.echo(f"| {rounds:,} | {'best' if folding else 'never folding'} | {cells} |")
            missed |= rounds >= 5000 and not all(0.92 <= shares[name, "report"] <= 0.98 for name in ("main", "first3"))
    raise SystemExit(missed)


if __name__ == "__main__":
    main()
