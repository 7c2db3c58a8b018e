"""A table on a real ledger, without the web service around it."""

import pytest

from service.config.settings import load_config
from service.games.game import Refusal
from service.games.observations import CardRead
from service.ledger.ledger import Ledger
from service.tables.commands import Caller
from service.tables.floor import Floor
from tools.harness.previews import give

DEALER = Caller("dealer", "dealer")
SUPERVISOR = Caller("boss", "supervisor", "boss")
SHOE = "game: three_card_draw, devices: [{driver: beetek, port: shoe}]"


class Bench:
    def __init__(self, folder):
        self.path = folder / "config.yaml"
        self.ledger = Ledger(folder / "pit.db", create=True)

    def start(self, keys=SHOE):
        """Builds the table anew from the ledger, as a restart does."""
        self.path.write_text(f"tables: [{{id: T1, {keys}}}]")
        self.floor = Floor(load_config(self.path), self.ledger)
        self.table = self.floor.table("T1")
        for device in self.table.devices:
            device.opened()
        return self.view

    @property
    def view(self):
        return self.table.shown.for_role("dealer")

    def send(self, kind, caller=DEALER, command_id=None, **fields):
        give(self.table, kind, fields, caller, command_id)
        return self.view

    def refused(self, kind, caller=DEALER, **fields):
        before = self.ledger.last_id()
        with pytest.raises(Refusal) as refusal:
            self.send(kind, caller, **fields)
        assert self.ledger.last_id() == before
        return refusal.value.code

    def deal(self):
        self.send("wager", seat=1, ante=1000, first3=500)
        self.pull("5h 6d 7c Kd 9s 4c 2h")

    def pull(self, cards):
        for card in cards.split():
            self.table.observe(CardRead(card))

    def to_showdown(self):
        self.deal()
        self.send("decide", seat=1, decision="stand")
        return self.send("reveal")

    def play(self):
        self.to_showdown()
        return self.send("finish")
