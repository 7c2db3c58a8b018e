"""A five-card table without a server: commands go through the seam, and events through JSON, as in the service."""

import json

import pytest
from msgspec.structs import asdict

from service.games.alerts import AlertRaised
from service.games.cards import DECK
from service.games.five_card_draw.game import GAME
from service.games.game import Context, Refusal
from service.games.money import MAJOR_UNITS
from service.games.observations import CardRead, Sources
from tests.support.events import read_back

SHOE = Sources(shoe=True)
WORKED_DEAL = "Jd Kh Js Kd 9c 8c 6h 5s 2s 2h"


def stored(value):
    return json.loads(json.dumps(value))


def deal_order(*hands):
    """The cards of these hands as they leave the deck, one at a time."""
    return " ".join(card for cards in zip(*(hand.split() for hand in hands), strict=True) for card in cards)


def deck_from(top):
    return (*top.split(), *(card for card in DECK if card not in top.split()))


class PokerTable:
    """Seats 1, 2, ... sit with `stacks`, and the last has the button. Amounts given here are in whole chips."""

    def __init__(self, stacks=(1000, 1000), sources=None, **settings):
        self.rules = GAME.rules.model_validate(settings, context=MAJOR_UNITS)
        self.sources, self.now_ms, self.alerts, self.records = sources or Sources(), 0, [], []
        self.open(None)
        for seat, stack in enumerate(stacks, 1):
            self.send("sit_down", seat=seat, amount=self.rules.limits.buy_in[0] if self.rules.cash else None)
            self.send("set_stack", supervised=True, seat=seat, stack=round(stack * 100), reason="set up")
        self.open(GAME.carry(self.state) | {"chip_moves": []})

    def open(self, carried):
        self.carried, self.events = carried, []
        self.state = GAME.begin(self.rules, self.sources, carried, GAME.rules_version)

    def store(self, events):
        for event in map(read_back, events):
            if event.type == AlertRaised.type:
                self.alerts.append(asdict(event))
            else:
                assert GAME.narrate(event)
                self.events.append(event)
                self.state = GAME.apply(self.state, event)
        if (record := GAME.record(self.state)) is not None:
            assert stored(record) == record == GAME.record(self.replayed(sealed=False))
            self.records.append(record)
            self.open(stored(GAME.carry(self.state)))
        return self

    def replayed(self, sealed=True):
        state = GAME.begin(self.rules, self.sources, self.carried, GAME.rules_version)
        for event in self.events:
            state = GAME.apply(state, read_back(event, sealed=sealed))
        return state

    def may(self, kind, supervised=False):
        return GAME.check(self.state, kind, supervised) is None

    def send(self, kind, /, supervised=False, shoe_online=True, **fields):
        if refusal := GAME.check(self.state, kind, supervised):
            raise refusal
        context = Context(self.now_ms, supervised, shoe_online=shoe_online)
        return self.store(GAME.decide(self.state, GAME.commands[kind].model_validate(fields), context))

    def refused(self, kind, /, **fields):
        with pytest.raises(Refusal) as refusal:
            self.send(kind, **fields)
        return refusal.value.code

    def observe(self, observation):
        return self.store(GAME.observe(self.state, observation, Context(self.now_ms)))

    def pull(self, cards):
        for card in cards.split():
            self.observe(CardRead(card))
        return self

    def play(self, moves):
        """Moves in turn, such as `deal, bet 20, call, draw 3, draw 4 As`."""
        for move in moves.split(","):
            kind, *rest = move.split()
            fields = {} if kind in ("deal", "finish", "false_openers", "nobody_opens") else {"seat": self.turn}
            if kind == "draw":
                fields |= {"cards": int(rest[0]), "ace": rest[1] if rest[1:] else None}
            elif rest:
                fields["to"] = round(float(rest[0]) * 100)
            self.send(kind, **fields)
        return self

    def stand_pat(self):
        while self.view["phase"] == "drawing":
            self.play("draw 0")
        return self

    def show(self, *hands):
        """A hand for each seat from 1: its cards, `muck`, or None."""
        for seat, hand in enumerate(hands, 1):
            if hand == "muck":
                self.send("muck", seat=seat)
            elif hand:
                self.send("show", seat=seat, cards=hand.split())
        return self

    @property
    def view(self):
        return stored(GAME.view(self.state))

    @property
    def turn(self):
        return self.view["turn"]["seat"]

    def seat(self, number):
        return next(seat for seat in self.view["seats"] if seat["seat"] == number)

    @property
    def stacks(self):
        return [seat["stack"] / 100 for seat in self.view["seats"]]

    def finish(self):
        """The stacks after the hand is paid."""
        return self.send("finish").stacks
