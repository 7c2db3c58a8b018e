"""The routes for logging in and for playing at a table."""

from typing import Annotated, Literal

from flask import Blueprint, Response, jsonify, request
from pydantic import BaseModel, ConfigDict, Field

from service.games.game import Json
from service.ledger.audience import may_see
from service.ledger.staff import token_hash
from service.tables.commands import Caller, RoundNumber
from service.tables.finished_rounds import require_closed, round_view
from service.web.access import (
    AT_TABLE,
    STAFF,
    Credentials,
    allow,
    cookie_name,
    password_attempt,
    public,
    signer,
    token_sent,
    user,
)
from service.web.audience import audiences, reader
from service.web.context import parts
from service.web.messages import accepts

api = Blueprint("api", __name__, url_prefix="/api")


class CommandBody(BaseModel):
    """A command. Any further fields are its own."""

    model_config = ConfigDict(extra="allow", coerce_numbers_to_str=True)

    id: Annotated[str, Field(min_length=1, max_length=100)]
    type: str
    round: RoundNumber | None = None
    supervisor: Credentials | None = None


class LoginBody(Credentials):
    """With `role`, anybody of another role is refused. A shared tablet must never be left with a supervisor's login."""

    role: Literal["dealer"] | None = None


@api.post("/login")
@public
@accepts(LoginBody)
def log_in(body: LoginBody) -> Response:
    """Logs in, and gives the token to send as `Authorization: Bearer`."""
    with password_attempt():
        token, person = parts().staff.log_in(body.user, body.password, body.role)
    # A browser holds one login, so a change of dealer ends the last one's.
    if replaced := request.cookies.get(cookie_name()):
        _end_login(replaced)
    response = jsonify(token=token, user=person.name, role=person.role)
    response.set_cookie(cookie_name(), token, httponly=True, samesite="Lax", secure=request.is_secure)
    return response


@api.post("/logout")
@allow(*STAFF)
def log_out() -> Response:
    """Ends this login and closes its sockets."""
    _end_login(token_sent())
    response = jsonify({})
    response.delete_cookie(cookie_name())
    return response


def _end_login(token: str) -> None:
    parts().staff.log_out(token)
    parts().pusher.close_login(token_hash(token))


@api.get("/tables")
@allow(*STAFF)
def list_tables() -> Json:
    """Every table's view."""
    return {"tables": [table.shown.for_role(user().role, user().name) for table in parts().floor.tables.values()]}


@api.get("/tables/<table_id>")
@allow(*STAFF)
def show_table(table_id: str) -> Json:
    """The table's view."""
    return parts().floor.table(table_id).shown.for_role(user().role, user().name)


@api.post("/tables/<table_id>/commands")
@allow(*AT_TABLE)
@accepts(CommandBody)
def give_command(table_id: str, body: CommandBody) -> Json:
    """Carries out a command, once however often it is sent, and gives the new view."""
    table, person = parts().floor.table(table_id), user()
    authority = signer(body.supervisor, "supervisor") if body.supervisor else person
    caller = Caller(person.name, person.role, authority.name if authority.role == "supervisor" else "")
    table.command(body.id, body.type, body.model_extra or {}, caller, body.round)
    return table.shown.for_role(person.role, person.name)


@api.get("/tables/<table_id>/rounds/<int:number>")
@allow(*STAFF)
def show_round(table_id: str, number: int) -> Json:
    """A round that is over. Cards never turned over are for supervisors and auditors, after the house's delay."""
    closed = require_closed(parts().ledger, table_id, number)
    return round_view(closed, may_see(reader(), audiences().of_unturned_cards(closed)))
