"""Daily figures that the venue gives for tables or days that Pitwatch did not run.

They are events on the venue's chain, which only a bundle of the whole venue carries. They count only in comparisons,
and never in a return.
"""

from collections.abc import Iterable, Sequence
from datetime import date

from service.ledger.entry import VENUE, Entry
from service.ledger.events.reporting import DailyFiguresGiven, GivenDay
from service.ledger.ledger import Ledger


def given_in(entries: Iterable[Entry]) -> dict[tuple[str, date], GivenDay]:
    """Gives the figures by table, in capitals, and day. A day that was given twice stands as it was given last."""
    known: dict[tuple[str, date], GivenDay] = {}
    for entry in entries:
        figures = entry.read(DailyFiguresGiven)
        if figures.replaces_all:
            known.clear()
        known |= {(given.table.upper(), given.day): given for given in figures.days}
    return known


def give_figures(
    ledger: Ledger, name: str, days: Sequence[GivenDay], by: str = "", *, replace_all: bool = False
) -> int:
    """Records the days that are new or different, and says how many they were."""
    with ledger.transaction():
        known = set(given_in(ledger.entries(DailyFiguresGiven.type)).values())
        new = tuple(given for given in days if given not in known)
        if replace_all and known - set(days):
            ledger.append(VENUE, [DailyFiguresGiven(name, tuple(days), replaces_all=True)], by)
        elif new:
            ledger.append(VENUE, [DailyFiguresGiven(name, new)], by)
    return len(new)
