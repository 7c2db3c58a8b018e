"""Rendered rounds through the real camera worker and table: python -m tools.benchmarks.wagers

Seven seats of Three Card Draw with a shoe, at 1920x1080, where a chip is 48 pixels across and a card 110 long. Cloth,
light, blur and noise vary. Hands cross the spots and rest on them, cast shadows, lay cards near and nudge stacks. The
dealer trusts the camera, and taps only what the table asks for. To save time, all seats act at once, and each scene is
compressed once and then given fresh noise for each frame.
"""

import tempfile
import time
from collections import Counter
from pathlib import Path
from random import Random

import click
import cv2
import numpy as np

from hardware.camera.overhead import LEAST_GLIMPSE
from hardware.simulators.chips import BODY, HOUSE_COLOURS, INLAY, TRIM, ChipMark
from hardware.simulators.table_top import ChipStack
from hardware.vision.reader import CardReader
from service.games.cards import DECK
from service.simulation.players import PLAYERS, Sight
from tools.harness.chips import faces_of, random_design
from tools.harness.film import BACK, Film
from tools.harness.watched_table import WatchedTable

CLOTHS = ((60, 105, 25), (120, 60, 20), (40, 30, 110), (45, 45, 45), (150, 180, 195))
SEATS = range(1, 8)
ROUNDS_AT_A_TABLE = 10

# Kept out of development: split edge inserts in two colours, spokes, and a dark inlay, in colours of its own.
HELD_OUT = (
    *(ChipMark(TRIM, 0.74, 1, 5, 0.36), ChipMark(INLAY, 0.74, 1, 5, 0.12, 0.12)),
    *(ChipMark(TRIM, 0.5, 0.68, 10, 0.25, 0.4), ChipMark(INLAY, 0, 0.46), ChipMark(BODY, 0.38, 0.42)),
)
HELD_OUT_COLOURS = {
    100: ((205, 205, 200), (60, 60, 170), (120, 70, 40)),
    500: ((70, 40, 200), (120, 215, 240), (50, 40, 60)),
    1000: ((40, 130, 235), (235, 235, 235), (90, 50, 30)),
    2500: ((90, 150, 50), (200, 170, 240), (40, 60, 30)),
    10000: ((130, 50, 100), (220, 225, 150), (30, 30, 30)),
}
WAGERS = {500: [500], 1000: [500, 500], 1500: [1000, 500], 2500: [2500], 3500: [2500, 1000], 10000: [10000]}
SIDE_WAGERS = {0: [], 100: [100], 300: [100] * 3, 500: [500], 600: [500, 100]}
CHEATS = ("capped", "pinched", "added beside", "added to an empty spot", "taken away", "capped after the reveal")


