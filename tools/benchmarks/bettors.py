"""Model ways of choosing an Ante, honest and not. Each gives a multiple of the least, from 1 to MOST."""

from collections.abc import Callable
from random import Random
from typing import NamedTuple

from service.games.cards import Card
from service.games.money import Money

MOST = 64


class BeforeDeal(NamedTuple):
    """What there is to go on before the deal. The honest do not look at the card."""

    last_multiple: int
    last_net: Money
    first_card: Card


Bettor = Callable[[BeforeDeal, Random], int]


def flat(_before: BeforeDeal, _rng: Random) -> int:
    return 1


def doubles_after_a_loss(before: BeforeDeal, _rng: Random) -> int:
    return min(2 * before.last_multiple, MOST) if before.last_net < 0 else 1


def presses_a_win(before: BeforeDeal, _rng: Random) -> int:
    return min(2 * before.last_multiple, MOST) if before.last_net > 0 else 1


def at_random(_before: BeforeDeal, rng: Random) -> int:
    return rng.choice((1, 1, 2, 2, 3, 5, 10))


def now_and_then(_before: BeforeDeal, rng: Random) -> int:
    """Raises as seldom as a cheat who waits for aces, and so looks most like one."""
    return 10 if rng.random() < 1 / 13 else 1


def _raising_on(ranks: str, *, share: float = 1, low: tuple[int, ...] = (1,), high: tuple[int, ...] = (5,)) -> Bettor:
    return lambda before, rng: rng.choice(high if before.first_card[0] in ranks and rng.random() < share else low)


HONEST: dict[str, Bettor] = {
    each.__name__: each for each in (flat, doubles_after_a_loss, presses_a_win, at_random, now_and_then)
}
BETTORS = HONEST | {
    "raises_on_ten_or_better": _raising_on("TJQKA"),
    "raises_on_aces": _raising_on("A"),
    "raises_on_half_of_the_aces": _raising_on("A", share=0.5),
    "raises_on_kings_and_aces_amid_noise": _raising_on("KA", low=(1, 1, 2, 3), high=(3, 5, 10)),
}
