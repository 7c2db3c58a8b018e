"""Measures the detectors' power and false alarms on seeded tables, and prints the tables in docs/figures.md.

    python -m tools.benchmarks.detectors power
    python -m tools.benchmarks.detectors honest

Either exits 1 if a target is missed. Every run starts with a fresh watcher, and a cheat sits among six honest players.
"""

import math
import sys
import time
from collections import Counter
from collections.abc import Callable
from itertools import cycle, islice
from random import Random
from typing import NamedTuple

import click

from service.config.game_file import SHIPPED, shipped_game
from service.evidence.played import PlayedRound
from service.games.alerts import AlertKind
from service.games.house.ranking import strength
from service.simulation.players import HONEST
from service.surveillance.watcher import BATCH_ROUNDS, Watcher
from tools.benchmarks import bettors
from tools.benchmarks.model_table import (
    ANTE,
    ModelTable,
    a_straight,
    an_ace,
    hiding_discards,
    leaving_ten,
    riffling,
    steering,
    voided,
)

SEATS = range(1, 8)
JACK_HIGH = strength(("Js", "Th", "8d"))
DRAW, DEALER, SHUFFLE, FAVOURS = "knows_draw_card", "knows_dealer_hand", "weak_shuffle", "dealer_favours_player"
FIRST, CARD = "knows_first_card", "knows_dealer_card"
POKER = {"game": shipped_game("three_card_poker")}

Tamper = Callable[[PlayedRound, int, Random], PlayedRound]


class Case(NamedTuple):
    name: str
    kind: str
    runs: int  # at each seat
    target: int | None = None
    cheat: str = "expert"
    table: dict | None = None  # what changes when the cheating starts
    seats: tuple[int, ...] = tuple(SEATS)
    honest_past: int = 0
    watch: str = ""  # `at once`, or `when suggested`
    tamper: Tamper | None = None
    corrects: bool = False
    most: int = 3000
    bettor: str = "flat"


def voiding_poor_hands(played, seat, rng):
    return voided(played) if strength(played.hands[seat - 1].cards) <= JACK_HIGH and rng.random() < 0.2 else played


def voiding_losses(played, seat, rng):
    return voided(played) if played.hands[seat - 1].settlement.outcome == "lose" and rng.random() < 0.2 else played


FOR_PAY = {"all_discards": False}
SEES, PICKS, HALF = "sees_draw_card", "sees_draw_card_for_discard", "sees_draw_card_half_the_time"
FEW = {"seats": (1, 7), "runs": 20}


def shuffled(name, shuffle, target=None, runs=200, honest_past=0, **table):
    return Case(name, SHUFFLE, runs, target, table={"shuffle": shuffle, **table}, seats=(1,), honest_past=honest_past)


