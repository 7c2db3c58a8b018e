"""What every game played against the house tells about its money, whatever its cards and rules.

A finished round gives one line for each wager at each seat. Money reports read nothing else:

    WagerLine(seat=3, wager="ante", stake=1000, net=1000)
    WagerLine(seat=3, wager="first3", stake=500, net=-500)

A game may also have an analysis, which knows its odds. See `service/odds/analysis.py`.
"""

from typing import Literal, NamedTuple

from msgspec import Struct

from service.games.money import Money

CAP = "cap"
"""The `wager` of a line for what a table's cap kept back from a seat's win. Its stake is 0 and its net is negative."""


class WagerLine(Struct, frozen=True, gc=False):
    """One seat's result on one wager. A seat's lines add up to its `staked` and its `net` in the record."""

    seat: int
    wager: str
    stake: Money
    net: Money  # the player's gain or loss


class WagerTitle(NamedTuple):
    """How one of a game's wagers is shown in reports."""

    name: str  # the `wager` of its lines
    title: str
    short_title: str
    kind: Literal["main", "side", "bonus"] = "main"  # a bonus is paid on another wager's stake, and has none of its own
    has_paytable: bool = False  # its pay follows from the hand, so a round's page lists it apart
