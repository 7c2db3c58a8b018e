"""What supervisors have marked on each overhead camera's picture: zones for cards, spots for chips, and the chips."""

from typing import Literal

from msgspec import Struct, convert
from msgspec.structs import replace

from service.ledger.entry import VENUE, Entry
from service.ledger.events.cameras import ChipsSet, EnrolledChip, MarkedSpot, Outline, SpotsSet, ZonesSet
from service.ledger.ledger import Ledger

LayoutPart = Literal["zones", "spots", "chips"]

_EVENT_OF_PART: dict[LayoutPart, type[ZonesSet | SpotsSet | ChipsSet]] = {
    "zones": ZonesSet,
    "spots": SpotsSet,
    "chips": ChipsSet,
}


class CameraLayout(Struct, frozen=True):
    """All that has been marked for one camera. Its worker is sent this as JSON."""

    zones: dict[str, Outline] = {}
    spots: dict[str, MarkedSpot] = {}
    chips: list[EnrolledChip] = []
    version: int = 0  # the id of the entry that last changed it


class CameraLayouts:
    """Every table's layout, kept in step with the ledger."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._layouts: dict[str, CameraLayout] = {}
        for entry in ledger.entries(ZonesSet.type, SpotsSet.type, ChipsSet.type):
            self._take(entry)

    def of(self, table_id: str) -> CameraLayout:
        return self._layouts.get(table_id) or CameraLayout()

    def save(self, table_id: str, part: LayoutPart, marked: object, by: str) -> None:
        """Stores one part of a layout, given as plain JSON, unless it is as it was."""
        event = convert({"table": table_id, part: marked}, _EVENT_OF_PART[part])
        if getattr(event, part) != getattr(self.of(table_id), part):
            (entry,) = self._ledger.append(VENUE, [event], by)
            self._take(entry)

    def _take(self, entry: Entry) -> None:
        match entry.event:
            case ZonesSet(table, zones):
                self._layouts[table] = replace(self.of(table), zones=zones, version=entry.id)
            case SpotsSet(table, spots):
                self._layouts[table] = replace(self.of(table), spots=spots, version=entry.id)
            case ChipsSet(table, chips):
                self._layouts[table] = replace(self.of(table), chips=chips, version=entry.id)
