"""For every game: over random play with adjustments, lost replies, repeats and restarts, the chips that the screens
told people to move equal the record, to the unit.

The people here keep their own count, and move chips only as a view tells them to.
"""

import os
from collections import Counter
from contextlib import suppress
from itertools import count
from random import Random

import pytest
from pydantic import ValidationError

from service.basics.clock import now_ms
from service.config.games import GAMES
from service.games.cards import DECK
from service.games.game import Refusal
from service.ledger.adjustments import adjustments_in
from service.ledger.events.adjustments import ADJUSTMENT_EVENTS
from tests.support.bad_night import SECOND, Night
from tests.support.bench import DEALER, SUPERVISOR
from tests.support.house_games import FILES
from tests.support.random_player import Player, Tap
from tools.harness.rounds import closed_rounds

STEPS = 400
SEEDS = range(int(os.environ.get("PITWATCH_SEEDS", "1")))
THRESHOLD = 100_00
SETTINGS = {name: f"game: {name}" for name in GAMES} | {name: f"game: {path}" for name, path in FILES.items()}
SETTINGS["raked"] = "game: five_card_draw, cash: true, rake: {percent: 5, cap: 10}"


class People:
    def __init__(self, night, keys, seed):
        self.night, self.keys, self.random, self.ids = night, keys, Random(seed), map(str, count())
        self.chips = Counter()  # each player's gain as chips moved, by round and seat
        self.mispaid = {}  # by adjustment: what a supervisor found, which is so if the adjustment is made
        self.from_paper, self.confirmed, self.done = [], [], Counter()
        self.restart()
        self.game = night.table.round.game
        leave_out = ("void", "set_stack", "enter_paper_round")
        self.player = Player(self.game, night.table.setup.sources, seed, slips=0.04, leave_out=leave_out)

    @property
    def view(self):
        return self.night.view

    def restart(self):
        self.night.start(f"{self.keys}, approve_payouts_above: {THRESHOLD // 100}")

    def give(self, kind, fields, caller=DEALER, meant_for=None, command_id=None):
        """Whether it was accepted. Now and then the reply is lost, and the same request follows a restart."""
        request = (command_id or next(self.ids), kind, fields, caller, meant_for)
        try:
            self.night.table.command(*request)
        except (Refusal, ValidationError):
            return False
        if self.random.random() < 0.1:
            if self.random.random() < 0.1:
                self.restart()
            self.changes_nothing(*request)
        return True

    def changes_nothing(self, *request):
        last = self.night.ledger.last_id()
        with suppress(Refusal):
            self.night.table.command(*request)
        assert self.night.ledger.last_id() == last, request

    def play(self):
        view = self.view
        unpaid = [seat["seat"] for seat in view["seats"] if seat.get("owed")]
        move = self.player.move(self.night.table.round.state)
        if unpaid and self.random.random() < 0.7:
            move = Tap("mark_paid", {"seat": self.random.choice(unpaid)})
        if not isinstance(move, Tap):
            self.night.table.observe(move)
        elif self.give(move.kind, move.fields, SUPERVISOR if move.supervised else DEALER):
            for seat in view["seats"]:
                if move.kind == "finish" or (move.kind == "mark_paid" and move.fields["seat"] == seat["seat"]):
                    told = seat.get("owed", seat["net"]) if move.fields.get("paid", True) else -seat["paid_net"]
                    self.chips[view["round"], seat["seat"]] += told or 0

    def adjust(self, kind, fields, meant_for=None, mispaid=()):
        """Others may act between the preview and the confirmation, and a program may skip the preview."""
        try:
            shown = self.night.table.preview(kind, fields, meant_for)
        except (Refusal, ValidationError):
            return
        named = {} if self.random.random() < 0.25 else {"preview": shown["preview"]}
        if named and self.random.random() < 0.3:
            self.random.choice((self.play, self.tick_off, self.restart, self.correct))()
        before = {each["id"] for each in self.view["adjustments"]}
        if not self.give(kind, fields | named, SECOND if "boss" in shown["not_by"] else SUPERVISOR, meant_for):
            return
        self.done[shown["kind"]] += 1
        if named:
            self.confirmed.append((kind, fields | named))
        if kind != "set_stack":  # which says what the stack is, so that a repeat is harmless
            self.changes_nothing(next(self.ids), kind, fields, SECOND, meant_for)
        listed = [each for each in self.view["adjustments"] if each["id"] not in before]
        if listed and listed[0]["status"] == "pending":
            self.mispaid[listed[0]["id"]] = shown, mispaid
            return
        told = [(move["seat"], move["move"]) for each in listed for move in each["to_move"]]
        assert told == [(seat["seat"], seat["move"]) for seat in shown["seats"] if seat["move"]]
        self.made(shown, mispaid)

    def made(self, shown, mispaid):
        self.chips.update(dict(mispaid))
        if shown["kind"] == "paper_round":
            self.from_paper.append({seat["seat"]: seat["now"] for seat in shown["seats"]})

    def hand(self, seat, cards):
        written, least = self.game.written, self.view["limits"]
        wagers = {name: least[name][0] * self.random.randint(1, 9) for name in self.game.wagers}
        decision = self.random.choice(list(written.decisions))
        dealt = [cards.pop() for _ in range(written.cards)]
        swap = {"discard": dealt[0], "drawn": cards.pop()} if decision in written.swaps else {}
        return {"seat": seat, **wagers, "decision": decision, "cards": dealt, **swap}

    def paper(self):
        if self.game.banked:
            cards = self.random.sample(DECK, len(DECK))
            seats = [self.hand(seat, cards) for seat in self.random.sample(range(1, 8), 2)]
            fields = {"played_at_ms": now_ms() - 1000, "dealer_cards": cards[: self.game.written.dealer_cards]}
            self.adjust("enter_paper_round", fields | {"seats": seats, "reason": "Outage"})

    def correct(self):
        random, cards = self.random, self.random.sample(DECK, len(DECK))
        closed = self.night.closed(random.randint(1, max(self.view["round"] - 1, 1)))
        if not closed or not closed.record["seats"] or closed.record.get("played_at_ms"):
            return
        one, other = (random.choice(closed.record["seats"]) for _ in range(2))
        seat, amount, place = one["seat"], 100 * random.randint(1, 60), (closed.number, one["seat"])
        paid = {"seat": seat, "paid": self.chips[place] + amount, "written_off": random.choice((0, 100))}
        choices = [{"seats": [paid]}]
        if self.game.banked:
            hand, dealers = self.hand(random.randint(1, 7), cards), cards[: self.game.written.dealer_cards]
            choices += [{"seats": [hand]}, {"seats": [{"seat": seat, "ante": random.choice((0, 500 + amount))}]}]
            choices += [{"void": True}, {"dealer_cards": dealers}]
        else:
            nets = [{"seat": seat, "net": one["net"] + amount}, {"seat": other["seat"], "net": other["net"] - amount}]
            choices += [{"seats": nets}, {"seats": [{"seat": seat, "cards": cards[:5]}]}]
        fields = random.choice(choices)
        mispaid = {place: amount} if fields is choices[0] else ()
        if mispaid and amount % 200:  # the cards were wrong as well
            fields = fields | choices[-1] | {"seats": [choices[-1].get("seats", [{}])[0] | paid]}
        self.adjust("correct", fields | {"target_round": closed.number, "reason": next(self.ids)}, mispaid=mispaid)

    def void(self):
        self.adjust("void", {"reason": "Foreign card"}, self.view["round"])

    def set_stack(self):
        if "set_stack" in self.game.commands and (seats := self.view["seats"]):
            seat = self.random.choice(seats)
            stack = seat["stack"] + 100 * self.random.randint(1, 200)
            self.adjust("set_stack", {"seat": seat["seat"], "stack": stack, "reason": "Counted"}, self.view["round"])

    def resolve(self):
        for name in self.night.pending[:1]:
            if self.random.random() < 0.8 and self.give("approve_adjustment", {"adjustment": name}, SECOND):
                self.done["approved"] += 1
                self.made(*self.mispaid.get(name, ({"kind": "stack"}, ())))
            else:
                assert self.give("decline_adjustment", {"adjustment": name, "reason": "No"}, SUPERVISOR)
            self.changes_nothing(next(self.ids), "approve_adjustment", {"adjustment": name}, SECOND)

    def tick_off(self):
        if moves := [(each, move) for each in self.view["adjustments"] for move in each["to_move"]]:
            each, move = self.random.choice(moves)
            fields = {"adjustment": each["id"], "seat": move["seat"]}
            assert self.give("chips_moved", fields | {"stack": True}) or self.give("chips_moved", fields)
            self.chips[each["round"], move["seat"]] += move["move"]
            self.changes_nothing(next(self.ids), "chips_moved", fields, DEALER)

    def send_an_old_confirmation(self):
        if self.confirmed:
            self.changes_nothing(next(self.ids), *self.random.choice(self.confirmed), SECOND)

    def step(self):
        view = self.view
        if view["approval"]:
            self.adjust("approve_payout", {}, view["round"])
        if any(seat.get("paid_net") for seat in view["seats"]) and self.random.random() < 0.2:
            self.void()
        rare = (self.correct, self.paper, self.set_stack, self.resolve, self.tick_off, self.send_an_old_confirmation)
        self.random.choices((self.play, self.void, *rare), (60, 1.2, 5, 3, 2, 2, 4, 2))[0]()

    def go_home(self):
        while self.view["adjustments"] or not self.game.is_idle(self.night.table.round.state):
            self.resolve()
            self.tick_off()
            if not self.night.pending and not self.game.is_idle(self.night.table.round.state):
                self.void()
                self.play() if self.view["hold"] else None


