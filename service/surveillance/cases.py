"""Cases, for alerts and disputes alike. They are a fold over the venue's chain, which holds no word that anyone typed:
notes, attachments and their names are in the personal file, and erasing one leaves its hash.

Staff whom a case names must not learn that it exists. So to them it is refused exactly as a missing one is, it stands
in the way of nothing that they do, and numbers are drawn at random, since a gap in a series would show.
"""

import secrets
import threading
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Annotated, Literal, NamedTuple

from msgspec.structs import asdict
from pydantic import Field, Strict

from service.basics.formatting import listed
from service.evidence.selection import EventId
from service.games.alerts import AlertRaised
from service.games.game import Json, Model, Refusal
from service.games.money import MOST
from service.ledger.audience import THE_OFFICE, Audience, Reader, case_audience_after, may_see, reader_of
from service.ledger.entry import VENUE, Entry
from service.ledger.events.cases import CaseAttached, CaseChanged, CaseErased, CaseEvent, CaseNoted, CaseOpened
from service.ledger.events.rounds import RoundOpened
from service.ledger.ledger import Ledger
from service.ledger.notes import require_right_to_erase
from service.ledger.once import is_recent, is_retyped, unused_receipt
from service.ledger.people import PIT, WATCHERS, People, Person
from service.ledger.personal import PersonalDocument, PersonalFile
from service.tables.commands import Pseudonym, RoundNumber

CASE_EVENTS = (CaseOpened.type, CaseChanged.type, CaseNoted.type, CaseAttached.type, CaseErased.type)
MOST_ROUNDS = 200
MOST_ATTACHMENTS = 50
LARGEST_ATTACHMENT_BYTES = 10 * 2**20
_FOLDER_PREFIX = "case "
_NUMBERS = range(100_000, 1_000_000)

Name = Annotated[str, Field(max_length=200)]
Outcome = Literal["cheating", "mistake", "paid", "refused", "nothing_found", "referred"]
OUTCOMES: dict[Outcome, str] = {
    "cheating": "Cheating found",
    "mistake": "Honest mistake",
    "paid": "Settled for the player",
    "refused": "Settled for the house",
    "nothing_found": "Nothing found",
    "referred": "Referred to the regulator or the police",
}


class CaseDetails(Model):
    """What a case is about, who owns it, and how it ended."""

    kind: Literal["alert", "dispute", "other"] = "other"
    rounds: Annotated[tuple[tuple[Name, RoundNumber], ...], Field(max_length=MOST_ROUNDS)] = ()
    seat: Annotated[int, Strict(), Field(ge=1, le=99)] | None = None
    amount: Annotated[int, Strict(), Field(ge=0, le=MOST)] | None = None
    players: Annotated[tuple[Annotated[Pseudonym, Field(min_length=1)], ...], Field(max_length=20)] = ()
    staff: Annotated[tuple[Name, ...], Field(max_length=20)] = ()
    alerts: Annotated[tuple[EventId, ...], Field(max_length=50)] = ()
    owner: Name = ""
    outcome: Outcome | None = None  # a case is open until it has one


class Attachment(NamedTuple):
    name: str
    content: bytes


def folder_of_case(number: int) -> str:
    return f"{_FOLDER_PREFIX}{number}"


@dataclass
class Case:
    """A case as it is now, with the entries that made it so."""

    number: int
    details: CaseDetails
    entries: list[Entry] = field(default_factory=list)
    audience: Audience = THE_OFFICE

    @property
    def folder(self) -> str:
        """The personal file's folder for its notes and attachments."""
        return folder_of_case(self.number)

    @property
    def is_open(self) -> bool:
        return self.details.outcome is None

    @property
    def opening(self) -> Entry:
        return self.entries[0]

    @property
    def first_note(self) -> Entry:
        """The note with which it was opened."""
        return self.entries[1]

    @property
    def version(self) -> int:
        """The id of the entry that last set its details."""
        return max(entry.id for entry in self.entries if entry.type in (CaseOpened.type, CaseChanged.type))

    @property
    def erasures(self) -> dict[int, Entry]:
        """Each erasure, by the id of the note or attachment that it erased."""
        return {entry.read(CaseErased).item: entry for entry in self.entries if entry.type == CaseErased.type}

    def items(self, *classes: type[CaseNoted | CaseAttached]) -> dict[int, Entry]:
        """Gives the notes or attachments that have not been erased, by id."""
        types = [event_class.type for event_class in classes]
        erased = self.erasures
        return {entry.id: entry for entry in self.entries if entry.type in types and entry.id not in erased}


