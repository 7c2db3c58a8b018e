"""A game as its felt is printed: what a tablet needs to draw any game without knowing it."""

from functools import lru_cache
from typing import TypedDict

from service.games.house.definition import FOLD, Definition
from service.games.house.wagers import Payout


class LabelledName(TypedDict):
    """A name for programs, with its label for people."""

    name: str
    label: str


class WagerSpot(LabelledName):
    """A wager that goes down before the deal."""

    placed: str


class DecisionButton(LabelledName):
    """A decision that the dealer can enter."""

    bet: int  # in Antes
    swap: bool
    needs: str | None


class FeltLayout(TypedDict):
    """The wagers, decisions and dealer's cards that a tablet draws."""

    wagers: list[WagerSpot]
    bet: LabelledName
    decisions: list[DecisionButton]
    dealer_cards: int
    qualifies_with: str | None


@lru_cache(maxsize=64)
def layout_of(game: Definition) -> FeltLayout:
    return FeltLayout(
        wagers=[WagerSpot(name=wager.name, label=wager.called, placed=wager.placed) for wager in game.placed],
        bet=LabelledName(name=game.bet.name, label=game.bet.called),
        decisions=[
            DecisionButton(name=FOLD, label=game.decision_titles[FOLD], bet=0, swap=False, needs=None),
            *(
                DecisionButton(name=d.name, label=d.title, bet=d.bet, swap=d.swap, needs=d.needs)
                for d in game.decisions
            ),
        ],
        dealer_cards=game.dealer.cards,
        qualifies_with=game.dealer.qualifies_with,
    )


def label_of(game: Definition, payout: Payout, decision: str) -> str:
    """Gives a wager's or bonus's label. One with a name for each decision, as "In To Win/Draw", goes by that made."""
    names = game.bet.called.split("/")
    if len(names) != len(game.decisions) or decision == FOLD:
        return payout.called
    return payout.called.replace(game.bet.called, names[list(game.decision_named).index(decision)].strip())
