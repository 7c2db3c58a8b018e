"""People and their logins. Password and token hashes live beside the chains, so that no export can hold them."""

import unicodedata
from typing import Literal, NamedTuple, get_args

from service.basics.clock import DAY_MS
from service.ledger.store import Store

Role = Literal["dealer", "supervisor", "surveillance", "auditor"]
Roles = tuple[Role, ...]

ROLES: Roles = get_args(Role)
PIT: Roles = ("supervisor",)  # move money outside ordinary play, and manage logins
AT_TABLE: Roles = ("dealer", "supervisor")  # give a table its commands
OFFICE: Roles = ("supervisor", "surveillance", "auditor")  # read the floor and its history
WATCHERS: Roles = ("supervisor", "surveillance")  # answer alerts, watch players and run cases
WITNESSES: Roles = ("dealer", "supervisor", "auditor")  # confirm a count; surveillance stays free to question it

_COLUMNS = "name, role, password_hash, active, failures, locked_until_ms"
# No login lasts over a week, so one that ends much later began while the clock was wrong.
_LIVE = f"expires_ms - ?1 BETWEEN 1 AND {8 * DAY_MS}"


class Person(NamedTuple):
    """A member of staff, as their login knows them."""

    name: str
    role: Role
    password_hash: str
    active: bool = True
    failures: int = 0  # wrong passwords in a row
    locked_until_ms: int = 0


def name_key(name: str) -> str:
    """Gives the form in which names are compared: without the case and spacing, which tablets change."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


class People:
    """The tables of people and of their current logins. Change a login through `StaffLogins`, which records it."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def all(self) -> list[Person]:
        return [Person(*row) for row in self._store.rows(f"SELECT {_COLUMNS} FROM people ORDER BY key")]

    def named(self, name: str) -> Person | None:
        rows = self._store.rows(f"SELECT {_COLUMNS} FROM people WHERE key = ?", [name_key(name)])
        return Person(*rows[0]) if rows else None

    def save(self, person: Person) -> None:
        with self._store.transaction() as writer:
            writer.execute(
                f"INSERT INTO people (key, {_COLUMNS}) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) "
                f"ON CONFLICT (key) DO UPDATE SET ({_COLUMNS}) = (?2, ?3, ?4, ?5, ?6, ?7)",
                [name_key(person.name), *person],
            )

    def logged_in(self, token_hash: str, now_ms: int) -> Person | None:
        """Gives the person who is logged in with this token, if anybody is."""
        rows = self._store.rows(
            f"SELECT {_COLUMNS} FROM logins JOIN people ON key = person WHERE token_hash = ?2 AND {_LIVE}",
            [now_ms, token_hash],
        )
        return Person(*rows[0]) if rows else None

    def away(self, now_ms: int) -> set[str]:
        """Gives the names of those who are logged in nowhere."""
        query = f"SELECT name FROM people WHERE key NOT IN (SELECT person FROM logins WHERE {_LIVE})"
        return {name for (name,) in self._store.rows(query, [now_ms])}

    def live_tokens(self, now_ms: int) -> set[str]:
        """Gives the hash of each token that has not expired."""
        return {token for (token,) in self._store.rows(f"SELECT token_hash FROM logins WHERE {_LIVE}", [now_ms])}

    def start_login(self, token_hash: str, name: str, now_ms: int, expires_ms: int) -> None:
        with self._store.transaction() as writer:
            writer.execute(f"DELETE FROM logins WHERE NOT ({_LIVE})", [now_ms])
            writer.execute("INSERT INTO logins VALUES (?, ?, ?)", [token_hash, name_key(name), expires_ms])

    def end_login(self, token_hash: str) -> None:
        with self._store.transaction() as writer:
            writer.execute("DELETE FROM logins WHERE token_hash = ?", [token_hash])

    def end_logins_of(self, name: str) -> None:
        with self._store.transaction() as writer:
            writer.execute("DELETE FROM logins WHERE person = ?", [name_key(name)])
