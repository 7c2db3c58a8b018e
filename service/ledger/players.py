"""Which pseudonyms are one person, and who is on the watchlist. Both are folds over the ledger."""

import threading
from collections.abc import Iterable

from service.ledger.entry import Entry
from service.ledger.events.players import PlayerEvent, PlayerParted, PlayersJoined, PlayerWatched
from service.ledger.ledger import Ledger

PLAYER_EVENTS = (PlayersJoined.type, PlayerParted.type, PlayerWatched.type)


class Players:
    """The joined pseudonyms and the watchlist, as some entries of the types in PLAYER_EVENTS leave them."""

    def __init__(self, entries: Iterable[Entry] = ()) -> None:
        self._persons: dict[str, tuple[str, ...]] = {}
        # Under the pseudonym that was named, so that parting a mistaken pair leaves the watch on the suspect.
        self._watches: dict[str, Entry] = {}
        for entry in entries:
            self._apply(entry)

    def pseudonyms(self, player: str) -> tuple[str, ...]:
        """Gives all the pseudonyms of the person who has this one, in order."""
        return self._persons.get(player, (player,))

    def watch_on(self, player: str) -> Entry | None:
        """Gives the entry that put this person on the watchlist, or None if they are not on it."""
        for pseudonym in self.pseudonyms(player):
            if pseudonym in self._watches:
                return self._watches[pseudonym]
        return None

    def watchlist(self) -> list[str]:
        """Gives one pseudonym for each watched person, the latest to be added first."""
        return [player for player, entry in reversed([*self._watches.items()]) if self.watch_on(player) is entry]

    def _apply(self, entry: Entry) -> None:
        event = entry.read(PlayerEvent)
        person = set(self.pseudonyms(event.player))
        match event:
            case PlayersJoined():
                self._unite(person.union(self.pseudonyms(event.other)))
            case PlayerParted():
                self._unite(person - {event.player})
                self._unite({event.player})
            case PlayerWatched(watched=True):
                self._watches[event.player] = entry
            case PlayerWatched(watched=False):
                for pseudonym in person:
                    self._watches.pop(pseudonym, None)

    def _unite(self, pseudonyms: set[str]) -> None:
        self._persons |= dict.fromkeys(pseudonyms, tuple(sorted(pseudonyms)))


class LivePlayers(Players):
    """The players of a ledger to which tables and pages are still writing."""

    def __init__(self, ledger: Ledger) -> None:
        super().__init__()
        self._ledger = ledger
        self._read_to = 0
        self._lock = threading.Lock()
        self.now()

    def now(self) -> Players:
        """Catches up with the ledger, and gives the players as they are now."""
        with self._lock:
            last = self._ledger.last_id()
            for entry in self._ledger.entries(*PLAYER_EVENTS, after=self._read_to, as_of=last):
                self._apply(entry)
            self._read_to = last
        return self
