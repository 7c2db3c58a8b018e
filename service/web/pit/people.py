"""Managing logins."""

import threading
from collections.abc import Callable
from typing import Annotated

from flask import Blueprint, render_template
from pydantic import Field, Strict

from service.games.game import Json, Refusal
from service.ledger.entry import VENUE
from service.ledger.once import unused_receipt
from service.ledger.people import Role, name_key
from service.ledger.staff import is_locked
from service.web.access import PIT, allow, user
from service.web.context import parts
from service.web.messages import accepts
from service.web.pit.context import Write

routes = Blueprint("people", __name__)

_changing = threading.Lock()


class AboutPerson(Write):
    name: Annotated[str, Field(max_length=200)]


class NewPassword(AboutPerson):
    password: Annotated[str, Field(max_length=1000)]


class NewPerson(NewPassword):
    role: Role


class NewRole(AboutPerson):
    role: Role


class Standing(AboutPerson):
    active: Annotated[bool, Strict()]


def _once(body: AboutPerson, change: Callable[[], None]) -> Json:
    """The receipt follows the change, since one write for both would hold up every table while a password is hashed."""
    ledger, request = parts().ledger, body.model_dump(exclude={"password"})
    with _changing:
        if receipt := unused_receipt(ledger, body.id, type(body).__name__, request):
            change()
            ledger.append(VENUE, [], receipt=receipt)
    return {}


def _require_another(body: AboutPerson) -> None:
    if name_key(body.name) == name_key(user().name):
        raise Refusal("own_action", "Another supervisor must change your own login.")


@routes.get("/people")
@allow(*PIT)
def people_page() -> str:
    return render_template("pit/people.html")


@routes.get("/api/pit/people")
@allow(*PIT)
def list_people() -> Json:
    """Everyone with a login."""
    people = [
        {"name": each.name, "role": each.role, "active": bool(each.active), "locked": is_locked(each)}
        for each in parts().staff.people.all()
    ]
    return {"people": people}


@routes.post("/api/pit/people")
@allow(*PIT)
@accepts(NewPerson)
def add_person(body: NewPerson) -> Json:
    """Adds a login."""
    return _once(body, lambda: parts().staff.add(body.name, body.role, body.password, user().name))


@routes.post("/api/pit/people/password")
@allow(*PIT)
@accepts(NewPassword)
def set_password(body: NewPassword) -> Json:
    """Sets a person's password, and logs them out everywhere."""
    return _once(body, lambda: parts().staff.set_password(body.name, body.password, user().name))


@routes.post("/api/pit/people/active")
@allow(*PIT)
@accepts(Standing)
def set_active(body: Standing) -> Json:
    """Disables a login, or enables or unlocks one."""
    _require_another(body)
    return _once(body, lambda: parts().staff.set_active(body.name, body.active, user().name))


@routes.post("/api/pit/people/role")
@allow(*PIT)
@accepts(NewRole)
def set_role(body: NewRole) -> Json:
    """Gives a person another role, and logs them out everywhere."""
    _require_another(body)
    return _once(body, lambda: parts().staff.set_role(body.name, body.role, user().name))
