"""A table on a real ledger, with two supervisors and the steps of an adjustment."""

from functools import partial

import pytest

from service.config.settings import load_config
from service.evidence.verify.checks import verify_ledger
from service.games.game import Refusal
from service.ledger.backup import back_up, restore
from service.ledger.closed import closed_round
from service.ledger.ledger import Ledger
from service.supervision.losses.record import record_restore
from service.tables.commands import Caller
from tests.support.bench import SUPERVISOR, Bench

SECOND = Caller("second", "supervisor", "second")
BY_HAND = "game: three_card_draw"
UNGUARDED = f"{BY_HAND}, approve_payouts_above: off"
POKER = "game: five_card_draw, cash: true, clock_s: 0"
DEALERS_CARDS = ["Kd", "9s", "4c", "2h"]
STRAIGHT, NOTHING, ACE_HIGH, MINI_ROYAL = "5h 6d 7c", "2s 3d 8c", "Ah Jc 3s", "As Ks Qs"
ACES, KINGS = "Ac Ad 9h 5s 2c", "Kc Kd 8h 4s 3c"


def showdown_steps(wagers):
    """From `{seat: (ante, first3, cards)}`: every seat stands against king high."""
    for seat, (ante, first3, _) in wagers.items():
        yield "wager", {"seat": seat, "ante": ante, "first3": first3}
    yield "close_bets", {}
    for seat in wagers:
        yield "decide", {"seat": seat, "decision": "stand"}
    yield "reveal", {}
    yield "show", {"seat": "dealer", "cards": DEALERS_CARDS}
    for seat, (_, _, cards) in wagers.items():
        yield "show", {"seat": seat, "cards": cards.split()}


THREE_SEATS = {1: (1000, 500, STRAIGHT), 2: (1000, 500, NOTHING), 3: (1000, 100, ACE_HIGH)}
"""They net +60, -25 and +19."""


def poker_steps(first=ACES, sixth=KINGS):
    """Seats 1 and 6 buy in for 500 and put 70 each in the pot."""
    for seat in (1, 6):
        yield "sit_down", {"seat": seat, "amount": 500_00}
    yield "move_button", {"seat": 6}
    yield "deal", {}
    yield "bet", {"seat": 1, "to": 60_00}
    yield "call", {"seat": 6}
    for kind, fields in (("draw", {"cards": 0}), ("check", {})):
        for seat in (1, 6):
            yield kind, {"seat": seat, **fields}
    yield "show", {"seat": 1, "cards": first.split()}
    yield "show", {"seat": 6, "cards": sixth.split()}
    yield "finish", {}


class Night(Bench):
    def run(self, steps):
        for kind, fields in steps:
            self.send(kind, **fields)
        return self.view

    def showdown(self, wagers=THREE_SEATS):
        return self.run(showdown_steps(wagers))

    def round(self, wagers=THREE_SEATS):
        self.showdown(wagers)
        return self.send("finish")

    def preview(self, kind, signer="", /, **fields):
        before = self.ledger.last_id()
        shown = self.table.preview(kind, fields, supervisor=signer)
        assert self.ledger.last_id() == before
        return shown

    def no_preview(self, kind, **fields):
        with pytest.raises(Refusal) as refusal:
            self.preview(kind, **fields)
        return refusal.value

    def adjust(self, kind, caller=SUPERVISOR, **fields):
        """Previews and confirms, and gives the preview."""
        shown = self.preview(kind, caller.supervisor, **fields)
        self.send(kind, caller, preview=shown["preview"], **fields)
        return shown

    @property
    def to_move(self):
        return [(move["seat"], move["move"]) for each in self.view["adjustments"] for move in each["to_move"]]

    @property
    def pending(self):
        return [each["id"] for each in self.view["adjustments"] if each["status"] == "pending"]

    def closed(self, number=1):
        return closed_round(self.ledger, "T1", number)

    def nets(self, number=1, key="net"):
        return {seat["seat"]: seat[key] for seat in self.closed(number).record["seats"]}

    def back_up(self):
        return back_up(self.ledger, self.path.parent / "backups")

    def restore(self, backup, keys):
        database = self.ledger.store.path
        self.ledger.close()
        config = load_config(self.path).model_copy(update={"database": database})
        restore(backup, database, partial(record_restore, config))
        self.ledger = Ledger(database)
        return self.start(keys)

    def check(self):
        self.path.write_text(f"database: pit.db\n{self.path.read_text()}")
        verify_ledger(load_config(self.path))
