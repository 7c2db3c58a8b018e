"""Daily figures that the venue gives for tables or days that Pitwatch did not run.

They are events on the venue's chain, which only a bundle of the whole venue carries. They count only in comparisons,
and never in a return.
"""

from collections.abc import Iterable, Sequence
from datetime import date
from typing import NamedTuple

from service.games.money import Money
from service.ledger.entry import VENUE, Draft, Entry
from service.ledger.ledger import Ledger

FIGURES_GIVEN = "daily_figures_given"


class GivenDay(NamedTuple):
    table: str
    day: date
    drop: Money
    win: Money
    minutes: int
    expected: Money | None


def given_in(entries: Iterable[Entry]) -> dict[tuple[str, date], GivenDay]:
    """By table, in capitals, and day. A day that was given twice stands as it was given last."""
    known: dict[tuple[str, date], GivenDay] = {}
    for data in (entry.data for entry in entries):
        if data.get("replaces_all"):
            known.clear()
        days = (GivenDay(**row | {"day": date.fromisoformat(row["day"])}) for row in data["days"])
        known |= {(given.table.upper(), given.day): given for given in days}
    return known


def give_figures(
    ledger: Ledger, name: str, days: Sequence[GivenDay], by: str = "", *, replace_all: bool = False
) -> int:
    """Records those that are new or different, and says how many they were."""
    with ledger.transaction():
        known = set(given_in(ledger.entries(FIGURES_GIVEN)).values())
        new = [given._asdict() for given in days if given not in known]
        if replace_all and known - set(days):
            whole = {"file": name, "days": [given._asdict() for given in days], "replaces_all": True}
            ledger.append(VENUE, [Draft(FIGURES_GIVEN, whole)], by)
        elif new:
            ledger.append(VENUE, [Draft(FIGURES_GIVEN, {"file": name, "days": new})], by)
    return len(new)
