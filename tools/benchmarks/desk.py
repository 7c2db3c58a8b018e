"""How soon a player's page opens, on a simulated history of full rounds at one table.

    python -m tools.benchmarks.desk [--rounds 288000] [--folder DIR]

A ledger already in the folder is used again, and gains logins and joins. The guest played one sitting. The regular
is 200 guests, from all over the history, joined as one person. Times are by the wall, against a real service.
"""

import argparse
import os
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from service.basics.clock import Calendar
from service.evidence.sittings import SITTINGS
from service.evidence.summaries import summary_keys
from service.ledger.events.players import PlayersJoined
from service.ledger.ledger import Ledger
from service.surveillance.directory import MOST_PSEUDONYMS
from tools.harness.chromium import launch_chromium
from tools.harness.venue import PASSWORD, Venue, pitwatch

SETTINGS = "simulated: true\ntables: [{id: T1, game: three_card_draw}]"
TARGET_MS = 300


def cpu_ms(venue: Venue) -> float:
    """Of the process that serves pages, without its children."""
    (worker,) = Path(f"/proc/{venue.server.pid}/task/{venue.server.pid}/children").read_text().split()
    fields = Path(f"/proc/{worker}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) * 1000 / os.sysconf("SC_CLK_TCK")


def time_it(venue: Venue, what: str, run: Callable[[], object], times: int = 15) -> None:
    spans, used_ms = [], cpu_ms(venue)
    for _ in range(times):
        began_s = time.perf_counter()
        run()
        spans.append(1000 * (time.perf_counter() - began_s))
    figures = (spans[0], median(spans), max(spans), (cpu_ms(venue) - used_ms) / times)
    print(f"{what:<60}", *(f"{figure:>10.0f}" for figure in figures), flush=True)


def prepare(folder: Path, rounds: int) -> tuple[Venue, list[str]]:
    if not (folder / "config.yaml").exists():
        pitwatch("simulate", folder, "--full", "--rounds", rounds, check=True)
    venue = Venue(folder, SETTINGS)
    venue.cli("summarise", check=True)
    with Ledger(venue.config.database) as ledger:
        return venue, sorted(summary_keys(ledger, Calendar(venue.config.day_start), SITTINGS))


def measure(venue: Venue, guests: list[str]) -> None:
    timed = partial(time_it, venue)

    def get(path: str):
        reply = venue.get(path, "surveillance")
        assert reply.ok, reply.text
        return reply

    guest, regular, *others = guests[:: max(1, len(guests) // MOST_PSEUDONYMS)][: MOST_PSEUDONYMS + 1]
    with Ledger(venue.config.database) as ledger:
        earlier = next(ledger.entries(PlayersJoined.type), None)
    regular = earlier.read(PlayersJoined).player if earlier else regular
    for other in () if earlier else others:
        venue.post("/api/pit/players/join", {"id": other, "player": regular, "other": other}).raise_for_status()
    print(f"{venue.view()['round'] - 1:,} rounds, {len(guests):,} pseudonyms. The target is {TARGET_MS} ms.")
    print(f"{'ms':<60}", *(f"{heading:>10}" for heading in ("first", "median", "most", "server CPU")))
    get("/api/tables")
    for who, player in (("The guest", guest), ("The regular", regular)):
        paths = (f"/players?player={player}", f"/api/pit/players?player={player}")
        timed(f"{who}'s page and its figures", lambda paths=paths: [*map(get, paths)])
        total = get(paths[1]).json()["play"]["total"]
        print(f"  ({total['hands']:,} hands in {total['visits']} visits)")
    timed("A search", lambda: venue.post("/api/pit/players/search", {"text": guest}).raise_for_status())
    with sync_playwright() as playwright:
        browser = launch_chromium(playwright)
        page = browser.new_page(base_url=venue.url)
        page.request.post("/api/login", data={"user": "surveillance", "password": PASSWORD})

        def draw() -> None:
            page.goto(f"/players?player={regular}", wait_until="commit")
            page.wait_for_function("() => document.querySelector('.chart')", polling="raf")

        timed("The regular's page, drawn in Chromium on the same machine", draw, 5)
    for query in ("only=corrected", f"player={guest}", f"player={regular}", "least-win=1000"):
        timed(f"The list of rounds, {query}", lambda query=query: get(f"/audit?{query}"), 3)
    timed("The log", lambda: get("/audit/log"), 3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=288_000)
    parser.add_argument("--folder", type=Path)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        venue, guests = prepare(given.folder or Path(scratch), given.rounds)
        try:
            measure(venue.start(), guests)
        finally:
            venue.close()


if __name__ == "__main__":
    main()
