"""Finds what the ledger says was put in the personal file, and is neither there nor erased."""

from functools import cached_property
from typing import NamedTuple

from service.ledger.entry import Entry
from service.ledger.events.cases import CaseAttached, CaseNoted
from service.ledger.events.players import PlayerForgotten, PlayerIdentified
from service.ledger.events.venue import EpochBegan
from service.ledger.ledger import Ledger
from service.ledger.notes import NOTE_EVENTS, location_of_note
from service.ledger.personal import PersonalFile
from service.ledger.personal_salvage import DROPPED_MARKS
from service.surveillance.cases import digests_of, folder_of_case
from service.surveillance.forgetting import ForgottenPlayers

_EVENT = "event"  # the folder under which the file lists the events whose loss has been told


class PersonalLosses(NamedTuple):
    """The entries whose content is missing."""

    identifications: list[Entry]
    documents: list[Entry]

    @property
    def entries(self) -> list[Entry]:
        return [*self.identifications, *self.documents]


class LossSearch:
    """One comparison of the personal file with the entries from `after` up to `as_of`."""

    def __init__(self, ledger: Ledger, personal: PersonalFile, after: int, as_of: int) -> None:
        self._ledger = ledger
        self._personal = personal
        self._after = after
        self._as_of = as_of

    def find(self) -> PersonalLosses:
        """Gives the losses that have not been written off. Whatever the ledger says is erased must be erased first."""
        return PersonalLosses(self._lost_identifications(), self._lost_documents())

    def write_off(self, entries: list[Entry]) -> None:
        """Keeps these entries from being found again, for as long as this file lasts."""
        self._personal.write_off((_EVENT, entry.hash) for entry in entries)

    def excuse_earlier_release(self) -> None:
        """Writes off what may have been erased in a time that a restore lost, which earlier releases did not note."""
        last_restore = self._ledger.latest(EpochBegan.type)[0].id
        self.write_off([entry for entry in self._lost_documents() if entry.id < last_restore])

    def _entries(self, *types: str) -> list[Entry]:
        return list(self._ledger.entries(*types, after=self._after, as_of=self._as_of))

    @cached_property
    def _documents(self) -> set[tuple[str, str]]:
        return set(self._personal.documents())

    @cached_property
    def _gone(self) -> set[tuple[str, str]]:
        """Read after the documents, so that one which is being erased is in one or the other."""
        return self._personal.gone()

    def _lost_documents(self) -> list[Entry]:
        lost = []
        for entry in self._entries(*NOTE_EVENTS, CaseNoted.type, CaseAttached.type):
            absent = _documents_of(entry) - self._documents
            is_missing = absent and not absent <= self._gone and (_EVENT, entry.hash) not in self._gone
            if is_missing and not self._is_being_kept(entry):
                lost.append(entry)
        return lost

    def _is_being_kept(self, entry: Entry) -> bool:
        """Whether the file has a note's salt. The words follow the event, so they may be on their way."""
        if entry.type not in NOTE_EVENTS:
            return False
        request = self._ledger.request_behind(entry)
        return self._personal.has_salt(f"{entry.chain} {request}")

    def _lost_identifications(self) -> list[Entry]:
        entries = self._entries(PlayerIdentified.type)
        if not entries:
            return []
        marks = self._personal.marks()
        leaves_marks = self._after > 0  # earlier releases left none, so only what follows the first can be expected to
        lost = []
        for entry in entries:
            identified = entry.read(PlayerIdentified)
            request = self._ledger.request_behind(entry, exactly=True)
            if request in marks:
                leaves_marks = True
                continue
            is_empty = not (identified.name or identified.card)
            if is_empty or self._forgotten_at.get(identified.player, 0) > entry.id:
                continue
            had_mark = leaves_marks or (DROPPED_MARKS, request) in self._gone
            is_missing = (request and had_mark) or not self._is_known(identified.player, entry)
            if is_missing and (_EVENT, entry.hash) not in self._gone:
                lost.append(entry)
        return lost

    def _is_known(self, player: str, entry: Entry) -> bool:
        """Whether the file has, or has erased, such a thing of a person's as the entry gave them.

        Names and cards move among joined pseudonyms, and what was stored as a name may have become a card.
        """
        known = self._with_cards if entry.read(PlayerIdentified).card else self._identified
        for each in {player, *self._once_joined.get(player, ())}:
            if each in known or self._forgotten_at.get(each, 0) > entry.id:
                return True
            if each not in self._forgotten_at and ("player", each) in self._gone:
                return True  # forgotten in a time that a restore lost
        return False

    @cached_property
    def _forgotten_at(self) -> dict[str, int]:
        """The id of the entry at which each pseudonym was last forgotten."""
        return {entry.read(PlayerForgotten).player: entry.id for entry in self._ledger.entries(PlayerForgotten.type)}

    @cached_property
    def _once_joined(self) -> dict[str, set[str]]:
        return ForgottenPlayers(self._ledger).once_joined

    @cached_property
    def _identified(self) -> set[str]:
        return self._personal.identified_players()

    @cached_property
    def _with_cards(self) -> set[str]:
        return self._personal.players_with_cards()


def _documents_of(entry: Entry) -> set[tuple[str, str]]:
    """Gives the folder and the digest of each document that an entry put in the personal file."""
    event = entry.event if entry.type not in NOTE_EVENTS else None
    if isinstance(event, CaseNoted | CaseAttached):
        return {(folder_of_case(event.case), digest) for digest in digests_of([entry])}
    location = location_of_note(entry)
    return {location} if location else set()
