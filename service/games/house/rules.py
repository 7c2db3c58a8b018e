"""A table's settings for a house game. Stored with each round, they hold all that is needed to settle it again."""

from functools import cached_property, lru_cache
from typing import Annotated, Any, ClassVar, Literal, Self

import orjson
from pydantic import BeforeValidator, Field, ValidationError, create_model, field_validator, model_validator

from service.games.custody.state import CountEvery
from service.games.game import Json, Model, Refusal
from service.games.house.definition import Definition, Stakes, definition_from
from service.games.house.paytables import paytables_of, with_paytables
from service.games.house.terms import Mistake
from service.games.money import Amount, Money, to_cash, to_major


class WagerLimits(Model):
    """The least and the most for each wager whose amount the player chooses. A game's own class has their names."""

    ante: tuple[Amount, Amount]

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        for name, (least, most) in self:
            if least > most:
                raise ValueError(f"the {name} minimum, {to_major(least)}, is above its maximum, {to_major(most)}")
        if not self.ante[0]:
            raise ValueError("the ante minimum must be above 0")
        return self

    def of(self, wager: str) -> tuple[Money, Money]:
        limits: tuple[Money, Money] = getattr(self, wager)
        return limits


def _unless_off(cap: object) -> object:
    return None if cap is False or str(cap).lower() in ("off", "none") else cap


class HouseRules(Model):
    """The settings that all house games have. `rules_for` adds a game's own limits."""

    file: ClassVar[Definition]

    limits: WagerLimits
    deal: Literal["packets", "one_at_a_time"] = "packets"
    ask_discard: Literal["when_it_matters", "always"] = "when_it_matters"
    paytables: Json = Field(default_factory=dict, validate_default=True)
    # The house's word that it means to offer a losing game. Whoever reads the configuration works out the edge.
    paytables_favour_player: bool = False
    count_stub_every: CountEvery = 5
    cap: Annotated[Annotated[Amount, Field(gt=0)] | None, BeforeValidator(_unless_off)] = Field(
        None, exclude_if=lambda cap: cap is None
    )
    definition: Json = Field(default_factory=dict, validate_default=True)

    @field_validator("paytables")
    @classmethod
    def _over_the_files(cls, given: Json) -> Json:
        try:
            return paytables_of(with_paytables(cls.file, given))
        except Mistake as mistake:
            found: Any = {"type": "value_error", "loc": mistake.location, "input": None, "ctx": {"error": mistake}}
            raise ValidationError.from_exception_data("paytables", [found]) from None

    @field_validator("definition")
    @classmethod
    def _the_files(cls, given: Json) -> Json:
        if given and definition_from(given) != cls.file:
            raise ValueError("is not a setting: name a game file as the table's `game`")
        return cls.file.to_json()

    @cached_property
    def game(self) -> Definition:
        """The game with this table's own pays."""
        return with_paytables(self.file, self.paytables)

    def enforce_limits(self, seat: int, stakes: Stakes) -> None:
        """Raises Refusal if a stake is outside its limits."""
        has_ante = stakes[0] != 0
        for wager, amount in zip(self.file.placed, stakes, strict=True):
            is_due = has_ante and wager.placed == "required"
            if not wager.chosen or not (amount or is_due):
                continue
            least, most = self.limits.of(wager.name)
            if not max(least, 1) <= amount <= most:
                placed = f"{wager.called} of {to_cash(amount)}"
                limits = f"{to_cash(least)} to {to_cash(most)}"
                raise Refusal("outside_limits", f"Seat {seat}: {placed} is outside {limits}.")


@lru_cache(maxsize=64)
def rules_for(game: Definition) -> type[HouseRules]:
    usual: Json = {wager.name: (tuple[Amount, Amount], wager.usual_limits) for wager in game.placed if wager.chosen}
    limits = create_model("Limits", __base__=WagerLimits, **usual)
    rules = create_model("Rules", __base__=HouseRules, limits=(limits, limits.model_validate({})))
    rules.file = game
    return rules


def stored_rules(stored: Json) -> HouseRules:
    return _read(orjson.dumps(stored))


def definition_of(stored: Json) -> Definition:
    """Gives the game that a stored round was played under, with its table's pays."""
    return stored_rules(stored).game


@lru_cache(maxsize=256)
def _read(text: bytes) -> HouseRules:
    stored = orjson.loads(text)
    return rules_for(definition_from(stored["definition"])).model_validate(stored)
