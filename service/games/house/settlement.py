"""What one seat wins or loses on each of its wagers, when all its cards are known."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import lru_cache, partial
from math import ceil, floor
from statistics import mode
from typing import Literal, NamedTuple

from service.games.cards import DECK, UNKNOWN, Card
from service.games.house.definition import FOLD, Definition, Rounding, Stakes
from service.games.house.ranking import Category, Strength, category, strength
from service.games.house.wagers import Payout, Wager
from service.games.money import Money

Outcome = Literal["win", "lose", "push", "fold", "void"]


class Settlement(NamedTuple):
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
    down = dict(zip(game.wager_names, stakes, strict=True))
    return Settlement("fold", tuple(-down.get(payout.name, 0) for payout in game.payouts))


def settle_hand(
    game: Definition,
    stakes: Stakes,
    decision: str,
    dealt: Sequence[Card],
    final: Sequence[Card],
    dealer: Strength,
    cap: Money | None = None,
) -> Settlement:
    """`final` is `dealt` unless a card was swapped. The discard may be `??` unless `discard_counts`.

    `cap` is the most that the seat may gain in all.
    """
    return settle_hands(game, stakes, decision, [(dealt, final)], dealer, cap)[0]


def settle_hands(
    game: Definition,
    stakes: Stakes,
    decision: str,
    hands: Iterable[tuple[Sequence[Card], Sequence[Card]]],
    dealer: Strength,
    cap: Money | None = None,
) -> list[Settlement]:
    """As `settle_hand`, for each (first three, final hand) that one seat may have had."""
    bet, qualified, settled = _bet(game, stakes, decision, cap), dealer >= game.qualifier, []
    for dealt, final in hands:
        if bet.has_needs and (standing := standing_decision(game, decision, dealt)) != decision:
            settled += settle_hands(game, stakes, standing, [(dealt, final)], dealer, cap)
        else:
            settled.append(bet.settle(dealt, final, dealer, qualified))
    return settled


class _Bet:
    """One seat's wagers and decision, which remembers what each kind of hand pays."""

    def __init__(self, game: Definition, stakes: Stakes, decision: str, cap: Money | None) -> None:
        self._pay = partial(_settle, game, stakes, decision, cap)
        self._fold = settle_fold(game, stakes) if decision == FOLD else None
        self._first_counts = discard_counts(game, stakes, decision)
        self._kept_counts = decision in game.swapping and any(each.judged_on == "kept_cards" for each in game.payouts)
        self.has_needs = decision != FOLD and game.decision_named[decision].needs is not None
        self._pays: dict[tuple[Category, Category, Category, int, bool], Settlement] = {}

    def settle(self, dealt: Sequence[Card], final: Sequence[Card], dealer: Strength, qualified: bool) -> Settlement:
        if self._fold:
            return self._fold
        hand = strength(final)
        first = kept = last = category(hand)  # as good as any, where nothing staked is judged on them
        if self._first_counts:
            first = category(strength(dealt))
        if self._kept_counts:
            kept = Category.PAIR if len({card[0] for card in dealt if card in final}) == 1 else Category.HIGH_CARD
        kind = (first, kept, last, (hand > dealer) - (hand < dealer), qualified)
        return self._pays.get(kind) or self._pays.setdefault(kind, self._pay(*kind))


_bet = lru_cache(maxsize=1024)(_Bet)


def standing_decision(game: Definition, decision: str, dealt: Sequence[Card]) -> str:
    """Nobody can check a face-down hand, so a bet that it did not allow is cut at the showdown to the most it did.

    If it allowed no smaller bet of the kind, the hand is folded. Either way breaking the rule gains nothing.
    """
    if decision == FOLD or not (made := game.decision_named[decision]).needs:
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
    """All that a seat has on the felt once it has decided."""
    return sum(stakes) + (stakes[0] * game.decision_named[decision].bet if decision and decision != FOLD else 0)


def outcome_of(game: Definition, comparison: int, qualified: bool) -> Outcome:
    """Where the dealer's not qualifying wins one bet and loses another, the hands decide."""
    results = sum(each.result(comparison, qualified) for each in game.main if _is_contest(each))
    pushed = all(not each.result(comparison, qualified) for each in game.main if _is_contest(each))
    result = 0 if pushed else results or comparison
    return "win" if result > 0 else "lose" if result < 0 else "push"


def final_hand(dealt: Sequence[Card], discard: Card, drawn: Card) -> tuple[Card, ...]:
    return tuple(drawn if card == discard else card for card in dealt)


def rounded(stake: Money, gain: Fraction, rounding: Rounding | None) -> Money:
    if gain.denominator == 1 or not rounding:
        return int(stake * gain)
    chips = stake * gain / rounding.to
    return (
        rounding.to * {"down": floor(chips), "up": ceil(chips), "nearest": floor(chips + Fraction(1, 2))}[rounding.wins]
    )


def _is_contest(payout: Payout) -> bool:
    return isinstance(payout, Wager) and payout.against_dealer


def _down(game: Definition, stakes: Stakes, decision: str) -> dict[str, Money]:
    bet = stakes[0] * game.decision_named[decision].bet
    return dict(zip(game.wager_names, stakes, strict=True)) | {game.bet.name: bet}


def _settle(
    game: Definition,
    stakes: Stakes,
    decision: str,
    cap: Money | None,
    first: Category,
    kept: Category,
    final: Category,
    comparison: int,
    qualified: bool,
) -> Settlement:
    down, hands = _down(game, stakes, decision), {"first_three": first, "kept_cards": kept, "final_hand": final}
    nets = tuple(
        rounded(down[payout.stake], payout.gain(hands[payout.judged_on], comparison, qualified), game.rounding)
        for payout in game.payouts
    )
    withheld = 0 if cap is None else max(0, sum(nets) - cap)
    return Settlement(outcome_of(game, comparison, qualified), nets, withheld)
