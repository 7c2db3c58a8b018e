"""The routes for logging in and for playing at a table.

A tap on the tablet arrives at `give_command`. That only works out who is asking, and hands over to `Table.command`
in `service/tables/table.py`, which decides, stores and shows the result.
"""

from typing import Annotated, Literal

from flask import Blueprint, Response, jsonify, request
from pydantic import BaseModel, ConfigDict, Field

from service.games.game import Json
from service.ledger.audience import may_see
from service.ledger.staff import token_hash
from service.tables.commands import Caller, RoundNumber
from service.tables.finished_rounds import require_closed, round_view
from service.tables.table import Table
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
    """The fields that every command has. Any further fields are the command's own."""

    model_config = ConfigDict(extra="allow", coerce_numbers_to_str=True)

    id: Annotated[str, Field(min_length=1, max_length=100)]  # chosen by the sender, so that a resend acts once
    type: str
    round: RoundNumber | None = None  # the round that the sender saw. The command is refused if that is over
    supervisor: Credentials | None = None  # typed on a dealer's tablet, for this command alone


class LoginBody(Credentials):
    """A name and a password. With `role`, any other role is refused, so that no tablet is left with a supervisor's."""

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
    """Gives every table's view."""
    return {"tables": [_view_of(table) for table in parts().floor.tables.values()]}


@api.get("/tables/<table_id>")
@allow(*STAFF)
def show_table(table_id: str) -> Json:
    """Gives the table's view."""
    return _view_of(parts().floor.table(table_id))


@api.post("/tables/<table_id>/commands")
@allow(*AT_TABLE)
@accepts(CommandBody)
def give_command(table_id: str, body: CommandBody) -> Json:
    """Carries out a command, once however often it is sent, and gives the new view."""
    table = parts().floor.table(table_id)
    caller = _caller(body.supervisor)
    fields = body.model_extra or {}
    table.command(body.id, body.type, fields, caller, meant_for=body.round)
    return _view_of(table)


def _caller(credentials: Credentials | None) -> Caller:
    """Gives whoever is logged in, with a supervisor's authority if they have it or a supervisor has signed."""
    person = user()
    if credentials:
        supervisor = signer(credentials, "supervisor").name
    elif person.role == "supervisor":
        supervisor = person.name
    else:
        supervisor = ""
    return Caller(person.name, person.role, supervisor)


def _view_of(table: Table) -> Json:
    return table.shown.for_role(user().role, user().name)


@api.get("/tables/<table_id>/rounds/<int:number>")
@allow(*STAFF)
def show_round(table_id: str, number: int) -> Json:
    """Gives a round that is over. Cards never turned over are for supervisors and auditors, after a delay."""
    closed = require_closed(parts().ledger, table_id, number)
    may_see_unturned = may_see(reader(), audiences().of_unturned_cards(closed))
    return round_view(closed, may_see_unturned)
