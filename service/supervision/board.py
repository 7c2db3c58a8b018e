"""The floor as dashboards see it. Once a second it reads what is new in the ledger and rebuilds the tiles that changed.

Play pays nothing for it: no table calls in here. A tile is encoded once however many screens there are, and a screen
gets only the tiles that it lacks. A message goes out on every beat, so a screen that hears none knows that it is stale.
"""

import logging
import threading
from collections.abc import Callable
from itertools import islice
from typing import NamedTuple

import orjson

from service.basics.clock import now_ms
from service.config.settings import Config
from service.games.game import Json
from service.ledger.events.rounds import RoundCorrected
from service.ledger.ledger import Ledger
from service.ledger.people import People
from service.ledger.store import DiskFailed
from service.replica.own_folder import copy_status
from service.supervision.backlog import Backlog
from service.supervision.takings import FloorTotals
from service.supervision.tiles import TIMED, tile_of
from service.surveillance.alerts import AlertQueue
from service.tables.adjustments.approvers import Participants
from service.tables.arrangements import TABLE_EVENTS
from service.tables.floor import Floor
from service.tables.table import Table

log = logging.getLogger(__name__)

BEAT_S = 1
MOST_ENTRIES_HERE = 5000  # more, as after a restart or a day on paper, are added up in another process
MOST_CORRECTIONS_HERE = 200  # the same, as after a sheet is withdrawn. Each costs as much as many other entries


class _Tile(NamedTuple):
    """One table's tile, as it was last built."""

    made_from: object  # it is built again when this differs
    beat: int  # on which it was built
    data: Json
    encoded: orjson.Fragment


class _BoardState(NamedTuple):
    """The floor after one beat. It is replaced whole, so it can be read with no lock."""

    beat: int
    tiles: dict[str, _Tile]
    summary: Json  # what every message has besides its tiles


