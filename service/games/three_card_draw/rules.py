"""A table's settings, and the wagers that they allow."""

from typing import NamedTuple

from service.games.money import Money

SEATS = 7


class Wager(NamedTuple):
    ante: Money
    first3: Money
