"""What went other than by the book. Each register counts everything, and keeps its first entries for printing."""

from dataclasses import dataclass, field
from typing import NamedTuple

from service.evidence.journal.words import seats_after
from service.evidence.played import PlayedRound
from service.games.money import Money
from service.games.shapes import is_for_money, is_withdrawn
from service.journal.rounds import money_by_seat
from service.ledger.closed import ClosedRound
from service.ledger.events.rounds import RoundCorrected

MOST_LISTED = 300


class RegisterItem(NamedTuple):
    table: str
    round: int | None
    time_ms: int | None
    details: tuple[str, ...]
    venue: str = ""


@dataclass
class Register:
    """A count of incidents of one kind, with the first of them."""

    count: int = 0
    items: list[RegisterItem] = field(default_factory=list)

    def add(self, item: RegisterItem) -> None:
        self.count += 1
        if len(self.items) < MOST_LISTED:
            self.items.append(item)

    def take(self, other: "Register", venue: str) -> None:
        self.count += other.count
        self.items += (item._replace(venue=venue) for item in other.items[: MOST_LISTED - len(self.items)])


@dataclass(slots=True)
class DealerErrors:
    """One dealer's rounds, of every game."""

    rounds: int = 0
    faulty: int = 0  # corrected, void or with a dead hand
    corrected: int = 0
    void: int = 0
    dead_hands: int = 0
    mispaid: Money = 0  # either way

    def add(self, other: "DealerErrors") -> None:
        for name in self.__slots__:
            setattr(self, name, getattr(self, name) + getattr(other, name))


@dataclass
class DayErrors:
    """The voids, dead hands and corrections of one table's day."""

    dealers: dict[str, DealerErrors] = field(default_factory=dict)
    voids: Register = field(default_factory=Register)  # whole rounds, and rounds with a dead hand
    corrections: Register = field(default_factory=Register)

    def add_closed(self, closed: ClosedRound) -> None:
        record = closed.record
        dead = [seat["seat"] for seat in record["seats"] if seat["outcome"] == "void"]
        void = record["status"] == "void" or 0 < len(dead) == len(record["seats"])
        reasons = [record["reason"], *(each["reason"] for each in record["corrections"] if each.get("void"))]
        place = RegisterItem(closed.table, closed.number, closed.played_ms, (closed.dealer,))
        dealing = self._dealt(place, void, dead, reasons[-1] or "", bool(closed.corrections))
        if closed.corrections and is_for_money(record):
            dealing.mispaid += sum(abs(seat.mispaid) for seat in money_by_seat(closed).values())
        self.list_corrections(closed)

    def list_corrections(self, closed: ClosedRound) -> None:
        """Puts a round's corrections in the register, and counts them against nobody."""
        for entry in closed.corrections:
            record = entry.read(RoundCorrected).record
            correction = record["corrections"][-1]
            changes = []
            if correction.get("void"):
                changes.append("Withdrawn." if is_withdrawn(record) else "Made void.")
            changes += seats_after(closed, entry)
            details = closed.dealer, entry.supervisor or entry.actor, correction["reason"], " ".join(changes)
            self.corrections.add(RegisterItem(closed.table, closed.number, entry.time_ms, details))

    def add_from_sheet(self, played: PlayedRound) -> None:
        """Adds a sheet's round, which does not say who made a correction, when, or why a round was void."""
        dead = [hand.seat for hand in played.hands if hand.settlement.outcome == "void"]
        place = RegisterItem(played.table, played.number, played.time_ms, (played.dealer,))
        self._dealt(place, played.void or len(dead) == len(played.hands), dead, "", bool(played.correction))
        if played.correction:
            self.corrections.add(place._replace(details=(played.dealer, "", played.correction, "")))

    def _dealt(self, place: RegisterItem, void: bool, dead: list[int], reason: str, corrected: bool) -> DealerErrors:
        (dealer,) = place.details
        dealing = self.dealers.setdefault(dealer, DealerErrors())
        dealing.rounds += 1
        if void or dead or corrected:
            dealing.add(
                DealerErrors(faulty=1, corrected=int(corrected), void=int(void), dead_hands=0 if void else len(dead))
            )
        if void or dead:
            what = "The round" if void else ", ".join(f"Seat {seat}" for seat in dead)
            self.voids.add(place._replace(details=(dealer, what, reason)))
        return dealing
