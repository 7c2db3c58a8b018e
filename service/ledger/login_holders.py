"""Who could be acting under each login, which decides who counts as a second person.

A supervisor who adds a login, sets its password, changes its role or enables it may be the one who uses it. They are
its *holder* until an unconnected supervisor confirms the change. The command line makes no holder, since whoever has
the server has everything already. That is how a venue starts with one supervisor.
"""

import threading
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple, Protocol

from service.basics.formatting import listed
from service.games.game import Refusal
from service.ledger.entry import Entry
from service.ledger.events.logins import (
    LoginChangeConfirmed,
    LoginEvent,
    PasswordChanged,
    PersonAdded,
    PersonDisabled,
    PersonEnabled,
    RoleChanged,
)

_LOGIN_CHANGES = (PersonAdded, PasswordChanged, RoleChanged, PersonEnabled, PersonDisabled, LoginChangeConfirmed)


class UnconfirmedChanges(NamedTuple):
    """The changes to one login that nobody had confirmed, from one entry of the ledger on."""

    since: int = 0
    changes: tuple[Entry, ...] = ()
    holders: frozenset[str] = frozenset()


class _EntrySource(Protocol):
    """The part of a Ledger that is read here. The Ledger imports this module, so it cannot be named."""

    def last_id(self) -> int: ...

    def entries(self, *types: str, after: int, as_of: int) -> Iterator[Entry]: ...


class LoginHolders:
    """The holders of every login. It keeps up with the ledger, to which the command line writes too.

    Each ledger has one, as its `login_holders`.
    """

    def __init__(self, ledger: _EntrySource) -> None:
        self._ledger = ledger
        self._read_to = 0
        self._lock = threading.Lock()
        self._history: dict[str, list[UnconfirmedChanges]] = defaultdict(list)
        self._disabled: set[str] = set()

    def unconfirmed(self, name: str, as_of: int | None = None) -> UnconfirmedChanges:
        """Gives what is unconfirmed about a login now, or was at the entry `as_of`."""
        with self._lock:
            if as_of is None or as_of > self._read_to:
                self._catch_up()
            return self._unconfirmed(name, as_of)

    def people_behind(self, name: str, as_of: int | None = None) -> frozenset[str]:
        """Gives the names of all who could be using a login: its owner and its holders."""
        return self.unconfirmed(name, as_of).holders | {name}

    def require_another(self, signer: str, first: str, acted_at: int | None = None) -> None:
        """Refuses a `signer` who could be the same person as `first`, who acted now or at the entry `acted_at`."""
        if signer == first:
            raise Refusal("own_action", f"{signer} had a hand in this, so somebody else must sign for it.")
        shared = self.people_behind(signer) & self.people_behind(first, acted_at)
        if not shared:
            return
        changed = sorted({signer, first} - shared) or [signer]
        why = f"because {listed(sorted(shared))} made or changed the login of {listed(changed)}"
        advice = "Ask somebody else, or have that change confirmed on the People page."
        if acted_at and signer in self.people_behind(first, acted_at):  # no confirmation reaches back
            advice = "Ask somebody else."
        raise Refusal("own_action", f"{signer} cannot be the second person to {first}, {why}. {advice}")

    def _unconfirmed(self, name: str, as_of: int | None = None) -> UnconfirmedChanges:
        for changes in reversed(self._history.get(name, ())):
            if as_of is None or changes.since <= as_of:
                return changes
        return UnconfirmedChanges()

    def _catch_up(self) -> None:
        last = self._ledger.last_id()
        types = [event_class.type for event_class in _LOGIN_CHANGES]
        for entry in self._ledger.entries(*types, after=self._read_to, as_of=last):
            self._apply(entry)
            self._read_to = entry.id
        self._read_to = last

    def _apply(self, entry: Entry) -> None:
        match entry.read(LoginEvent):
            case LoginChangeConfirmed(name):
                self._history[name].append(UnconfirmedChanges(entry.id))
            case PersonDisabled(name):
                self._disabled.add(name)
            case PersonEnabled(name):
                if name in self._disabled:  # otherwise it only lifted a lockout, which gives nobody a way in
                    self._disabled.remove(name)
                    self._add_change(name, entry)
            case LoginEvent(name):
                self._add_change(name, entry)

    def _add_change(self, name: str, change: Entry) -> None:
        """Makes whoever changed a login its holder, along with the holders of their own login."""
        if change.actor in ("", name):
            return
        before = self._unconfirmed(name)
        holders = before.holders | self._unconfirmed(change.actor).holders | {change.actor}
        self._history[name].append(UnconfirmedChanges(change.id, (*before.changes, change), holders - {name}))
