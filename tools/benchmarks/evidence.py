"""Time and memory of exports, reports, verify, scan, settle and backups on a simulated trial of full rounds.

    python -m tools.benchmarks.evidence [--rounds 28800] [--folder DIR] [--only WORD] [--runs 5] [--days 14] [--playing]
                                        [--returns]

Each command runs as a user would run it, and is set against a floor that is measured just before and after: one loop
that reads, hashes and parses every event, or for a sheet `csv.reader` alone. CPU time and memory take in every process.
A ledger already in the folder is used again.

With --days, a copy of the ledger is cut back, and those days are added one by one, each with its daily backup and its
`verify --since`. Then each backup is restored. With --playing, a dealer's commands are timed during downloads.
With --returns, a month's return is timed on two small ledgers: one of that month alone, and one of ten such months.
"""

import argparse
import csv
import hashlib
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import timedelta
from itertools import groupby, pairwise
from pathlib import Path
from typing import NamedTuple

import orjson

from service.basics.clock import Calendar
from service.config.settings import load_config
from service.ledger.entry import Draft
from service.ledger.events.rounds import RoundClosed
from service.ledger.ledger import Ledger
from tools.harness.venue import Venue

TRIAL_ROUNDS = 28_800  # one table for three months
RETURN_ROUNDS_A_DAY = 50


class Cost(NamedTuple):
    cpu_s: float
    wall_s: float
    peak_mb: float = 0
    output: str = ""


class Row(NamedTuple):
    words: list[object]
    most_floors: float | None = None
    floor: str = "ledger"


def memory_mb(pid: int) -> float:
    """Of a process and all that it started, with shared pages counted once."""
    with suppress(OSError, IndexError):
        own = int(Path(f"/proc/{pid}/smaps_rollup").read_text().split("Pss:")[1].split()[0]) * 1024 / 1e6
        children = " ".join(path.read_text() for path in Path(f"/proc/{pid}/task").glob("*/children"))
        return own + sum(memory_mb(int(child)) for child in children.split())
    return 0


def measure(*words: object) -> Cost:
    began, peak_mb, ended = time.perf_counter(), [0.0], threading.Event()

    def watch() -> None:
        while not ended.wait(0.2):
            peak_mb.append(memory_mb(process.pid))

    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        command = [sys.executable, "-m", "service.cli", *map(str, words)]
        process = subprocess.Popen(command, stdout=output, stderr=errors)
        threading.Thread(target=watch).start()
        _, status, usage = os.wait4(process.pid, 0)
        wall_s = time.perf_counter() - began
        ended.set()
        said = [os.pread(file.fileno(), 2000, 0).decode(errors="replace") for file in (output, errors)]
    if status:
        sys.exit(f"{words[0]} failed: {said[1] or said[0]}")
    return Cost(usage.ru_utime + usage.ru_stime, wall_s, max(peak_mb), said[0])


def cpu_s_of(loop: Callable[[Path], None], path: Path) -> float:
    began_s = time.process_time()
    loop(path)
    return time.process_time() - began_s


def read_hash_and_parse(folder: Path) -> None:
    with Ledger(folder / "data" / "pitwatch.db") as ledger, ledger.store.transaction() as database:
        for link, data in database.execute("SELECT hash, data FROM events ORDER BY id"):
            hashlib.sha256((link + data).encode()).hexdigest()
            orjson.loads(data)


def read_sheet(folder: Path) -> None:
    with (folder / "hands.csv").open(encoding="utf-8-sig", newline="") as file:
        for _ in csv.reader(file):
            pass


FLOORS = {"ledger": read_hash_and_parse, "sheet": read_sheet}


