"""A round's state: what was observed and entered, with nothing worked out, so that a replay is cheap.

The mappings are never changed in place. What a round inherits (last wagers, a deck's order, cards pulled early) is
written into an event when it is used, so that the record depends on the round's own open events alone.
"""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, Literal, NamedTuple

from service.games.cards import DECK, Card
from service.games.game import Json
from service.games.money import Money
from service.games.observations import Place, Sources
from service.games.three_card_draw.commands import RepairKind, Ruling
from service.games.three_card_draw.rules import Rules, Wager
from service.games.three_card_draw.settlement import Decision

Cards = tuple[Card, ...]
NOTHING: Mapping[Any, Any] = MappingProxyType({})


class Hold(NamedTuple):
    code: str
    message: str
    needs_supervisor: bool
    position: int | None


class Step(NamedTuple):
    """Something that can be undone."""

    event_type: str
    data: Json
    before: Mapping[str, Any]  # the fields to put back


class Answers(NamedTuple):
    """What has been learnt since the reveal."""

    always: frozenset[int] = frozenset()  # seats whose discard is asked whether or not it changes the pay
    shown: Mapping[Place, Cards] = NOTHING
    drawn: Mapping[Place, Card | None] = NOTHING
    discards: Mapping[Place, Card | None] = NOTHING
    earlier: Mapping[Place, Cards] = NOTHING  # shown before a hold, and offered again for one tap
    seen: Mapping[Place, Cards] = NOTHING  # by the camera
    overruled: Mapping[Place, Cards] = NOTHING  # where the camera's word no longer counts, and what it was
    changed: tuple[Place, ...] = ()  # once for each answer that replaced another
    paid: Mapping[int, Money] = NOTHING


class Between(NamedTuple):
    """What passes from round to round."""

    last_wagers: Mapping[int, Wager] = NOTHING
    order: Cards = ()  # of the deck that has not been dealt yet
    order_doubted: bool = False
    strays: Cards = ()  # cards out of turn
    uncounted: int = 0  # rounds since the stub was counted
    last_stub: int = len(DECK)


class Round(NamedTuple):
    rules: Rules
    sources: Sources
    between: Between
    shoe: bool  # whether this round goes by the shoe's readings
    wagers: Mapping[int, Wager] = NOTHING  # in seat order
    closed: bool = False
    order: Cards = ()
    reads: Cards = ()  # as the shoe gave them, before repairs
    repairs: tuple[tuple[RepairKind, int], ...] = ()
    decisions: Mapping[int, Decision] = NOTHING
    rulings: Mapping[int, Ruling] = NOTHING
    steps: tuple[Step, ...] = ()
    revealed: bool = False
    answers: Answers = Answers()
    hold: Hold | None = None
    holds: tuple[str, ...] = ()  # every hold's code
    doubted: bool = False  # unverified, though never held or repaired
    first_card_due_ms: int | None = None
    shoe_silent: bool = False
    stub: Cards | None = None  # while it is being counted through the shoe
    counted_stub: Cards = ()
    ending: tuple[Literal["finished", "void", "paper"], Json] | None = None

    @property
    def unverified(self) -> bool:
        return bool(self.holds or self.repairs or self.doubted)

    @property
    def face_down(self) -> bool:
        return self.closed and not self.revealed

    @property
    def by_hand(self) -> bool:
        return not self.shoe and not (self.order if self.closed else self.between.order)

    @property
    def deal_size(self) -> int:
        return 3 * len(self.wagers) + 4

    @property
    def burned(self) -> int:
        return sum(kind == "burned" for kind, _ in self.repairs)

    @property
    def drawing(self) -> list[int]:
        """The seats that take a draw card. Drawing is the default."""
        return [seat for seat in self.wagers if self.decisions.get(seat, "draw") == "draw"]

    @property
    def stub_size(self) -> int:
        if not self.revealed:
            return len(DECK) if self.closed else self.between.last_stub  # a deal cut short is gathered up
        return len(DECK) - self.deal_size - len(self.drawing) - self.burned

    def plays(self, seat: int) -> bool:
        """Whether the seat's hand is turned over at the showdown."""
        return self.decisions.get(seat) in ("stand", "draw") and seat not in self.rulings


def wagers_to_json(wagers: Mapping[int, Wager]) -> list[list[int]]:
    return [[seat, *wager] for seat, wager in wagers.items()]


def wagers_from_json(rows: list[list[int]]) -> dict[int, Wager]:
    return {seat: Wager(ante, first3) for seat, ante, first3 in rows}


def begin(rules: Rules, sources: Sources, carried: Json | None) -> Round:
    between = Between()
    if carried:
        between = Between(
            wagers_from_json(carried["wagers"]),
            tuple(carried["order"]) if sources.order else (),
            carried["order_doubted"],
            tuple(carried["strays"]) if sources.shoe else (),
            carried["uncounted"],
            carried["stub"],
        )
    return Round(rules, sources, between, sources.shoe)


def is_idle(state: Round) -> bool:
    return not (state.wagers or state.hold or state.ending) and state.stub is None


def carry(state: Round) -> Json:
    """Cards that a round inherited end with it: its history is about to be opened to auditors."""
    between = state.between
    live = state.ending is None
    return {
        "wagers": wagers_to_json(state.wagers if state.closed else between.last_wagers),
        "order": list(between.order) if live or state.closed else [],
        "order_doubted": between.order_doubted and (live or state.closed),
        "strays": list(between.strays) if live or state.revealed else [],
        "uncounted": between.uncounted,
        "stub": state.stub_size,
    }
