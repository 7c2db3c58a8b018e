"""A snapshot for all that is not signed: sheets, reports and players' pages.

These need no hashes, so they wait for no hand between players. A hand that is within the delay on unturned cards is
there with its money, and without the cards that were never turned over.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property

import orjson
from msgspec.structs import replace

from service.evidence.snapshot import Snapshot
from service.games.alerts import AlertRaised
from service.games.game import Json
from service.ledger.audience import OFFICE_STAFF, Secrecy, audience_in_files, may_see, secrecy_of
from service.ledger.closed import ClosedRound
from service.ledger.entry import Entry
from service.ledger.events.rounds import RoundClosed, RoundCorrected, RoundOpened

_CONCEALED = "concealed"


def is_concealed(closed: ClosedRound) -> bool:
    """Whether this round came from a ConcealedSnapshot without its unturned cards."""
    return _CONCEALED in closed.record


class ConcealedSnapshot(Snapshot):
    """A snapshot that gives hidden hands without their unturned cards, where a plain one stops before them."""

    def __init__(self, snapshot: Snapshot) -> None:
        """Takes over the snapshot's state, but not what it has cached, since each table's chain ends later here."""
        for name, value in vars(snapshot).items():
            is_cached = isinstance(getattr(Snapshot, name, None), cached_property)
            if not is_cached:
                setattr(self, name, value)

    def as_of_at(self, table: str) -> int:
        return self.as_of

    def disclosable(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        for entry in super().disclosable(entries):
            if may_see(OFFICE_STAFF, audience_in_files(entry)):
                yield self._concealed(entry)

    def unchained(self, table: str) -> Iterator[Entry]:
        return map(self._concealed, super().unchained(table))

    def _concealed(self, entry: Entry) -> Entry:
        hidden = self.hidden_hands.by_table.get(entry.chain)
        if not hidden:
            return entry
        entry = replace(entry, hash="")  # it depends on every card before it
        if entry.type == RoundOpened.type:  # that of an earlier void may list the deck of a hidden hand
            return replace(entry, data_json="{}")
        if entry.round not in hidden or secrecy_of(entry) is not Secrecy.CARDS:
            return entry
        data = self._without_unturned_cards(entry, hidden[entry.round])
        return replace(entry, data_json=orjson.dumps(data).decode())

    def _without_unturned_cards(self, entry: Entry, closing_id: int) -> Json:
        """Gives what may be told of a hidden hand's event. The game's own events keep only their type."""
        data = entry.data
        if entry.type == AlertRaised.type:
            return data | {"after_round": None}
        if entry.type not in (RoundClosed.type, RoundCorrected.type):
            return {}
        (closing,) = self.ledger.with_ids([closing_id])
        game = ClosedRound.of(closing).played_game
        # A house game is here only for a hand that was set aside in its round, and reports need its own cards.
        record = data["record"] if game.banked else game.conceal(data["record"])
        data["record"] = {**record, _CONCEALED: True}
        if entry.type == RoundCorrected.type:
            data["correction"] = {"reason": data["correction"]["reason"]}
        return data