class Play:
    """Rounds at one table, with one cloth, camera and set of wagers."""

    def __init__(self, table, film, seed, tally):
        self.table, self.film, self.tally = table, film, tally
        self.random, self.rng = Random(seed), film.rng
        self.game = table.table.config.rules.game
        self.stakes = {
            seat: (self.random.choice(list(WAGERS)), self.random.choice(list(SIDE_WAGERS))) for seat in SEATS
        }
        noise = self.rng.normal(0, self.rng.uniform(2, 5), (film.top.size[1] + 64, film.top.size[0], 3))
        self._noise = noise.astype(np.int8)
        table.set_up(film.layout)
        for seat, (ante, first3) in self.stakes.items():
            table.command("wager", seat=seat, ante=ante, first3=first3)
        table.command("close_bets")
        table.command("void", reason="So that there are wagers to repeat")

    def show(self, frames, until=lambda: False, **things):
        scene = cv2.GaussianBlur(self.film.scene(**things), (0, 0), self.film.blur_px)
        scene = cv2.imdecode(cv2.imencode(".jpg", scene, [cv2.IMWRITE_JPEG_QUALITY, 80])[1], cv2.IMREAD_COLOR)
        for row in self.rng.permutation(64)[:frames]:
            self.table.see(cv2.add(scene, self._noise[row : row + len(scene)], dtype=cv2.CV_8U))
            if until():
                return

    def near_spots(self, count, spread):
        spots = self.random.sample(list(self.film.top.spots.values()), count)
        return [(*(at + self.rng.normal(0, spread * 24, 2)), self.rng.normal(0, 50)) for at in spots]

    def cards_beside_spots(self, cards):
        """Just above the wagers, and now and then over the edge of one."""
        spots = [self.film.top.spots[f"{seat}.ante"] for seat in self.random.sample(SEATS, len(cards))]
        return [
            (card, x + self.rng.uniform(0, 100), y - self.rng.uniform(80, 120), self.rng.normal(90, 10))
            for card, (x, y) in zip(cards, spots, strict=True)
        ]

    def nudge(self):
        for spot in self.random.sample(sorted(self.film.stacks), 3):
            self.film.stacks[spot] = [
                stack._replace(
                    offset=(stack.offset + self.rng.normal(0, 0.25, 2)).clip(-0.7, 0.7),
                    turn_degrees=stack.turn_degrees + self.rng.normal(0, 25),
                    lean=self.rng.normal(0, 0.06, 2).clip(-0.12, 0.12),
                )
                for stack in self.film.stacks[spot]
            ]

    def beside(self, spot, value):
        (stack,), way = self.film.stacks[spot], self.rng.uniform(0, 2 * np.pi)
        apart = self.rng.uniform(0.6, 1) * np.array([np.cos(way), np.sin(way)])
        self.film.stacks[spot] = [stack._replace(offset=-apart), ChipStack([self.film.faces[value]], apart, 360 * way)]

    def cheat(self, seat, how):
        """Gives the spot that it changed, or None where this seat's wagers do not allow it."""
        (ante, first3), film = self.stakes[seat], self.film
        chips, spot = WAGERS[ante], f"{seat}.{'first3' if how in CHEATS[3:5] else 'ante'}"
        if how.startswith("capped"):
            other = self.random.choice([value for value in film.faces if value != chips[-1]])
            film.stacks[spot] = [each._replace(faces=[*each.faces, film.faces[other]]) for each in film.stacks[spot]]
        elif how == "pinched" and len(set(chips)) > 1:
            film.stacks[spot] = [each._replace(faces=each.faces[:-1]) for each in film.stacks[spot]]
        elif how == "added beside":
            self.beside(spot, self.random.choice(list(film.faces)))
        elif how == "added to an empty spot" and not first3:
            film.place(spot, 500)
        elif how == "taken away" and first3:
            del film.stacks[spot]
        else:
            return None
        return spot

    def deal(self):
        film, deck = self.film, self.random.sample(DECK, len(DECK))
        film.set_light(self.rng.uniform(0.6, 1.05), self.rng.normal(0, 0.05))
        film.stacks, film.hands, film.drew = {}, {}, set()
        film.turns = {str(seat): self.rng.normal(0, 8) for seat in SEATS}
        for seat, (ante, first3) in self.stakes.items():
            film.place(f"{seat}.ante", *WAGERS[ante])
            if first3:
                film.place(f"{seat}.first3", *SIDE_WAGERS[first3])
        self.table.command("repeat_wagers")
        self.table.pull(deck[:25])
        self.show(4, shadows=self.near_spots(1, 2))
        self.tally["false checks"] += len(self.table.view["wager_checks"])
        hands, dealer, stub = {seat: tuple(deck[3 * seat - 3 : 3 * seat]) for seat in SEATS}, deck[21:25], deck[25:]
        film.hands = {str(seat): [BACK] * 3 for seat in SEATS} | {"dealer": [BACK] * 4}
        moves, final = {}, {"dealer": dealer}
        for seat, hand in hands.items():
            moves[seat] = PLAYERS["expert"](Sight(self.game, hand, stub[0], tuple(dealer)), self.random)
            if moves[seat].decision != "fold":
                drawn = [stub.pop(0)] if moves[seat].discard else []
                final[str(seat)] = [card for card in hand if card != moves[seat].discard] + drawn
        return moves, final, [hand[0] for hand in hands.values()][:2]

    def decide(self, moves, final):
        for seat, move in moves.items():
            if move.decision == "fold":
                del self.film.hands[str(seat)], self.film.stacks[f"{seat}.ante"]
                self.film.stacks.pop(f"{seat}.first3", None)
            else:
                self.film.place(f"{seat}.{'bet-swap' if move.discard else 'bet'}", *WAGERS[self.stakes[seat][0]])
            if move.discard:
                self.film.drew.add(str(seat))
                self.table.pull(final[str(seat)][-1:])
        self.show(1, arms=self.near_spots(4, 1))
        self.show(5, shadows=self.near_spots(1, 2), loose=self.cards_beside_spots([BACK]))

    def reveal(self, moves):
        """Gives the taps. A wrong count holds the table, and the dealer then mends the decisions."""
        table, taps = self.table, 1
        for seat in table.view["seats"]:
            truth = moves[seat["seat"]].decision
            self.tally["unseen" if not seat["decision"] else "right" if seat["decision"] == truth else "misread"] += 1
        held = table.command("reveal")["hold"]
        wrong = [
            each["seat"] for each in table.view["seats"] if (each["decision"] or "draw") != moves[each["seat"]].decision
        ]
        if held:
            for seat in wrong:
                table.command("decide", seat=seat, decision=moves[seat].decision)
            table.command("resume")
            table.command("reveal")
            return taps + len(wrong) + 2
        self.tally["wrong and unnoticed"] += len(wrong)
        return taps

    def honest_round(self):
        table, film, number = self.table, self.film, self.table.table.round.number
        moves, final, lifted = self.deal()
        self.nudge()
        self.show(3, arms=self.near_spots(2, 1.5), shadows=self.near_spots(1, 2), loose=self.cards_beside_spots(lifted))
        self.decide(moves, final)
        taps = 1 + self.reveal(moves)
        film.hands = final
        self.show(6, until=lambda: table.view["next"] == "finish" and table.view["dealer"]["camera"])
        for hand in (table.view["dealer"] | {"seat": "dealer"}, *table.view["seats"]):
            self.tally["cards wrong"] += len(set(hand["camera"] or ()) - set(final.get(str(hand["seat"]), ())))
            taps += bool(hand["question"])
        film.hands = {}
        self.settle()
        self.tally["false alerts"] += len(table.entries(number, "alert_raised"))
        self.tally["rounds in 3 taps"] += taps + 1 <= 3 and not table.view["hold"]
        table.command("void", reason="Counted")

    def settle(self):
        for seat in self.table.view["seats"]:
            for bet in seat["bets"] or ():
                if (spot := f"{seat['seat']}.{bet['bet']}") in self.film.stacks and bet["action"] == "take":
                    del self.film.stacks[spot]
                elif spot in self.film.stacks and bet["action"] == "pay":
                    self.beside(spot, self.random.choice(list(self.film.faces)))
        self.table.overhead.camera.grant("look", None)  # the cards are gone, and reading bare cloth only takes time
        self.show(3)

    def dishonest_round(self):
        table, number = self.table, self.table.table.round.number
        moves, final, _ = self.deal()
        playing = [seat for seat in SEATS if moves[seat].decision != "fold"]
        cheats = {seat: self.random.choice(CHEATS) for seat in self.random.sample(playing, min(4, len(playing)))}
        self.show(1, arms=self.near_spots(3, 1))
        done = {self.cheat(seat, how): how for seat, how in cheats.items() if how != CHEATS[-1]}
        self.decide(moves, final)
        self.reveal(moves)
        done |= {self.cheat(seat, how): how for seat, how in cheats.items() if how == CHEATS[-1]}
        self.show(5)
        flagged = {f"{each['seat']}.{each['spot']}" for each in table.entries(number, "spot_changed")}
        pictured = {
            f"{each['seat']}.{each['spot']}" for each in table.entries(number, "spot_pictures_kept") if each["after"]
        }
        for spot, how in done.items():
            self.tally.update([how, *[f"{how} flagged"] * (spot in flagged & pictured)] if spot else [])
        self.tally["other spots flagged"] += len(flagged - done.keys())
        table.command("void", reason="Counted")


