"""All of a venue's cameras: which one a token is for, their clock, and the workers that run on this machine."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from itertools import count

from service.basics.clock import now_ms, steady_ms
from service.cameras.layouts import CameraLayouts
from service.cameras.overhead import OverheadControl
from service.cameras.stills import Stills
from service.cameras.tokens import CameraId, CameraTokens
from service.config.certificate_files import served_tls
from service.config.own_files import stills_folder
from service.config.settings import CameraConfig, Config
from service.games.game import Refusal
from service.ledger.clock_steps import clock_is_in_doubt
from service.ledger.entry import Entry
from service.ledger.ledger import Ledger
from service.ledger.store import DiskFailed
from service.runtime.children import ChildProcess
from service.tables.camera import Camera
from service.tables.floor import Floor
from service.tables.table import Table

_PRUNE_EVERY_S = 3600
_LOOPBACK = {"0.0.0.0": "127.0.0.1", "::": "::1"}  # where to reach a service that listens on every address


class VenueCameras:
    """The venue's cameras, with their tokens, layouts and pictures."""

    def __init__(self, config: Config, ledger: Ledger, floor: Floor) -> None:
        self.tokens = CameraTokens(ledger)
        self.stills = Stills(stills_folder(config.database), config.keep_stills_days)
        self.layouts = CameraLayouts(ledger)
        self._ledger = ledger
        self._floor = floor
        self._tables = [table for table in floor.tables.values() if table.cameras]
        self._overheads = {
            table.id: OverheadControl(table, self.layouts, self.stills)
            for table in self._tables
            if "overhead" in table.cameras
        }
        self._workers = [
            self._worker(config, table.id, camera)
            for table in config.tables
            for camera in table.cameras
            if camera.source is not None
        ]
        self._stopping = threading.Event()
        for table in self._tables:  # a worker on another machine may still hold this round's pictures
            with table.contained():
                self._update_permits(table, ledger.round_entries(table.id, table.round.number))
        floor.listeners.append(self._update_permits)

    def start(self) -> None:
        threading.Thread(target=self._keep_time, name="cameras", daemon=True).start()
        for worker in self._workers:
            worker.start()

    def stop(self) -> None:
        self._stopping.set()
        for worker in self._workers:
            worker.stop()

    def camera_for(self, token: str) -> tuple[Table, Camera]:
        """Gives the camera that a token is for, with its table. Raises Refusal for any other token."""
        named = self.tokens.camera_of(token)
        table = self._floor.tables.get(named.table) if named else None
        if not (named and table and named.view in table.cameras):
            raise Refusal("login_needed", "That is not a camera's token.")
        return table, table.cameras[named.view]

    def overhead(self, table: Table) -> OverheadControl:
        """Gives a table's overhead camera. Raises Refusal if it has none."""
        if table.id not in self._overheads:
            raise Refusal("no_camera", f"Table {table.id} has no overhead camera.")
        return self._overheads[table.id]

    def _update_permits(self, table: Table, entries: Sequence[Entry]) -> None:
        if overhead := self._overheads.get(table.id):
            overhead.update_permits(entries)

    def _keep_time(self) -> None:
        """Each second, notices workers that have gone silent and ends the looks for set-up that have run out."""
        for second in count():
            for table in self._tables:
                for camera in table.cameras.values():
                    camera.check_alive(steady_ms())
                with suppress(DiskFailed), table.contained(), table.lock:
                    self._update_permits(table, ())
            with suppress(DiskFailed):
                if second % _PRUNE_EVERY_S == 0 and not clock_is_in_doubt(self._ledger, now_ms()):
                    self.stills.prune(now_ms())
            if self._stopping.wait(1):
                return

    def _worker(self, config: Config, table_id: str, camera: CameraConfig) -> ChildProcess:
        """Prepares the worker of a camera that is plugged into this machine."""
        address = config.listen._replace(host=_LOOPBACK.get(config.listen.host, config.listen.host))
        if tls := served_tls(config):
            words = ["camera", "run", f"--url=https://{address}", f"--certificate={tls.certificate}"]
        else:
            words = ["camera", "run", f"--url=http://{address}"]
        if camera.size:
            words += ["--size", *map(str, camera.size)]
        if camera.fps:
            words.append(f"--fps={camera.fps}")
        # A stream's address may hold a password, and every user can read a command line.
        token = self.tokens.for_own_worker(CameraId(table_id, camera.view))
        return ChildProcess(
            *words, secrets={"PITWATCH_CAMERA_TOKEN": token, "PITWATCH_CAMERA_SOURCE": str(camera.source)}
        )