def show(label: str, *costs: Cost, floors_s: Sequence[float] = (), most_floors: float | None = None) -> None:
    """Medians of the runs. A floor uses one core, so its CPU time is what its wall time would be on an idle machine."""
    cpu_s, wall_s = (statistics.median(times) for times in zip(*(cost[:2] for cost in costs), strict=True))
    against = ["", ""]
    if floors_s:
        ratios = [cost.wall_s / floor_s for cost, floor_s in zip(costs, floors_s, strict=True)]
        spread = f" ({min(ratios):.2f} to {max(ratios):.2f})" if len(ratios) > 1 else ""
        against = [f"{statistics.median(floors_s):.2f}", f"{statistics.median(ratios):.2f}{spread}"]
    peak_mb = round(max(cost.peak_mb for cost in costs))
    cells = [label, f"{cpu_s:.2f}", f"{wall_s:.2f}", *against, most_floors or "", peak_mb or ""]
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def commands(folder: Path) -> dict[str, Row]:
    ledger = ["--config", folder / "config.yaml"]
    files = {"csv": "hands.csv", "xlsx": "hands.xlsx", "jsonl": "rounds.jsonl", "bundle": "bundle.zip"}
    sheet, bundle, config = folder / files["csv"], folder / files["bundle"], load_config(folder / "config.yaml")
    with Ledger(config.database) as opened:
        last_day = Calendar(config.day_start).gaming_day(opened.latest(RoundClosed.type)[0].time_ms)
    month = f"{last_day.replace(day=1) - timedelta(days=1):%Y-%m}"
    return {
        "summarise": Row(["summarise", *ledger]),
        **{f"export, {name}": Row(["export", *ledger, "-o", folder / file]) for name, file in files.items()},
        "export, history": Row(["export", *ledger, "--format", "history"]),
        "report, JSON, ledger": Row(["report", "--json", *ledger], 0.5),
        "report, PDF, ledger": Row(["report", "--pdf", *ledger], 1),
        "report, PDF, bundle": Row(["report", "--pdf", bundle]),
        "report, JSON, sheet": Row(["report", "--json", sheet], floor="sheet"),
        "return, one month": Row(["return", month, "--json", *ledger]),
        "verify, ledger": Row(["verify", *ledger], 4),
        "verify, bundle": Row(["verify", bundle, "--key", f"{config.signing_key_path}.pub"], 5),
        "scan, ledger": Row(["scan", "--json", *ledger], 4),
        "settle, sheet": Row(["settle", sheet], 20, "sheet"),
    }


def run_commands(folder: Path, only: list[str], runs: int) -> None:
    """A shared machine's speed drifts from minute to minute, so each run has the mean of the floors on either side."""
    for label, row in commands(folder).items():
        if any(word in label for word in only):
            costs, floors_s = [], [cpu_s_of(FLOORS[row.floor], folder)]
            for _ in range(runs):
                costs.append(measure(*row.words))
                floors_s.append(cpu_s_of(FLOORS[row.floor], folder))
            show(label, *costs, floors_s=[*map(statistics.mean, pairwise(floors_s))], most_floors=row.most_floors)


def cut_back(folder: Path, copy: Path, days: int) -> list[tuple[int, int]]:
    """Copies the ledger without its last days, and gives the ids between which each of those lies."""
    config = load_config(folder / "config.yaml")
    shutil.copytree(config.database.parent, copy / "data")
    (copy / "config.yaml").write_text(f"{config.path.read_text()}\nbackups: {{folder: backups, keep: {days}}}\n")
    with Ledger(copy / "data" / config.database.name) as ledger:
        closings = ledger.latest(RoundClosed.type, 2000 * days)
        by_day = groupby(closings, lambda closing: Calendar(config.day_start).gaming_day(closing.time_ms))
        ends = [next(same_day).id + 1 for _, same_day in by_day][: days + 1][::-1]  # with the opening that follows
        with ledger.store.transaction() as database:
            database.execute("DROP TRIGGER events_never_go")
            database.execute("DELETE FROM events WHERE id > ?", ends[:1])
    return list(pairwise(ends))