CASES = (
    Case("Best use of the draw card", DRAW, 100, 50, SEES),
    Case("The same, after 100 honest hands", DRAW, 200, 50, SEES, seats=(7,), honest_past=100),
    Case("Best use of the dealer's hand", DEALER, 100, 50, "sees_dealer_hand"),
    Case("Draw card, only to pick the discard", DRAW, 100, 80, PICKS),
    Case("Draw card, half of the time", DRAW, 60, 200, HALF),
    Case("Best use of the draw card, discards for pay", DRAW, 60, 2000, SEES, FOR_PAY),
    Case("The same, on watch once suggested", DRAW, 60, 2000, SEES, FOR_PAY, watch="when suggested"),
    Case("The same, on watch from the start", DRAW, 60, 2000, SEES, FOR_PAY, watch="at once"),
    Case("Half of the time, discards for pay", DRAW, cheat=HALF, table=FOR_PAY, **FEW),
    Case("The same, on watch once suggested", DRAW, cheat=HALF, table=FOR_PAY, watch="when suggested", **FEW),
    Case("Only to pick the discard, discards for pay", FAVOURS, cheat=PICKS, table=FOR_PAY, **FEW),
    Case("Dealer's hand, discards for pay", DEALER, cheat="sees_dealer_hand", table=FOR_PAY, **FEW),
    Case("Raises on ten or better", FIRST, 100, 50, bettor="raises_on_ten_or_better", seats=(1, 4, 7)),
    Case(
        "The same, after 100 flat hands", FIRST, 100, 50, bettor="raises_on_ten_or_better", seats=(1,), honest_past=100
    ),
    Case("Raises only on aces", FIRST, 100, 200, bettor="raises_on_aces", seats=(1, 4, 7)),
    Case("Raises on half of the aces", FIRST, bettor="raises_on_half_of_the_aces", **FEW),
    Case("Raises on kings and aces, amid uneven stakes", FIRST, bettor="raises_on_kings_and_aces_amid_noise", **FEW),
    Case("Three Card Poker: sees one dealer card", CARD, 100, None, "sees_dealer_card", POKER, (1, 7)),
    Case("The same, half of the time", CARD, cheat="sees_dealer_card_half_the_time", table=POKER, **FEW),
    Case("Three Card Poker: sees the dealer's hand", DEALER, cheat="sees_dealer_hand", table=POKER, **FEW),
    shuffled("Top ten cards unshuffled", leaving_ten(0), 10),
    shuffled("Bottom ten cards unshuffled", leaving_ten(42), 10),
    shuffled("The same, after 200 fair shuffles", leaving_ten(42), 10, 40, honest_past=200),
    shuffled("Any ten cards unshuffled, in place", leaving_ten(), 10),
    shuffled("Any ten cards unshuffled, and moved", leaving_ten(moved=True), 10),
    shuffled("The same, whole deck read", leaving_ten(moved=True), 10, deck_read=True),
    shuffled("Top ten unshuffled, two decks in turn", leaving_ten(0), 10, decks=2),
    shuffled("Three riffles and a cut", riffling(3), runs=40),
    shuffled("An ace on top in one round of four", steering(an_ace, 0.25), runs=20),
    Case(
        "Dealt a straight in one round of ten",
        "improbable_win",
        40,
        None,
        "expert",
        {"shuffle": steering(a_straight, 0.1)},
        (1,),
    ),
    Case("Best use of the draw card, by winnings alone", "improbable_win", 20, cheat=SEES, seats=(1,), most=5000),
    Case("Dealer enters the best discard when asked", FAVOURS, 40, table={**FOR_PAY, "lies_for": 4}, seats=(4,)),
    Case("Dealer voids one in five poor hands", FAVOURS, 40, seats=(4,), tamper=voiding_poor_hands),
    Case("Dealer voids one in five losing hands", FAVOURS, 40, seats=(4,), tamper=voiding_losses),
    Case("One round in ten is corrected in the player's favour", FAVOURS, 1, seats=(4,), corrects=True),
)


def rounds_to_find(case: Case, seat: int, run: int, wrongly: Counter) -> float:
    changes = case.table or {}
    honest = {each: list(HONEST)[(each + run) % 3] for each in SEATS}
    table = ModelTable(f"{case.cheat} {case.kind} {seat} {run}", honest, decks=changes.get("decks", 1))
    rounds, watcher, rng = table.rounds(), Watcher(), Random(run)
    watcher.feed(list(islice(rounds, case.honest_past)))
    table.players[seat], table.bettors[seat] = case.cheat, case.bettor
    vars(table).update(changes)
    table.all_discards |= case.watch == "at once"
    step = 1 if case.watch == "when suggested" else 10
    for done in range(0, case.most, step):
        played = [case.tamper(each, seat, rng) if case.tamper else each for each in islice(rounds, step)]
        by_round = watcher.feed(played)
        if case.corrects:
            by_round[-1] += watcher.feed_correction(played[-1], {seat: ANTE})
        for number, finding in ((number, each) for number, some in enumerate(by_round, done + 1) for each in some):
            guilty = finding.seat in (seat, None)
            if finding.kind == case.kind and guilty:
                return number
            if finding.kind == AlertKind.WORTH_WATCHING:
                table.all_discards |= guilty and case.watch == "when suggested"
            elif not guilty and "shuffle" not in changes:
                wrongly[case.name, finding.kind] += 1
    return math.inf


