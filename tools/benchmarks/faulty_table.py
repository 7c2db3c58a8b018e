"""A table with real parsers and the real game, whose lines can be made to fail, and a model dealer to work it.

The dealer sees only the view and the felt, and is no detective: it answers what it is asked, never checks the tablet
unprompted, and when a count is off it often guesses the position to repair. A wrong payout is therefore the game's.
"""

from collections import Counter
from random import Random
from typing import NamedTuple

import orjson

from hardware.drivers import DRIVERS, parser_for
from hardware.protocols.parser import Piece
from hardware.readings import Face, Pulled, Reply
from hardware.settings import DeviceSettings
from hardware.simulators import AngelEyeShoe, Shoe, ShufflingMachine, garble, noise, simulator_for
from service.config.games import game_named
from service.games.alerts import AlertRaised
from service.games.cards import DECK, Card
from service.games.game import Context, Event, Json
from service.games.house.definition import SEATS
from service.games.house.ranking import best_three, strength
from service.games.house.rules import HouseRules
from service.games.house.settlement import Settlement, settle_fold
from service.games.observations import Fault, Observation
from service.ledger.older_shapes import StoredEvent
from service.ledger.stored_events import from_stored, to_stored
from service.tables.devices import sources_of
from service.tables.readings import observation_of
from tools.harness.rounds import final_hand, settle_hand

GAME = game_named("three_card_draw")
LINE_FAULTS = ("dropped", "repeated", "garbled", "noise", "disconnect", "device restart", "service restart")
CARD_FAULTS = ("unread", "extra card")
MISREAD = "misread"  # a card's code changed into another's, which only a line with no checksum can carry
_MOST_TAPS = 200


class Hand(NamedTuple):
    seat: int
    ante: int
    first3: int
    cards: tuple[Card, ...]
    decision: str
    discard: Card | None = None
    drawn: Card | None = None

    @property
    def final(self) -> tuple[Card, ...]:
        return final_hand(self.cards, self.discard, self.drawn) if self.discard and self.drawn else self.cards


class Felt(NamedTuple):
    hands: dict[int, Hand]
    dealer: tuple[Card, ...]

    def due(self, rules: HouseRules) -> list[Settlement]:
        against = strength(best_three(self.dealer))
        return [
            settle_fold(rules.game, (hand.ante, hand.first3))
            if hand.decision == "fold"
            else settle_hand(rules.game, (hand.ante, hand.first3), hand.decision, hand.cards, hand.final, against)
            for hand in self.hands.values()
        ]

    def matches(self, view: Json) -> bool:
        """Whether a dealer who compared the tablet with the face-up cards would see nothing wrong."""
        pairs = [(self.dealer, view["dealer"]["cards"])]
        for seat in view["seats"]:
            if seat["cards"]:
                pairs.append((self.hands[seat["seat"]].final, seat["final"] or [*seat["cards"], seat["drawn"]]))
        return all(len(set(face_up) - set(shown)) <= shown.count("??") for face_up, shown in pairs)


class Pit:
    """The game, with its events stored as JSON so that a restart has nothing else to go by."""

    def __init__(self, rules: HouseRules, devices: list[DeviceSettings]) -> None:
        self.rules, self.sources = rules, sources_of(devices)
        self.shoe_online = True
        self.record: Json = {}
        self._open(None)

    def _open(self, carried: Json | None) -> None:
        self._carried, self._stored = orjson.dumps(carried), list[StoredEvent]()
        self.reload()

    def reload(self) -> None:
        self.state = GAME.begin(self.rules, self.sources, orjson.loads(self._carried), GAME.rules_version)
        for stored in self._stored:
            self.state = GAME.apply(self.state, from_stored(stored))

    def _store(self, events: list[Event]) -> None:
        for event in events:
            if event.type != AlertRaised.type:
                self._stored.append(to_stored(event))
                self.state = GAME.apply(self.state, event)
        if record := GAME.record(self.state):
            self.record = record
            self._open(GAME.carry(self.state))

    def observe(self, observation: Observation) -> None:
        self._store(GAME.observe(self.state, observation, Context(shoe_online=self.shoe_online)))

    def send(self, kind: str, /, supervised: bool = False, **fields: object) -> None:
        if refusal := GAME.check(self.state, kind, supervised):
            raise refusal
        context = Context(supervised=supervised, shoe_online=self.shoe_online)
        self._store(GAME.decide(self.state, GAME.commands[kind].model_validate(fields), context))

    @property
    def view(self) -> Json:
        return GAME.view(self.state)