def day_by_day(folder: Path, days: int, restores: int) -> None:
    with tempfile.TemporaryDirectory(dir=folder) as scratch, Ledger(folder / "data" / "pitwatch.db") as source:
        copy = Path(scratch)
        spans, config = cut_back(folder, copy, days), ["--config", copy / "config.yaml"]
        show("backup, the first daily one", backup := measure("backup", "--daily", *config))
        backups, checks, made = [], [], []
        for after, as_of in spans:
            with Ledger(copy / "data" / "pitwatch.db") as ledger, ledger.transaction():
                for entry in source.entries(after=after, as_of=as_of):
                    draft = Draft(entry.type, entry.data, entry.round, orjson.loads(entry.sealed_json or "null"))
                    (last,) = ledger.append(
                        entry.chain, [draft], entry.actor, supervisor=entry.supervisor, time_ms=entry.time_ms
                    )
            measure("summarise", *config)
            checks.append(measure("verify", "--since", backup.output.splitlines()[1], *config))
            backups.append(backup := measure("backup", "--daily", *config))
            made.append((backup.output.splitlines()[0], last))
        show(f"backup, median of {days} days", sorted(backups)[days // 2])
        show(f"verify --since, median of {days} days", sorted(checks)[days // 2])
        stored = sum(path.stat().st_size for path in (copy / "backups").rglob("*"))
        for path, last in made[-restores:] if restores else ():
            (elsewhere := copy / "restored").mkdir()
            shutil.copy(copy / "config.yaml", elsewhere)
            restore = measure("restore", path, "--config", elsewhere / "config.yaml")
            with Ledger(elsewhere / "data" / "pitwatch.db") as restored:
                if restored.entry(last.id) != last:  # `restore` has checked every hash up to it
                    sys.exit(f"{path} did not restore whole.")
            shutil.rmtree(elsewhere)
            show(f"restore, to event {last.id}", restore)
        size = source.store.path.stat().st_size
        print(f"\n{days} backups take {stored / 1e6:.0f} MB: {stored / size:.2f} of the ledger's {size / 1e6:.0f} MB.")


def time_returns(folder: Path, runs: int) -> None:
    """Times November's return, which also tells of the year's earlier months. The two ledgers take turns."""
    configs = {}
    for history, days in {"one month": 30, "ten months": 303}.items():
        venue = folder / f"{days}-days"
        configs[history] = venue / "config.yaml"
        if not venue.exists():  # `simulate` makes the summaries too
            rounds = days * RETURN_ROUNDS_A_DAY
            measure("simulate", venue, "--full", "--rounds", rounds, "--days", days, "--last-day", "2025-11-30")
    costs = {history: [] for history in configs}
    for _ in range(runs):
        for history, config in configs.items():
            costs[history].append(measure("return", "2025-11", "--json", "--config", config))
    for history in configs:
        show(f"return, with {history} of history", *costs[history])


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
    parser.add_argument("--only", nargs="*", default=[""], help="only the commands whose label has one of these words")
    parser.add_argument("--runs", type=int, default=1, help="of each command")
    parser.add_argument("--days", type=int, default=0)
    parser.add_argument("--restores", type=int, help="restore only so many of the last days' backups")
    parser.add_argument("--playing", action="store_true")
    parser.add_argument("--returns", action="store_true")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.folder or Path(scratch)
        print("| Command | CPU s | Wall s | Floor s | Wall, in floors | At most | Peak MB |\n" + "|---" * 7 + "|")
        if not (folder / "config.yaml").exists():
            show("simulate", measure("simulate", folder, "--full", "--rounds", arguments.rounds))
        run_commands(folder, arguments.only, arguments.runs)
        if days := arguments.days:
            day_by_day(folder, days, days if arguments.restores is None else arguments.restores)
        if arguments.returns:
            time_returns(folder, arguments.runs)
        if arguments.playing:
            play_meanwhile(folder)


if __name__ == "__main__":
    main()
