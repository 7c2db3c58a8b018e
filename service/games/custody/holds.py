"""Holding the table. No message here names a card, or depends on a face-down one."""

from collections.abc import Sequence

from service.games.alerts import AlertKind, AlertRaised
from service.games.cards import Card
from service.games.custody.events import TableHeld
from service.games.custody.state import Cards, Custody
from service.games.game import Event
from service.games.observations import Place


def hold(custody: Custody, held: TableHeld) -> list[Event]:
    """Gives the hold, unless one as grave is in force. So the first cause stays on the tablet."""
    if custody.hold and (custody.hold.needs_supervisor or not held.needs_supervisor):
        return []
    return [held]


def hold_and_alert(
    custody: Custody,
    kind: AlertKind,
    message: str,
    place: Place | None = None,
    after_round: str | None = None,
    *,
    position: int | None = None,
    cards: Cards = (),
) -> list[Event]:
    """Gives a hold that needs a supervisor, and its alert. `cards` are those that were entered or seen at `place`."""
    held = TableHeld(
        kind.value, message, needs_supervisor=True, position=position, seat=place if cards else None, cards=cards
    )
    seat = place if isinstance(place, int) else None
    return [*hold(custody, held), AlertRaised(kind, message, seat=seat, after_round=after_round)]


def hold_for_stub_card(custody: Custody, place: Place, twice: Sequence[Card]) -> list[Event]:
    """Gives the hold for cards that were entered in a round played by hand, and were counted in its stub.

    Where devices read the deal, a game holds in its usual words instead, which do not tell the stub from a folded hand.
    """
    message = f"A card that was entered for {name_of(place)} was counted in the stub."
    detail = f"Found twice: {' '.join(twice)}."
    return hold_and_alert(custody, AlertKind.DUPLICATE_CARD, message, place, detail, cards=tuple(twice))


def name_of(place: Place) -> str:
    return "the dealer" if place == "dealer" else f"seat {place}"
