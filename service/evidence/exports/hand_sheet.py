"""The hand sheet of recorded Three Card Draw rounds. It holds all that `settle` and `report` need, paytables too."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from service.basics.clock import utc_text
from service.evidence.records import GAME
from service.evidence.sheets.columns import Cells
from service.evidence.sheets.printing import amount_text, pays_text
from service.evidence.sheets.values import guard_text
from service.evidence.snapshot import Venue
from service.games.shapes import Fields
from service.ledger.closed import ClosedRound

Rounds = Iterable[tuple[Venue, ClosedRound]]

COLUMNS = [name for name in Cells._fields if name != "date"]


def csv_rows(rounds: Rounds, as_of: int) -> Iterator[Sequence[str]]:
    yield COLUMNS
    yield from hand_rows(rounds, as_of, guard_text)


def hand_rows(rounds: Rounds, as_of: int, typed: Callable[[str], str]) -> Iterator[Sequence[str]]:
    """One row for each seat, in the order of COLUMNS. All that a person typed passes through `typed`."""
    for venue, closed in rounds:
        if closed.game == GAME:
            yield from _rows(venue, closed, str(as_of), typed)


def _rows(venue: Venue, closed: ClosedRound, as_of: str, typed: Callable[[str], str]) -> Iterator[Sequence[str]]:
    record: Fields = closed.record
    pays = closed.rules["paytables"]
    where = (closed.table, str(closed.number), utc_text(closed.played_ms), typed(closed.dealer))
    dealer_cards = " ".join(record["dealer_cards"])
    terms = (
        record["source"],
        typed(venue.name),
        venue.id,
        str(closed.epoch),
        venue.calendar.gaming_day(closed.played_ms).isoformat(),
        closed.mode,
        venue.currency,
        pays_text(pays["first3"]),
        pays_text(pays["bonus"]),
        pays["first3_on"],
        record["deal"],
        typed(record["reason"] or ""),
        typed(" | ".join(correction["reason"] for correction in record["corrections"])),
        as_of,
    )
    for seat in record["seats"]:
        number = str(seat["seat"])
        yield (
            *where,
            number,
            typed(closed.players.get(number, "")),
            amount_text(seat["ante"]),
            amount_text(seat["first3"]),
            " ".join(seat["cards"]),
            seat["decision"] or "",
            seat["discard"] or "",
            seat["drawn"] or "",
            dealer_cards,
            seat["outcome"],
            amount_text(seat["ante_net"]),
            amount_text(seat["play_net"]),
            amount_text(seat["bonus_net"]),
            amount_text(seat["first3_net"]),
            amount_text(seat["net"]),
            amount_text(seat["paid_net"]),
            " ".join(seat["final"] or ()),
            seat["discard_asked"],
            *terms,
        )
