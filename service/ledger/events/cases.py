"""The story of a case. Its notes and attachments are in the personal file, and the events hold only their digests."""

from service.games.game import Event, Json


class CaseEvent(Event, frozen=True):
    """The base of the events of one case."""

    case: int
    """The case's number."""


class CaseOpened(CaseEvent, frozen=True):
    """A case was opened. Its first note follows at once."""

    type = "case_opened"

    details: Json
    """All the fields of `CaseDetails` in surveillance/cases.py."""


class CaseChanged(CaseEvent, frozen=True):
    """A case's details were changed. Closing it and opening it again are changes of its outcome."""

    type = "case_changed"

    changes: Json
    """Only the details that changed, with their new values."""


class CaseNoted(CaseEvent, frozen=True):
    """A note was added."""

    type = "case_noted"

    sha256: str
    """The salted digest of the note."""


class CaseAttached(CaseEvent, frozen=True):
    """A file was attached."""

    type = "case_attached"

    sha256: str
    """The digest of the file."""

    name: str
    """The salted digest of the file's name."""

    bytes: int
    """The file's size."""


class CaseErased(CaseEvent, frozen=True):
    """A note or an attachment was erased from the personal file."""

    type = "case_erased"

    item: int
    """The id of the event that added it."""


class Blank(Event, frozen=True):
    """Nothing happened. Blanks are written at random times, so that an event kept from a reader need not be a case."""

    type = "blank"
