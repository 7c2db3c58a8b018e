"""Kills a busy service again and again, then holds its ledger against what its dealers were told."""

import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from random import Random

import requests

from hardware.simulators import BeeTekShoe
from service.games.cards import DECK
from service.ledger.ledger import Ledger


def busy_floor(tables):
    table = "  - {{id: T{0}, game: three_card_draw, {2}, devices: [{1}]}}\n"
    keys = "limits: {ante: [5, 99999]}, approve_payouts_above: off"
    return "tables:\n" + "".join(table.format(n, f"{{driver: beetek, port: T{n}.shoe}}", keys) for n in range(tables))


class Dealer:
    """Plays flat out. Like a tablet, it sends a command again, with the same id, until it is answered."""

    def __init__(self, venue, table, stopping):
        self.venue, self.table, self.stopping, self.rng = venue, table, stopping, Random(table)
        self.http, self.ids, self.antes = requests.Session(), count(), count(500)
        self.http.trust_env = False
        self.http.headers["Authorization"] = f"Bearer {venue.token('supervisor')}"
        self.acknowledged, self.seq, self.resent = [], 0, 0

    def call(self, path="", body=None):
        attempt = 0
        while True:
            try:
                url = f"{self.venue.url}/api/tables/{self.table}{path}"
                reply = self.http.request("POST" if body else "GET", url, json=body, timeout=120)
            except requests.RequestException:
                attempt += 1
                time.sleep(0.05)
                continue
            self.resent += bool(body and attempt)
            assert reply.status_code in (200, 409), reply.text
            if reply.ok and path != "/previews":
                assert reply.json()["seq"] >= self.seq, f"{self.table} has lost events that it had shown"
                self.seq = reply.json()["seq"]
            return reply

    def send(self, kind, **fields):
        body = {"id": str(next(self.ids)), "type": kind} | fields
        if self.call("/commands", body).ok:
            self.acknowledged.append(body)
            if self.rng.random() < 0.2:
                assert self.call("/commands", self.rng.choice(self.acknowledged[-50:])).ok

    def void(self, reason):
        if (shown := self.call("/previews", {"type": "void", "reason": reason})).ok:
            self.send("void", reason=reason, preview=shown.json()["preview"])

    def step(self, view):
        asked = [seat for seat in view["seats"] if seat["question"]]
        if view["phase"] == "held":
            self.void("The service was killed")
        elif view["phase"] == "betting" and len(view["seats"]) < 3:
            self.deck = self.rng.sample(DECK, len(DECK))
            self.send("wager", seat=len(view["seats"]) + 1, ante=next(self.antes), first3=0)
        elif view["phase"] == "betting":
            self.send("close_bets")
        elif view["by_hand"]:  # the bets were closed before the shoe was back
            self.void("The shoe was offline")
        elif view["phase"] != "showdown" and view["cards_read"] < view["deal_size"] + 3:
            self.pull(view)
        elif view["phase"] != "showdown":
            self.send("reveal")
        elif asked:
            self.send("discard", seat=asked[0]["seat"], card=asked[0]["choices"][0])
        else:
            self.send("finish")

    def pull(self, view):
        if view["devices"][0]["status"] == "online":
            self.venue.ports[self.table].write(BeeTekShoe().pull(self.deck[view["cards_read"]]))
            for _ in range(200):
                if self.call().json()["seq"] > view["seq"]:
                    return

    def play(self):
        while not self.stopping.is_set():
            self.step(self.call().json())

    def check_against(self, ledger):
        entries, told = list(ledger.chain(self.table)), self.acknowledged
        assert all(ledger.receipt(self.table, command["id"]) for command in told), "a command was lost"
        stored_antes = [entry.event.stakes["ante"] for entry in entries if entry.type == "wager_set"]
        assert stored_antes == [command["ante"] for command in told if command["type"] == "wager"]
        ended = Counter(entry.data["record"]["status"] for entry in entries if entry.type == "round_closed")
        kinds = Counter(command["type"] for command in told)
        assert (ended["finished"], ended["void"]) == (kinds["finish"], kinds["void"])


def kill_under_load(venue, kills, longest_run_s=1.0):
    """Gives the dealers, having checked that nothing they were told is lost or doubled."""
    stopping, rng = threading.Event(), Random(0)
    venue.start()
    dealers = [Dealer(venue, table, stopping) for table in venue.ports]
    with ThreadPoolExecutor(len(dealers)) as pool:
        playing = [pool.submit(dealer.play) for dealer in dealers]
        try:
            for _ in range(kills):
                time.sleep(rng.uniform(0, longest_run_s))
                venue.kill()
                venue.start()
        finally:
            stopping.set()
        for dealer in playing:
            dealer.result()
    venue.kill()
    with Ledger(venue.config.database) as ledger:
        for dealer in dealers:
            dealer.check_against(ledger)
    verified = venue.cli("verify")
    assert verified.returncode == 0, verified.stdout + verified.stderr
    return dealers
