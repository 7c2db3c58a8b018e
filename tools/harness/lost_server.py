"""Loses a busy server with all its files, recovers it, and sets the result against what dealers saw."""

import os
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count
from random import Random

import requests

from hardware.simulators import BeeTekShoe
from service.basics.clock import now_ms
from service.games.cards import DECK
from service.ledger.ledger import Ledger
from service.replica.keys import PASSPHRASE_VARIABLE, set_passphrase
from service.replica.own_folder import copy_status
from tools.harness.previews import give_by_api
from tools.harness.venue import Venue, pitwatch, wait_for

PASSPHRASE = "nine owls guard the cashier's cage"
WITH_PASSPHRASE = {PASSPHRASE_VARIABLE: PASSPHRASE}


def venue_with_replica(folder, address, settings):
    folder.mkdir(exist_ok=True)
    venue = Venue(folder, f'replica: "{address}"\n{settings}')
    set_passphrase(venue.config.database, PASSPHRASE)
    return venue


def wait_for_copy(venue, timeout_s=120):
    """Returns once the replica has everything that has been stored so far."""
    began_ms = now_ms()
    wait_for(lambda: (copy_status(venue.config).as_of_ms or 0) > began_ms, "the copy", timeout_s)


def lose(venue):
    """Ends the server at once, and deletes all its files. Its shoes stay plugged in, and the test keeps its log."""
    venue.kill()
    for path in venue.folder.iterdir():
        if path.is_dir():
            shutil.rmtree(path)
        elif path.suffix != ".shoe" and path != venue.log_path:
            path.unlink()


def recover(folder, *words):
    return pitwatch("recover", *words, cwd=folder, env=os.environ | WITH_PASSPHRASE)


class PayingDealer:
    """Deals from a shoe, and pays every PAY the moment it shows. Each Ante is a new amount, which names its hand."""

    def __init__(self, venue, table):
        self.venue, self.table, self.rng = venue, table, Random(table)
        self.token = venue.token("supervisor")
        self.ids, self.antes = count(), count(500)
        self.deck = None
        self.answered = {}  # by command id, the steady time of each answer from the present server
        self.paid_before, self.paid_now = set(), set()  # the hands paid under earlier servers, and under this one
        self.questions = 0

    def play(self):
        """Plays until the server is gone."""
        self.answered = {}
        self.paid_before |= self.paid_now
        self.paid_now = set()
        with requests.Session() as self.http, suppress(requests.RequestException):
            self.http.trust_env = False
            self.http.headers["Authorization"] = f"Bearer {self.token}"
            while True:
                self.step(self.look())
                time.sleep(0.02)

    def look(self):
        reply = self.http.get(f"{self.venue.url}/api/tables/{self.table}", timeout=60)
        assert reply.ok, reply.text
        view = reply.json()
        hands = {str(seat["seat"]): seat["ante"] for seat in view["seats"]}
        offered = {hands[seat] for seat in view["to_pay"]}
        assert not offered & self.paid_before, f"{self.table} offered a pay twice"
        self.paid_now |= offered
        return view

    def send(self, kind, **fields):
        def post(path, body):
            if path.endswith("/commands"):
                body = body | {"id": str(next(self.ids))}
            reply = self.http.post(self.venue.url + path, json=body, timeout=60)
            assert reply.status_code in (200, 409), reply.text
            if reply.ok and path.endswith("/commands"):
                self.answered[body["id"]] = time.monotonic()
            return reply.json()

        give_by_api(post, self.table, kind, fields)

    def step(self, view):
        asked = [seat for seat in view["seats"] if seat["question"]]
        if view["restored"] and view["restored"]["round"]:
            self.say_whether_paid(view)
        elif view["phase"] == "held" or view["by_hand"]:
            self.send("void", reason="Cards went unread")
        elif view["phase"] == "betting" and len(view["seats"]) < 3:
            self.deck = self.rng.sample(DECK, len(DECK))
            self.send("wager", seat=len(view["seats"]) + 1, ante=next(self.antes), first3=0)
        elif view["phase"] == "betting":
            self.send("close_bets")
        elif view["phase"] != "showdown" and view["cards_read"] < view["deal_size"] + 3:
            self.pull(view)
        elif view["phase"] != "showdown":
            self.send("reveal")
        elif asked:
            self.send("discard", seat=asked[0]["seat"], card=asked[0]["choices"][0])
        else:
            time.sleep(0.3)  # paying takes a while, and many kills should fall in it
            self.send("finish")

    def say_whether_paid(self, view):
        self.questions += 1
        if not self.paid_before & {seat["ante"] for seat in view["seats"]}:
            self.send("check_round", answer="not_paid")
        elif view["restored"]["result_known"]:
            self.send("check_round", answer="paid")
        else:
            self.send("void_lost_round")

    def pull(self, view):
        if view["devices"][0]["status"] == "online":
            self.venue.ports[self.table].write(BeeTekShoe().pull(self.deck[view["cards_read"]]))
            for _ in range(100):
                if self.look()["seq"] > view["seq"]:
                    return
                time.sleep(0.01)


def lose_under_load(venue, address, times, seed=0):
    """Gives the dealers, and for each loss the age in seconds of the oldest answered command that was lost."""
    rng = Random(seed)
    venue.start()
    dealers = [PayingDealer(venue, table) for table in venue.ports]
    lost_s = []
    for _ in range(times):
        with ThreadPoolExecutor(len(dealers)) as pool:
            playing = [pool.submit(dealer.play) for dealer in dealers]
            time.sleep(rng.uniform(0.5, 7))
            killed_s = time.monotonic()
            lose(venue)
        for each in playing:
            each.result()
        recovered = recover(venue.folder, address)
        assert recovered.returncode == 0, recovered.stderr
        with Ledger(venue.config.database) as ledger:
            lost = [at for each in dealers for id, at in each.answered.items() if not ledger.receipt(each.table, id)]
        lost_s.append(killed_s - min(lost, default=killed_s))
        venue.start()
    venue.kill()
    verified = venue.cli("verify")
    assert verified.returncode == 0, verified.stdout + verified.stderr
    return dealers, lost_s
