"""The events that open, close and correct a round."""

from typing import TYPE_CHECKING

from service.games.game import Event, Json
from service.games.shapes import Record

if TYPE_CHECKING:
    StoredRecord = Record
else:
    StoredRecord = Json  # read as a Record, it would lose the fields that each game adds


class RoundOpened(Event, frozen=True):
    """A round begins. An idle round is opened again, under the same number, when its terms change."""

    type = "round_opened"
    version = 2
    terms: Json  # game, mode, rules and sources
    carried: Json | None  # what the game's `carry` gave for the round before
    pit: Json  # the table's arrangements
    rules_version: int  # the game's `rules_version` when the round was opened


class RoundClosed(Event, frozen=True, forbid_unknown_fields=True):
    """A round is over, with this result."""

    type = "round_closed"
    version = 2
    game: str
    mode: str  # live, practice or simulated
    rules: Json
    dealer: str
    players: dict[str, str]  # pseudonyms by seat
    started_ms: int  # when something was first at stake
    record: StoredRecord
    paid_ms: int | None = None  # if it was paid in a time that a restore lost, and so is closed later


class RoundCorrected(Event, frozen=True, forbid_unknown_fields=True):
    """A supervisor corrected a round that was over."""

    type = "round_corrected"
    correction: Json  # the fields of the game's `correct` command
    record: StoredRecord  # as corrected
    players: dict[str, str] | None = None  # pseudonyms by seat, where the correction says who played a hand
