"""What is known of the deck. A position counts from 1 at its top, burned cards included."""

from collections.abc import Sequence
from typing import Annotated, Literal, NamedTuple, TypeVar

from msgspec import Struct
from msgspec.structs import replace
from pydantic import Field, Strict

from service.games.cards import DECK, UNKNOWN, Card
from service.games.game import Json
from service.games.observations import Sources

Cards = tuple[Card, ...]
RepairKind = Literal["read_twice", "missed", "burned"]
CountEvery = Annotated[int, Strict(), Field(ge=0, le=1000)]
"""The number of rounds between reminders to count the stub; 0 is never."""

T = TypeVar("T")


class Hold(NamedTuple):
    """Why play has stopped."""

    code: str
    message: str
    needs_supervisor: bool
    position: int | None = None


class DeckRepair(NamedTuple):
    """A card that was read twice, missed or burned."""

    kind: RepairKind
    position: int
    replaced_by: int | None = None  # the position of the card that took a burned one's place; None is the one after it


class Custody(Struct, frozen=True):
    """All that the devices and the dealer have said about the deck."""

    reads: Cards  # as the shoe gave them, before repairs
    sources: Sources
    counted: bool  # whether a shoe was set to read this deal
    dealt: bool = False  # the deal has begun
    order: Cards = ()  # of this deal's deck
    set_aside: bool = False  # the round goes on without the devices
    repairs: tuple[DeckRepair, ...] = ()
    hold: Hold | None = None
    holds: tuple[str, ...] = ()  # every hold's code
    doubted: bool = False  # unverified, though never held or repaired
    first_card_due_ms: int | None = None
    shoe_silent: bool = False
    stub: Cards | None = None  # while it is being counted through the shoe
    counted_stub: Cards = ()
    disputed: Cards = ()  # entered or seen since that count, and the cause of a hold
    # The rest outlasts a deal.
    next_order: Cards = ()
    next_order_doubted: bool = False
    strays: Cards = ()  # cards out of turn
    uncounted: int = 0  # rounds since the stub was counted
    last_stub: int = len(DECK)

    @property
    def by_shoe(self) -> bool:
        return self.counted and not self.set_aside

    @property
    def usable_order(self) -> Cards:
        """The shuffler's order for this deal, or for the coming one. It is empty if there is none to rely on."""
        if not self.dealt:
            return self.next_order
        return () if self.set_aside else self.order

    @property
    def by_hand(self) -> bool:
        return not self.by_shoe and not self.usable_order

    @property
    def unverified(self) -> bool:
        """Whether every hand must be confirmed against the felt before it is paid."""
        return bool(self.holds or self.repairs or self.doubted)

    @property
    def is_busy(self) -> bool:
        return self.hold is not None or self.stub is not None

    @property
    def cards(self) -> Cards:
        """The cards that left the shoe, as repaired."""
        return self.repaired(self.reads, UNKNOWN) if self.repairs else self.reads

    @property
    def burned(self) -> dict[int, int | None]:
        """Each burned card's position, with its `replaced_by`, as later repairs have moved them."""
        burned: dict[int, int | None] = {}
        for repair in self.repairs:
            if repair.kind == "burned":
                burned[repair.position] = repair.replaced_by
            else:
                burned = dict(_moved_by(repair, *burn) for burn in burned.items())
        return burned

    @property
    def in_play(self) -> int:
        """The number of cards that the shoe has given to hands."""
        return len(self.cards) - len(self.burned) if self.repairs else len(self.reads)

    @property
    def known(self) -> Cards:
        """The deck from the top, as far as the devices agree on it."""
        if self.by_shoe:
            return undisputed(self.cards, self.order)
        return self.usable_order if self.dealt else ()

    def repaired(self, readings: Sequence[T], missed: T) -> tuple[T, ...]:
        cards = list(readings)
        for kind, position, _ in self.repairs:
            if kind == "missed":
                cards.insert(position - 1, missed)
            elif kind == "read_twice":
                del cards[position - 1]
        return tuple(cards)

    def live_positions(self, count: int) -> list[int]:
        """Gives the first `count` positions in the order of the hands' places. A replacement may lie beyond them."""
        burned = self.burned
        positions = list(range(1, count + 1))
        for position, replacement in burned.items():
            if replacement and position in positions:
                positions = [replacement if each == position else each for each in positions if each != replacement]
        return [position for position in positions if position not in burned]

    def unburned(self, deck: Cards) -> Cards:
        """Gives the cards that went to hands, with each replacement in the place of the card that was burned."""
        if not self.repairs:
            return deck
        return tuple(deck[each - 1] if each <= len(deck) else UNKNOWN for each in self.live_positions(len(deck)))

    def dealing(self, *, counted: bool, order: Cards, doubted: bool, first_card_due_ms: int | None) -> "Custody":
        """Gives the custody as a deal begins."""
        return replace(
            self,
            dealt=True,
            counted=counted,
            order=order,
            set_aside=False,
            doubted=self.doubted or doubted,
            first_card_due_ms=first_card_due_ms,
            stub=None,
            next_order=(),
            next_order_doubted=False,
            uncounted=self.uncounted + 1,
        )

    def gathered(self) -> "Custody":
        """Gives the custody with the deal forgotten, as when the cards are gathered up."""
        return begin(self.sources, self.carry(self.last_stub))

    def carry(self, stub_size: int) -> Json:
        return {"order": [*self.next_order], "strays": [*self.strays], "uncounted": self.uncounted, "stub": stub_size}


