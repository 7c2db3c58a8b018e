"""Notes that people type on a dispute, an acknowledgement, a handover or a watch, and their erasure.

As with a case's notes, the words are a document in the personal file, and the event holds only its salted digest.
An event of a simulation or of an earlier release holds the words itself. Such a note is permanent.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from service.games.game import Json, Refusal
from service.ledger.entry import VENUE, Entry
from service.ledger.events.notes import AlertAcknowledged, DisputeNoted, EventWithNote, NoteErased, ShiftHandedOver
from service.ledger.events.players import PlayerWatched
from service.ledger.ledger import Ledger
from service.ledger.once import unused_receipt
from service.ledger.people import Person
from service.ledger.personal import PersonalFile
from service.ledger.store import DiskFailed

_FOLDER = "notes"
_WITH_NOTES = (DisputeNoted.type, AlertAcknowledged.type, ShiftHandedOver.type)

NOTE_EVENTS = (*_WITH_NOTES, PlayerWatched.type)
"""The types of event that may have a note in the personal file, other than a case's."""


class NoteLocation(NamedTuple):
    """Where a note is in the personal file."""

    folder: str
    digest: str


def permanent_note(entry: Entry) -> str:
    """Gives the words that an event holds itself, or an empty string if it holds none."""
    return entry.read(EventWithNote).note if entry.type in _WITH_NOTES else ""


def folder_of_watches(player: str) -> str:
    """Gives the personal file's folder for the reasons why a player was watched."""
    return f"player {player}"


def location_of_note(entry: Entry) -> NoteLocation | None:
    """Gives where an event's note is kept, or None if it has no note that can be erased."""
    if entry.type == PlayerWatched.type:
        watch = entry.read(PlayerWatched)
        return NoteLocation(folder_of_watches(watch.player), watch.reason) if watch.reason else None
    if entry.type in _WITH_NOTES:
        digest = entry.read(EventWithNote).note_sha256
        return NoteLocation(_FOLDER, digest) if digest else None
    return None


def require_right_to_erase(by: Person, author: str) -> None:
    if by.role != "surveillance" and by.name != author:
        raise Refusal("wrong_role", "Only surveillance can erase what someone else added.")


class Notes:
    """Keeps, shows and erases the notes of one ledger's events."""

    def __init__(self, ledger: Ledger, personal: PersonalFile | None = None) -> None:
        self._ledger = ledger
        self._personal = personal or PersonalFile(ledger.store.path)
        self._erasures: dict[int, Entry] = {}  # by the id of the event whose note was erased
        self._read_to = 0
        self._lock = threading.RLock()

    @contextmanager
    def keeping(self, text: str, chain: str, request_id: str, folder: str = _FOLDER) -> Iterator[str]:
        """Gives a note's digest, for the block to store in an event and in its receipt. Then keeps the words.

        The words come last, so that a refused request leaves none that no page could erase. Enter this before taking
        a lock that others need, since the personal file may be slow.
        """
        if erased := self._erased_note_of(chain, request_id):
            yield erased.digest  # a late resend must not bring the words back
            return
        note = self._personal.salted_text(text, f"{chain} {request_id}")
        yield note.digest
        self._personal.keep(folder, note)
        if self._erased_note_of(chain, request_id):  # between the event and its words
            self._personal.erase(folder, [note.digest])

    def text(self, entry: Entry) -> str:
        """Gives an event's note, or a sentence that says why it is not there."""
        return str(self.view(entry)["text"])

    def view(self, entry: Entry) -> Json:
        """Gives an event's note for a page. Its `state` is kept, erased, missing or permanent."""
        about = {"id": entry.id, "author": author_of(entry)}
        location = location_of_note(entry)
        if location is None:
            return about | {"state": "permanent", "text": permanent_note(entry)}
        if erasure := self._all_erasures().get(entry.id):
            text = f"The note was erased by {erasure.actor}."
            return about | {"state": "erased", "text": text, "erased_ms": erasure.time_ms}
        try:
            words = self._personal.text(*location)
        except DiskFailed:
            return about | {"state": "missing", "text": "The note cannot be shown: the personal file cannot be read."}
        if words is None:
            return about | {"state": "missing", "text": "The note is no longer kept."}
        return about | {"state": "kept", "text": words}

    def erase(self, request_id: str, item: int, by: Person) -> None:
        """Erases the note of the event with the id `item`. Only the first erasure of it goes on record."""
        entry = self._ledger.entry(item)
        location = location_of_note(entry) if entry else None
        if not entry or not location:
            raise Refusal("no_such_item", f"Event {item} has no note that can be erased.")
        require_right_to_erase(by, author_of(entry))
        with self._lock:
            receipt = unused_receipt(self._ledger, request_id, NoteErased.type, item)
            if receipt and item not in self._all_erasures():
                self._ledger.append(VENUE, [NoteErased(item)], by.name, receipt=receipt)
        self._personal.forget(documents=[location])

    def finish_erasing(self) -> None:
        """Erases what the ledger says is erased. The personal file may have failed then, or been restored since."""
        erased = self._ledger.with_ids(list(self._all_erasures()))
        self._personal.forget(documents=filter(None, map(location_of_note, erased)))

    def erase_strays(self) -> None:
        """Erases the notes that no event points to, as after a restore."""
        # A note's words are kept after its event is stored, so reading in this order spares one that is being written.
        folders = (_FOLDER, folder_of_watches(""))
        strays = {NoteLocation(*place) for place in self._personal.documents() if place[0].startswith(folders)}
        strays.difference_update(map(location_of_note, self._ledger.entries(*NOTE_EVENTS)))
        if strays:
            self._personal.forget(documents=strays)

    def _erased_note_of(self, chain: str, request_id: str) -> NoteLocation | None:
        """Gives where a request's note was, if the request was carried out and the note has been erased since."""
        query = "SELECT event_id FROM commands WHERE chain = ? AND id = ?"
        for (item,) in self._ledger.store.rows(query, [chain, request_id]):
            if item in self._all_erasures() and (entry := self._ledger.entry(item)):
                return location_of_note(entry)
        return None

    def _all_erasures(self) -> dict[int, Entry]:
        with self._lock:
            for erasure in self._ledger.entries(NoteErased.type, after=self._read_to):
                self._erasures[erasure.read(NoteErased).item] = erasure
                self._read_to = erasure.id
            return self._erasures


def author_of(entry: Entry) -> str:
    """Gives who wrote a note. A supervisor signs a dispute on a dealer's tablet, but only receives a handover."""
    if entry.type == DisputeNoted.type:
        return entry.supervisor
    return entry.actor
