"""Does again what the venue would be less safe without: changes to logins, tokens, players, erasures and cases."""

from collections.abc import Iterator
from contextlib import suppress

from msgspec.structs import replace

from service.basics.formatting import counted, listed
from service.games.alerts import AlertKind
from service.games.game import Event, Json
from service.ledger.entry import VENUE, Entry
from service.ledger.events import logins, players
from service.ledger.events.cameras import CameraTokenIssued
from service.ledger.events.cases import CaseAttached, CaseChanged, CaseErased, CaseEvent, CaseNoted, CaseOpened
from service.ledger.events.notes import NoteErased
from service.ledger.events.rounds import RoundClosed
from service.ledger.ledger import Ledger
from service.ledger.people import ROLES, People, Person
from service.ledger.personal import PersonalFile
from service.ledger.replaced import ReplacedLedger
from service.ledger.store import DiskFailed
from service.supervision.losses.loss import RestoreLoss
from service.surveillance.cases import CASE_EVENTS, folder_of_case

_LOGIN_EVENTS = (
    logins.PersonAdded.type,
    logins.PasswordChanged.type,
    logins.RoleChanged.type,
    logins.PersonEnabled.type,
    logins.PersonDisabled.type,
    logins.LoginChangeConfirmed.type,
)
_PLAYER_EVENTS = (
    players.PlayerIdentified.type,
    players.PlayerForgotten.type,
    players.PlayersJoined.type,
    players.PlayerParted.type,
    players.PlayerWatched.type,
)


