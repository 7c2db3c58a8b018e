"""What the floor page costs the server, and how often honest play ends inside its range of luck.

    python tools/benchmarks/pit.py [--rounds 10000]

Rounds are simulated at best play, seven seats to a round. Times are CPU times, in one process.
"""

import argparse
import tempfile
import time
from pathlib import Path
from random import Random
from statistics import median

import orjson

from service.app import Service
from service.basics.clock import Calendar, now_ms
from service.config.settings import Config, load_config
from service.ledger.ledger import Ledger
from service.simulation.trial import Plan, simulate
from service.supervision.takings import FloorTotals, RunningTotals
from service.tables.commands import Caller
from tools.harness.rounds import closed_rounds

TABLES, DASHBOARDS, CHANGES_A_SECOND = 200, 10, 130
SPANS = (10, 40, 400)
DRAWS = 4000


def configure(folder: Path) -> Config:
    tables = "".join(f"  - {{id: T{number}, game: three_card_draw}}\n" for number in range(TABLES))
    (folder / "config.yaml").write_text(f"simulated: true\ntables:\n{tables}")
    return load_config(folder / "config.yaml")


def time_adding_up(config: Config, ledger: Ledger, day_ms: int) -> None:
    takings = FloorTotals(Calendar(config.day_start), day_ms, ledger)
    takings.read_to = 0  # the ledger begins today, so a search by time would miss the simulated day before
    began_s = time.process_time()
    takings.catch_up(ledger)
    rounds = sum(modes["simulated"].rounds for modes in takings.tables.values())
    print(f"Adding up the day: {(time.process_time() - began_s) / rounds * 1e6:.0f} µs a round")


def measure_band(ledger: Ledger) -> None:
    """Days are drawn, with replacement, from the simulated rounds."""
    rounds, rng = [], Random(1)
    for closed in closed_rounds(ledger):
        (tally := RunningTotals()).add(closed)
        rounds.append((tally.win - tally.expected, tally.variance))
    for span in SPANS:
        days = [[sum(each) for each in zip(*rng.choices(rounds, k=span), strict=True)] for _ in range(DRAWS)]
        below, above = (sum(side * off > 1.96 * var**0.5 for off, var in days) / DRAWS for side in (-1, 1))
        print(f"After {span} rounds: {1 - below - above:.1%} inside the range, {below:.1%} below, {above:.1%} above")


def time_beats(config: Config) -> None:
    service, rng = Service(config), Random(1)
    board, tables = service.app.extensions["pit"].board, list(service.parts.floor.tables.values())
    feeds = [board.feed(lambda _: True) for _ in range(DASHBOARDS)]
    costs_ms, sizes = [], []
    for beat in range(21):
        for change in range(CHANGES_A_SECOND):
            table, wager = rng.choice(tables), {"seat": rng.randint(1, 7), "ante": 1000, "first3": 0}
            table.command(f"{beat} {change}", "wager", wager, Caller(table.round.arrangements.on_duty, "dealer"))
            table.shown.for_role("dealer")  # as its tablet would have it built
        began_s = time.process_time()
        board.beat(now_ms())
        sizes.append(max(len(orjson.dumps(feed())) for feed in feeds))
        costs_ms.append((time.process_time() - began_s) * 1000)
    service.close()
    print(
        f"A beat for {DASHBOARDS} dashboards: {median(costs_ms[1:]):.1f} ms, and {median(sizes[1:]) / 1000:.0f} kB each"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=10_000)
    rounds = parser.parse_args().rounds
    with tempfile.TemporaryDirectory() as folder:
        config = configure(Path(folder))
        with Ledger(config.database, create=True) as ledger:
            (day,) = simulate(ledger, config, Plan(rounds, days=1, full=True, best_play=True))
            time_adding_up(config, ledger, Calendar(config.day_start).start_ms(day))
            measure_band(ledger)
        time_beats(config)


if __name__ == "__main__":
    main()
