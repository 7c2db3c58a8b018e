"""Personal logins: hashed passwords, lockout after repeated failures, expiry and logout, all on the venue's chain."""

import secrets
from hashlib import sha256

from service.basics.clock import HOUR_MS, MINUTE_MS, now_ms
from service.basics.errors import BadInput
from service.games.alerts import AlertKind
from service.games.game import Refusal
from service.games.names import is_readable
from service.ledger import passwords
from service.ledger.alerts import raise_alert
from service.ledger.entry import VENUE
from service.ledger.events.logins import (
    LoggedIn,
    LoggedOut,
    LoginChangeConfirmed,
    LoginEvent,
    LoginFailed,
    LoginLocked,
    PasswordChanged,
    PersonAdded,
    PersonDisabled,
    PersonEnabled,
    RoleChanged,
)
from service.ledger.ledger import Ledger
from service.ledger.people import People, Person, Role

LONGEST_NAME = 40
FAILURES_TO_LOCK = 5
LOCK_MINUTES = 5

_CHANGES_IN_WORDS: dict[type[LoginEvent], str] = {
    PersonAdded: "added",
    PasswordChanged: "set the password of",
    PersonEnabled: "enabled",
    PersonDisabled: "disabled",
    RoleChanged: "changed the role of",
}


def token_hash(token: str) -> str:
    return sha256(token.encode(errors="replace")).hexdigest()


def is_locked(person: Person) -> bool:
    """Whether a login is locked out. A lock that ends later than any lock could was set by a wrong clock."""
    return 0 < person.locked_until_ms - now_ms() <= LOCK_MINUTES * MINUTE_MS


def _supervises(person: Person) -> bool:
    return person.role == "supervisor" and bool(person.active)


