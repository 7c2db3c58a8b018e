"""A table for tests: it drives the game as the service does, and keeps each round's events."""

import json

import pytest
from msgspec.structs import asdict

from service.games.alerts import AlertRaised
from service.games.game import Context, Refusal
from service.games.house.game import house_game
from service.games.observations import CardRead, Sources
from tests.support.events import read_back
from tests.support.house_games import DRAW

GAME = house_game(DRAW)
SHOE = Sources(shoe=True)
NOW_MS = 1_800_000_000_000


def as_stored(value):
    return json.loads(json.dumps(value))


class Table:
    def __init__(self, sources=SHOE, game=GAME, **rules):
        self.game = game
        self.sources, self.rules, self.context = sources, self.game.rules(**rules), Context(NOW_MS)
        self.records, self.alerts = [], []
        self.open(None)

    def open(self, carried):
        self.carried, self.events = as_stored(carried), []
        self.state = self.game.begin(self.rules, self.sources, self.carried, self.game.rules_version)

    def replay(self, sealed=True):
        state = self.game.begin(self.rules, self.sources, self.carried, self.game.rules_version)
        for event in self.events:
            state = self.game.apply(state, read_back(event, sealed=sealed))
        return state

    def store(self, events):
        for event in events:
            if event.type == AlertRaised.type:
                self.alerts.append(asdict(event))
            else:
                assert self.game.narrate(event)
                self.events.append(event)
                self.state = self.game.apply(self.state, event)
        if (record := self.game.record(self.state)) is not None:
            assert record == as_stored(record) == self.game.record(self.replay(sealed=False))
            self.records.append(record)
            self.last_events = self.events
            self.open(self.game.carry(self.state))
        return self.view

    def send(self, kind, /, supervised=False, **fields):
        command = self.game.commands[kind].model_validate(fields)
        if refusal := self.game.check(self.state, kind, supervised):
            raise refusal
        events = self.game.decide(self.state, command, self.context._replace(supervised=supervised))
        assert events
        return self.store(events)

    def rule(self, kind, /, **fields):
        """A supervisor's command, with a reason."""
        return self.send(kind, supervised=True, reason="seen on CCTV", **fields)

    def refused(self, kind, /, **fields):
        with pytest.raises(Refusal) as caught:
            self.send(kind, **fields)
        return caught.value.code

    def observe(self, observation):
        return self.store(self.game.observe(self.state, observation, self.context))

    def pull(self, cards):
        for card in cards.split():
            self.observe(CardRead(card))
        return self.view

    def wager(self, *seats, first3=0):
        for seat in seats:
            self.send("wager", seat=seat, ante=1000, first3=first3)

    def decide(self, **seats):
        """`decide(fold=2, stand=[1, 3])`."""
        for decision, which in seats.items():
            for seat in which if isinstance(which, list) else [which]:
                self.send("decide", seat=seat, decision=decision)

    def show(self, seat, cards, **fields):
        return self.send("show", seat=seat, cards=cards.split(), **fields)

    def finish(self):
        self.send("finish")
        return self.records[-1]

    @property
    def view(self):
        return self.game.view(self.state)

    @property
    def allowed(self):
        return [kind for kind in self.game.commands if not self.game.check(self.state, kind, False)]

    @property
    def hold(self):
        return self.view["hold"] and self.view["hold"]["code"]

    def seat(self, number):
        return next(seat for seat in self.view["seats"] if seat["seat"] == number)

    def column(self, key):
        return [seat[key] for seat in self.view["seats"]]


# Against the dealer's pair of fives, seat 1 has a straight, seat 2 wins only if it throws the 2c and draws the Qc,
# and seat 3 loses whatever it does.
HANDS = {1: "5h 6d 7c", 2: "Qs Jh 2c", 3: "9d 4h 2s"}
DEALER = "5s 5d Kd 8c"
DEAL = " ".join([*HANDS.values(), DEALER])


def dealt(sources=SHOE, cards=DEAL, first3=0, **rules):
    table = Table(sources, **rules)
    table.wager(*HANDS, first3=first3)
    table.send("close_bets")
    if sources.shoe:
        table.pull(cards)
    return table


def revealed(table, drawn="Qc"):
    """Seat 1 stands, seat 2 draws and seat 3 folds."""
    table.decide(stand=1, draw=2, fold=3)
    if table.sources.shoe:
        table.pull(drawn)
    table.send("reveal")
    return table


def confirm(table):
    table.show("dealer", DEALER)
    table.show(1, HANDS[1])
    table.show(2, "Qs Jh Qc")
    return table


TRUE_PAY = [3000, 2000, -1000]
