"""A house game as its file defines it: three cards a seat, one decision, and what each wager pays.

A definition is frozen and hashable. `to_json` is what ledgers keep, and it leaves defaults out, so a default here is
part of the stored format and never changes, and no check may come to refuse what it once allowed. Shared cards would be
a key beside `dealer`, and several decisions a list of what `decisions` is now.
"""

import json
from collections import Counter
from collections.abc import Mapping
from functools import cached_property, lru_cache
from hashlib import sha256
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, Strict, model_validator

from service.games.game import Json, Model
from service.games.house.ranking import Strength
from service.games.house.terms import LeastHand, Mistake, Name, least_strength, one_of
from service.games.house.wagers import ANTE, Bonus, Payout, Titled, Wager
from service.games.money import Amount, Money

FOLD = "fold"
SEATS = 7

Stakes = tuple[Money, ...]
"""What a seat has down before the deal: an amount for each of `Definition.placed`, the Ante first."""

# A wager's name becomes a field of commands, views and records and a column of sheets, beside these.
_TAKEN = (
    "ask_discard best_play bet cap cards correction deal dealer dealer_cards decision discard "
    "discard_asked drawn epoch fields final game gaming_day hand hands house id label main mode name net outcome "
    "paid paytables player question reason round rounds ruling seat source sources staked supervisor table time "
    "title type venue withheld answers_changed any_card bets camera camera_overruled choices confirm owed "
    "prompt returned standing written_off action as_of box currency date definition final_cards game_version venue_id "
    "preview supervisors_only stack seen_decision still_to_move"
)
_MEANS_VOID = ("void", "voided", "dead")  # in a hand sheet's column of decisions


_Unquoted = BeforeValidator(lambda given: int(given) if isinstance(given, str) and given.isdecimal() else given)


class Dealer(Model):
    """The dealer's hand: how many cards it has, and what it needs to qualify."""

    cards: Annotated[Literal[3, 4], _Unquoted] = 3  # of four, the best three play
    qualifies_with: LeastHand | None = None


class Decision(Titled):
    """Something that a player may do, other than fold."""

    bet: Annotated[int, Strict(), Field(ge=1, le=10), _Unquoted]  # in Antes
    swap: bool = False
    needs: LeastHand | None = None  # in the first three cards

    def allows(self, first_three: Strength) -> bool:
        return first_three >= least_strength(self.needs)


class Rounding(Model):
    """How a win at fractional odds is rounded. `nearest` takes a half up."""

    wins: Annotated[Literal["down", "up", "nearest"], one_of("down", "up", "nearest")]
    to: Annotated[Amount, Field(ge=1)] = 1


def _named(written: object) -> object:
    """Turns a file's things, each under its name, into the list that JSON keeps because their order counts."""
    if not isinstance(written, Mapping):
        return () if written is None else written
    for name, keys in written.items():
        if isinstance(keys, Mapping) and "name" in keys:
            raise Mistake("is not a known key: did you mean title?", str(name), "name")
    return [
        {**(keys or {}), "name": name} if isinstance(keys, Mapping | None) else keys for name, keys in written.items()
    ]


