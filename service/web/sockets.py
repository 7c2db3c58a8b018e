"""The events that a screen may send on its socket. None changes anything: commands go by HTTP.

Flask's `before_request` does not run for them, so the login is checked at connection, and the role at each event.
"""

from collections.abc import Callable
from typing import Any, TypeVar

from flask import request
from flask_socketio import ConnectionRefusedError as ConnectionRefused
from flask_socketio import SocketIO

from service.games.game import Json, Refusal
from service.ledger.people import Role
from service.ledger.staff import token_hash
from service.web.access import STAFF, require_role, token_sent
from service.web.context import parts
from service.web.push import SocketClient

Handler = TypeVar("Handler", bound=Callable[[SocketClient, Json], None])

EVENTS: dict[str, tuple[tuple[Role, ...], Callable[[SocketClient, Json], None]]] = {}
"""By name, the roles that may send each event, and its handler."""


def socket_event(name: str, *roles: Role) -> Callable[[Handler], Handler]:
    """Registers the handler of an event that these roles may send."""

    def register(handler: Handler) -> Handler:
        EVENTS[name] = (roles, handler)
        return handler

    return register


def table_topic(table_id: str) -> str:
    """Gives the name under which a table's changes are pushed."""
    return f"table {table_id}"


@socket_event("watch", *STAFF)
def watch(client: SocketClient, message: Json) -> None:
    """Follows `{"table": id}`: its view comes as a `table` event, at once and after changes."""
    table = parts().floor.table(str(message.get("table")))
    person = client.person
    parts().pusher.follow(
        client, table_topic(table.id), "table", lambda: table.shown.for_role(person.role, person.name)
    )


def _sid() -> str:
    return str(request.sid)  # type: ignore[attr-defined]  # Flask-SocketIO adds it


def _connect(auth: object = None) -> None:
    """Admits a socket that has a login's token, in `auth` or in the cookie."""
    given = auth.get("token") if isinstance(auth, dict) else None
    token = given if isinstance(given, str) and given else token_sent()
    person = parts().staff.holder_of(token)
    if not person:
        raise ConnectionRefused("Log in first.", {"code": "login_needed"})
    parts().pusher.add(SocketClient(_sid(), person, token_hash(token)))


def _answering(name: str) -> Callable[..., Json]:
    """Wraps an event's handler in the checks of login, rate and role. A refusal becomes the event's reply."""
    roles, handler = EVENTS[name]

    def answer(message: object = None, *_more: object) -> Json:
        try:
            client = parts().pusher.clients.get(_sid())
            if not client:
                raise Refusal("login_needed", "Log in first.")
            parts().rates.socket_events.spend(client.sid)
            require_role(client.person, roles)
            handler(client, message if isinstance(message, dict) else {})
        except Refusal as refusal:
            return {"error": {"code": refusal.code, "message": refusal.message}}
        return {}

    return answer


def install_sockets(socketio: SocketIO) -> None:
    def disconnect(*_reason: Any) -> None:
        parts().pusher.remove(_sid())

    socketio.on_event("connect", _connect)
    socketio.on_event("disconnect", disconnect)
    for name in EVENTS:
        socketio.on_event(name, _answering(name))
