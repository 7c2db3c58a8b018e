"""Cases, for alerts and disputes alike. They are a fold over the venue's chain, which holds no word that anyone typed:
notes, attachments and their names are in the personal file, and erasing one leaves its hash.

Staff whom a case names must not learn that it exists. So to them it is refused exactly as a missing one is, it stands
in the way of nothing that they do, and numbers are drawn at random, since a gap in a series would show.
"""

import secrets
import threading
from dataclasses import dataclass, field
from typing import Annotated, Literal, NamedTuple

from pydantic import Field, Strict

from service.basics.formatting import listed
from service.evidence.selection import EventId
from service.games.alerts import AlertRaised
from service.games.game import Json, Model, Refusal
from service.games.money import MOST
from service.ledger.audience import THE_OFFICE, Audience, Reader, case_audience_after, may_see, reader_of
from service.ledger.closed import ROUND_OPENED
from service.ledger.entry import VENUE, Draft, Entry
from service.ledger.events.cases import CaseAttached, CaseChanged, CaseErased, CaseNoted, CaseOpened
from service.ledger.ledger import Ledger
from service.ledger.notes import require_right_to_erase
from service.ledger.once import unused_receipt
from service.ledger.people import PIT, WATCHERS, People, Person
from service.ledger.personal import PersonalDocument, PersonalFile
from service.tables.commands import Pseudonym, RoundNumber

CASE_EVENTS = (CaseOpened.type, CaseChanged.type, CaseNoted.type, CaseAttached.type, CaseErased.type)
MOST_ROUNDS = 200
MOST_ATTACHMENTS = 50
LARGEST_ATTACHMENT_BYTES = 10 * 2**20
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


@dataclass
class Case:
    number: int
    details: CaseDetails
    entries: list[Entry] = field(default_factory=list)
    audience: Audience = THE_OFFICE

    @property
    def folder(self) -> str:
        return f"case {self.number}"

    @property
    def is_open(self) -> bool:
        return self.details.outcome is None

    @property
    def opening(self) -> Entry:
        return self.entries[0]

    @property
    def version(self) -> int:
        return max(entry.id for entry in self.entries if entry.type in (CaseOpened.type, CaseChanged.type))

    @property
    def erasures(self) -> dict[int, Entry]:
        return {entry.data["item"]: entry for entry in self.entries if entry.type == CaseErased.type}

    def items(self, *types: str) -> dict[int, Entry]:
        """The notes or attachments that have not been erased."""
        erased = self.erasures
        return {entry.id: entry for entry in self.entries if entry.type in types and entry.id not in erased}