def _moved_by(repair: DeckRepair, burned: int, replacement: int | None) -> tuple[int, int | None]:
    """Gives the positions of a burned card and its replacement, once a card is added or a reading struck out."""
    step = 1 if repair.kind == "missed" else -1
    if burned > repair.position or (burned == repair.position and repair.kind == "missed"):
        burned += step
    if replacement and replacement > repair.position:  # a card that was missed just there is the replacement itself
        replacement += step
    return burned, replacement


class DealProgress(NamedTuple):
    """Where a round stands, as far as the deck is concerned."""

    custody: Custody
    at_stake: bool
    takes_cards: bool  # a card that leaves the deck now is this round's
    cards_to_come: bool  # the deal has begun, and may yet need a card
    untouched: bool  # the deal has begun, and no player has acted
    revealed: bool  # the service may have shown a card
    played_out: bool  # the round has had all its cards, so the rest of the deck is its stub
    cards_due: int  # how many should have left the deck
    most_cards: int  # how many may have left the deck, for when no shoe can say
    stub_size: int
    entered: Cards  # the face-up cards that the dealer has entered, once the round is played out

    def found_in_stub(self, cards: Sequence[Card]) -> list[Card]:
        """Gives those of a hand's cards that were counted in this round's stub.

        A card is found only once, or a stub that was misread would hold the table however often it was resumed.
        """
        stub = self.custody.counted_stub
        if len(stub) != self.stub_size:  # the draw has changed since the count
            return []
        return [card for card in cards if card in stub and card not in self.custody.disputed]


def begin(sources: Sources, carried: Json | None) -> Custody:
    if not carried:
        return Custody((), sources, sources.shoe)
    return Custody(
        (),
        sources,
        sources.shoe,
        next_order=tuple(carried["order"]) if sources.order else (),
        next_order_doubted=carried.get("order_doubted", False),
        strays=tuple(carried["strays"]) if sources.shoe else (),
        uncounted=carried["uncounted"],
        last_stub=carried["stub"],
    )


def agree(cards: Cards, order: Cards) -> bool:
    return all(card in (UNKNOWN, due) for card, due in zip(cards, order, strict=False))


def repeats(cards: Cards) -> list[Card]:
    return sorted({card for card in cards if card != UNKNOWN and cards.count(card) > 1})


def undisputed(cards: Cards, order: Cards) -> Cards:
    """Gives the deck with `??` for any card that was read against the order, or at two positions.

    So a supervisor can always resume, and whether they can tells them nothing.
    """
    if order:
        if agree(cards, order):
            return order
        return tuple(card if card == due else UNKNOWN for card, due in zip(cards, order, strict=False))
    if len(set(cards)) == len(cards):
        return cards
    return tuple(card if cards.count(card) == 1 else UNKNOWN for card in cards)
