"""One simulated table: a dealer, a shoe and guests giving the real game its commands, by a clock of their own."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Any, NamedTuple

from service.basics.clock import HOUR_MS
from service.games.cards import DECK, Card
from service.games.game import Context, Event
from service.games.house.definition import SEATS
from service.games.house.game import house_game
from service.games.house.rules import HouseRules
from service.games.house.showdown import showdown
from service.games.money import Money
from service.games.observations import CardRead, Sources
from service.ledger.entry import VENUE, Draft
from service.ledger.events.chips import ChipsCounted, CountKind
from service.ledger.events.notes import DisputeNoted
from service.ledger.events.rounds import RoundClosed, RoundCorrected
from service.ledger.events.table import DealerChanged, DeviceChanged, PlayerSeated
from service.simulation.guests import Guest, new_guest, new_stakes
from service.simulation.players import Sight
from service.tables.rounds import advance, first_round
from service.tables.setup import TableSetup

ROUND_S = 90  # on average, so 40 an hour
_ROUNDS_A_TURN = 30  # before the dealer is relieved
_FLOAT_ANTES = 100  # at the maximum
_BUY_IN_ANTES = 10
_CHIPS = (100_000, 10_000, 2500, 500, 100, 50, 1)

# The chance of each, in a round or for a seat in a round.
_LEAVE = 1 / 35
_ARRIVE = 1 / 20
_RESTAKE = 1 / 15
_VOID = 1 / 400
_MISPAY = 1 / 500
_DISPUTE = 1 / 800
_OUTAGE = 1 / 1500
_VOID_REASONS = (
    "A dealer's card was exposed in the deal.",
    "A card fell from the table.",
    "The deck was not shuffled.",
)


class Crew(NamedTuple):
    dealers: Sequence[str] = ()  # they take turns, in this order
    supervisor: str = "supervisor-1"


class SimulatedWrite(NamedTuple):
    """Events that are to be stored together, at a time of the simulation's own."""

    time_ms: int
    chain: str
    events: Sequence[Event | Draft]
    actor: str
    supervisor: str


