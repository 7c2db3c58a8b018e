"""How quickly a game is priced, and whether the real table pays what the odds count on.

    python -m tools.benchmarks.odds speed
    python -m tools.benchmarks.odds agreement [--rounds 10000] [GAME_OR_FILE...]

Either exits 1 if a target is missed.
"""

import resource
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path
from random import Random
from typing import NamedTuple

import click
import numpy as np
import requests

from service.config.game_file import SHIPPED, load_game
from service.games.house.rules import rules_for
from service.games.house.terms import PARTS
from service.ledger.events.rounds import RoundClosed
from service.odds.counting import CARDS, deals
from service.odds.dealer import STANDINGS
from service.odds.gains import Gains, priced_wagers
from service.odds.intervals import Z95, EdgeTally, Moments
from service.odds.payoffs import payoffs_of
from service.odds.pricing import odds_of
from service.odds.shapes import POSITIONS
from service.simulation.table import Crew, SimulatedTable
from tools.harness.venue import Venue


class Observed(NamedTuple):
    edge: float
    error: float  # its standard error
    exact: float


class Agreement(NamedTuple):
    hands: int
    paid_otherwise: int  # than the odds' own arrays say for those cards
    wagers: dict[str, Observed]


def counted_gain(game, seat, dealer_cards):
    """In Antes. A discard that was never asked for pays the same whichever it was."""
    payoffs, cards = payoffs_of(game), sorted(map(POSITIONS.get, seat["cards"]), reverse=True)
    discard = cards.index(POSITIONS[seat["discard"]]) if seat["discard"] else 0 if seat["drawn"] else None
    move, drawn = payoffs.moves.index((seat["decision"], discard)), POSITIONS.get(seat["drawn"], 0)
    final = payoffs.finals(np.array([cards]), np.array([drawn]))[0, move, 0]
    dealer = deals().best_level(*np.array([*map(POSITIONS.get, dealer_cards)]))
    return payoffs.against(payoffs.rows[deals().shape[tuple(cards)], move], final, dealer)


def agreement(game, rounds):
    """Seven experts at a simulated table, which gives the real game its commands. Each hand counts as one unit.

    The odds leave rounding out, so fractional odds may be paid otherwise.
    """
    odds, hands, paid_otherwise = odds_of(game), 0, 0
    table = SimulatedTable("T1", rules_for(game)(), Random(1), Crew(["dealer"]), full=True, best_play=True)
    tallies, moments = {name: EdgeTally() for name in odds.prices}, {n: Moments.of(p) for n, p in odds.prices.items()}
    drafts = (draft for write in table.session(0, rounds) for draft in write.events if draft.type == RoundClosed.type)
    records = (draft.read(RoundClosed).record for draft in drafts)
    for record in (record for record in records if record["status"] == "finished"):
        for name, payouts in priced_wagers(game).items():
            seats = [seat for seat in record["seats"] if seat[payouts[0].name]]
            gains = [sum(seat[f"{each.name}_net"] for each in payouts) / seat[payouts[0].name] for seat in seats]
            tallies[name].add(EdgeTally.of([([1] * len(seats), -sum(gains))], moments[name]))
            if name == "main":
                hands += len(seats)
                paid_otherwise += np.count_nonzero(
                    np.subtract(gains, [counted_gain(game, s, record["dealer_cards"]) for s in seats])
                )
    observed = {
        name: Observed(each.interval().edge, each.usual_luck / Z95 / each.staked, float(odds.prices[name].edge))
        for name, each in tallies.items()
    }
    return Agreement(hands, paid_otherwise, observed)


def edge_seeing_dealer_hand(game, samples, seed):
    """Estimates the edge and its standard error, from random deals of the cards that such a player sees."""
    deck = deals()
    seen = 3 + game.dealer.cards
    cards = np.random.default_rng(seed).permuted(np.tile(CARDS, (samples, 1)), axis=1)
    hands = -np.sort(-cards[:, :3])
    dealer = deck.best_level(*cards[:, 3:seen].T)[:, None]
    levels = [deck.level[tuple(hands.T)][:, None], *deck.drawn_levels(hands, cards[:, seen:])]
    first_standing = np.where(
        deck.strengths[dealer] >= game.qualifier, *(STANDINGS.index((0, q)) for q in (True, False))
    )
    gains = Gains(game, hands)
    table = gains.of(game.main)
    rows = np.arange(samples)[:, None]
    values = [
        table[rows, move, deck.categories[levels[kept]], first_standing + np.sign(levels[kept] - dealer)].mean(axis=1)
        for move, kept in enumerate(gains.kept_cards)
    ]
    best = np.max(values, axis=0) / PARTS
    return float(-best.mean()), float(best.std() / samples**0.5)


