"""The floor as dashboards see it. Once a second it reads what is new in the ledger and rebuilds the tiles that changed.

Play pays nothing for it: no table calls in here. A tile is encoded once however many screens there are, and a screen
gets only the tiles that it lacks. A message goes out on every beat, so a screen that hears none knows that it is stale.
"""

import logging
import threading
from collections.abc import Callable
from typing import NamedTuple

import orjson

from service.basics.clock import now_ms
from service.config.settings import Config
from service.games.game import Json
from service.ledger.ledger import Ledger
from service.ledger.people import People
from service.ledger.store import DiskFailed
from service.supervision.backlog import Backlog
from service.supervision.takings import FloorTotals, RunningTotals
from service.supervision.tiles import TIMED, tile_of
from service.surveillance.alerts import AlertQueue
from service.tables.adjustments.approvers import Participants
from service.tables.arrangements import TABLE_EVENTS
from service.tables.floor import Floor
from service.tables.table import Table

log = logging.getLogger(__name__)

BEAT_S = 1
MOST_ENTRIES_HERE = 5000  # more, as after a restart or a day on paper, are added up in another process


class _Tile(NamedTuple):
    made_from: object
    beat: int
    data: Json
    encoded: orjson.Fragment


class FloorBoard:
    def __init__(self, config: Config, ledger: Ledger, floor: Floor, announce: Callable[[], None]) -> None:
        self._database, self._ledger, self._floor, self._announce = config.database, ledger, floor, announce
        self.alerts = AlertQueue(ledger, self._round_in_play, config.card_delay)
        self._takings = FloorTotals(config.calendar, now_ms(), ledger)
        self._backlog: Backlog | None = None
        self._has_added_up = False
        self._people, self._away = People(ledger.store), set[str]()
        self._alerts_at: tuple[int, dict[str | None, Json]] = (-1, {})
        self._state: tuple[int, dict[str, _Tile], Json] = (0, {}, {})  # replaced whole, so it is read with no lock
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
        with self._lock:
            try:
                self.alerts.catch_up()
                self._away = self._people.away(now)
                self._add_up(now)
            except DiskFailed as failure:  # the tiles must still say which tables are not recording
                log.warning("The floor's figures are behind: %s", failure)
            if self._alerts_at[0] != self.alerts.version:
                self._alerts_at = (self.alerts.version, self.alerts.by_table())
            beat, (version, alerts) = self._state[0] + 1, self._alerts_at
            tiles = {table.id: self._tile(table, beat, now) for table in self._floor.tables.values()}
            summary = {"version": version, "open": sum(each["open"] for each in alerts.values())}
            day = {"starts_ms": self._takings.starts_ms, "added_up": self._has_added_up, "removed": self._removed()}
            self._state = (beat, tiles, {"alerts": summary, "day": day})
        self._announce()

    def tiles(self) -> list[Json]:
        return [tile.data for tile in self._state[1].values()]

    def feed(self, wanted: Callable[[str], bool]) -> Callable[[], Json]:
        """One screen's messages. The first has every tile that it wants, and each later one those that have changed."""
        sent = 0

        def message() -> Json:
            nonlocal sent
            beat, tiles, rest = self._state
            changed = [tile.encoded for table, tile in tiles.items() if tile.beat > sent and wanted(table)]
            whole, sent = sent == 0, beat
            return rest | {"now_ms": now_ms(), "ready": beat > 0, "whole": whole, "tiles": changed}

        return message

    def running_win(self, table: str, mode: str) -> list[tuple[int, ...]]:
        with self._lock:
            tally = self._takings.tables.get(table, {}).get(mode)
            return [*tally.series()] if tally else []

    def _removed(self) -> dict[str, Json]:
        """The takings of tables that played today and have since left the floor."""
        gone = {table: modes for table, modes in self._takings.tables.items() if table not in self._floor.tables}
        return {table: {mode: each.figures() for mode, each in modes.items()} for table, modes in gone.items()}

    def _round_in_play(self, table: str) -> int | None:
        return self._floor.tables[table].shown.round.number if table in self._floor.tables else None

    def _add_up(self, now: int) -> None:
        if backlog := self._backlog:
            if not backlog.is_over:
                return
            self._backlog = None
            self._takings = backlog.result()
        elif self._ledger.last_id() - self._takings.read_to > MOST_ENTRIES_HERE:
            self._backlog = Backlog(self._database, self._takings)
            return
        self._takings.catch_up(self._ledger)
        self._takings.turn_day(now)
        self._has_added_up = True

    def _tile(self, table: Table, beat: int, now: int) -> _Tile:
        tallies: dict[str, RunningTotals] = self._takings.tables.get(table.id, {})
        alerts, old = self._alerts_at[1].get(table.id), self._state[1].get(table.id)
        sums = [(tally.rounds, tally.staked, tally.win, tally.rake, tally.pace(now)) for tally in tallies.values()]
        is_away = table.shown.round.arrangements.on_duty in self._away
        made_from = (table.shown, alerts, sums, is_away)
        if old and old.made_from == made_from:
            return old
        data = tile_of(table, tallies, alerts, is_away, now)
        data["since_ms"] = self._waiting_since(data, old.data if old else None)
        data["not_by"] = self._barred_from_approving(data) if data["approval"] else []
        return _Tile(made_from, beat, data, orjson.Fragment(orjson.dumps(data)))

    def _barred_from_approving(self, tile: Json) -> list[str]:
        try:
            return Participants(self._ledger, self._ledger.round_entries(tile["table"], tile["round"])).barred()
        except DiskFailed:  # the tile must still say that its table is not recording
            return []

    def _waiting_since(self, tile: Json, old: Json | None) -> dict[str, int]:
        """When each thing that waits began to, whatever has happened at the table since."""
        known = old["since_ms"] if old and old["round"] == tile["round"] else {}
        waiting = (need for need in TIMED if tile[need])
        return {need: known.get(need) or self._began_ms(tile, need, is_start=not old) for need in waiting}

    def _began_ms(self, tile: Json, need: str, is_start: bool) -> int:
        """What waited before a start has done so since the last event of play."""
        earlier = self._ledger.round_entries(tile["table"], tile["round"]) if is_start and need != "fault" else []
        return next(
            (entry.time_ms for entry in reversed(earlier) if entry.type not in TABLE_EVENTS), tile["changed_ms"]
        )

    def _keep_up(self) -> None:
        while True:
            try:
                self.beat(now_ms())
            except Exception:  # every dashboard depends on this thread, and shows a missed beat as stale
                log.exception("The floor page missed a beat")
            if self._stopping.wait(BEAT_S):
                return
