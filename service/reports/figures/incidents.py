"""A selection's registers: the errors in its rounds, and the disputes, alerts and outages that go with them."""

from collections import Counter, defaultdict

from service.basics.formatting import duration
from service.evidence.history import History
from service.evidence.snapshot import Snapshot, Venue
from service.games.alerts import AlertRaised
from service.ledger.entry import Entry
from service.ledger.events.notes import DisputeNoted
from service.ledger.events.table import DeviceChanged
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
        self.voids = Register()
        self.corrections = Register()
        self.disputes = Register()
        self.alerts = Register()
        self.outages = Register()
        self.dealers: dict[NameAtVenue, DealerErrors] = defaultdict(DealerErrors)
        self.dealing = DealerErrors()
        self.alert_kinds: dict[str, Counter[bool]] = defaultdict(Counter)  # by whether they were acknowledged
        self.offline_ms = 0
        rounds: Rounds = defaultdict(set)
        for place, day in days.items():
            rounds[place[:2]].update([result.number for result in day.results])
            rounds[place[:2]].update([number for each in day.withdrawn for number in each.numbers])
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
            alert = entry.read(AlertRaised)
            self.alert_kinds[alert.kind][answer is not None] += 1
            answered = "No"
            if answer:
                is_listed = len(self.alerts.items) < MOST_LISTED
                note = notes.text(venue, answer) if is_listed else ""
                answered = f"{answer.actor}: {note}" if note else f"By {answer.actor}"
            self.alerts.add(RegisterItem(table or "", number, entry.time_ms, (alert.message, answered), venue.name))

    def _add_outages(self, history: History) -> None:
        """Adds the outages. One from before these days counts only if it ended, as the device may be gone for good."""
        offline: dict[tuple[str, str, str, int], tuple[Venue, Entry, list[RoundFilter]]] = {}
        for venue, entry, bounds in history.entries_of_any_day(DeviceChanged.type):
            change = entry.read(DeviceChanged)
            device = (venue.id, entry.chain, change.driver, change.device)
            if not change.online:
                offline.setdefault(device, (venue, entry, bounds))
            elif device in offline:
                _, lost, _ = offline.pop(device)
                if any(each.overlaps(lost.time_ms, entry.time_ms) for each in bounds):
                    length_ms = max(0, entry.time_ms - lost.time_ms)
                    self.offline_ms += length_ms
                    self.outages.add(_item(venue, lost, change.driver, duration(length_ms)))
        for venue, lost, bounds in offline.values():
            if any(each.has_time(lost.time_ms) for each in bounds):
                self.outages.add(_item(venue, lost, lost.read(DeviceChanged).driver, "not back"))