class Line:
    """A simulated device, its cable, and the real parser at the far end."""

    def __init__(self, settings: DeviceSettings, pit: Pit, random: Random, withhold: bool) -> None:
        self.settings, self._pit, self._random = settings, pit, random
        self.device = AngelEyeShoe(withhold=True) if withhold else simulator_for(settings)
        self.parser = parser_for(settings)
        self.down_for = 0  # frames
        self.faces: list[Card] = []  # that the parser gave

    def hear(self, piece: Piece) -> bytes:
        replies = b""
        for reading in self.parser.hear(piece):
            if isinstance(reading, Reply):
                replies += reading.data
            elif isinstance(reading, Pulled | Face) and reading.card:
                self.faces.append(reading.card)
            if (observation := observation_of(reading)) is not None:
                self._pit.observe(observation)
        return replies

    def send(self, data: bytes) -> None:
        """Sends a frame, and again for as long as the device would."""
        lost = self.down_for > 0
        self.down_for -= lost
        while True:
            replies = b"" if lost else self.hear(data)
            if not lost and (self.device.awaits_reply or self._random.random() < 0.5):
                replies += self.hear("pause")
            if not (data := self.device.answer(replies)):
                return

    def cut(self, data: bytes) -> None:
        """The cable comes out part way through a frame, and stays out for a few more."""
        self.hear(data[: self._random.randrange(len(data))])
        self.hear("lost")
        self._pit.observe(Fault("link_lost", "The link was lost."))
        self.down_for = self._random.randint(1, 4)