class StaffLogins:
    """Adds, changes and checks logins. `by` is the supervisor who acts, or empty for the command line."""

    def __init__(self, ledger: Ledger, login_hours: float = 12) -> None:
        self._ledger = ledger
        self._login_ms = int(login_hours * HOUR_MS)
        self.people = People(ledger.store)
        self.holders = ledger.login_holders

    def add(self, name: str, role: Role, password: str, by: str = "") -> None:
        name = " ".join(name.split())
        if not 0 < len(name) <= LONGEST_NAME or not is_readable(name):
            raise BadInput(f"A name needs 1 to {LONGEST_NAME} printable characters.")
        person = Person(name, role, passwords.new_hash(password, name))
        with self._ledger.transaction():
            if taken := self.people.named(name):
                raise BadInput(f"There is already a login named {taken.name}.")
            self._save(person, PersonAdded(name, role), by)

    def set_password(self, name: str, password: str, by: str = "") -> None:
        """Sets a password, lifts any lockout, and logs the person out everywhere."""
        hashed = passwords.new_hash(password, name)
        with self._ledger.transaction():
            person = self._existing(name)._replace(password_hash=hashed, failures=0, locked_until_ms=0)
            self._save(person, PasswordChanged(person.name), by)
            self.people.end_logins_of(name)

    def set_active(self, name: str, active: bool, by: str = "") -> None:
        """Disables a login, or enables it and lifts any lockout. None is deleted, since the ledger names them."""
        with self._ledger.transaction():
            person = self._existing(name)._replace(active=active, failures=0, locked_until_ms=0)
            event = PersonEnabled(person.name) if active else PersonDisabled(person.name)
            self._save(person, event, by)
            if not active:
                self.people.end_logins_of(name)

    def set_role(self, name: str, role: Role, by: str = "") -> None:
        """Changes a role, and logs the person out everywhere, since open pages were admitted for the old one."""
        with self._ledger.transaction():
            person = self._existing(name)
            if person.role != role:
                self._save(person._replace(role=role), RoleChanged(person.name, role, was=person.role), by)
                self.people.end_logins_of(name)

    def confirm_changes(self, name: str, last_seen: int | None = None, by: str = "") -> None:
        """Vouches that a login is in its owner's hands. `last_seen` is the latest change that the person was shown."""
        with self._ledger.transaction():
            name = self._existing(name).name
            changes = self.holders.unconfirmed(name).changes
            if not changes:
                raise Refusal("nothing_to_confirm", f"The login {name} has no change that waits to be confirmed.")
            if last_seen not in (None, changes[-1].id):
                raise Refusal("preview_stale", f"The login {name} has been changed again. Look at it once more.")
            if by:
                self.holders.require_another(by, name)
            self._ledger.append(VENUE, [LoginChangeConfirmed(name, changes[-1].id)], by)

    def check(self, name: str, password: str) -> Person:
        """Gives the person with these credentials, or raises Refusal. A wrong password counts towards a lockout."""
        with passwords.hashing:
            person = self.people.named(name)
            if person and is_locked(person):
                raise Refusal(
                    "locked_out", f"Too many wrong passwords. This login is locked for {LOCK_MINUTES} minutes."
                )
            right = passwords.matches(password, person.password_hash if person else None)
            if person and (person.failures or not right):
                self._count_attempt(name, right)
        if not (person and person.active and right):
            raise Refusal("bad_login", "That name and password do not match a login.")
        return person

    def log_in(self, name: str, password: str, only_as: Role | None = None) -> tuple[str, Person]:
        """Gives a new token, and the person whom it logs in."""
        person = self.check(name, password)
        token = secrets.token_hex(32)
        now = now_ms()
        if only_as not in (None, person.role):
            raise Refusal("wrong_role", f"{person.name} is not a {only_as}, so the login stays as it was.")
        with self._ledger.transaction():
            current = self._existing(name)
            if not current.active or current.password_hash != person.password_hash:
                raise Refusal("bad_login", "This login was changed a moment ago. Try again.")
            self.people.start_login(token_hash(token), name, now, now + self._login_ms)
            self._ledger.append(VENUE, [LoggedIn()], person.name)
        return token, person

    def log_out(self, token: str) -> None:
        if person := self.holder_of(token):
            with self._ledger.transaction():
                self.people.end_login(token_hash(token))
                self._ledger.append(VENUE, [LoggedOut()], person.name)

    def holder_of(self, token: str) -> Person | None:
        """Gives the person who is logged in with a token, if anybody is."""
        return self.people.logged_in(token_hash(token), now_ms())

    def _count_attempt(self, name: str, right: bool) -> None:
        with self._ledger.transaction():
            person = self._existing(name)
            failures = 0 if right else person.failures + 1
            if failures == 0:
                self.people.save(person._replace(failures=0))
            elif failures < FAILURES_TO_LOCK:
                self._save(person._replace(failures=failures), LoginFailed(person.name))
            else:
                locked = person._replace(failures=0, locked_until_ms=now_ms() + LOCK_MINUTES * MINUTE_MS)
                self._save(locked, LoginLocked(person.name))
                message = f"{failures} wrong passwords in a row locked the login {person.name}."
                raise_alert(self._ledger, AlertKind.FAILED_LOGINS, message)

    def _existing(self, name: str) -> Person:
        if person := self.people.named(name):
            return person
        raise BadInput(f"There is no login named {name}.")

    def _save(self, person: Person, event: LoginEvent, by: str = "") -> None:
        """Stores a changed login, with the event that tells of the change."""
        supervisors = [each.name for each in self.people.all() if _supervises(each)]
        if supervisors == [person.name] and not _supervises(person):
            raise BadInput(f"{person.name} is the only supervisor. Add or enable another one first.")
        self.people.save(person)
        self._ledger.append(VENUE, [event], by)
        # Surveillance watches the pit, so the pit does not touch its logins unseen.
        earlier_role = event.was if isinstance(event, RoleChanged) else person.role
        if by and "surveillance" in (person.role, earlier_role):
            message = f"{by} {_CHANGES_IN_WORDS[type(event)]} the surveillance login {person.name}."
            raise_alert(self._ledger, AlertKind.SURVEILLANCE_LOGIN, message, by=by)