@click.group(help=__doc__)
def main():
    pass


@main.command("agreement")
@click.argument("games", nargs=-1)
@click.option("--rounds", default=10_000)
def agree(games, rounds):
    missed = False
    for game in map(load_game, games or SHIPPED):
        hands, paid_otherwise, wagers = agreement(game, rounds)
        click.echo(f"{game.title}: {hands:,} hands, of which {paid_otherwise} were paid otherwise than counted")
        for name, (edge, error, exact) in wagers.items():
            click.echo(f"  {name}: {edge:.2%} (standard error {error:.2%}), exactly {exact:.2%}")
            missed |= paid_otherwise > 0 or abs(edge - exact) > 3 * error
        estimate, error = edge_seeing_dealer_hand(game, samples=50_000, seed=1)
        click.echo(f"  main, against a player who sees the dealer's hand: {estimate:.1%} (standard error {error:.1%})")
    sys.exit(missed)


def cold_s(*options):
    """The least wall and CPU time of three runs."""
    runs = []
    for _ in range(3):
        before, began_s = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
        subprocess.run([sys.executable, "-m", "service.cli", "edge", *options], check=True, stdout=subprocess.DEVNULL)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        runs.append((time.perf_counter() - began_s, sum(after[:2]) - sum(before[:2])))
    return np.min(runs, axis=0)


def timed_ms(action, *arguments, **options):
    began_s = time.perf_counter()
    action(*arguments, **options)
    return 1000 * (time.perf_counter() - began_s)


def spread(times_ms):
    return f"median {statistics.median(times_ms):.0f} ms, 95% within {np.percentile(times_ms, 95):.0f} ms"


def on_the_page(venue):
    """Gives the median time for a changed pay. Each is new to the service, and the leaks are asked for too."""
    http, text, pays_ms = requests.Session(), SHIPPED["three_card_draw"].read_text(), []
    http.trust_env, http.headers["Authorization"] = False, f"Bearer {venue.token('auditor')}"

    def ask(pay, want):
        changed = text.replace("mini_royal: 20", f"mini_royal: {pay}")
        http.post(f"{venue.url}/api/pit/odds", json={"text": changed, "want": want}).raise_for_status()

    def type_pays():
        for pay in range(21, 81):
            pays_ms.append(timed_ms(ask, pay, "figures"))
            ask(pay, "leaks")

    def commands_ms(going_on):
        times_ms = []
        while going_on(times_ms):
            times_ms.append(timed_ms(venue.send, "wager", seat=1, ante=500 + 100 * (len(times_ms) % 2)))
            time.sleep(0.02)
        return times_ms

    ask(20, "figures")
    quiet_ms = commands_ms(lambda times_ms: len(times_ms) < 200)
    (typist := threading.Thread(target=type_pays)).start()
    busy_ms = commands_ms(lambda _: typist.is_alive())
    click.echo(f"A changed pay: {spread(pays_ms)}")
    click.echo(f"A table's command: {spread(quiet_ms)}; while pays are typed: {spread(busy_ms)}")
    return statistics.median(pays_ms)


@main.command()
def speed():
    missed = False
    for game in SHIPPED:
        for options, most_s in (((), 1), (("--leaks",), 10)):
            wall_s, cpu_s = cold_s("--game", game, *options)
            click.echo(f"edge --game {' '.join((game, *options))}: {wall_s:.2f} s ({cpu_s:.2f} s of CPU)")
            missed |= wall_s > most_s
    with tempfile.TemporaryDirectory() as folder:
        venue = Venue(Path(folder), "tables: [{id: T1, game: three_card_draw}]").start()
        try:
            missed |= on_the_page(venue) > 100
        finally:
            venue.close()
    sys.exit(missed)


if __name__ == "__main__":
    main()
