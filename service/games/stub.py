"""Counting the stub, in any game: when the dealer is reminded, and what the count should come to."""

from typing import Annotated

from pydantic import Field, Strict

from service.games.cards import DECK
from service.games.observations import Fault, Sources

CountEvery = Annotated[int, Strict(), Field(ge=0, le=1000)]
"""Rounds between reminders; 0 is never."""


def reminder_is_due(every: int, uncounted: int, sources: Sources) -> bool:
    """A shuffler counts the deck itself."""
    return not sources.deck_count and 0 < every <= uncounted


def count_due(count: int, stub_size: int, between_rounds: bool) -> int:
    """Between rounds the dealer may have gathered the cards, and be counting them all."""
    return len(DECK) if between_rounds and count > (stub_size + len(DECK)) / 2 else stub_size


def count_fault(count: int, due: int) -> Fault | None:
    message = f"{count} cards were counted, and there should be {due}."
    return None if count == due else Fault("short_deck" if count < due else "long_deck", message)