class SimulatedTable:
    def __init__(self, table: str, rules: HouseRules, rng: Random, crew: Crew, *, full: bool, best_play: bool) -> None:
        self.id = table
        self._rules = rules
        self._rng = rng
        self._crew = crew
        self._full = full
        self._best_play = best_play
        self._game = house_game(rules.file)
        self._setup = TableSetup(self._game, rules, Sources(shoe=True), simulated=True)
        self._round, self._opening = first_round(self._setup)
        self._guests: dict[int, Guest] = {}
        self._visits = self._now_ms = self._drop = self._win = 0
        self._writes: list[SimulatedWrite] = []

    def session(self, start_ms: int, rounds: int) -> Iterator[SimulatedWrite]:
        """Plays a day between chip counts. Every round keeps to its own ROUND_S seconds, so none overruns."""
        self._now_ms = start_ms
        self._store(self._opening, "")
        self._opening = []
        self._drop = 0
        self._win = 0
        float_ = _FLOAT_ANTES * self._rules.limits.ante[1]
        self._count("opener", float_)
        for number in range(rounds):
            self._now_ms = start_ms + number * ROUND_S * 1000 + self._rng.randrange(15_000)
            if number % _ROUNDS_A_TURN == 0:
                turn = start_ms // (24 * HOUR_MS) + number // _ROUNDS_A_TURN
                dealer = self._crew.dealers[turn % len(self._crew.dealers)]
                self._record([DealerChanged(dealer)], dealer)
            self._play_round()
            yield from self._writes
            self._writes.clear()
        self._guests = {}
        self._name_seats()
        tray = float_ + self._win - self._drop
        fill = max(0, -(tray // float_)) * float_
        counts: dict[CountKind, Money] = {"fill": fill} if fill else {}
        counts |= {"closer": tray + fill, "drop": self._drop}
        for kind, amount in counts.items():
            self._wait(60)
            self._count(kind, amount)
        yield from self._writes
        self._writes.clear()

    def _count(self, kind: CountKind, amount: Money) -> None:
        chips = []
        for value in _CHIPS:
            number, amount = divmod(amount, value)
            if number:
                chips.append([value, number])
        count = ChipsCounted(
            kind=kind,
            session=None,  # filled in as it is written, when the opener's entry has its id
            chips=chips,
            replaces=None,
            reason="",
            table=self.id,
            confirmed_by=self._crew.dealers[0],
            mode="simulated",
            next_round=self._round.number,
        )
        self._writes.append(SimulatedWrite(self._now_ms, VENUE, [count], self._crew.supervisor, ""))

    def _store(self, drafts: list[Draft], actor: str, supervised: bool = False) -> None:
        if drafts:
            self._writes.append(SimulatedWrite(self._now_ms, self.id, drafts, actor, actor if supervised else ""))

    def _record(self, events: Sequence[Event], actor: str = "", supervised: bool = False) -> None:
        self._round, drafts = advance(self._round, events, self._setup, self._now_ms)
        self._store(drafts, actor, supervised)

    def _wait(self, most_s: float) -> None:
        self._now_ms += int(most_s * (400 + 600 * self._rng.random()))

    def _command(self, kind: str, within_s: float, **fields: object) -> None:
        self._wait(within_s)
        command = self._game.commands[kind].model_validate(fields)
        state = self._round.state
        supervised = command.supervisors_only
        if refusal := self._game.check(state, kind, supervised):
            raise refusal
        events = self._game.decide(state, command, Context(self._now_ms, supervised))
        self._record(events, self._crew.supervisor if supervised else self._round.arrangements.on_duty, supervised)

    def _pull(self, cards: Sequence[Card]) -> None:
        """Pulls a few cards from the shoe, in one write."""
        self._wait(1.5)
        drafts: list[Draft] = []
        for card in cards:
            events = self._game.observe(self._round.state, CardRead(card), Context(self._now_ms))
            self._round, more = advance(self._round, events, self._setup, self._now_ms)
            drafts += more
        self._store(drafts, "")

    def _play_round(self) -> None:
        self._change_seats()
        self._place_wagers()
        deck = self._rng.sample(DECK, 4 * SEATS + 4)
        dealt = 3 * len(self._guests)
        for top in range(0, dealt, 3):
            self._pull(deck[top : top + 3])
        dealer = deck[dealt : dealt + self._rules.game.dealer.cards]
        self._pull(dealer)
        if self._rng.random() < _VOID:
            self._command("void", 30, reason=self._rng.choice(_VOID_REASONS))
            return
        discards = self._decide(deck[:dealt], dealer, deck[dealt + len(dealer) :])
        self._command("reveal", 3)
        for seat, verdict in showdown(self._round.state).verdicts.items():
            if verdict.question:
                self._command("discard", 2, seat=seat, card=discards[seat])
        self._command("finish", 12)
        self._afterwards()

    def _change_seats(self) -> None:
        rng = self._rng
        guests = self._guests
        before = dict(self._guests)
        for seat in range(1, SEATS + 1):
            if seat in guests and rng.random() < _LEAVE:
                del guests[seat]
            wanted = self._full or rng.random() < (_ARRIVE if before else 0.5) or (seat == SEATS and not guests)
            if seat not in guests and wanted:
                self._visits += 1
                guests[seat] = new_guest(rng, f"guest-{self.id}-{self._visits}", self._rules, self._best_play)
                self._drop += _BUY_IN_ANTES * guests[seat].stakes[0]
            elif seat in guests and rng.random() < _RESTAKE:
                guests[seat] = guests[seat]._replace(stakes=new_stakes(rng, self._rules))
        self._guests = dict(sorted(guests.items()))
        self._name_seats()

    def _name_seats(self) -> None:
        for seat in range(1, SEATS + 1):
            name = self._guests[seat].name if seat in self._guests else ""
            if name != self._round.arrangements.players.get(str(seat), ""):
                self._record([PlayerSeated(seat, name)], self._crew.supervisor, True)

    def _place_wagers(self) -> None:
        game = self._rules.game
        if self._round.state.last_wagers:
            self._command("repeat_wagers", 2)
        for seat in range(1, SEATS + 1):
            stakes = self._guests[seat].stakes if seat in self._guests else None
            if stakes != self._round.state.wagers.get(seat):
                self._command("wager", 1.5, seat=seat, **game.by_name(stakes or game.stakes({})))

    def _decide(self, dealt: Sequence[Card], dealer: Sequence[Card], stub: list[Card]) -> dict[int, Card | None]:
        game = self._rules.game
        discards = {}
        seats = len(self._guests)
        for turn, (seat, guest) in enumerate(self._guests.items()):
            cards = dealt[3 * turn : 3 * turn + 3] if self._rules.deal == "packets" else dealt[turn::seats]
            sight = Sight(game, tuple(cards), stub[0], tuple(dealer), guest.stakes)
            decision, discards[seat] = guest.player(sight, self._rng)
            if decision != game.usual_decision.name:
                self._command("decide", 2, seat=seat, decision=decision)
            if decision in game.swapping:
                self._pull([stub.pop(0)])
        return discards

    def _afterwards(self) -> None:
        """Now and then follows a round with a correction, a dispute or an outage."""
        rng = self._rng
        supervisor = self._crew.supervisor
        drafts = [each for each in self._writes[-1].events if isinstance(each, Draft)]
        closing = next(draft for draft in drafts if draft.type == RoundClosed.type)
        record = closing.read(RoundClosed).record
        self._win += record["house_net"]
        self._wait(3)
        if rng.random() < _MISPAY:
            self._store([Draft.of(self._mispay(record), closing.round)], supervisor, True)
        elif rng.random() < _DISPUTE:
            note = f"Seat {rng.choice(list(self._guests))} queried the pay. The record was shown, and accepted."
            self._store([Draft.of(DisputeNoted(note=note), closing.round)], supervisor, True)
        elif rng.random() < _OUTAGE:
            for online in (False, True):
                self._record([DeviceChanged("beetek", online, device=0)])
                self._wait(4)

    def _mispay(self, record: Any) -> RoundCorrected:
        seat = self._rng.choice(record["seats"])
        hand = {"seat": seat["seat"], "paid": seat["net"] + self._rng.choice((-1, 1)) * seat["ante"]}
        reason = f"Seat {seat['seat']} was settled one Ante out."
        correction = self._game.correction.model_validate({"reason": reason, "seats": [hand]})
        return RoundCorrected(correction.model_dump(mode="json"), self._game.correct(self._rules, record, correction))