class ModelTable:
    def __init__(self, devices: list[Json], seed: str, *, withhold: bool = False) -> None:
        self.random, self._withholds = Random(seed), withhold
        settings = [DeviceSettings.model_validate({"port": "simulated", **device}) for device in devices]
        self.pit = Pit(GAME.rules(deal=self.random.choice(("packets", "one_at_a_time"))), settings)
        self._lines = [Line(device, self.pit, self.random, withhold) for device in settings]
        kinds = {DRIVERS[line.settings.driver].kind == "shuffler": line for line in self._lines}
        self._shoe, self._shuffler = kinds.get(False), kinds.get(True)

    def play(self, faults: list[str]) -> None:
        """Plays a round with these faults at random moments. The attributes then say how it went."""
        random, pit = self.random, self.pit
        self.taps, self.misread, self._pulled = Counter[str](), False, 0
        self._deck = random.sample(DECK, len(DECK))
        seats = sorted(random.sample(range(1, SEATS + 1), random.randint(1, SEATS)))
        wagers = {seat: (random.choice((500, 1000, 2500)), random.choice((0, 100, 500))) for seat in seats}
        decisions = dict(zip(seats, random.choices(("fold", "stand", "draw"), (1, 1, 6), k=len(seats)), strict=True))
        self._plan(faults, 3 * len(seats) + 4 + list(decisions.values()).count("draw"))
        self._hand_over()
        for seat, (ante, first3) in wagers.items():
            pit.send("wager", seat=seat, ante=ante, first3=first3)
        pit.send("close_bets")
        dealt = [self._pull() for _ in range(3 * len(seats) + 4)]
        self._faces()
        hands = {}
        for turn, seat in enumerate(seats):
            cards = dealt[3 * turn : 3 * turn + 3] if pit.rules.deal == "packets" else dealt[turn : -4 : len(seats)]
            hands[seat] = Hand(seat, *wagers[seat], tuple(cards), decisions[seat])
            if decisions[seat] == "draw":
                hands[seat] = hands[seat]._replace(discard=random.choice(cards), drawn=self._pull())
            else:
                pit.send("decide", seat=seat, decision=decisions[seat])
        self._faces()
        self.felt = Felt(hands, tuple(dealt[-4:]))
        self._settle()

    def _plan(self, faults: list[str], cards: int) -> None:
        """Position 0 is the shuffler's hand-over."""
        self._faults: dict[int, str] = {}
        self._face_fault = None
        for fault in faults:
            on_line = fault in LINE_FAULTS
            free = [position for position in range(1, cards + 1) if position not in self._faults]
            if on_line and self._shuffler and 0 not in self._faults and self.random.random() < 0.5:
                self._faults[0] = fault
            elif on_line and not self._face_fault and self._withholds and self.random.random() < 0.3:
                self._face_fault = fault
            elif on_line and not self._shoe and fault != "service restart" and 0 not in self._faults:
                self._faults[0] = fault
            else:
                self._faults[self.random.choice(free)] = fault

    def _transmit(self, line: Line, data: bytes, fault: str | None) -> None:
        match fault:
            case "dropped":
                data = b""
            case "repeated":
                data *= 2
            case "garbled":
                data = garble(data, self.random)
            case "noise":
                data = noise(self.random) + data
            case "disconnect":
                line.cut(data)
            case "device restart":  # in the middle of the frame
                data = data[: self.random.randrange(len(data))] + line.device.restart()
            case "service restart":
                for each in self._lines:
                    each.parser = parser_for(each.settings)
                line.down_for = self.random.randint(0, 3)
                self.pit.reload()
                self.pit.observe(Fault("restart", "The service restarted."))
        line.send(data)

    def _hand_over(self) -> None:
        for line in self._lines:
            line.down_for, line.faces = 0, []
        if line := self._shuffler:
            assert isinstance(line.device, ShufflingMachine)
            line.send(line.device.shuffled())
            self._transmit(line, line.device.hand_over(self._deck), self._faults.pop(0, None))

    def _pull(self) -> Card:
        fault = self._faults.pop(self._pulled + 1, None)
        if fault == "extra card":
            self._pull()
            if not self._shoe or self.random.random() < 0.5:  # otherwise the dealer forgets to say so
                self._tap(
                    "repair",
                    kind="burned",
                    position=None if self._shoe else self._pulled,
                    replaced_by=None if self._shoe else self._pulled + 1,
                )
            self._faults = {position + 1: later for position, later in self._faults.items()}
            return self._pull()
        card, line = self._deck[self._pulled], self._shoe or self._lines[0]
        self._pulled += 1
        if isinstance(line.device, Shoe):
            sent = self.random.choice([other for other in DECK if other != card]) if fault == MISREAD else card
            before = len(line.faces)
            self._transmit(line, line.device.unread() if fault == "unread" else line.device.pull(sent), fault)
            self.misread |= fault in ("garbled", MISREAD) and line.faces[before:] not in ([], [card])
        elif fault:
            self._transmit(line, line.device.packet(), fault)
        if (
            self.pit.state.custody.hold and not line.down_for and self.random.random() < 0.7
        ):  # or it goes unnoticed for now
            self._recover(self.pit.view)
        return card

    def _faces(self) -> None:
        if (line := self._shoe) and isinstance(line.device, Shoe):
            if data := line.device.faces():
                fault, self._face_fault = self._face_fault, None
                self._transmit(line, data, fault)
            line.hear("pause")

    def _tap(self, kind: str, /, **fields: object) -> None:
        """The supervisor comes when the tablet asks for one."""
        hold = self.pit.state.custody.hold
        supervised = bool(hold and hold.needs_supervisor)
        self.taps.update((kind, "supervised") if supervised else (kind,))
        if self.taps.total() > _MOST_TAPS:
            raise RuntimeError(f"The round has no way out: {self.pit.view}")
        self.pit.send(kind, supervised, **fields)

    def _recover(self, view: Json) -> None:
        """Makes the counts agree by a repair that may well be the wrong one, or goes by hand."""
        hold, missing = view["hold"], self._pulled - view["cards_read"]
        if view["revealed"] or self.random.random() < 0.2:
            return self._tap("resume", by_hand=True) if hold else self._tap("go_by_hand")
        live = [position for position, name in enumerate(view["positions"], 1) if name != "Burned"]
        guess = (hold and hold["position"]) or self.random.choice([*live, *live[-1:] * len(live)] or [None])
        if view["default_decision"] and missing > 0:
            self._tap("repair", kind="missed", position=guess if self.random.random() < 0.5 else None)
        elif view["default_decision"] and (missing < 0 or not hold or hold["code"] == "draw_count"):
            position = guess if guess in live else live[-1]
            if missing:
                self._tap("repair", kind="read_twice", position=position)
            else:
                following = next((each for each in live if each > position), "next")
                self._tap("repair", kind="burned", position=position, replaced_by=following)
        if hold and (not view["default_decision"] or self.pit.view["cards_read"] == self._pulled):
            return self._tap("resume")
        return self._recover(self.pit.view) if hold else None

    def _answer(self, seat: Json) -> None:
        hand = self.felt.hands[seat["seat"]]
        if seat["question"] != "discard":
            drawn = hand.drawn if seat["question"] == "drawn" else None
            self._tap("show", seat=hand.seat, cards=sorted(hand.final), drawn=drawn)
        elif hand.discard in seat["choices"] or seat["any_card"]:
            self._tap("discard", seat=hand.seat, card=hand.discard)
        else:
            self._tap("cards_dont_match", seat=hand.seat)

    def _settle(self) -> None:
        while (view := self.pit.view)["next"] != "finish":
            asking = next((seat for seat in view["seats"] if seat["question"]), None)
            if view["phase"] in ("held", "dealing"):
                self._recover(view)
            elif view["next"] == "reveal":
                self._tap("reveal")
            elif view["phase"] == "deciding":
                seat = next(seat["seat"] for seat in view["seats"] if not seat["decision"])
                self._tap("decide", seat=seat, decision=self.felt.hands[seat].decision)
            elif asking and not view["dealer"]["question"]:
                self._answer(asking)
            else:
                self._tap("show", seat="dealer", cards=sorted(self.felt.dealer))
        self.looked_right = self.felt.matches(view)
        self._tap("finish")