class Definition(Titled):
    """A house game's wagers, bonuses, decisions and dealer."""

    dealer: Dealer = Dealer()
    wagers: Annotated[tuple[Wager, ...], BeforeValidator(_named), Field(max_length=6)]
    bonuses: Annotated[tuple[Bonus, ...], BeforeValidator(_named), Field(max_length=3)] = ()
    decisions: Annotated[tuple[Decision, ...], BeforeValidator(_named), Field(max_length=5)]  # besides folding
    rounding: Rounding | None = None

    @cached_property
    def placed(self) -> tuple[Wager, ...]:
        """The wagers that go down before the deal, the Ante first."""
        return tuple(sorted((w for w in self.wagers if w.placed != "by_decision"), key=lambda w: w.name != ANTE))

    @cached_property
    def side_wagers(self) -> tuple[Wager, ...]:
        """The wagers that have an amount, and so an edge, of their own."""
        return tuple(wager for wager in self.placed[1:] if wager.chosen)

    @cached_property
    def bet(self) -> Wager:
        """The wager that a decision places."""
        return next(wager for wager in self.wagers if wager.placed == "by_decision")

    @cached_property
    def main(self) -> tuple[Payout, ...]:
        """The wagers and bonuses that follow from the Ante."""
        return (*(wager for wager in self.placed if wager not in self.side_wagers), self.bet, *self.bonuses)

    @cached_property
    def payouts(self) -> tuple[Payout, ...]:
        """The lines of a seat's result, in the order of `Settlement.nets`."""
        return (*self.main, *self.side_wagers)

    @cached_property
    def wager_names(self) -> tuple[str, ...]:
        """The names of the placed wagers. Each is a field of `wager`, views and records, and a hand sheet's column."""
        return tuple(wager.name for wager in self.placed)

    @cached_property
    def net_names(self) -> tuple[str, ...]:
        """The names of the payouts' nets. Each is a field of records, and a hand sheet's column."""
        return tuple(f"{payout.name}_net" for payout in self.payouts)

    @cached_property
    def decision_named(self) -> Mapping[str, Decision]:
        """The decisions by name, without the fold."""
        return {decision.name: decision for decision in self.decisions}

    @cached_property
    def decision_names(self) -> tuple[str, ...]:
        return (FOLD, *self.decision_named)

    @cached_property
    def decision_titles(self) -> Mapping[str, str]:
        return {FOLD: "Fold"} | {decision.name: decision.title for decision in self.decisions}

    @cached_property
    def swapping(self) -> frozenset[str]:
        """The decisions that take a draw card."""
        return frozenset(decision.name for decision in self.decisions if decision.swap)

    @cached_property
    def usual_decision(self) -> Decision:
        """The decision that an unmarked seat made: the least bet open to all, with a swap if there is one."""
        return min(self.decisions, key=lambda decision: (decision.needs is not None, not decision.swap, decision.bet))

    @cached_property
    def qualifier(self) -> Strength:
        return least_strength(self.dealer.qualifies_with)

    def stakes(self, amounts: Mapping[str, Any]) -> Stakes:
        """Gives the stakes for amounts by name. A wager left out is none, or the Ante where it must equal that."""
        return tuple([amounts.get(wager.name if wager.chosen else ANTE) or 0 for wager in self.placed])

    def by_name(self, stakes: Stakes) -> dict[str, Money]:
        return dict(zip(self.wager_names, stakes, strict=True))

    def to_json(self) -> Json:
        return self.model_dump(mode="json", exclude_defaults=True)

    @cached_property
    def fingerprint(self) -> str:
        return sha256(json.dumps(self.to_json(), sort_keys=True).encode()).hexdigest()

    @cached_property
    def _hash(self) -> int:
        return int(self.fingerprint[:15], 16)

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Definition) and self.fingerprint == other.fingerprint

    @model_validator(mode="after")
    def _wagers_fit_together(self) -> Self:
        ante = next((wager for wager in self.wagers if wager.name == ANTE), None)
        if not ante or ante.placed != "required":
            raise Mistake("must have one called ante, with `placed: required`", "wagers")
        if sum(wager.placed == "by_decision" for wager in self.wagers) != 1:
            raise Mistake(
                "must have exactly one with `placed: by_decision`, for the bet that a decision makes", "wagers"
            )
        if not any(payout.against_dealer for payout in self.main if isinstance(payout, Wager)):
            raise Mistake("must set the Ante or the decision's bet against the dealer, with `pays: 1 to 1`", "wagers")
        stakes = [payout.name for payout in self.main if isinstance(payout, Wager)]
        for place, bonus in enumerate(self.bonuses):
            if bonus.on not in stakes:
                raise Mistake(f"must be {' or '.join(stakes)}", "bonuses", place, "on")
        if self.dealer.qualifies_with and all(each.if_dealer_does_not_qualify == "compare" for each in self.payouts):
            said = "changes no pay: say what a wager then does, as in `if_dealer_does_not_qualify: push`"
            raise Mistake(said, "dealer", "qualifies_with")
        names = Counter(payout.name for payout in self.payouts)
        for section, payouts in (("wagers", self.wagers), ("bonuses", self.bonuses)):
            for place, payout in enumerate(payouts):
                self._check_payout(payout, names[payout.name] > 1, section, place)
        return self

    def _check_payout(self, payout: Payout, named_twice: bool, *location: int | str) -> None:
        name: Name = payout.name
        if (
            named_twice
            or name in _TAKEN.split()
            or hasattr(Model, name)
            or name.startswith("model_")
            or name.endswith(("_hand", "_net", "_on"))
        ):
            raise Mistake("this name already has another meaning: choose another", *location)
        if payout.if_dealer_does_not_qualify != "compare" and not self.dealer.qualifies_with:
            said = "the dealer always qualifies: remove this, or give the dealer `qualifies_with: queen high`"
            raise Mistake(said, *location, "if_dealer_does_not_qualify")
        pays = [pay for _, pay in payout.paytable] + [getattr(payout, "pays", None) or 1]
        if not self.rounding and any(pay.denominator > 1 for pay in pays):
            said = "has fractional odds, so the game must state its rounding, as in `rounding: {wins: down, to: 0.50}`"
            raise Mistake(said, *location)

    @model_validator(mode="after")
    def _decisions_differ(self) -> Self:
        if all(decision.needs for decision in self.decisions):
            raise Mistake("must have one that any hand may make, such as `play: {bet: 1}`", "decisions")
        for place, decision in enumerate(self.decisions):
            if decision.name in _MEANS_VOID:
                raise Mistake("this name already has another meaning: choose another", "decisions", place)
            for earlier in self.decisions[:place]:
                if decision.name == earlier.name or (decision.bet, decision.swap) == (earlier.bet, earlier.swap):
                    raise Mistake(f"does the same as {earlier.name}: keep one of them", "decisions", place)
        return self

    @model_validator(mode="before")
    @classmethod
    def _folding_is_given(cls, keys: Any) -> Any:
        decisions = keys.get("decisions") if isinstance(keys, dict) else None
        if isinstance(decisions, list | Mapping) and any(
            (each.get("name") if isinstance(each, Mapping) else each) == FOLD for each in decisions
        ):
            raise Mistake("a player may always fold: list only the other decisions", "decisions", FOLD)
        return keys


def definition_from(stored: Json) -> Definition:
    """Reads what `to_json` gave. Equal definitions come back as one object, with all that it has worked out."""
    return _read(json.dumps(stored))


@lru_cache(maxsize=64)
def _read(stored: str) -> Definition:
    return Definition.model_validate(json.loads(stored))
