"""What the public routes answer, for the OpenAPI description. A test holds real replies to it."""

from typing import Literal

from typing_extensions import TypedDict

from service.games.game import Json
from service.games.shapes import Record, View
from service.ledger.events.table import TableStatus
from service.ledger.people import Role

Mode = Literal["live", "practice", "simulated"]


class ErrorDetail(TypedDict):
    code: str
    message: str


class ErrorReply(TypedDict):
    error: ErrorDetail


class HealthReply(TypedDict):
    status: Literal["ok"]


class LoginReply(TypedDict):
    token: str
    user: str
    role: Role


class DeviceView(TypedDict):
    driver: str
    kind: str
    status: Literal["online", "offline"]
    problem: str


class TableReply(View):
    """A table's view. Its game adds fields, also to each seat."""

    table: str
    game: str
    round: int
    seq: int
    epoch: int
    allowed: list[str]
    allowed_supervised: list[str]
    needs_preview: list[str]
    devices: list[DeviceView]
    status: TableStatus
    mode: Mode
    on_duty: str
    players: dict[str, str]
    dealt_in: list[int]
    dealt_to: dict[str, str]
    call: Json | None
    approval: Json | None
    adjustments: list[Json]
    last_round: Json | None
    fault: str | None
    out_of_service: bool
    settings_at_fault: bool
    stacks_left: Json | None


class TablesReply(TypedDict):
    tables: list[TableReply]


class RoundReply(Record):
    """A round that is over. Its game adds the cards and the wagers."""

    table: str
    epoch: int
    round: int
    game: str
    mode: Mode
    rules: Json
    on_duty: str
    players: dict[str, str]
    started_ms: int
    closed_ms: int
    corrected: list[Json]
    concealed: bool


class AlertReply(TypedDict):
    kind: str
    table: str | None
    round: int | None
    seat: int | None
    message: str
    time_ms: int


class AlertsReply(TypedDict):
    alerts: list[AlertReply]


class PreviewSeat(TypedDict):
    seat: int
    was: int
    now: int
    move: int


class PreviewReply(TypedDict):
    seats: list[PreviewSeat]
    preview: str
    needs_second: bool


PUBLIC_REPLIES: dict[str, type] = {
    "/healthz": HealthReply,
    "/api/login": LoginReply,
    "/api/tables": TablesReply,
    "/api/tables/{table_id}": TableReply,
    "/api/tables/{table_id}/commands": TableReply,
    "/api/tables/{table_id}/previews": PreviewReply,
    "/api/tables/{table_id}/rounds/{number}": RoundReply,
    "/api/alerts": AlertsReply,
}
