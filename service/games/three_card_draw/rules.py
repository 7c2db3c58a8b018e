"""A table's settings, and the wagers that they allow."""

from typing import Literal, NamedTuple, Self

from pydantic import model_validator

from service.games.game import Model, Refusal
from service.games.money import Amount, Money, to_major
from service.games.stub import CountEvery
from service.games.three_card_draw.settlement import Paytables

SEATS = 7


class Wager(NamedTuple):
    ante: Money
    first3: Money


class Limits(Model):
    """The least and the most, for each wager."""

    ante: tuple[Amount, Amount] = (500, 50_000)
    first3: tuple[Amount, Amount] = (100, 10_000)

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        for name, (least, most) in (("ante", self.ante), ("first3", self.first3)):
            if least > most:
                raise ValueError(f"the {name} minimum, {to_major(least)}, is above its maximum, {to_major(most)}")
        if not self.ante[0]:
            raise ValueError("the ante minimum must be above 0")
        return self

    def enforce(self, seat: int, wager: Wager) -> None:
        for name, amount, (least, most) in (("Ante", wager.ante, self.ante), ("First 3", wager.first3, self.first3)):
            if amount and not least <= amount <= most:
                limits = f"{to_major(least)} to {to_major(most)}"
                raise Refusal("outside_limits", f"Seat {seat}: {name} of {to_major(amount)} is outside {limits}.")


class Rules(Model):
    limits: Limits = Limits()
    deal: Literal["packets", "one_at_a_time"] = "packets"
    ask_discard: Literal["when_it_matters", "always"] = "when_it_matters"
    paytables: Paytables = Paytables()
    # The house's word that it means to offer a losing game. Whoever reads the configuration works out the edge.
    paytables_favour_player: bool = False
    count_stub_every: CountEvery = 5
