"""A selection's registers: the slips in its rounds, and the disputes, alerts and outages that go with them."""

from collections import Counter, defaultdict

from service.basics.formatting import duration
from service.evidence.history import History
from service.evidence.snapshot import Snapshot, Venue
from service.ledger.entry import Entry
from service.ledger.events.notes import DisputeNoted
from service.ledger.notes import Notes, permanent_note
from service.ledger.round_filter import RoundFilter
from service.reports.figures.alerts import Rounds, alerts_of, entries_about
from service.reports.figures.by_game import NameAtVenue
from service.reports.figures.reading import Days
from service.reports.figures.registers import MOST_LISTED, DealerErrors, Register, RegisterItem


def _item(venue: Venue, entry: Entry, *details: str) -> RegisterItem:
    return RegisterItem(entry.chain, entry.round, entry.time_ms, details, venue.name)


class _NoteReader:
    """Reads notes from the personal file of each venue whose ledger is at hand. A bundle comes without one."""

    def __init__(self, history: History) -> None:
        records = [source.events for source in history.sources]
        self._notes = {each.venue.id: Notes(each.ledger) for each in records if isinstance(each, Snapshot)}

    def text(self, venue: Venue, entry: Entry) -> str:
        notes = self._notes.get(venue.id)
        return notes.text(entry) if notes else permanent_note(entry)


class Incidents:
    def __init__(self, history: History, days: Days) -> None:
        self.voids, self.corrections, self.disputes, self.alerts, self.outages = (Register() for _ in range(5))
        self.dealers: dict[NameAtVenue, DealerErrors] = defaultdict(DealerErrors)
        self.dealing = DealerErrors()
        self.alert_kinds: dict[str, Counter[bool]] = defaultdict(Counter)  # by whether they were acknowledged
        self.offline_ms = 0
        rounds: Rounds = defaultdict(set)
        for place, day in days.items():
            rounds[place[:2]].update([result.number for result in day.results])
            self.voids.take(day.errors.voids, place.venue)
            self.corrections.take(day.errors.corrections, place.venue)
            for dealer, dealing in day.errors.dealers.items():
                self.dealers[place.venue, dealer].add(dealing)
                self.dealing.add(dealing)
        self._add_disputes_and_alerts(history, rounds)
        self._add_outages(history)

    def _add_disputes_and_alerts(self, history: History, rounds: Rounds) -> None:
        notes = _NoteReader(history)
        for venue, entry in entries_about(history, rounds, DisputeNoted.type):
            note = notes.text(venue, entry) or "Kept at the venue. A bundle holds no notes."
            self.disputes.add(_item(venue, entry, entry.supervisor or entry.actor, note))
        for venue, entry, table, number, answer in alerts_of(history, rounds):
            data = entry.data
            self.alert_kinds[data["kind"]][answer is not None] += 1
            answered = "No"
            if answer:
                is_listed = len(self.alerts.items) < MOST_LISTED
                note = notes.text(venue, answer) if is_listed else ""
                answered = f"{answer.actor}: {note}" if note else f"By {answer.actor}"
            self.alerts.add(RegisterItem(table or "", number, entry.time_ms, (data["message"], answered), venue.name))

    def _add_outages(self, history: History) -> None:
        """One that began before these days counts only if it ended, since the device may have been taken away."""
        offline: dict[tuple[str, str, str, object], tuple[Venue, Entry, list[RoundFilter]]] = {}
        for venue, entry, bounds in history.entries_of_any_day("device_changed"):
            data = entry.data
            device = (venue.id, entry.chain, data["driver"], data.get("device"))
            if not data["online"]:
                offline.setdefault(device, (venue, entry, bounds))
            elif device in offline:
                _, lost, _ = offline.pop(device)
                if any(each.overlaps(lost.time_ms, entry.time_ms) for each in bounds):
                    length_ms = max(0, entry.time_ms - lost.time_ms)
                    self.offline_ms += length_ms
                    self.outages.add(_item(venue, lost, data["driver"], duration(length_ms)))
        for venue, lost, bounds in offline.values():
            if any(each.has_time(lost.time_ms) for each in bounds):
                self.outages.add(_item(venue, lost, lost.data["driver"], "not back"))
