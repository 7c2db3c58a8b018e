"""A simulated dealer's equipment: a shoe on a real pseudo-terminal, a deck, and the tablet's commands."""

import threading
import uuid
from pathlib import Path
from random import Random

from hardware.simulators import SHOES, PseudoTerminal
from service.games.cards import DECK, Card
from service.games.game import Json
from service.tables.commands import Caller
from service.tables.table import Table

_READ_WITHIN_S = 2
_GLANCE_S = 0.005
_HURRIED_ROUNDS = 60  # over twice what the detector usually needs
_PIT_BOSS = Caller("pit-boss", "supervisor", "pit-boss")
_SHIFT_MANAGER = Caller("shift-manager", "supervisor", "shift-manager")


class DemoStopped(Exception):
    """The demo is ending."""


class SimulatedDealer:
    """Pulls cards and sends commands at one of the demo's tables."""

    def __init__(self, table: Table, stopping: threading.Event) -> None:
        self.table = table
        self.rng = Random()
        self.deck: list[Card] = []  # top card first
        self.cheat_wanted = False
        self.cheat_seated = False
        self.cheats_rounds = 0
        self.lock = threading.Lock()
        shoe = table.config.devices[0]
        self._port = PseudoTerminal(Path(shoe.port))
        self._shoe = SHOES[shoe.driver]()
        self._stopping = stopping
        self._dealer = Caller(f"dealer-{table.id}", "dealer")

    @property
    def view(self) -> Json:
        return self.table.shown.for_role("dealer")

    def take_table(self) -> None:
        if self.view["on_duty"] != self._dealer.name:
            self.send("take_table")

    def send(self, kind: str, /, **fields: object) -> Json:
        if kind == "finish" and self.view["approval"]:
            self.adjust("approve_payout")
        self.table.command(uuid.uuid4().hex, kind, fields, self._dealer)
        return self.view

    def adjust(self, kind: str, /, **fields: object) -> None:
        """Has a simulated supervisor preview and confirm an adjustment, and a second approve it if it needs one."""
        shown = self.table.preview(kind, fields, supervisor=_PIT_BOSS.name)
        self.table.command(uuid.uuid4().hex, kind, fields | {"preview": shown["preview"]}, _PIT_BOSS)
        if shown["needs_second"]:
            self.table.command(uuid.uuid4().hex, "approve_adjustment", {"adjustment": shown["preview"]}, _SHIFT_MANAGER)

    def shuffle(self) -> None:
        self.deck = self.rng.sample(DECK, len(DECK))

    def pull(self) -> Card:
        """Pulls the top card through the shoe, and waits for the table to take it."""
        card = self.deck.pop(0)
        before = self.table.shown
        self._port.write(self._shoe.pull(card))
        for _ in range(int(_READ_WITHIN_S / _GLANCE_S)):
            if self.table.shown is not before:
                break
            self.pause(_GLANCE_S)
        return card

    def pause(self, seconds: float) -> None:
        """Waits, or raises DemoStopped.

        A table with a cheat hurries at first, so nobody waits an hour for the alert.
        """
        hurried = self.cheat_wanted and self.cheats_rounds < _HURRIED_ROUNDS
        if self._stopping.wait(min(seconds, _GLANCE_S) if hurried else seconds):
            raise DemoStopped

    def close(self) -> None:
        self._port.close()
