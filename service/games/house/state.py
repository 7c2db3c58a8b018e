"""A round's state: what was observed and entered, with nothing worked out, so that a replay is cheap.

The mappings are never changed in place. What a round inherits (last wagers, a deck's order, cards pulled early) is
written into an event when it is used, so that the record depends on the round's own open events alone.
"""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

from msgspec import Struct

from service.games.cards import DECK, Card
from service.games.common_events import PaperRoundEntered
from service.games.custody import state as deck
from service.games.custody.state import Cards, Custody, DealProgress
from service.games.game import Event, Json
from service.games.house.definition import FOLD, Definition, Stakes
from service.games.house.events import RoundFinished, RoundVoided, Ruling
from service.games.house.rules import HouseRules
from service.games.money import Money
from service.games.observations import OnSpot, Place, Sources, Spot

HAND = 3
NOTHING: Mapping[Any, Any] = MappingProxyType({})


class UndoStep(NamedTuple):
    """An event that can be undone, with the field of the round that it set and the value that the field had before."""

    event: Event
    field: str
    before: Any


class Answers(Struct, frozen=True):
    """What has been learnt since the reveal."""

    always: frozenset[int] = frozenset()  # seats whose discard is asked whether or not it changes the pay
    shown: Mapping[Place, Cards] = NOTHING
    drawn: Mapping[Place, Card | None] = NOTHING
    discards: Mapping[Place, Card | None] = NOTHING
    earlier: Mapping[Place, Cards] = NOTHING  # shown before a hold, and offered again for one tap
    seen: Mapping[Place, Cards] = NOTHING  # by the camera
    overruled: Mapping[Place, Cards] = NOTHING  # where the camera's word no longer counts, and what it was
    changed: tuple[Place, ...] = ()  # once for each answer that replaced another
    ticks: Mapping[int, tuple[Money, ...]] = NOTHING  # what each moved. A seat has several if its pay has changed

    @property
    def cards(self) -> Cards:
        """The cards that the dealer has entered for any hand, discards included."""
        shown = [card for hand in self.shown.values() for card in hand]
        discards = [card for card in self.discards.values() if card]
        return (*shown, *discards)

    def paid(self, seat: int) -> Money | None:
        """Gives the net that has been ticked off at a seat, or None if it has no tick."""
        return sum(self.ticks[seat]) if seat in self.ticks else None


class SpotReadings(NamedTuple):
    """What the camera has seen of the betting spots since bets closed."""

    first: Mapping[Spot, OnSpot] = NOTHING
    now: Mapping[Spot, OnSpot] = NOTHING
    decisions: Mapping[int, str] = NOTHING
    let_go: frozenset[Spot] = frozenset()  # no longer watched: being settled, or already reported
    reports: int = 0


class HouseRound(Struct, frozen=True):
    """The state of one round of a house game."""

    custody: Custody
    rules: HouseRules
    last_wagers: Mapping[int, Stakes] = NOTHING
    wagers: Mapping[int, Stakes] = NOTHING  # in seat order
    entered: Mapping[int, str] = NOTHING  # decisions by a person, and from the reveal all of them
    rulings: Mapping[int, Ruling] = NOTHING
    steps: tuple[UndoStep, ...] = ()
    decided: bool = False  # somebody has acted on their cards, even if that was undone
    reopened: bool = False  # bets were closed and opened again, with no shoe to say that no card was dealt
    revealed: bool = False
    answers: Answers = Answers()
    spots: SpotReadings = SpotReadings()
    ending: RoundFinished | RoundVoided | PaperRoundEntered | None = None

    @property
    def game(self) -> Definition:
        return self.rules.game

    @property
    def decisions(self) -> Mapping[int, str]:
        """The decisions so far, by seat. The dealer's word overrules the camera's."""
        return {**self.spots.decisions, **self.entered} if self.spots.decisions else self.entered

    @property
    def closed(self) -> bool:
        return self.custody.dealt

    @property
    def face_down(self) -> bool:
        return self.custody.dealt and not self.revealed

    @property
    def deal_size(self) -> int:
        return HAND * len(self.wagers) + self.game.dealer.cards

    @property
    def drawing(self) -> list[int]:
        """The seats that take a draw card."""
        usual = self.game.usual_decision.name
        decisions = self.decisions
        return [seat for seat in self.wagers if decisions.get(seat, usual) in self.game.swapping]

    @property
    def stub_size(self) -> int:
        if not self.revealed:
            return len(DECK) if self.closed else self.custody.last_stub  # a deal cut short is gathered up
        return len(DECK) - self.deal_size - len(self.drawing) - len(self.custody.burned)

    @property
    def playing(self) -> set[int]:
        """The seats whose hands are turned over at the showdown."""
        return {seat for seat, decision in self.decisions.items() if decision != FOLD}.difference(self.rulings)

    def drew(self, seat: int) -> bool:
        return self.decisions.get(seat) in self.game.swapping


def deal_progress(state: HouseRound) -> DealProgress:
    face_down = state.face_down
    draws = len(state.wagers) if state.game.swapping else 0
    dealt = state.deal_size + len(state.custody.burned)
    return DealProgress(
        state.custody,
        at_stake=bool(state.wagers),
        takes_cards=bool(state.wagers) and not state.revealed,
        cards_to_come=face_down,
        untouched=face_down and not state.decisions,
        revealed=state.revealed,
        played_out=state.revealed,
        cards_due=dealt + len(state.drawing),
        most_cards=dealt + draws,
        stub_size=state.stub_size,
        entered=state.answers.cards if state.revealed else (),
    )


def wagers_to_json(wagers: Mapping[int, Stakes]) -> list[list[int]]:
    return [[seat, *stakes] for seat, stakes in wagers.items()]


def begin(rules: HouseRules, sources: Sources, carried: Json | None, _rules_version: int) -> HouseRound:
    last = {row[0]: tuple(row[1:]) for row in carried["wagers"]} if carried else NOTHING
    return HouseRound(deck.begin(sources, carried), rules, last)


def is_idle(state: HouseRound) -> bool:
    return not (state.wagers or state.ending or state.custody.is_busy)


def carry(state: HouseRound) -> Json:
    """Gives what the next round inherits. Cards that this round inherited end with it, as auditors will see them."""
    carried = {
        "wagers": wagers_to_json(state.wagers if state.closed else state.last_wagers),
        "order_doubted": state.custody.next_order_doubted,
        **state.custody.carry(state.stub_size),
    }
    if state.ending and not state.closed:
        carried |= {"order": [], "order_doubted": False}
    if state.ending and not state.revealed:
        carried["strays"] = []
    return carried
