"""The pit's parts, as its routes reach them, and what all of its writes have in common."""

from typing import Annotated, NamedTuple

from flask import current_app
from pydantic import Field

from service.games.game import Model
from service.ledger.notes import Notes
from service.supervision.board import FloorBoard
from service.supervision.counting import CountRecorder
from service.supervision.shifts import Shifts
from service.supervision.tray_monitor import TrayMonitor
from service.supervision.tray_sessions import TraySessions
from service.surveillance.alert_history import AlertHistory
from service.surveillance.case_story import CaseStories
from service.surveillance.cases import Cases
from service.surveillance.directory import PlayerDirectory


class PitParts(NamedTuple):
    """What the pit's routes use, besides the service's own parts."""

    board: FloorBoard
    trays: TraySessions
    counts: CountRecorder
    tray_monitor: TrayMonitor
    shifts: Shifts
    alerts: AlertHistory
    directory: PlayerDirectory
    cases: Cases
    stories: CaseStories
    notes: Notes


class PitRequest(Model):
    """A request that changes something. The client makes up `id`, and may safely send the request again."""

    id: Annotated[str, Field(min_length=1, max_length=100)]


def pit() -> PitParts:
    found: PitParts = current_app.extensions["pit"]
    return found
