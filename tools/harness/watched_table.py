"""A real table and a real overhead worker in one process, with frames handed over one by one and no clock."""

import base64
from contextlib import ExitStack
from types import SimpleNamespace

from msgspec import to_builtins

from hardware.camera import worker
from hardware.camera.feed import Frame
from hardware.camera.uplink import LookPermit, WatchPermit
from service.cameras.venue_cameras import VenueCameras
from service.config.settings import load_config
from service.games.game import Refusal
from service.games.observations import CardRead, OnSpot
from service.ledger.ledger import Ledger
from service.tables.commands import Caller
from service.tables.floor import Floor
from tools.harness.previews import give

_TABLE = """
tables:
  - id: T1
    game: %s
    approve_payouts_above: off
    devices: [{driver: beetek, port: T1.shoe}]
    cameras: [{view: overhead}]
"""


def _bytes(picture):
    return picture and base64.b64decode(picture)


class WatchedTable(ExitStack):
    """It is the worker's uplink too, and keeps in `sent` all that left the worker."""

    def __init__(self, folder, game, read):
        super().__init__()
        (folder / "config.yaml").write_text(_TABLE % game)
        config = load_config(folder / "config.yaml")
        self.ledger = self.enter_context(Ledger(config.database, create=True))
        floor = Floor(config, self.ledger)
        self.table = floor.tables["T1"]
        self.overhead = VenueCameras(config, self.ledger, floor).overhead(self.table)
        self.worker, self.sent = worker.OverheadWorker(self, read), []

    def set_up(self, layout):
        for part, marked in layout.items():
            self.overhead.save(part, marked, "supervisor")

    def command(self, kind, /, **fields):
        give(self.table, kind, fields, Caller("supervisor", "supervisor", "supervisor"))
        return self.view

    def pull(self, cards):
        for card in cards:
            self.table.observe(CardRead(card))

    def see(self, picture):
        self.worker.step(SimpleNamespace(take=lambda _: Frame.of(picture, 1)))

    @property
    def view(self):
        return self.table.shown.play

    def entries(self, number, entry_type):
        return [entry.data for entry in self.ledger.round_entries("T1", number) if entry.type == entry_type]

    def _permit(self, name, kind):
        terms = self.overhead.camera.next_permits({name: "none that was ever granted"}, hurry=True)[name]
        return terms and kind(**terms, opened_s=0)

    look = property(lambda self: self._permit("look", LookPermit))
    watch = property(lambda self: self._permit("watch", WatchPermit))

    def send(self, path, body):
        self.sent.append((path, body))
        try:
            if path == "sight":
                self.overhead.sight(body["look"], body["hands"], body["glimpsed"], _bytes(body["still"]))
            elif path == "spots":
                spots = {name: OnSpot(**each) for name, each in body.get("spots", {}).items()}
                pictures = {name: _bytes(each) for name, each in body.get("pictures", {}).items()}
                self.overhead.spots_seen(body["watch"], spots, pictures, [])
        except Refusal:
            return None
        return to_builtins(self.overhead.layout) if path == "layout" else {}
