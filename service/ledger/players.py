"""Which pseudonyms are one person, and who is on the watchlist. Both are folds over the ledger."""

import threading
from collections.abc import Iterable

from service.ledger.entry import Entry
from service.ledger.events.players import PlayerParted, PlayersJoined, PlayerWatched
from service.ledger.ledger import Ledger

PLAYER_EVENTS = (PlayersJoined.type, PlayerParted.type, PlayerWatched.type)


class Players:
    def __init__(self, entries: Iterable[Entry] = ()) -> None:
        self._persons: dict[str, tuple[str, ...]] = {}
        # Under the pseudonym that was named, so that parting a mistaken pair leaves the watch on the suspect.
        self._watches: dict[str, Entry] = {}
        for entry in entries:
            self._take(entry)

    def pseudonyms(self, player: str) -> tuple[str, ...]:
        """All of that person's, in order."""
        return self._persons.get(player, (player,))

    def watch_on(self, player: str) -> Entry | None:
        """The entry that put that person on the watchlist."""
        return next(filter(None, map(self._watches.get, self.pseudonyms(player))), None)

    def watchlist(self) -> list[str]:
        """One pseudonym for each person, the latest to be added first."""
        return [player for player, entry in reversed([*self._watches.items()]) if self.watch_on(player) is entry]

    def _take(self, entry: Entry) -> None:
        data = entry.data
        player, person = data["player"], self.pseudonyms(data["player"])
        if entry.type == PlayersJoined.type:
            self._unite({*person, *self.pseudonyms(data["other"])})
        elif entry.type == PlayerParted.type:
            self._unite({*person} - {player})
            self._unite({player})
        elif data["watched"]:
            self._watches[player] = entry
        else:
            for pseudonym in person:
                self._watches.pop(pseudonym, None)

    def _unite(self, pseudonyms: set[str]) -> None:
        self._persons |= dict.fromkeys(pseudonyms, tuple(sorted(pseudonyms)))


class LivePlayers(Players):
    """Kept up with a ledger to which tables and pages both write."""

    def __init__(self, ledger: Ledger) -> None:
        super().__init__()
        self._ledger, self._read_to, self._lock = ledger, 0, threading.Lock()
        self.now()

    def now(self) -> Players:
        with self._lock:
            last = self._ledger.last_id()
            for entry in self._ledger.entries(*PLAYER_EVENTS, after=self._read_to, as_of=last):
                self._take(entry)
            self._read_to = last
        return self