class Cases:
    def __init__(self, ledger: Ledger, personal: PersonalFile) -> None:
        self._ledger, self.personal, self._people = ledger, personal, People(ledger.store)
        self._cases: dict[int, Case] = {}
        self._read_to, self._lock = 0, threading.RLock()

    def all(self) -> list[Case]:
        """Newest first. Whatever a person is shown or told must come from `visible_to`."""
        with self._lock:
            last = self._ledger.last_id()
            for entry in self._ledger.entries(*CASE_EVENTS, after=self._read_to, as_of=last):
                self._take(entry)
            self._read_to = last
            return list(reversed(self._cases.values()))

    def visible_to(self, reader: Reader) -> list[Case]:
        """Newest first."""
        return [case for case in self.all() if may_see(reader, case.audience)]

    def numbered(self, number: int, reader: Reader) -> Case:
        if case := next((each for each in self.visible_to(reader) if each.number == number), None):
            return case
        raise Refusal("no_such_case", f"There is no case {number} that you may see.")

    def may_change(self, case: Case, by: Person) -> bool:
        """The pit cannot close or take over a case that surveillance owns."""
        return by.role == "surveillance" or (by.role in PIT and self._login(case.details.owner).role != "surveillance")

    def open(self, request_id: str, details: CaseDetails, note: str, by: Person) -> int:
        paper = self.personal.salted_text(note, request_id)
        with self._lock:
            cases = self.all()
            if not (
                receipt := unused_receipt(self._ledger, request_id, CaseOpened.type, details.model_dump(), paper.digest)
            ):
                return next(case.number for case in cases if case.entries[1].data["sha256"] == paper.digest)
            for other in self.visible_to(self._reader(by)):
                if other.is_open and set(other.details.alerts) & set(details.alerts):
                    raise Refusal("case_exists", f"Case {other.number} is open for this alert already.")
            checked = self._checked(details.model_copy(update={"outcome": None}), CaseDetails(), by)
            self._require_free_to_run(checked, THE_OFFICE, by)
            case = Case(self._unused_number(), checked)
            self.personal.keep(case.folder, paper)
            drafts = [
                _draft(case, CaseOpened.type, details=checked.model_dump()),
                _draft(case, CaseNoted.type, sha256=paper.digest),
            ]
            self._ledger.append(VENUE, drafts, by.name, receipt=receipt)
            return case.number

    def change(self, request_id: str, number: int, seen: int, changes: Json, note: str, by: Person) -> None:
        """`seen` is the version that the changes were made to. Closing and opening again are changes of outcome."""
        papers = [self.personal.salted_text(note, request_id)] if note else []
        with self._lock:
            digests = [paper.digest for paper in papers]
            if not (receipt := unused_receipt(self._ledger, request_id, CaseChanged.type, number, changes, digests)):
                return
            case = self.numbered(number, self._reader(by))
            if case.version != seen:
                raise Refusal("case_changed", "Someone has just changed this case. Look at it, then try again.")
            if changes.get("outcome", "") is not None:
                _require_open(case)
            if not self.may_change(case, by):
                raise Refusal("wrong_role", "Surveillance owns this case. You can add notes and attachments to it.")
            was = case.details.model_dump()
            checked = self._checked(CaseDetails.model_validate(was | changes), case.details, by)
            changed = {name: value for name, value in checked.model_dump().items() if value != was[name]}
            if "staff" in changed or "owner" in changed:
                self._require_free_to_run(checked, case.audience, by)
            drafts = [_draft(case, CaseChanged.type, changes=changed)] * bool(changed)
            self.personal.keep(case.folder, *papers)
            drafts += [_draft(case, CaseNoted.type, sha256=digest) for digest in digests]
            self._ledger.append(VENUE, drafts, by.name, receipt=receipt)

    def note(self, request_id: str, number: int, note: str, by: Person) -> None:
        paper = self.personal.salted_text(note, request_id)
        self._add(request_id, number, CaseNoted.type, {"sha256": paper.digest}, [paper], by)

    def attach(self, request_id: str, number: int, name: str, content: bytes, by: Person) -> None:
        file, label = PersonalDocument(content), self.personal.salted_text(name, request_id)
        data = {"sha256": file.digest, "name": label.digest, "bytes": len(content)}
        self._add(request_id, number, CaseAttached.type, data, [file, label], by)

    def erase(self, request_id: str, number: int, item: int, by: Person) -> None:
        """Also in a closed case, since that is when erasure is usually asked for."""
        with self._lock:
            reader = self._reader(by)
            case = self.numbered(number, reader)
            if receipt := unused_receipt(self._ledger, request_id, CaseErased.type, number, item):
                if not (entry := case.items(CaseNoted.type, CaseAttached.type).get(item)):
                    raise Refusal("no_such_item", "That is not in this case, or has been erased already.")
                require_right_to_erase(by, entry.actor)
                self._ledger.append(VENUE, [_draft(case, CaseErased.type, item=item)], by.name, receipt=receipt)
            self.finish_erasing(self.numbered(number, reader))

    def attachment(self, case: Case, item: int) -> Attachment | None:
        """None if it is erased, or missing from the personal file."""
        if not (entry := case.items(CaseAttached.type).get(item)):
            return None
        name, content = (
            self.personal.text(case.folder, entry.data["name"]),
            self.personal.content(case.folder, entry.data["sha256"]),
        )
        return Attachment(name, content) if name and content else None

    def finish_erasing(self, *cases: Case) -> None:
        """The ledger is written first, and the personal file may since have come from a backup."""
        for case in cases:
            erased, kept = case.erasures, _digests(*case.items(CaseNoted.type, CaseAttached.type).values())
            if gone := _digests(*(entry for entry in case.entries if entry.id in erased)) - kept:
                self.personal.erase(case.folder, gone)

    def _add(
        self, request_id: str, number: int, event: str, data: Json, papers: list[PersonalDocument], by: Person
    ) -> None:
        with self._lock:
            if receipt := unused_receipt(self._ledger, request_id, event, number, data):
                case = _require_open(self.numbered(number, self._reader(by)))
                attachments = case.items(CaseAttached.type).values()
                if data["sha256"] in _digests(*attachments):
                    raise Refusal("attached_already", "That file is in this case already.")
                if event == CaseAttached.type and len(attachments) >= MOST_ATTACHMENTS:
                    raise Refusal("too_many", f"A case holds {MOST_ATTACHMENTS} attachments at most.")
                self.personal.keep(case.folder, *papers)
                self._ledger.append(VENUE, [_draft(case, event, **data)], by.name, receipt=receipt)

    def _take(self, entry: Entry) -> None:
        data = entry.data
        if entry.type == CaseOpened.type:
            self._cases[data["case"]] = Case(data["case"], CaseDetails(**data["details"]))
        case = self._cases[data["case"]]
        case.audience = case_audience_after(case.audience, entry)
        case.entries = [*case.entries, entry]
        if entry.type == CaseChanged.type:
            case.details = CaseDetails(**case.details.model_dump() | data["changes"])

    def _reader(self, person: Person) -> Reader:
        return reader_of(person, self._ledger.login_holders)

    def _unused_number(self) -> int:
        while (number := secrets.choice(_NUMBERS)) in self._cases:
            pass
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
        tables = {chain.upper(): chain for chain in self._ledger.chains() if chain != VENUE}
        rounds = sorted({(tables.get(table.upper(), table), number) for table, number in details.rounds})
        for table, number in rounds:
            if table not in tables.values() or number > (self._ledger.chain_latest(table, ROUND_OPENED)[0].round or 0):
                raise Refusal("no_such_round", f"There is no round {number} at {table}.")
        if not all((entry := self._ledger.entry(each)) and entry.type == AlertRaised.type for each in details.alerts):
            raise Refusal("no_such_alert", "There is no such alert.")
        owner = self._login(details.owner or by.name)
        if owner.name != was.owner and not (owner.active and owner.role in WATCHERS):
            raise Refusal("no_such_owner", "A case's owner must be an active supervisor or surveillance login.")
        staff = sorted({self._login(name).name for name in details.staff})
        players = list(dict.fromkeys(details.players))
        return CaseDetails(
            **details.model_dump() | {"rounds": rounds, "owner": owner.name, "staff": staff, "players": players}
        )

    def _login(self, name: str) -> Person:
        if person := self._people.named(name):
            return person
        raise Refusal("no_such_person", f"There is no login named {name}.")


def _draft(case: Case, event: str, **data: object) -> Draft:
    return Draft(event, {"case": case.number, **data})


def _digests(*items: Entry) -> set[str]:
    return {entry.data[key] for entry in items for key in ("sha256", "name") if key in entry.data}


def _require_open(case: Case) -> Case:
    if not case.is_open:
        raise Refusal("case_closed", f"Case {case.number} is closed. Open it again to change it.")
    return case