class FloorBoard:
    """Keeps the tiles up to date on a thread of its own, and calls `announce` after each beat."""

    def __init__(self, config: Config, ledger: Ledger, floor: Floor, announce: Callable[[], None]) -> None:
        self._config = config
        self._ledger = ledger
        self._floor = floor
        self._announce = announce
        self.alerts = AlertQueue(ledger, self._round_in_play, config.card_delay)
        self._totals = FloorTotals(floor.calendar, now_ms(), ledger)
        self._backlog: Backlog | None = None
        self._has_added_up = False
        self._people = People(ledger.store)
        self._away: set[str] = set()
        self._alerts_version = -1
        self._alerts_by_table: dict[str | None, Json] = {}
        self._state = _BoardState(0, {}, {})
        self._lock = threading.Lock()
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._keep_up, name="board", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._thread.join()
        if self._backlog:
            self._backlog.end()

    def beat(self, now: int) -> None:
        """Reads what is new in the ledger, and builds again the tiles that have changed."""
        with self._lock:
            try:
                self.alerts.catch_up()
                self._away = self._people.away(now)
                self._add_up(now)
            except DiskFailed as failure:  # the tiles must still say which tables are not recording
                log.warning("The floor's figures are behind: %s", failure)
            if self._alerts_version != self.alerts.version:
                self._alerts_version = self.alerts.version
                self._alerts_by_table = self.alerts.by_table()
            beat = self._state.beat + 1
            tiles = {table.id: self._tile(table, beat, now) for table in self._floor.tables.values()}
            open_alerts = sum(each["open"] for each in self._alerts_by_table.values())
            alerts = {"version": self._alerts_version, "open": open_alerts}
            day = {"starts_ms": self._totals.starts_ms, "added_up": self._has_added_up, "removed": self._removed()}
            self._state = _BoardState(beat, tiles, {"alerts": alerts, "day": day, "copy": self._copy(now)})
        self._announce()

    def tiles(self) -> list[Json]:
        return [tile.data for tile in self._state.tiles.values()]

    def feed(self, wanted: Callable[[str], bool]) -> Callable[[], Json]:
        """Gives a maker of one screen's messages. The first has every wanted tile, and later ones only the changed."""
        sent_beat = 0

        def message() -> Json:
            nonlocal sent_beat
            beat, tiles, summary = self._state
            changed = [tile.encoded for table, tile in tiles.items() if tile.beat > sent_beat and wanted(table)]
            is_whole = sent_beat == 0
            sent_beat = beat
            return summary | {"now_ms": now_ms(), "ready": beat > 0, "whole": is_whole, "tiles": changed}

        return message

    def running_win(self, table: str, mode: str) -> list[tuple[int, ...]]:
        """Gives the points of a table's chart, as plain tuples for JSON."""
        with self._lock:
            totals = self._totals.tables.get(table, {}).get(mode)
            return [tuple(point) for point in totals.series()] if totals else []

    def _copy(self, now: int) -> Json | None:
        """Says how old the copy in the replica is, if the venue has one."""
        status = copy_status(self._config)
        return {"age_ms": status.age_ms(now), "behind": status.is_behind(now)} if status else None

    def _removed(self) -> dict[str, Json]:
        """Gives the totals of tables that played today and have since left the floor."""
        gone = {table: modes for table, modes in self._totals.tables.items() if table not in self._floor.tables}
        return {table: {mode: each.figures() for mode, each in modes.items()} for table, modes in gone.items()}

    def _round_in_play(self, table: str) -> int | None:
        return self._floor.tables[table].shown.round.number if table in self._floor.tables else None

    def _add_up(self, now: int) -> None:
        """Brings the totals up to date, or leaves that to another process if they are far behind."""
        if backlog := self._backlog:
            if not backlog.is_over:
                return
            self._backlog = None
            self._totals = backlog.result()
        elif self._is_far_behind():
            self._backlog = Backlog(self._config.database, self._totals)
            return
        self._totals.catch_up(self._ledger)
        self._totals.turn_day(now)
        self._has_added_up = True

    def _is_far_behind(self) -> bool:
        read_to = self._totals.read_to
        unread = self._ledger.last_id() - read_to
        if unread > MOST_ENTRIES_HERE:
            return True
        if unread <= MOST_CORRECTIONS_HERE:
            return False
        corrections = self._ledger.entries(RoundCorrected.type, after=read_to)
        return any(islice(corrections, MOST_CORRECTIONS_HERE, None))

    def _tile(self, table: Table, beat: int, now: int) -> _Tile:
        totals = self._totals.tables.get(table.id, {})
        alerts = self._alerts_by_table.get(table.id)
        old = self._state.tiles.get(table.id)
        sums = [(each.rounds, each.staked, each.win, each.rake, each.pace(now)) for each in totals.values()]
        is_away = table.shown.round.arrangements.on_duty in self._away
        made_from = (table.shown, alerts, sums, is_away)
        if old and old.made_from == made_from:
            return old
        data = tile_of(table, totals, alerts, is_away, now)
        data["since_ms"] = self._waiting_since(data, old.data if old else None)
        data["not_by"] = self._barred_from_approving(data) if data["approval"] else []
        return _Tile(made_from, beat, data, orjson.Fragment(orjson.dumps(data)))

    def _barred_from_approving(self, tile: Json) -> list[str]:
        try:
            return Participants(self._ledger, self._ledger.round_entries(tile["table"], tile["round"])).barred()
        except DiskFailed:  # the tile must still say that its table is not recording
            return []

    def _waiting_since(self, tile: Json, old: Json | None) -> dict[str, int]:
        """Gives when each thing that waits began to, whatever has happened at the table since."""
        known = old["since_ms"] if old and old["round"] == tile["round"] else {}
        waiting = (need for need in TIMED if tile[need])
        return {need: known.get(need) or self._began_ms(tile, need, is_start=not old) for need in waiting}

    def _began_ms(self, tile: Json, need: str, is_start: bool) -> int:
        """Gives when a wait began. One that is found at the service's start began with the last event of play."""
        if is_start and need != "fault":
            for entry in reversed(self._ledger.round_entries(tile["table"], tile["round"])):
                if entry.type not in TABLE_EVENTS:
                    return entry.time_ms
        changed_ms: int = tile["changed_ms"]
        return changed_ms

    def _keep_up(self) -> None:
        while True:
            try:
                self.beat(now_ms())
            except Exception:  # every dashboard depends on this thread, and shows a missed beat as stale
                log.exception("The floor page missed a beat")
            if self._stopping.wait(BEAT_S):
                return
