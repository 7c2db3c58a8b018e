"""Turns the shapes that earlier releases stored into today's, so that no other code meets them.

This happens as an event is read, after its hash has been checked. What is stored never changes.
"""

from collections.abc import Callable
from typing import NamedTuple

from service.games.game import Json


class StoredEvent(NamedTuple):
    """An event in the plain form that the ledger keeps."""

    type: str
    data: Json
    sealed: Json | None = None


UPGRADES: dict[str, Callable[[StoredEvent], StoredEvent]] = {}
"""By the type as stored. Each takes any version of that event, and gives today's."""
