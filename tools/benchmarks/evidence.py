"""Time and memory of export, report, verify and settle on a simulated trial of full rounds.

    python -m tools.benchmarks.evidence [--rounds 28800] [--folder DIR] [--only WORD] [--playing]

Each command runs once, in a process of its own, as a user would run it. A ledger already in the folder is used again.
With --playing, the service is then started on that ledger, and a dealer's commands are timed during downloads.
"""

import argparse
import math
import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path

from tools.harness.venue import Venue

TRIAL_ROUNDS = 28_800  # one table for three months


def measure(label: str, *words: object) -> None:
    began = time.perf_counter()
    with tempfile.TemporaryFile() as errors:
        command = [sys.executable, "-m", "service.cli", *map(str, words)]
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            errors.seek(0)
            sys.exit(f"{label} failed: {errors.read().decode()}")
    cpu_s, wall_s = usage.ru_utime + usage.ru_stime, time.perf_counter() - began
    print(f"| {label} | {cpu_s:.1f} | {wall_s:.1f} | {usage.ru_maxrss * 1024 / 1e6:.0f} |", flush=True)


def commands(folder: Path) -> dict[str, list[object]]:
    ledger = ["--config", folder / "config.yaml"]
    files = {"csv": "hands.csv", "xlsx": "hands.xlsx", "jsonl": "rounds.jsonl", "bundle": "bundle.zip"}
    sheet, bundle = folder / files["csv"], folder / files["bundle"]
    return {
        **{f"export, {name}": ["export", *ledger, "-o", folder / file] for name, file in files.items()},
        "export, history": ["export", *ledger, "--format", "history"],
        "report, JSON, ledger": ["report", "--json", *ledger],
        "report, PDF, ledger": ["report", "--pdf", *ledger],
        "report, PDF, bundle": ["report", "--pdf", bundle],
        "report, JSON, sheet": ["report", "--json", sheet],
        "verify, ledger": ["verify", *ledger],
        "verify, bundle": ["verify", bundle],
        "settle, sheet": ["settle", sheet],
    }


def time_wagers(venue: Venue, label: str, meanwhile: Callable[[], object]) -> None:
    other, times_ms = threading.Thread(target=meanwhile), []
    other.start()
    while other.is_alive():
        for ante in (1000, 0):
            began = time.perf_counter()
            venue.send("wager", seat=1, ante=ante)
            times_ms.append((time.perf_counter() - began) * 1000)
            time.sleep(0.05)
    p99 = statistics.quantiles(times_ms, n=100, method="inclusive")[98]
    print(f"| {label} | {len(times_ms)} | {statistics.median(times_ms):.1f} | {p99:.1f} |", flush=True)


def play_meanwhile(folder: Path) -> None:
    database = (folder / "data" / "pitwatch.db").resolve()
    with tempfile.TemporaryDirectory() as scratch:
        venue = Venue(
            Path(scratch), f"database: {database}\nsimulated: true\ntables: [{{id: T1, game: three_card_draw}}]"
        )

        def download(path: str) -> None:
            with venue.get(path, "auditor", stream=True, timeout=900) as reply:
                reply.raise_for_status()
                for _ in reply.iter_content(1 << 20):
                    pass

        try:
            venue.start()
            print("\n| Meanwhile | Commands | Median ms | 99th percentile ms |\n|---|---|---|---|")
            time_wagers(venue, "nothing", lambda: time.sleep(10))
            for path in ("/audit/export/bundle", "/audit/report.pdf"):
                time_wagers(venue, path, lambda path=path: download(path))
        finally:
            venue.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rounds", type=int, default=TRIAL_ROUNDS)
    parser.add_argument("--folder", type=Path, help="keep the ledger and the exports here")
    parser.add_argument("--only", default="", help="only the commands whose label has this word")
    parser.add_argument("--playing", action="store_true")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.folder or Path(scratch)
        print("| Command | CPU s | Wall s | Peak MB |\n|---|---|---|---|")
        if not (folder / "config.yaml").exists():
            tables = math.ceil(arguments.rounds / TRIAL_ROUNDS)
            measure("simulate", "simulate", folder, "--full", "--rounds", arguments.rounds, "--tables", tables)
        for label, words in commands(folder).items():
            if arguments.only in label:
                measure(label, *words)
        if arguments.playing:
            play_meanwhile(folder)


if __name__ == "__main__":
    main()
