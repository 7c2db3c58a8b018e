"""Logging in and out, and changes to the staff's logins. No event holds a password or its hash."""

from service.games.game import Event


class LoggedIn(Event, frozen=True):
    """The entry's actor logged in."""

    type = "logged_in"


class LoggedOut(Event, frozen=True):
    """The entry's actor logged out."""

    type = "logged_out"


class LoginEvent(Event, frozen=True):
    """The base of the events about one login. The entry's actor is who did it, or empty for the command line."""

    name: str
    """The login that it is about."""


class LoginFailed(LoginEvent, frozen=True):
    """A wrong password was given."""

    type = "login_failed"


class LoginLocked(LoginEvent, frozen=True):
    """Too many wrong passwords in a row locked the login for a few minutes."""

    type = "login_locked"


class PersonAdded(LoginEvent, frozen=True):
    """A login was made."""

    type = "person_added"

    role: str


class PasswordChanged(LoginEvent, frozen=True):
    """The login was given a new password."""

    type = "password_changed"


class RoleChanged(LoginEvent, frozen=True):
    """The login was given another role."""

    type = "role_changed"

    role: str

    was: str
    """The role that it had before."""


class PersonEnabled(LoginEvent, frozen=True):
    """The login was enabled, or its lockout was lifted."""

    type = "person_enabled"


class PersonDisabled(LoginEvent, frozen=True):
    """The login can no longer be used."""

    type = "person_disabled"


class LoginChangeConfirmed(LoginEvent, frozen=True):
    """Somebody vouched that the login is in its owner's hands, after another person had changed it."""

    type = "login_change_confirmed"

    change: int
    """The id of the latest change that is confirmed."""
