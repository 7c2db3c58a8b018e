"""Keeps the pictures of a spot before and after a late wager.

They may show cards, so the worker holds both until the reveal, or the end of the round.
"""

import logging
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from service.basics.clock import now_ms
from service.cameras.stills import Stills
from service.games.common_events import SpotChanged
from service.ledger.entry import Entry
from service.ledger.events.cameras import SpotPicturesKept, StillKept
from service.ledger.ledger import Ledger
from service.tables.table import Table

log = logging.getLogger(__name__)


class _LateWager(NamedTuple):
    """A late wager whose pictures have yet to come."""

    round: int
    change: SpotChanged

    def is_shown_by(self, kept: SpotPicturesKept) -> bool:
        return self.round == kept.round and self.change.seat == kept.seat and self.change.spot == kept.spot


class SpotPictures:
    """The pictures that one table still wants from its worker. It is used under the table's lock."""

    def __init__(self, table: Table, stills: Stills) -> None:
        self._table = table
        self._stills = stills
        self._waiting: list[_LateWager] = []

    def follow(self, entries: Sequence[Entry]) -> None:
        """Takes the table's new entries. It gives up on pictures from before the last round."""
        for entry in entries:
            if entry.type == SpotChanged.type:
                self._waiting.append(_LateWager(entry.round or 0, entry.read(SpotChanged)))
            elif entry.type == SpotPicturesKept.type:
                kept = entry.read(SpotPicturesKept)
                self._waiting = [late for late in self._waiting if not late.is_shown_by(kept)]
        last_round = self._table.round.number - 1
        self._waiting = [late for late in self._waiting if late.round >= last_round]

    @property
    def wanted(self) -> list[str]:
        """The names of the pictures that the worker may now hand over."""
        return [name for late in self._due() for name in (late.change.before, late.change.after)]

    def take(self, pictures: Mapping[str, bytes | None]) -> None:
        """Keeps the wanted pictures that are among these. None stands for one that the worker has lost."""
        for late in self._due():
            change = late.change
            if change.before not in pictures or change.after not in pictures:
                continue
            self._waiting.remove(late)
            try:
                before = self._keep(pictures[change.before])
                after = self._keep(pictures[change.after])
            except OSError as error:
                log.error("Table %s could not keep a spot's pictures: %s", self._table.id, error.strerror)
                continue
            self._table.note(SpotPicturesKept(change.seat, change.spot, change.label, before, after, late.round))

    def _due(self) -> list[_LateWager]:
        current = self._table.round
        revealed = current.game.cards_face_up(current.state)
        return [late for late in self._waiting if revealed or late.round < current.number]

    def _keep(self, jpeg: bytes | None) -> StillKept | None:
        return self._stills.keep(jpeg, now_ms()) if jpeg else None


def spot_pictures_of(ledger: Ledger, table_id: str, number: int) -> Iterator[SpotPicturesKept]:
    """Gives the pictures of a round's late wagers. If it ended before they came, they are in the next round."""
    for stored_in in (number, number + 1):
        for entry in ledger.round_entries(table_id, stored_in, SpotPicturesKept.type):
            kept = entry.read(SpotPicturesKept)
            if kept.round == number:
                yield kept
