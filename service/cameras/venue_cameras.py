"""All of a venue's cameras: when each may look, what it saw, and the workers that run on this machine."""

import logging
import threading
from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from typing import NamedTuple

from service.basics.clock import now_ms, steady_ms
from service.cameras.stills import Stills
from service.cameras.tokens import Post, Tokens
from service.config.settings import CameraConfig, Config
from service.games.cards import Card
from service.games.game import Json, Refusal
from service.games.observations import Seen
from service.ledger.clock_steps import clock_is_in_doubt
from service.ledger.entry import VENUE, Draft, Entry
from service.ledger.ledger import Ledger
from service.ledger.store import DiskFailed
from service.runtime.children import Child
from service.tables.camera import Camera
from service.tables.floor import Floor
from service.tables.table import Table

log = logging.getLogger(__name__)

_ZONES_SET = "zones_set"
_SETUP_LASTS_MS = 5000
_MOST_STILLS_A_ROUND = 12
_PRUNE_EVERY_S = 3600


class SetupSight(NamedTuple):
    """What the camera last saw for a supervisor who is setting it up. It is never stored."""

    hands: dict[str, list[Card]]
    still: bytes | None
    seen_ms: int


class VenueCameras:
    def __init__(self, config: Config, ledger: Ledger, floor: Floor) -> None:
        self.tokens = Tokens(ledger)
        self.stills = Stills(config.database.with_name("stills"), config.keep_stills_days)
        self.zones: dict[str, Json] = {entry.data["table"]: entry.data["zones"] for entry in ledger.entries(_ZONES_SET)}
        self._ledger, self._floor = ledger, floor
        self._tables = [table for table in floor.tables.values() if table.cameras]
        self._setup_until_ms: dict[str, int] = {}
        self._setup_sights: dict[str, SetupSight] = {}
        self._stills_kept: dict[str, tuple[int, int]] = {}  # by table: the round, and how many
        self._workers = [
            self._worker(config, table.id, camera)
            for table in config.tables
            for camera in table.cameras
            if camera.source is not None
        ]
        self._stopping = threading.Event()
        floor.listeners.append(self._aim)

    def start(self) -> None:
        threading.Thread(target=self._keep_time, name="cameras", daemon=True).start()
        for worker in self._workers:
            worker.start()

    def stop(self) -> None:
        self._stopping.set()
        for worker in self._workers:
            worker.stop()

    def camera_for(self, token: str) -> tuple[Table, Camera]:
        post = self.tokens.post_of(token)
        table = self._floor.tables.get(post.table) if post else None
        if not (post and table and post.view in table.cameras):
            raise Refusal("login_needed", "That is not a camera's token.")
        return table, table.cameras[post.view]

    def set_zones(self, table: Table, zones: Json, by: str) -> None:
        with table.lock:
            _require_empty(table)
            if zones != self.zones.get(table.id):
                self._ledger.append(VENUE, [Draft(_ZONES_SET, {"table": table.id, "zones": zones})], by)
                self.zones[table.id] = zones
                self._aim(table, ())

    def look_for_setup(self, table: Table) -> SetupSight | None:
        """Lets the camera look for a few more seconds, and gives what it last saw."""
        with table.lock:
            _require_empty(table)
            self._setup_until_ms[table.id] = steady_ms() + _SETUP_LASTS_MS
            self._aim(table, ())
            return self._setup_sights.get(table.id)

    def sight(self, table: Table, look_id: str, hands: dict[str, list[Card]], still: bytes | None) -> None:
        """Takes an overhead camera's readings, unless their look has closed."""
        with table.lock:
            look = table.cameras["overhead"].look
            if not look or look["id"] != look_id:
                raise Refusal("look_closed", "The camera may not look now.")
            if look["purpose"] == "setup":
                self._setup_sights[table.id] = SetupSight(hands, still, now_ms())
                return
            if still:
                self._keep_still(table, still)
            for place, cards in hands.items():
                if place in look["zones"]:
                    table.observe(Seen("dealer" if place == "dealer" else int(place), tuple(cards)))

    def _keep_still(self, table: Table, still: bytes) -> None:
        number, kept = self._stills_kept.get(table.id, (0, 0))
        kept = kept if number == table.round.number else 0
        if kept < _MOST_STILLS_A_ROUND:
            try:
                table.note(self.stills.keep(still, now_ms()))
            except OSError as error:  # the readings matter more than their picture
                log.error("Table %s could not keep a still: %s", table.id, error.strerror)
            self._stills_kept[table.id] = (table.round.number, kept + 1)

    def _aim(self, table: Table, _entries: Sequence[Entry]) -> None:
        if camera := table.cameras.get("overhead"):
            current, purpose = table.shown.round, None
            if current.game.cards_face_up(current.state):
                purpose = "showdown"
            elif current.game.is_idle(current.state) and steady_ms() < self._setup_until_ms.get(table.id, 0):
                purpose = "setup"
            if purpose != "setup":
                self._setup_sights.pop(table.id, None)
            camera.set_look(purpose, current.number, self.zones.get(table.id, {}))

    def _keep_time(self) -> None:
        for second in count():
            for table in self._tables:
                for camera in table.cameras.values():
                    camera.check_alive(steady_ms())
                with suppress(DiskFailed), table.contained(), table.lock:
                    self._aim(table, ())
            with suppress(DiskFailed):
                if second % _PRUNE_EVERY_S == 0 and not clock_is_in_doubt(self._ledger, now_ms()):
                    self.stills.prune(now_ms())
            if self._stopping.wait(1):
                return

    def _worker(self, config: Config, table_id: str, camera: CameraConfig) -> Child:
        anywhere = {"0.0.0.0": "127.0.0.1", "::": "::1"}
        address = config.listen._replace(host=anywhere.get(config.listen.host, config.listen.host))
        words = ["camera", "run", f"--url={'https' if config.tls else 'http'}://{address}"]
        words += [f"--certificate={config.tls.certificate}"] if config.tls else []
        words += ["--size", *map(str, camera.size)] if camera.size else []
        words += [f"--fps={camera.fps}"] if camera.fps else []
        # A stream's address may hold a password, and every user can read a command line.
        token = self.tokens.for_own_worker(Post(table_id, camera.view))
        return Child(*words, secrets={"PITWATCH_CAMERA_TOKEN": token, "PITWATCH_CAMERA_SOURCE": str(camera.source)})


def _require_empty(table: Table) -> None:
    if "overhead" not in table.cameras:
        raise Refusal("no_camera", f"Table {table.id} has no overhead camera.")
    if not table.round.game.is_idle(table.round.state):
        raise Refusal("round_in_play", "A round is in play. The camera can be set up only between rounds.")
