"""A table's settings. Those marked † are house rules, on which card rooms differ."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from service.games.custody.state import CountEvery
from service.games.game import Model
from service.games.money import Amount, Money, to_cash, to_major

SEATS = 6
HAND = 5

RULES_VERSION = 3
"""Under version 1, a winning opener whose hand ended with openers could be paid without being asked to prove them.

Until version 3, a stake that nobody had matched, and that was not handed back in the betting, was won as a side pot.
"""

Variant = Literal["club", "showdown", "jacks_or_better", "lowball"]
Stake = Annotated[Amount, Field(gt=0)]


def chips(amount: Money) -> str:
    """Writes an amount as a dealer says it: `20`, `7.50`."""
    return to_major(amount).removesuffix(".00")


class RakeRule(Model):
    """The house's share of each pot."""

    percent: Annotated[float, Field(gt=0, le=20, multiple_of=0.25)]
    cap: Stake
    before_draw: bool = False  # † also from a hand that ends before the draw


class FiveCardLimits(Model):
    """The ante, the sizes of bets, and the buy-in."""

    ante: Amount = 10_00
    bet: Stake = 20_00  # the smallest bet and raise; at fixed limit, the bet before the draw
    bet_after_draw: Stake = 40_00  # fixed limit only
    buy_in: tuple[Stake, Stake] = (200_00, 2000_00)  # cash play only


class FiveCardRules(Model):
    """A table's settings for five-card draw."""

    variant: Variant = "club"
    cash: bool = False  # otherwise play chips, until one player has them all
    stack: Stake = 1000_00
    limits: FiveCardLimits = FiveCardLimits()
    smallest_chip: Stake = 1_00
    max_raises: Annotated[int, Field(ge=0, le=20)] = 3  # † fixed limit only
    raise_matches_last: bool = False  # † a raise is at least as large as the bet or raise before it
    draw_limit: Annotated[int, Field(ge=1, le=HAND)] = 3
    four_with_ace: bool = True
    sevens_rule: bool = True
    clock_s: Annotated[int, Field(ge=0, le=3600)] = 30  # 0 is no clock
    timeouts: Literal["confirmed", "automatic"] = "confirmed"
    rake: RakeRule | None = None
    count_stub_every: CountEvery = 5

    @model_validator(mode="before")
    @classmethod
    def _with_the_variants_defaults(cls, given: object) -> object:
        if not isinstance(given, dict):
            return given
        limits = given.get("limits", {})
        if given.get("variant") == "showdown" and isinstance(limits, dict):
            return given | {"limits": {"ante": 0, **limits}}
        return {"draw_limit": HAND, **given} if given.get("variant") == "lowball" else given

    @model_validator(mode="after")
    def _can_be_played(self) -> Self:
        if self.rake and not self.cash:
            raise ValueError("a rake is taken only in cash play: set cash to true")
        if self.limits.buy_in[0] > self.limits.buy_in[1]:
            raise ValueError("buy_in is the least, then the most")
        stakes = {"ante": self.limits.ante, "bet": self.limits.bet}
        if self.fixed_limit:
            stakes["bet_after_draw"] = self.limits.bet_after_draw
        if self.cash:
            stakes["buy_in"] = self.limits.buy_in[0]
        else:
            stakes["stack"] = self.stack
        if self.rake:
            stakes["the rake's cap"] = self.rake.cap
        for name, amount in stakes.items():
            if amount % self.smallest_chip:
                raise ValueError(
                    f"{name} of {chips(amount)} cannot be made with a smallest_chip of {chips(self.smallest_chip)}"
                )
        return self

    def in_words(self, amount: Money) -> str:
        if self.cash:
            return to_cash(amount)
        return "1 chip" if amount == 100 else f"{chips(amount)} chips"

    @property
    def fixed_limit(self) -> bool:
        return self.variant in ("jacks_or_better", "lowball")

    @property
    def low(self) -> bool:
        return self.variant == "lowball"

    @property
    def sevens(self) -> bool:
        return self.low and self.sevens_rule
