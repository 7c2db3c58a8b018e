"""What one seat wins or loses on each of its wagers, when all its cards are known."""

from collections.abc import Sequence
from typing import Annotated, Literal, NamedTuple

from pydantic import Field, Strict

from service.games.cards import Card
from service.games.game import Model
from service.games.money import Money
from service.games.three_card_draw.ranking import Category, Strength, category, strength

Decision = Literal["fold", "stand", "draw"]
Outcome = Literal["win", "lose", "push", "fold", "void"]
Pay = Annotated[int, Strict(), Field(ge=0, le=5000)]


class Paytables(Model):
    """Pays "to 1", listed from the lowest hand up: First 3 from a pair, the bonus from a straight."""

    first3: tuple[Pay, Pay, Pay, Pay, Pay, Pay] = (1, 3, 6, 30, 60, 100)
    bonus: tuple[Pay, Pay, Pay, Pay] = (1, 5, 10, 20)
    # `kept_cards` is a house rule: after a draw, only the two cards kept count, so it is a pair or nothing.
    first3_on: Literal["first_three", "kept_cards"] = "first_three"

    def first3_pay(self, hand: Category) -> int:
        """The First 3 Bonus's gain for each unit staked: -1 where it loses."""
        return self.first3[hand - Category.PAIR] if hand >= Category.PAIR else -1

    def bonus_pay(self, hand: Category) -> int:
        return self.bonus[hand - Category.STRAIGHT] if hand >= Category.STRAIGHT else 0


class Settlement(NamedTuple):
    """The player's gain or loss on each wager."""

    outcome: Outcome
    ante_net: Money
    play_net: Money
    bonus_net: Money
    first3_net: Money

    @property
    def net(self) -> Money:
        return self.ante_net + self.play_net + self.bonus_net + self.first3_net


VOID = Settlement("void", 0, 0, 0, 0)


def settle_fold(ante: Money, first3: Money) -> Settlement:
    return Settlement("fold", -ante, 0, 0, -first3)


def settle_hand(
    paytables: Paytables, ante: Money, first3: Money, dealt: Sequence[Card], final: Sequence[Card], dealer: Strength
) -> Settlement:
    """Settles a hand that stood or drew. `dealt`, the first three cards, is looked at only for a First 3 wager."""
    hand = strength(final)
    won = (hand > dealer) - (hand < dealer)
    outcome: Outcome = "win" if won > 0 else "lose" if won < 0 else "push"
    bonus = ante * paytables.bonus_pay(category(hand))
    first3_net = first3 and first3 * paytables.first3_pay(first3_hand(paytables, dealt, final))
    return Settlement(outcome, ante * won, ante * won, bonus, first3_net)


def first3_hand(paytables: Paytables, dealt: Sequence[Card], final: Sequence[Card]) -> Category:
    """The hand on which the First 3 Bonus is judged."""
    if paytables.first3_on == "kept_cards":
        kept = [card for card in dealt if card in final]
        if len(kept) == 2:
            return Category.PAIR if kept[0][0] == kept[1][0] else Category.HIGH_CARD
    return category(strength(dealt))


def final_hand(dealt: Sequence[Card], discard: Card, drawn: Card) -> tuple[Card, ...]:
    return tuple(drawn if card == discard else card for card in dealt)
