"""What a game file says of one wager or bonus, and so what each unit staked on it gains."""

from collections.abc import Mapping
from fractions import Fraction
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import PlainSerializer, PlainValidator, model_validator

from service.games.game import Model
from service.games.house.ranking import Category
from service.games.house.terms import Mistake, Name, Pay, Title, one_of, pay_as_json, read_hand, read_pay
from service.games.money import Amount, Money, to_major

ANTE = "ante"
Paytable = tuple[tuple[Category, Fraction], ...]  # lowest hand first
JudgedOn = Literal["first_three", "kept_cards", "final_hand"]


def _paytable(written: object) -> Paytable:
    if not isinstance(written, Mapping) or not written:
        raise ValueError("must list hands and their odds, such as {pair: 1, flush: 3 to 2, ...}")
    pays: dict[Category, Fraction] = {}
    for key, pay in written.items():
        try:
            hand = read_hand(key)
            if hand in pays:
                raise ValueError("is listed twice: keep one")
            pays[hand] = read_pay(pay)
        except ValueError as problem:
            raise Mistake(str(problem), str(key)) from None
    if missing := [hand.key for hand in Category if min(pays) < hand < Category.MINI_ROYAL and hand not in pays]:
        raise ValueError(f"pays {min(pays).key}, so it must list every better hand: add {', '.join(missing)}")
    return tuple(sorted(pays.items()))


def _paytable_as_json(paytable: Paytable) -> dict[str, int | str]:
    return {hand.key: pay_as_json(pay) for hand, pay in paytable}


class Titled(Model):
    """Something with a name for programs and a title for people. The title may be left to follow from the name."""

    name: Name
    title: Title

    @model_validator(mode="before")
    @classmethod
    def _title_from_name(cls, keys: Any) -> Any:
        if isinstance(keys, dict) and "title" not in keys:
            return keys | {"title": str(keys.get("name"))[:40].replace("_", " ").title().strip() or "?"}
        return keys


class Payout(Titled):
    """One line of a seat's result."""

    label: Title | None = None  # a shorter title, for the tablet
    paytable: Annotated[Paytable, PlainValidator(_paytable), PlainSerializer(_paytable_as_json)] = ()
    judged_on: Annotated[JudgedOn, one_of("first_three", "kept_cards", "final_hand")] = "final_hand"
    paid: Annotated[Literal["always", "on_a_win"], one_of("always", "on_a_win")] = "always"
    if_dealer_does_not_qualify: Annotated[Literal["win", "push", "compare"], one_of("win", "push", "compare")] = (
        "compare"
    )

    @property
    def called(self) -> str:
        return self.label or self.title

    @property
    def stake(self) -> str:
        """The wager whose amount the odds multiply."""
        return self.name

    @property
    def against_dealer(self) -> bool:
        return self.paid == "on_a_win"

    @cached_property
    def _listed(self) -> dict[Category, Fraction]:
        pays = dict(self.paytable)
        return ({Category.MINI_ROYAL: pays[max(pays)]} if pays else {}) | pays

    def pay(self, hand: Category) -> Fraction | None:
        """Gives the odds for this hand, if it has any. A Mini Royal that is not listed is a straight flush."""
        return self._listed.get(hand)

    def result(self, comparison: int, qualified: bool) -> int:
        """Gives 1, 0 or -1, as this wins, pushes or loses against the dealer. `comparison` says so for the hands."""
        return comparison if qualified else {"win": 1, "push": 0}.get(self.if_dealer_does_not_qualify, comparison)

    def gain(self, hand: Category, comparison: int, qualified: bool) -> Fraction:
        """Gives the gain on each unit staked by a seat that did not fold. `hand` is the one that this is judged on."""
        earned = not self.against_dealer or self.result(comparison, qualified) > 0
        return (earned and self.pay(hand)) or Fraction()

    @model_validator(mode="after")
    def _dealer_matters(self) -> Self:
        if self.if_dealer_does_not_qualify != "compare" and not self.against_dealer:
            said = "has no effect on a paytable that is paid always: remove it, or add `paid: on_a_win`"
            raise Mistake(said, "if_dealer_does_not_qualify")
        return self


class Bonus(Payout):
    """Extra pay on another wager's stake. It never loses."""

    on: Name

    @property
    def stake(self) -> str:
        return self.on

    @model_validator(mode="after")
    def _has_paytable(self) -> Self:
        if not self.paytable:
            raise ValueError("needs a paytable, such as `paytable: {three_of_a_kind: 4, straight_flush: 5}`")
        return self


class Wager(Payout):
    """Chips that a player puts down."""

    placed: Annotated[
        Literal["required", "equal_to_ante", "optional", "by_decision"],
        one_of("required", "equal_to_ante", "optional", "by_decision"),
    ]
    pays: Pay | None = None  # for beating the dealer, with any hand
    limits: tuple[Amount, Amount] | None = None

    @property
    def against_dealer(self) -> bool:
        return self.pays is not None or self.paid == "on_a_win"

    @property
    def chosen(self) -> bool:
        """Whether the player chooses its amount, which otherwise follows from the Ante."""
        return self.placed in ("required", "optional")

    @property
    def usual_limits(self) -> tuple[Money, Money]:
        """The limits that apply where the table sets none."""
        return self.limits or ((500, 50_000) if self.name == ANTE else (100, 10_000))

    def pay(self, hand: Category) -> Fraction | None:
        return super().pay(hand) if self.pays is None else self.pays

    def gain(self, hand: Category, comparison: int, qualified: bool) -> Fraction:
        lost = self.result(comparison, qualified) < 0 if self.against_dealer else self.pay(hand) is None
        return Fraction(-1) if lost else super().gain(hand, comparison, qualified)

    @model_validator(mode="after")
    def _pays_one_way(self) -> Self:
        if (self.pays is None) == (not self.paytable):
            raise ValueError("needs either `pays: 1 to 1`, for a bet against the dealer, or a paytable, and not both")
        idle = {"paid", "judged_on"} & self.model_fields_set
        if self.pays is not None and idle:
            raise Mistake("belongs with a paytable: remove it", min(idle))
        if self.limits and not self.chosen:
            raise Mistake("this wager follows the Ante, so it has no limits of its own: remove them", "limits")
        if self.limits and not 0 < self.limits[0] <= self.limits[1]:
            least, most = map(to_major, self.limits)
            raise Mistake(f"must be the least, above 0, and then the most, not {least} and {most}", "limits")
        return self
