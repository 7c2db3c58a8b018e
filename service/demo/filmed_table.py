"""The demo's table with a camera. Its dealer enters no decision and no card, and a visitor can have a wager capped."""

import threading
from pathlib import Path

import orjson

from hardware.whole_files import write_whole
from service.cameras.overhead import OverheadControl
from service.demo.dealer import SimulatedDealer
from service.demo.house import deal, rules_of
from service.demo.scene import FeltScene, layout_path
from service.games.cards import UNKNOWN
from service.games.house.definition import FOLD
from service.simulation.players import PLAYERS, PlayerMove, Sight

LATE_SEAT = 3

_WAGERS = {1: (500, 100), 2: (1000, 0), 3: (500, 500), 4: (2500, 100), 5: (1000, 500)}  # by seat, one chip each
_LATE_CHIP = 2500


class FilmedTable:
    """Plays rounds, and writes what lies on the felt for the demo's camera to draw."""

    def __init__(self, dealer: SimulatedDealer, overhead: OverheadControl) -> None:
        self.dealer = dealer
        self._overhead = overhead
        self.path = Path(str(dealer.table.config.cameras[0].source))
        self.late_wager_wanted = threading.Event()
        self._clear()

    def play_round(self, dealer: SimulatedDealer) -> None:
        if not self._overhead.layout.chips:
            for part, marked in orjson.loads(layout_path(self.path).read_bytes()).items():
                self._overhead.save(part, marked, "pit-boss")
        game = rules_of(dealer).game
        self._clear()
        self._take_wagers()
        dealer.shuffle()
        hands, dealer_cards = deal(dealer, list(_WAGERS))
        self._show(1.5, hands={str(seat): [UNKNOWN] * 3 for seat in hands} | {"dealer": [UNKNOWN] * len(dealer_cards)})
        moves = dict[int, PlayerMove]()
        final = {"dealer": list(dealer_cards)}
        for seat, hand in hands.items():
            moves[seat] = move = PLAYERS["expert"](Sight(game, hand, dealer.deck[0], dealer_cards), dealer.rng)
            if seat == LATE_SEAT and self.late_wager_wanted.is_set() and move.decision == FOLD:
                moves[seat] = move = PlayerMove("stand")  # nobody adds to a wager and then folds
            self._decide(seat, move)
            if move.decision != FOLD:
                final[str(seat)] = [card for card in hand if card != move.discard]
                if move.discard:
                    final[str(seat)].append(dealer.pull())
            if str(LATE_SEAT) in final and self.late_wager_wanted.is_set():
                self._cap()
        dealer.pause(1.5)
        for seen in dealer.view["seats"]:  # as a dealer would, when the camera is lost or slow
            if seen["decision"] != moves[seen["seat"]].decision:
                dealer.send("decide", seat=seen["seat"], decision=moves[seen["seat"]].decision)
        dealer.send("reveal")
        self._show(7, hands=final)
        for shown in dealer.view["seats"]:
            if shown["question"]:
                dealer.send("discard", seat=shown["seat"], card=moves[shown["seat"]].discard)
        dealer.send("finish")
        self._clear()

    def _take_wagers(self) -> None:
        names = rules_of(self.dealer).game.wager_names
        wagers = {seat: dict(zip(names, chips, strict=True)) for seat, chips in _WAGERS.items()}
        self._show(
            1, stacks={f"{seat}.{name}": [chip] for seat in wagers for name, chip in wagers[seat].items() if chip}
        )
        if self.dealer.view["last_wagers"] == [{"seat": seat, **each} for seat, each in wagers.items()]:
            self.dealer.send("repeat_wagers")
        else:
            for seat, each in wagers.items():
                self.dealer.send("wager", seat=seat, **each)

    def _decide(self, seat: int, move: PlayerMove) -> None:
        scene = self._scene
        spot = f"{seat}.{'bet-swap' if move.discard else 'bet'}"
        if move.decision == FOLD:
            self._show(0.5, arm=f"{seat}.ante")
            del scene.hands[str(seat)]
            self._show(
                1, arm=None, stacks={name: chips for name, chips in scene.stacks.items() if name[0] != str(seat)}
            )
        else:
            self._show(0.5, arm=spot)
            drew = scene.drew | ({str(seat)} if move.discard else set())
            self._show(1, arm=None, drew=drew, stacks=scene.stacks | {spot: [_WAGERS[seat][0]]})

    def _cap(self) -> None:
        """Adds a late chip to a wager, which dealers call capping."""
        spot = f"{LATE_SEAT}.ante"
        stacks = self._scene.stacks
        if (LATE_SEAT, "ante") not in self.dealer.table.shown.round.state.spots.first:
            return  # on a busy machine the camera may not have seen the wager yet
        self._show(1, arm=spot)
        self._show(2, arm=None, stacks=stacks | {spot: [*stacks[spot], _LATE_CHIP]})
        self.late_wager_wanted.clear()

    def _clear(self) -> None:
        self._scene = FeltScene(labels=dict(self.dealer.table.round.game.spots))
        self._show(0)

    def _show(self, seconds: float, **changes: object) -> None:
        self._scene = self._scene.model_copy(update=changes)
        write_whole(self.path, self._scene.model_dump_json().encode())
        self.dealer.pause(seconds)
