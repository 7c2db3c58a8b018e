"""Who may call what. A route that does not say who it is for is refused to everybody.

Programs send a bearer token; browsers hold the same token in a cookie. A request that changes anything must come from
our own pages or from no page at all, which is what stops another site from using that cookie.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated, Any, TypeVar
from urllib.parse import urlsplit

from flask import current_app, g, request
from pydantic import Field

from service.basics.formatting import listed
from service.games.game import Model, Refusal
from service.ledger import people
from service.ledger.people import Person, Role
from service.web.context import parts

View = TypeVar("View", bound=Callable[..., Any])

# Routes take their groups of roles from here, with `allow`.
STAFF = people.ROLES
OFFICE = people.OFFICE
WATCHERS = people.WATCHERS
PIT = people.PIT
AT_TABLE = people.AT_TABLE
WITNESSES = people.WITNESSES


class Credentials(Model):
    user: Annotated[str, Field(max_length=200)]
    password: Annotated[str, Field(max_length=1000)]


def allow(*roles: Role) -> Callable[[View], View]:
    """Marks a route as open to people with these roles."""

    def mark(view: View) -> View:
        view.__dict__["roles"] = roles
        return view

    return mark


def public(view: View) -> View:
    """Marks a route as needing no personal login."""
    view.__dict__["roles"] = None
    return view


def roles_of(endpoint: str) -> tuple[Role, ...] | None:
    """Gives the roles that may call a route, or None if it is public."""
    return None if endpoint == "static" else getattr(current_app.view_functions[endpoint], "roles", ())


def cookie_name() -> str:
    # Cookies ignore ports, so two services on one host need two names.
    return f"pitwatch_{parts().config.listen.port}"


def token_sent() -> str:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else request.cookies.get(cookie_name(), "")


def user() -> Person:
    """Gives the caller of a route that needs a login."""
    person: Person = g.user
    return person


def guard() -> None:
    """Refuses a request that its sender may not make. It runs before every request."""
    if request.method not in ("GET", "HEAD", "OPTIONS"):
        _require_same_site()
    if request.endpoint in (None, "static"):
        return
    token = token_sent()
    g.user = parts().staff.holder_of(token) if token else None
    roles = roles_of(str(request.endpoint))
    if roles is None:
        return
    if g.user is None:
        raise Refusal("login_needed", "Log in first.")
    parts().rates.requests.spend(g.user.name)
    require_role(g.user, roles)


def require_role(person: Person, roles: tuple[Role, ...]) -> None:
    if person.role not in roles:
        plurals = [role if role == "surveillance" else f"{role}s" for role in roles]
        raise Refusal("wrong_role", f"That is for {listed(plurals) if plurals else 'nobody'}.")


def _require_same_site() -> None:
    origin = request.headers.get("Origin")
    foreign = origin is not None and origin.partition("://")[2] != urlsplit(request.host_url).netloc
    if foreign or request.headers.get("Sec-Fetch-Site", "same-origin") not in ("same-origin", "none"):
        raise Refusal("cross_site", "That request came from another site's page.")


@contextmanager
def password_attempt() -> Iterator[None]:
    """Limits wrong passwords by the sender's address, since each takes a tenth of a second to check."""
    wrong_passwords = parts().rates.wrong_passwords
    address = request.remote_addr or ""
    wrong_passwords.spend(address, 0)
    try:
        yield
    except Refusal:
        wrong_passwords.spend(address)
        raise


def second_person(credentials: Credentials, *roles: Role) -> Person:
    """Gives the person who signs beside the caller. It refuses one who could be the caller under another login."""
    person = signer(credentials, *roles)
    parts().staff.holders.require_another(person.name, user().name)
    return person


def signer(credentials: Credentials, *roles: Role) -> Person:
    """Gives the person who typed their credentials into the caller's page. A mistake does not log the caller out."""
    try:
        with password_attempt():
            person = parts().staff.check(credentials.user, credentials.password)
    except Refusal as refusal:
        code = "bad_credentials" if refusal.code == "bad_login" else refusal.code
        raise Refusal(code, refusal.message) from None
    require_role(person, roles)
    return person
