"""What supervisors have marked on each overhead camera's picture: zones for cards, spots for chips, and the chips."""

from typing import Literal

from service.games.game import Json
from service.ledger.entry import VENUE, Draft
from service.ledger.ledger import Ledger

Part = Literal["zones", "spots", "chips"]

_PARTS: dict[str, Part] = {"zones_set": "zones", "spots_set": "spots", "chips_set": "chips"}


class CameraLayouts:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._layouts: dict[str, Json] = {}
        for entry in ledger.entries(*_PARTS):
            self._take(entry.data["table"], _PARTS[entry.type], entry.data[_PARTS[entry.type]], entry.id)

    def of(self, table_id: str) -> Json:
        return self._layouts.get(table_id) or {"zones": {}, "spots": {}, "chips": [], "version": 0}

    def save(self, table_id: str, part: Part, marked: object, by: str) -> None:
        if marked != self.of(table_id)[part]:
            (entry,) = self._ledger.append(VENUE, [Draft(f"{part}_set", {"table": table_id, part: marked})], by)
            self._take(table_id, part, marked, entry.id)

    def _take(self, table_id: str, part: Part, marked: object, version: int) -> None:
        self._layouts[table_id] = self.of(table_id) | {part: marked, "version": version}
