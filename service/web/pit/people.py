"""Managing logins."""

import threading
from collections.abc import Callable
from typing import Annotated

from flask import Blueprint, render_template
from pydantic import Field, Strict

from service.games.game import Json, Refusal
from service.ledger.entry import VENUE, Entry
from service.ledger.events.logins import PersonAdded, RoleChanged
from service.ledger.once import unused_receipt
from service.ledger.people import Person, Role, name_key
from service.ledger.staff import is_locked
from service.web.access import PIT, Credentials, allow, signer, user
from service.web.context import parts
from service.web.messages import accepts
from service.web.pit.context import PitRequest

routes = Blueprint("people", __name__)

_changing = threading.Lock()


class AboutPerson(PitRequest):
    name: Annotated[str, Field(max_length=200)]


class NewPassword(AboutPerson):
    password: Annotated[str, Field(max_length=1000)]


class PasswordChange(NewPassword):
    old_password: Annotated[str, Field(max_length=1000)] = ""  # for one's own login


class Confirmation(AboutPerson):
    change: Annotated[int, Strict()]  # the latest that was shown


class NewPerson(NewPassword):
    role: Role


class NewRole(AboutPerson):
    role: Role


class ActiveChange(AboutPerson):
    active: Annotated[bool, Strict()]


def _once(body: AboutPerson, change: Callable[[], None]) -> Json:
    """Makes a change, unless its request was carried out before.

    The receipt is written after the change. One write for both would hold up every table while a password is hashed.
    """
    ledger = parts().ledger
    request = body.model_dump(exclude={"password", "old_password"})
    with _changing:
        if receipt := unused_receipt(ledger, body.id, type(body).__name__, request):
            change()
            ledger.append(VENUE, [], receipt=receipt)
    return {}


def _is_own(body: AboutPerson) -> bool:
    return name_key(body.name) == name_key(user().name)


def _refuse_own_login(body: AboutPerson) -> None:
    if _is_own(body):
        raise Refusal("own_action", "Another supervisor must change your own login.")


@routes.get("/people")
@allow(*PIT)
def people_page() -> str:
    return render_template("pit/people.html")


@routes.get("/api/pit/people")
@allow(*PIT)
def list_people() -> Json:
    """Everyone with a login."""
    return {"people": [_listed(person) for person in parts().staff.people.all()]}


def _listed(person: Person) -> Json:
    holders = parts().staff.holders
    changes = [_change_view(entry) for entry in holders.unconfirmed(person.name).changes]
    return {
        "name": person.name,
        "role": person.role,
        "active": bool(person.active),
        "locked": is_locked(person),
        "unconfirmed": changes,
        "may_confirm": holders.people_behind(person.name).isdisjoint(holders.people_behind(user().name)),
    }


def _change_view(entry: Entry) -> Json:
    event = entry.event
    role = event.role if isinstance(event, PersonAdded | RoleChanged) else None
    return {"id": entry.id, "type": entry.type, "by": entry.actor, "time_ms": entry.time_ms, "role": role}


@routes.post("/api/pit/people")
@allow(*PIT)
@accepts(NewPerson)
def add_person(body: NewPerson) -> Json:
    """Adds a login."""
    return _once(body, lambda: parts().staff.add(body.name, body.role, body.password, user().name))


@routes.post("/api/pit/people/password")
@allow(*PIT)
@accepts(PasswordChange)
def set_password(body: PasswordChange) -> Json:
    """Sets a person's password, and logs them out everywhere. Your own needs `old_password`."""

    def change() -> None:
        if _is_own(body):  # or whoever found the page open could take the login for good
            if not body.old_password:
                raise Refusal("bad_credentials", "To change your own password, give the old one.")
            signer(Credentials(user=body.name, password=body.old_password), *PIT)
        parts().staff.set_password(body.name, body.password, user().name)

    return _once(body, change)


@routes.post("/api/pit/people/confirm")
@allow(*PIT)
@accepts(Confirmation)
def confirm_changes(body: Confirmation) -> Json:
    """Confirms what other supervisors have done to a login, so that it can be their second person."""
    return _once(body, lambda: parts().staff.confirm_changes(body.name, body.change, user().name))


@routes.post("/api/pit/people/active")
@allow(*PIT)
@accepts(ActiveChange)
def set_active(body: ActiveChange) -> Json:
    """Disables a login, or enables or unlocks one."""
    _refuse_own_login(body)
    return _once(body, lambda: parts().staff.set_active(body.name, body.active, user().name))


@routes.post("/api/pit/people/role")
@allow(*PIT)
@accepts(NewRole)
def set_role(body: NewRole) -> Json:
    """Gives a person another role, and logs them out everywhere."""
    _refuse_own_login(body)
    return _once(body, lambda: parts().staff.set_role(body.name, body.role, user().name))