class Redoing:
    """Stores some of a replaced ledger's lost entries again, each in the name of whoever first made it."""

    def __init__(self, restored: Ledger, replaced: ReplacedLedger) -> None:
        self._restored = restored
        self._replaced = replaced
        self._new_ids: dict[int, int] = {}  # of the entries that were stored again, by their old ones

    def logins(self) -> Iterator[RestoreLoss]:
        """Puts every login as it last stood, with the events that say who could be using it."""
        people = People(self._restored.store)
        before = {person.name: person for person in people.all()}
        lost = list(self._replaced.lost(*_LOGIN_EVENTS))
        last = self._replaced.people()
        after = _by_events(before, lost) if last is None else {person.name: person for person in last}
        changed = [person for person in after.values() if _differs(person, before.get(person.name))]
        with self._restored.transaction():
            for person in changed:
                people.save(person)
            for entry in lost:
                event = entry.read(logins.LoginEvent)
                if isinstance(event, logins.LoginChangeConfirmed):
                    event = replace(event, change=self._new_ids.get(event.change, event.change))
                if event.name in after:
                    self._again(entry, event)
        if changed:
            names = listed([person.name if person.active else f"{person.name} (disabled)" for person in changed])
            message = f"These logins were changed after the backup, and have been put as they last were: {names}."
            yield RestoreLoss(AlertKind.RECORD_LOST, message)
        if last is None and lost:
            names = listed(sorted({entry.read(logins.LoginEvent).name for entry in lost}))
            message = f"The restore lost the latest passwords. Check the logins of {names}, and set or add them again."
            yield RestoreLoss(AlertKind.RECORD_LOST, message)

    def players_and_tokens(self) -> Iterator[RestoreLoss]:
        """Makes again each change to the watchlist and to who is who, each erasure of a note, and each camera token."""
        lost = list(self._replaced.lost(*_PLAYER_EVENTS, NoteErased.type, CameraTokenIssued.type))
        with self._restored.transaction():
            for entry in lost:
                event = entry.event
                if not isinstance(event, NoteErased):
                    self._again(entry, event)
                elif event.item in self._new_ids:
                    self._again(entry, NoteErased(self._new_ids[event.item]))
                elif event.item <= self._replaced.shared_id:
                    self._again(entry, event)
        if lost:
            message = (
                f"{counted(len(lost), 'change')} to players, the watchlist, erasures and camera tokens came after the "
                "backup. All have been made again."
            )
            yield RestoreLoss(AlertKind.RECORD_LOST, message)

    def cases(self, personal: PersonalFile) -> int:
        """Enters again all that was lost of cases, and gives how many there were.

        No alert may tell of a case, since it may be about whoever reads the alerts. So each gets a note instead.
        """
        on_record = {entry.event: entry.id for entry in self._restored.entries(CaseNoted.type, CaseAttached.type)}
        numbers = {entry.read(CaseOpened).case for entry in self._restored.entries(CaseOpened.type)}
        lost_rounds: dict[int, set[str]] = {}
        with self._restored.transaction():
            for entry in self._replaced.lost(*CASE_EVENTS):
                event = entry.read(CaseEvent)
                dropped = lost_rounds.setdefault(event.case, set())
                match event:
                    case CaseOpened() if event.case not in numbers:
                        self._again(entry, replace(event, details=self._still_true(event.details, dropped)))
                    case CaseChanged():
                        self._again(entry, replace(event, changes=self._still_true(event.changes, dropped)))
                    case CaseNoted() | CaseAttached() if event in on_record and not self._replaced.has_all_of_backup:
                        self._new_ids[entry.id] = on_record[event]
                    case CaseNoted() | CaseAttached():
                        self._again(entry, event)
                    case CaseErased():
                        self._again(entry, replace(event, item=self._new_ids.get(event.item, event.item)))
        for number, dropped in lost_rounds.items():
            with suppress(DiskFailed):  # the command warns of a personal file that fails
                self._note_the_restore(personal, number, sorted(dropped))
        return len(lost_rounds)

    def _still_true(self, details: Json, dropped: set[str]) -> Json:
        """Gives a case's details without lost rounds and alerts, whose numbers will be used again for others."""
        details = dict(details)
        if "alerts" in details:
            details["alerts"] = [alert for alert in details["alerts"] if alert <= self._replaced.shared_id]
        if "rounds" in details:
            gone = [place for place in details["rounds"] if not self._was_kept(*place)]
            dropped.update(f"round {number} at {table}" for table, number in gone)
            details["rounds"] = [place for place in details["rounds"] if place not in gone]
        return details

    def _was_kept(self, table: str, number: int) -> bool:
        return bool(self._restored.round_entries(table, number, RoundClosed.type))

    def _note_the_restore(self, personal: PersonalFile, number: int, lost_rounds: list[str]) -> None:
        text = "The records were restored from a backup. What was added here since was entered again, at a new time."
        if lost_rounds:
            text += f" This case was also about {listed(lost_rounds)}, which the restore lost."
        note = personal.salted_text(text, f"restore {self._restored.epoch} {number}")
        personal.keep(folder_of_case(number), note)
        self._restored.append(VENUE, [CaseNoted(number, note.digest)])

    def _again(self, entry: Entry, event: Event) -> None:
        (stored,) = self._restored.append(VENUE, [event], entry.actor, supervisor=entry.supervisor)
        self._new_ids[entry.id] = stored.id


def _differs(person: Person, was: Person | None) -> bool:
    if was is None:
        return True
    return (person.role, person.password_hash, bool(person.active)) != (was.role, was.password_hash, bool(was.active))


def _by_events(people: dict[str, Person], lost: list[Entry]) -> dict[str, Person]:
    """Gives the logins as far as events tell. None holds a password, so a login whose password changed is disabled."""
    people = dict(people)
    for entry in lost:
        event = entry.read(logins.LoginEvent)
        if event.name not in people:
            continue
        if isinstance(event, logins.PersonDisabled | logins.PasswordChanged):
            people[event.name] = people[event.name]._replace(active=False)
        elif isinstance(event, logins.RoleChanged):
            (role,) = (role for role in ROLES if role == event.role)
            people[event.name] = people[event.name]._replace(role=role)
    return people