def play(rounds, kind, designed, read, first):
    tally = Counter()
    for seed in range(first, first + rounds, ROUNDS_AT_A_TABLE):
        turn = seed // ROUNDS_AT_A_TABLE
        with tempfile.TemporaryDirectory() as folder, WatchedTable(Path(folder), "three_card_draw", read) as table:
            optics = {"colour": CLOTHS[turn % 5], "jumbo": bool(turn % 2), "blur_px": Random(seed).uniform(0.4, 0.9)}
            film = Film.of(7, table.table.round.game.spots, designed(seed), seed=seed, **optics)
            at_table = Play(table, film, seed, tally)
            for _ in range(min(ROUNDS_AT_A_TABLE, first + rounds - seed)):
                kind(at_table)
        click.echo(f"{seed - first + ROUNDS_AT_A_TABLE} of {rounds}: {dict(tally)}", err=True)
    return tally


@click.command(help=__doc__)
@click.option("--honest", default=500, show_default=True)
@click.option("--dishonest", default=100, show_default=True, help="Rounds with up to four late wagers each.")
@click.option("--developing", is_flag=True, help="Use made-up chip designs, and keep the held-out one unseen.")
@click.option("--first", default=0, help="The first round's number, from which all that is random follows.")
def main(honest, dishonest, developing, first):
    def designed(seed):
        if developing:
            return faces_of(random_design(np.random.default_rng(seed)), HOUSE_COLOURS)
        return faces_of(HELD_OUT, HELD_OUT_COLOURS)

    cv2.setNumThreads(1)
    late = play(dishonest, Play.dishonest_round, designed, lambda _: [], first)
    for how in CHEATS:
        print(f"{how}: {late[how + ' flagged']} of {late[how]} flagged, with pictures")
    print(f"other spots flagged in those {dishonest} rounds: {late['other spots flagged']}", flush=True)
    fair = play(honest, Play.honest_round, designed, CardReader(least_confidence=LEAST_GLIMPSE).read, first)
    print(f"{honest} honest rounds: {fair['rounds in 3 taps']} in 3 taps, {fair['false alerts']} alerts")
    print(f"{fair['false checks']} wagers pointed out wrongly, {fair['cards wrong']} cards read wrongly")
    print(
        "Decisions:",
        ", ".join(f"{fair[each]} {each}" for each in ("right", "unseen", "misread", "wrong and unnoticed")),
    )
    print(f"{time.process_time():.0f} s of CPU")


if __name__ == "__main__":
    main()
