"""A spot before and after a late wager. The worker holds both pictures until the reveal, or the end of the round."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from operator import itemgetter

from service.basics.clock import now_ms
from service.cameras.stills import Stills
from service.games.common_events import SpotChanged
from service.games.game import Json, Untyped
from service.ledger.entry import Entry
from service.ledger.ledger import Ledger
from service.tables.table import Table

log = logging.getLogger(__name__)

_KEPT = "spot_pictures_kept"
_WHEN = ("before", "after")
_which = itemgetter("round", "seat", "spot")


class SpotPictures:
    """Of one table. It is used under the table's lock."""

    def __init__(self, table: Table, stills: Stills) -> None:
        self._table, self._stills = table, stills
        self._waiting: list[Json] = []

    def follow(self, entries: Sequence[Entry]) -> None:
        self._waiting += [entry.data | {"round": entry.round} for entry in entries if entry.type == SpotChanged.type]
        kept = [_which(entry.data) for entry in entries if entry.type == _KEPT]
        last_round = self._table.round.number - 1
        self._waiting = [each for each in self._waiting if each["round"] >= last_round and _which(each) not in kept]

    @property
    def wanted(self) -> list[str]:
        return [change[when] for change in self._due() for when in _WHEN]

    def take(self, pictures: Mapping[str, bytes | None]) -> None:
        """None stands for a picture that the worker has lost, as in a restart."""
        for change in self._due():
            if all(change[when] in pictures for when in _WHEN):
                self._waiting.remove(change)
                try:
                    kept = {when: self._keep(pictures[change[when]]) for when in _WHEN}
                except OSError as error:
                    log.error("Table %s could not keep a spot's pictures: %s", self._table.id, error.strerror)
                    continue
                self._table.note(Untyped(_KEPT, change | kept))

    def _due(self) -> list[Json]:
        current = self._table.round
        revealed = current.game.cards_face_up(current.state)
        return [change for change in self._waiting if revealed or change["round"] < current.number]

    def _keep(self, jpeg: bytes | None) -> Json | None:
        return self._stills.keep(jpeg, now_ms()).data if jpeg else None


def spot_pictures_of(ledger: Ledger, table_id: str, number: int) -> Iterator[Json]:
    """Those of a round that ended before they came are among the next round's entries."""
    for entry in (*ledger.round_entries(table_id, number), *ledger.round_entries(table_id, number + 1)):
        if entry.type == _KEPT and entry.data["round"] == number:
            yield entry.data
