"""What one seat wins or loses on each of its wagers, when all its cards are known."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cache, lru_cache, partial
from math import ceil, floor
from statistics import mode
from typing import Literal, NamedTuple

from service.games.cards import DECK, UNKNOWN, Card
from service.games.house.definition import FOLD, Definition, Rounding, Stakes
from service.games.house.ranking import TIE_BITS, Category, Strength, strength
from service.games.house.wagers import Payout, Wager
from service.games.money import Money

Outcome = Literal["win", "lose", "push", "fold", "void"]


class Settlement(NamedTuple):
    """What one seat wins or loses."""

    outcome: Outcome  # against the dealer, whatever the bonuses and side wagers did
    nets: tuple[Money, ...]  # the player's gain or loss on each of `Definition.payouts`
    withheld: Money = 0  # what the table's cap took off their sum

    @property
    def net(self) -> Money:
        return sum(self.nets) - self.withheld


def settle_void(game: Definition) -> Settlement:
    return Settlement("void", (0,) * len(game.payouts))


@lru_cache(maxsize=4096)
def settle_fold(game: Definition, stakes: Stakes) -> Settlement:
    down = game.by_name(stakes)
    return Settlement("fold", tuple(-down.get(payout.name, 0) for payout in game.payouts))


def settle_hands(
    game: Definition,
    stakes: Stakes,
    decision: str,
    hands: Iterable[tuple[Sequence[Card], Sequence[Card]]],
    dealer: Strength,
    cap: Money | None = None,
) -> list[Settlement]:
    """Settles each (first three, final hand) that one seat may have had.

    The two are the same unless a card was swapped. The discard may be `??` unless `discard_counts`.
    `cap` is the most that the seat may gain in all.
    """
    return _bet(game, stakes, decision, cap).settle(hands, dealer)


class _Bet:
    """One seat's wagers and decision, which remembers what each kind of hand pays."""

    def __init__(self, game: Definition, stakes: Stakes, decision: str, cap: Money | None) -> None:
        self._game = game
        self._stakes = stakes
        self._decision = decision
        self._cap = cap
        self._pay = cache(partial(_settle, game, stakes, decision, cap))
        self._qualifier = game.qualifier
        self._first_counts = discard_counts(game, stakes, decision)
        self._kept_counts = decision in game.swapping and any(each.judged_on == "kept_cards" for each in game.payouts)
        self._has_needs = decision != FOLD and game.decision_named[decision].needs is not None

    def settle(self, hands: Iterable[tuple[Sequence[Card], Sequence[Card]]], dealer: Strength) -> list[Settlement]:
        if self._decision == FOLD:
            return [settle_fold(self._game, self._stakes) for _ in hands]
        settled = []
        for dealt, final in hands:
            standing = standing_decision(self._game, self._decision, dealt) if self._has_needs else self._decision
            if standing != self._decision:
                settled += _bet(self._game, self._stakes, standing, self._cap).settle([(dealt, final)], dealer)
                continue
            hand = strength(final)
            first = kept = last = hand >> TIE_BITS  # as good as any, where nothing staked is judged on them
            if self._first_counts:
                first = strength(dealt) >> TIE_BITS
            if self._kept_counts:
                kept = Category.PAIR if len({card[0] for card in dealt if card in final}) == 1 else Category.HIGH_CARD
            comparison = (hand > dealer) - (hand < dealer)  # 1, 0 or -1
            settled.append(self._pay(first, kept, last, comparison, dealer >= self._qualifier))
        return settled


_bet = lru_cache(maxsize=1024)(_Bet)


def standing_decision(game: Definition, decision: str, dealt: Sequence[Card]) -> str:
    """Gives the decision as it is settled.

    Nobody can check a face-down hand, so a bet that it did not allow is cut at the showdown to the most that it did.
    If it allowed no smaller bet of the kind, the hand is folded. Either way breaking the rule gains nothing.
    """
    if decision == FOLD:
        return decision
    made = game.decision_named[decision]
    if not made.needs:
        return decision
    if UNKNOWN in dealt:  # it was not asked for, so every card that it could have been comes to the same
        rest = [card for card in dealt if card != UNKNOWN]
        hands = [(*rest, card) for card in DECK if card not in rest and len(rest) == len(dealt) - 1]
        return mode([standing_decision(game, decision, hand) for hand in hands] or [decision])
    hand = strength(dealt)
    allowed = [each for each in game.decisions if each.swap == made.swap and each.bet <= made.bet and each.allows(hand)]
    return max(allowed, key=lambda each: each.bet).name if allowed else FOLD


@lru_cache(maxsize=4096)
def discard_counts(game: Definition, stakes: Stakes, decision: str) -> bool:
    """Whether the face of a card that was thrown away can change this seat's pay."""
    if decision not in game.swapping:
        return False
    down = _down(game, stakes, decision)
    judged = any(down[payout.stake] and payout.judged_on == "first_three" for payout in game.payouts)
    return judged or game.decision_named[decision].needs is not None


def staked(game: Definition, stakes: Stakes, decision: str | None) -> Money:
    """Gives all that a seat has on the felt once it has decided."""
    return sum(stakes) + (stakes[0] * game.decision_named[decision].bet if decision and decision != FOLD else 0)


def outcome_of(game: Definition, comparison: int, qualified: bool) -> Outcome:
    """Gives the outcome. Where the dealer's not qualifying wins one bet and loses another, the hands decide."""
    results = [each.result(comparison, qualified) for each in game.main if _is_contest(each)]
    if not any(results):
        return "push"
    result = sum(results) or comparison
    if result > 0:
        return "win"
    return "lose" if result < 0 else "push"


def rounded(stake: Money, gain: Fraction, rounding: Rounding | None) -> Money:
    if gain.denominator == 1 or not rounding:
        return int(stake * gain)
    chips = stake * gain / rounding.to
    whole_chips = {"down": floor(chips), "up": ceil(chips), "nearest": floor(chips + Fraction(1, 2))}
    return rounding.to * whole_chips[rounding.wins]


def _is_contest(payout: Payout) -> bool:
    return isinstance(payout, Wager) and payout.against_dealer


def _down(game: Definition, stakes: Stakes, decision: str) -> dict[str, Money]:
    bet = stakes[0] * game.decision_named[decision].bet
    return game.by_name(stakes) | {game.bet.name: bet}


def _settle(
    game: Definition,
    stakes: Stakes,
    decision: str,
    cap: Money | None,
    first: int,
    kept: int,
    final: int,
    comparison: int,
    qualified: bool,
) -> Settlement:
    down = _down(game, stakes, decision)
    hands = {"first_three": Category(first), "kept_cards": Category(kept), "final_hand": Category(final)}
    nets = tuple(
        rounded(down[payout.stake], payout.gain(hands[payout.judged_on], comparison, qualified), game.rounding)
        for payout in game.payouts
    )
    withheld = 0 if cap is None else max(0, sum(nets) - cap)
    return Settlement(outcome_of(game, comparison, qualified), nets, withheld)
