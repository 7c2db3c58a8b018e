"""What went other than by the book. Each register counts everything, and keeps its first entries for printing."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from service.basics.formatting import duration, money
from service.evidence.history import History
from service.evidence.played import PlayedRound
from service.evidence.snapshot import Venue
from service.games.game import Json
from service.ledger.closed import ClosedRound
from service.ledger.entry import Entry
from service.reports.alerts import Alerts

MOST_LISTED = 300


class Item(NamedTuple):
    venue: str
    table: str
    round: int | None
    time_ms: int | None
    details: tuple[str, ...]


@dataclass
class Register:
    count: int = 0
    items: list[Item] = field(default_factory=list)

    def add(self, item: Item) -> None:
        self.count += 1
        if len(self.items) < MOST_LISTED:
            self.items.append(item)


def _item(venue: Venue, entry: Entry, *details: str) -> Item:
    return Item(venue.name, entry.chain, entry.round, entry.time_ms, details)


def _by(entry: Entry) -> str:
    return entry.supervisor or entry.actor


class Registers:
    def __init__(self, history: History) -> None:
        self._history, self._alerts = history, Alerts(history)
        self.voids, self.corrections, self.disputes, self.alerts, self.outages = (Register() for _ in range(5))
        self.alert_kinds: dict[str, Counter[bool]] = defaultdict(Counter)  # by whether they were acknowledged
        self.offline_ms = 0

    def add_closed(self, venue: Venue, closed: ClosedRound) -> None:
        self._alerts.add_closed(venue, closed)
        record = closed.record
        if voided := _voided(
            record["status"] == "void", [s["seat"] for s in record["seats"] if s["outcome"] == "void"]
        ):
            reasons = [
                record["reason"],
                *(each["reason"] for each in record["corrections"] if each.get("void")),
            ]
            details = (closed.dealer, voided, reasons[-1] or "")
            self.voids.add(Item(venue.name, closed.table, closed.number, closed.played_ms, details))
        for entry in closed.corrections:
            correction = entry.data["record"]["corrections"][-1]
            changes = ["Made void."] * bool(correction.get("void")) + [_account(seat) for seat in correction["seats"]]
            self.corrections.add(_item(venue, entry, _by(entry), correction["reason"], " ".join(changes)))

    def add_from_sheet(self, played: PlayedRound) -> None:
        """A sheet does not say who made a correction, when, or why a round was void."""
        place = (played.venue, played.table, played.number, played.time_ms)
        if voided := _voided(played.void, [hand.seat for hand in played.hands if hand.settlement.outcome == "void"]):
            self.voids.add(Item(*place, (played.dealer, voided, "")))
        if played.correction:
            self.corrections.add(Item(*place, ("", played.correction, "")))

    def add_entries(self) -> None:
        """Once every round has been added."""
        for venue, entry in self._history.round_entries("dispute_noted"):
            self.disputes.add(_item(venue, entry, _by(entry), entry.data["note"]))
        for venue, entry, table, number, answer in self._alerts:
            data = entry.data
            self.alert_kinds[data["kind"]][answer is not None] += 1
            answered = f"{answer.actor}: {answer.data['note']}" if answer else "No"
            self.alerts.add(Item(venue.name, table or "", number, entry.time_ms, (data["message"], answered)))
        self._add_outages()

    def _add_outages(self) -> None:
        offline: dict[tuple[str, str, str, object], tuple[Venue, Entry]] = {}
        for venue, entry in self._history.entries("device_changed"):
            data = entry.data
            device = (venue.id, entry.chain, data["driver"], data.get("device"))
            if not data["online"]:
                offline.setdefault(device, (venue, entry))
            elif device in offline:
                _, lost = offline.pop(device)
                length_ms = max(0, entry.time_ms - lost.time_ms)
                self.offline_ms += length_ms
                self.outages.add(_item(venue, lost, data["driver"], duration(length_ms)))
        for venue, lost in offline.values():
            self.outages.add(_item(venue, lost, lost.data["driver"], "not back in this period"))


def _voided(whole_round: bool, seats: list[int]) -> str:
    return "The round" if whole_round else ", ".join(f"Seat {seat}" for seat in seats)


def _account(seat: Json) -> str:
    parts = [f"Seat {seat['seat']} netted {money(seat['paid'])} and was due {money(seat['due'])}"]
    parts += (f"{money(seat[way])} {way}" for way in ("repaid", "recovered", "written_off") if seat[way])
    return "; ".join(parts).replace("_", " ") + "."
