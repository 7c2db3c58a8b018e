"""The events on which somebody types a note, and the erasure of such a note."""

from service.games.alerts import AlertKind
from service.games.game import Event, Json


class EventWithNote(Event, frozen=True, kw_only=True):
    """The base of the events that have a note. Read the note through `Notes` in ledger/notes.py."""

    note: str
    """Empty, unless the event holds the words itself, for good. Those of simulations and of earlier releases do."""

    note_sha256: str | None = None
    """The salted digest of a note whose words are in the personal file, where they can be erased."""


class DisputeNoted(EventWithNote, frozen=True):
    """A player disputed a finished round. The entry is on the table's chain, and belongs to that round."""

    type = "dispute_noted"


class AlertAcknowledged(EventWithNote, frozen=True):
    """Somebody answered an alert, and so closed it and its earlier repeats.

    The first four fields are the alerts' `AlertSubject`, which ledger/alerts.py describes.
    """

    type = "alert_acknowledged"

    kind: AlertKind
    table: str | None
    about: str | int | None
    mode: str | None

    through: int
    """The id of the last alert that is closed."""

    count: int
    """How many alerts are closed."""

    open_from: int
    """No alert with a lower id is still open, so a start need read no further back."""

    round: int | None
    """The round of the alert that the person saw."""

    message: str
    """The message of that alert."""


class ShiftHandedOver(EventWithNote, frozen=True):
    """One supervisor, the entry's actor, handed the shift to another."""

    type = "shift_handed_over"

    to: str
    """The supervisor who took over."""

    outstanding: Json
    """What was unfinished at the time, as the Handover page lists it."""


class NoteErased(Event, frozen=True):
    """The note of a dispute, an acknowledgement, a handover or a watch was erased from the personal file."""

    type = "note_erased"

    item: int
    """The id of the event that had the note."""