def percentile(values: list[float], share: float) -> float:
    return sorted(values)[math.ceil(share * len(values)) - 1]


def row(*cells: object) -> None:
    click.echo("| " + " | ".join(f"{cell:,}" if isinstance(cell, int) else str(cell) for cell in cells) + " |")


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@click.option("--share", default=1.0, help="Of the usual number of runs.")
@click.option("--only", default="", help="Only the cases whose finding has this in its kind.")
def power(share: float, only: str) -> None:
    row("Cheat", "Finding", "Runs", "Median", "95% at the worst seat", "Target")
    row(*["---"] * 6)
    wrongly, missed = Counter(), False
    for case in (case for case in CASES if only in case.kind):
        runs = range(math.ceil(case.runs * share))
        by_seat = [[rounds_to_find(case, seat, run, wrongly) for run in runs] for seat in case.seats]
        every = [rounds for seat in by_seat for rounds in seat]
        worst = max(percentile(seat, 0.95) for seat in by_seat)
        missed |= worst > (case.target or math.inf)
        row(case.name, f"`{case.kind}`", len(every), percentile(every, 0.5), worst, case.target or "")
    click.echo(f"\nFindings against the cheats' honest neighbours: {dict(wrongly) or 'none'}")
    sys.exit(missed)


def honest_run(player: str, game: str, rounds: int) -> tuple[dict[str, Counter], float]:
    """The same deals with every discard and with those that the pay needs, and the CPU seconds for the first.

    The detectors that never look at a discard run once, and their findings count for both.
    """
    on_discards, staking = (DRAW, FAVOURS, AlertKind.WORTH_WATCHING), dict(zip(SEATS, cycle(reversed(bettors.HONEST))))
    table = ModelTable(player, dict.fromkeys(SEATS, player), game=shipped_game(game), bettors=staking)
    every, second, dealt = Watcher(), Watcher(on_discards), islice(table.rounds(), rounds)
    known, for_pay, spent_s = Counter(), Counter(), 0.0
    while played := list(islice(dealt, BATCH_ROUNDS)):
        started_s = time.process_time()
        kinds = [finding.kind for some in every.feed(played) for finding in some]
        spent_s += time.process_time() - started_s
        known.update(kinds)
        if table.game.swapping:
            for_pay.update(kind for kind in kinds if kind not in on_discards)
            for_pay.update(finding.kind for some in second.feed([*map(hiding_discards, played)]) for finding in some)
    return {"known": known, "for pay": for_pay} if table.game.swapping else {"none": known}, spent_s


@main.command()
@click.option("--rounds", default=200_000)
@click.option("--player", "players", type=click.Choice(list(HONEST)), multiple=True, default=list(HONEST))
@click.option("--game", type=click.Choice(list(SHIPPED)), default="three_card_draw")
def honest(rounds: int, players: tuple[str, ...], game: str) -> None:
    """The seats bet flat, double after a loss, press a win, bet at random or raise now and then."""
    row("Players", "Discards", "Full rounds", "Alerts", "Watch suggestions")
    row(*["---"] * 5)
    alerts_by_discards, spent_s = Counter(), 0.0
    for player in players:
        by_discards, run_s = honest_run(player, game, rounds)
        spent_s += run_s
        for discards, found in by_discards.items():
            suggestions = found.pop(AlertKind.WORTH_WATCHING, 0)
            alerts_by_discards[discards] += found.total()
            alerts = ", ".join(f"{count} `{kind}`" for kind, count in found.items()) or 0
            row(player, discards, rounds, alerts, suggestions)
    click.echo(f"\nAll detectors together took {spent_s / rounds / len(players) * 1000:.2f} ms of CPU a full round.")
    sys.exit(max(alerts_by_discards.values()) > rounds * len(players) / 100_000)


if __name__ == "__main__":
    main()