class Cases:
    """Reads and changes the cases of one ledger. Each change acts once for its `request_id`."""

    def __init__(self, ledger: Ledger, personal: PersonalFile) -> None:
        self.personal = personal
        self._ledger = ledger
        self._people = People(ledger.store)
        self._cases: dict[int, Case] = {}
        self._read_to = 0
        self._lock = threading.RLock()

    def all(self) -> list[Case]:
        """Gives every case, newest first. Whatever a person is shown or told must come from `visible_to`."""
        with self._lock:
            last = self._ledger.last_id()
            for entry in self._ledger.entries(*CASE_EVENTS, after=self._read_to, as_of=last):
                self._apply(entry)
            self._read_to = last
            return list(reversed(self._cases.values()))

    def visible_to(self, reader: Reader) -> list[Case]:
        """Gives the cases that a reader may see, newest first."""
        return [case for case in self.all() if may_see(reader, case.audience)]

    def numbered(self, number: int, reader: Reader) -> Case:
        """Gives a case. One that the reader may not see is refused just as a missing one is."""
        for case in self.visible_to(reader):
            if case.number == number:
                return case
        raise Refusal("no_such_case", f"There is no case {number} that you may see.")

    def may_change(self, case: Case, by: Person) -> bool:
        """Whether a person may change a case's details. The pit may not if surveillance owns the case."""
        return by.role == "surveillance" or (by.role in PIT and self._login(case.details.owner).role != "surveillance")

    def open(self, request_id: str, details: CaseDetails, note: str, by: Person) -> int:
        """Opens a case with its first note, and gives its number."""
        document = self.personal.salted_text(note, request_id)
        with self._lock:
            cases = self.all()
            receipt = unused_receipt(self._ledger, request_id, CaseOpened.type, details.model_dump(), document.digest)
            if not receipt:
                return next(case.number for case in cases if case.first_note.read(CaseNoted).sha256 == document.digest)
            open_cases = [case for case in self.visible_to(self._reader(by)) if case.is_open]
            for other in open_cases:
                if set(other.details.alerts) & set(details.alerts):
                    raise Refusal("case_exists", f"Case {other.number} is open for this alert already.")
            checked = self._checked(details.model_copy(update={"outcome": None}), CaseDetails(), by)
            self._require_free_to_run(checked, THE_OFFICE, by)
            for other in open_cases:
                if other.details == checked and self._repeats(note, other, other.first_note, by):
                    raise Refusal("case_exists", f"You have opened this case already. It is case {other.number}.")
            case = Case(self._unused_number(), checked)
            self.personal.keep(case.folder, document)
            events = [CaseOpened(case.number, checked.model_dump()), CaseNoted(case.number, document.digest)]
            self._ledger.append(VENUE, events, by.name, receipt=receipt)
            return case.number

    def change(self, request_id: str, number: int, seen: int, changes: Json, note: str, by: Person) -> None:
        """Changes the details of the version `seen`. Closing a case and opening it again are changes of outcome."""
        notes = [self.personal.salted_text(note, request_id)] if note else []
        digests = [document.digest for document in notes]
        with self._lock:
            receipt = unused_receipt(self._ledger, request_id, CaseChanged.type, number, changes, digests)
            if not receipt:
                return
            case = self.numbered(number, self._reader(by))
            if case.version != seen:
                raise Refusal("case_changed", "Someone has just changed this case. Look at it, then try again.")
            opens_again = "outcome" in changes and changes["outcome"] is None
            if not opens_again:
                _require_open(case)
            if not self.may_change(case, by):
                raise Refusal("wrong_role", "Surveillance owns this case. You can add notes and attachments to it.")
            was = case.details.model_dump()
            checked = self._checked(CaseDetails.model_validate(was | changes), case.details, by)
            changed = {name: value for name, value in checked.model_dump().items() if value != was[name]}
            if "staff" in changed or "owner" in changed:
                self._require_free_to_run(checked, case.audience, by)
            if note and not changed:
                self._require_new_note(note, case, by)
            self.personal.keep(case.folder, *notes)
            events: list[CaseEvent] = [CaseChanged(number, changed)] if changed else []
            events += [CaseNoted(number, digest) for digest in digests]
            self._ledger.append(VENUE, events, by.name, receipt=receipt)

    def note(self, request_id: str, number: int, note: str, by: Person) -> None:
        document = self.personal.salted_text(note, request_id)
        self._add(request_id, CaseNoted(number, document.digest), [document], by, note)

    def attach(self, request_id: str, number: int, name: str, content: bytes, by: Person) -> None:
        file = PersonalDocument(content)
        file_name = self.personal.salted_text(name, request_id)
        event = CaseAttached(number, file.digest, file_name.digest, len(content))
        self._add(request_id, event, [file, file_name], by)

    def erase(self, request_id: str, number: int, item: int, by: Person) -> None:
        """Erases a note or an attachment. The case may be closed, since that is when erasure is usually asked for."""
        with self._lock:
            reader = self._reader(by)
            case = self.numbered(number, reader)
            if receipt := unused_receipt(self._ledger, request_id, CaseErased.type, number, item):
                entry = case.items(CaseNoted, CaseAttached).get(item)
                if not entry:
                    raise Refusal("no_such_item", "That is not in this case, or has been erased already.")
                require_right_to_erase(by, entry.actor)
                self._ledger.append(VENUE, [CaseErased(number, item)], by.name, receipt=receipt)
            self.finish_erasing(self.numbered(number, reader))

    def attachment(self, case: Case, item: int) -> Attachment | None:
        """Gives an attachment, or None if it is erased or is missing from the personal file."""
        entry = case.items(CaseAttached).get(item)
        if not entry:
            return None
        attached = entry.read(CaseAttached)
        name = self.personal.text(case.folder, attached.name)
        content = self.personal.content(case.folder, attached.sha256)
        return Attachment(name, content) if name and content else None

    def finish_erasing(self, *cases: Case) -> None:
        """Erases what the ledger says is erased. The personal file may have failed then, or been restored since."""
        for case in cases:
            erasures = case.erasures
            erased = digests_of(entry for entry in case.entries if entry.id in erasures)
            kept = digests_of(case.items(CaseNoted, CaseAttached).values())
            if erased - kept:
                self.personal.erase(case.folder, erased - kept)

    def erase_strays(self) -> None:
        """Erases the notes and attachments that no case points to, as after a restore."""
        with self._lock:  # under which a document is kept before its event is stored
            strays = {place for place in self.personal.documents() if place[0].startswith(_FOLDER_PREFIX)}
            for case in self.all():
                strays -= {(case.folder, digest) for digest in digests_of(case.entries)}
            if strays:
                self.personal.forget(documents=strays)

    def _add(
        self,
        request_id: str,
        event: CaseNoted | CaseAttached,
        documents: list[PersonalDocument],
        by: Person,
        note: str = "",
    ) -> None:
        """Adds a note or an attachment to an open case."""
        fields = asdict(event)
        number = fields.pop("case")
        with self._lock:
            receipt = unused_receipt(self._ledger, request_id, event.type, number, fields)
            if not receipt:
                return
            case = self.numbered(number, self._reader(by))
            _require_open(case)
            if note:
                self._require_new_note(note, case, by)
            attachments = case.items(CaseAttached).values()
            if event.sha256 in digests_of(attachments):
                raise Refusal("attached_already", "That file is in this case already.")
            if isinstance(event, CaseAttached) and len(attachments) >= MOST_ATTACHMENTS:
                raise Refusal("too_many", f"A case holds {MOST_ATTACHMENTS} attachments at most.")
            self.personal.keep(case.folder, *documents)
            self._ledger.append(VENUE, [event], by.name, receipt=receipt)

    def _require_new_note(self, note: str, case: Case, by: Person) -> None:
        if any(self._repeats(note, case, earlier, by) for earlier in case.items(CaseNoted).values()):
            raise Refusal("repeated", "That note is in this case already.")

    def _repeats(self, note: str, case: Case, earlier: Entry, by: Person) -> bool:
        """Whether a person has only just written this same note, as the entry `earlier`."""
        if earlier.actor != by.name or not is_recent(earlier):
            return False
        return is_retyped(note, self.personal.text(case.folder, earlier.read(CaseNoted).sha256))

    def _apply(self, entry: Entry) -> None:
        event = entry.read(CaseEvent)
        if isinstance(event, CaseOpened):
            self._cases[event.case] = Case(event.case, CaseDetails(**event.details))
        case = self._cases[event.case]
        case.audience = case_audience_after(case.audience, event)
        case.entries = [*case.entries, entry]  # a new list, since another thread may be reading the old one
        if isinstance(event, CaseChanged):
            case.details = CaseDetails(**case.details.model_dump() | event.changes)

    def _reader(self, person: Person) -> Reader:
        return reader_of(person, self._ledger.login_holders)

    def _unused_number(self) -> int:
        while True:
            number = secrets.choice(_NUMBERS)
            if number not in self._cases:
                return number

    def _require_free_to_run(self, details: CaseDetails, so_far: Audience, by: Person) -> None:
        """Refuses details that would keep the case from its owner, or from whoever gives them."""
        kept_from = so_far.kept_from.union(details.staff)
        for person in (by, self._login(details.owner)):
            if person.name in kept_from:
                raise Refusal(
                    "own_action", "Nobody runs a case about themselves. Ask someone else to open it or own it."
                )
            if changers := kept_from & self._reader(person).names:
                raise Refusal(
                    "login_not_confirmed",
                    f"{listed(sorted(changers))} made or changed the login {person.name}, and could read the case "
                    "with it. First have another supervisor confirm that change on the People page.",
                )

    def _checked(self, details: CaseDetails, was: CaseDetails, by: Person) -> CaseDetails:
        """Gives the details with tables and logins spelled as on record. Refuses any that name what does not exist."""
        rounds = self._checked_rounds(details.rounds)
        for alert_id in details.alerts:
            entry = self._ledger.entry(alert_id)
            if not entry or entry.type != AlertRaised.type:
                raise Refusal("no_such_alert", "There is no such alert.")
        owner = self._login(details.owner or by.name)
        if owner.name != was.owner and not (owner.active and owner.role in WATCHERS):
            raise Refusal("no_such_owner", "A case's owner must be an active supervisor or surveillance login.")
        tidied = {
            "rounds": rounds,
            "owner": owner.name,
            "staff": sorted({self._login(name).name for name in details.staff}),
            "players": list(dict.fromkeys(details.players)),
        }
        return CaseDetails(**details.model_dump() | tidied)

    def _checked_rounds(self, typed: Iterable[tuple[str, int]]) -> list[tuple[str, int]]:
        tables = {chain.upper(): chain for chain in self._ledger.chains() if chain != VENUE}
        rounds = sorted({(tables.get(table.upper(), table), number) for table, number in typed})
        for table, number in rounds:
            if table not in tables.values() or number > self._latest_round(table):
                raise Refusal("no_such_round", f"There is no round {number} at {table}.")
        return rounds

    def _latest_round(self, table: str) -> int:
        (opening,) = self._ledger.chain_latest(table, RoundOpened.type)
        return opening.round or 0

    def _login(self, name: str) -> Person:
        if person := self._people.named(name):
            return person
        raise Refusal("no_such_person", f"There is no login named {name}.")


def digests_of(items: Iterable[Entry]) -> set[str]:
    """Gives the digests of the documents that some notes and attachments put in the personal file."""
    digests = set()
    for entry in items:
        match entry.event:
            case CaseNoted() as noted:
                digests.add(noted.sha256)
            case CaseAttached() as attached:
                digests.update((attached.sha256, attached.name))
    return digests


def _require_open(case: Case) -> None:
    if not case.is_open:
        raise Refusal("case_closed", f"Case {case.number} is closed. Open it again to change it.")