@pytest.mark.parametrize("name", SETTINGS)
def test_the_chips_that_people_were_told_to_move_equal_the_record(name, tmp_path_factory):
    done = Counter()
    for seed in SEEDS:
        night = Night(tmp_path_factory.mktemp("night"))
        people = People(night, SETTINGS[name], seed)
        for _ in range(STEPS):
            people.step()
        people.go_home()

        rounds = list(closed_rounds(night.ledger))
        paid = {each.number: {seat["seat"]: seat["paid_net"] for seat in each.record["seats"]} for each in rounds}
        assert [paid.pop(each.number) for each in rounds if each.record.get("played_at_ms")] == people.from_paper
        on_record = {(number, seat): net for number, seats in paid.items() for seat, net in seats.items() if net}
        assert {place: net for place, net in people.chips.items() if net} == on_record, seed
        for each in adjustments_in(night.ledger.entries(*ADJUSTMENT_EVENTS)):
            if each.status == "made" and each.kind != "payout" and each.sum > THRESHOLD:
                assert each.resolved_by not in ("", each.by)
            done["chips moved"] += sum(bool(seat.move) for seat in each.seats)
        night.check()
        night.ledger.close()
        done += people.done + Counter(rounds=len(rounds))
    print(name, dict(done))  # for a long run, with -rP
    assert all(done[what] for what in ("correction", "void", "approved", "chips moved")), done
