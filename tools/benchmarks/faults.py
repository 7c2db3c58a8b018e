"""Plays seeded rounds of Three Card Draw through the real parsers and game, with faults, and counts how they end.

    python -m tools.benchmarks.faults [--rounds 10000] [--seed 1]

It exits 1 if a round without a fault holds, or one with a single detectable fault is void or paid wrongly. A card that
reaches the game as another card, with nothing to check it against, cannot be detected. Nor can every pair of faults.
Those rounds are counted apart. "Wrong and unseen" is a wrong payout that comparing the tablet with the felt would miss.
"""

import argparse
import sys
from collections import Counter, defaultdict

from service.games.game import Json
from service.games.house.settlement import Settlement
from tools.benchmarks.faulty_table import CARD_FAULTS, LINE_FAULTS, MISREAD, ModelTable

BEETEK, SHUFFLER = {"driver": "beetek"}, {"driver": "shuffler"}
ANY_SHOE = (*LINE_FAULTS, *CARD_FAULTS)
RIGS: dict[str, tuple[list[Json], tuple[str, ...]]] = {
    "beetek": ([BEETEK], (*ANY_SHOE, MISREAD)),
    "angel_eye": ([{"driver": "angel_eye"}], ANY_SHOE),
    "angel_eye, faces withheld": ([{"driver": "angel_eye"}], ANY_SHOE),
    "scanner": ([{"driver": "scanner"}], (*ANY_SHOE, MISREAD)),
    "scanner, acknowledged": ([{"driver": "scanner", "acknowledge": True}], (*ANY_SHOE, MISREAD)),
    "zebra_ssi": ([{"driver": "zebra_ssi"}], ANY_SHOE),
    "shuffler": ([SHUFFLER], (*LINE_FAULTS, "extra card")),
    "beetek and shuffler": ([BEETEK, SHUFFLER], (*ANY_SHOE, MISREAD)),
}
NO_FAULT = "no fault"
UNCHECKED, TWO_FAULTS = "apart: read as another card, unchecked", "apart: two faults"
COLUMNS = ("rounds", "held", "supervisor", "by hand", "void", "wrong pay", "wrong and unseen")

Tally = dict[str, Counter[str]]


def _row(table: ModelTable, faults: list[str]) -> str:
    if len(faults) > 1:
        return TWO_FAULTS
    if table.misread and not table.pit.sources.order:
        return UNCHECKED
    return faults[0] if faults else NO_FAULT


def _outcome(table: ModelTable) -> Counter[str]:
    record, nets = table.pit.record, table.pit.rules.game.net_names
    paid = [Settlement(seat["outcome"], tuple(seat[name] for name in nets)) for seat in record["seats"]]
    wrong = paid != table.felt.due(table.pit.rules)
    counts = (
        True,
        record["held"],
        "supervised" in table.taps,
        record["source"] == "typed",
        record["status"] == "void",
        wrong,
        wrong and table.looked_right,
    )
    return Counter(column for column, counted in zip(COLUMNS, counts, strict=True) if counted)


def simulate(rounds: int, seed: int) -> tuple[Tally, Tally]:
    """The counts by kind of fault, and by device for the rounds with one detectable fault."""
    by_fault: Tally = defaultdict(Counter)
    by_rig: Tally = defaultdict(Counter)
    for name, (devices, possible) in RIGS.items():
        table = ModelTable(devices, f"{seed} {name}", withhold="withheld" in name)
        for _ in range(rounds // len(RIGS)):
            faults = table.random.choices(possible, k=table.random.choices((0, 1, 2), (3, 6, 1))[0])
            table.play(faults)
            row = _row(table, faults)
            by_fault[row] += _outcome(table)
            if row in possible:
                by_rig[name] += _outcome(table)
    return dict(sorted(by_fault.items())), by_rig


def failures(by_fault: Tally) -> list[str]:
    wrong = [
        f"{row}: {counts['wrong pay']} paid wrongly, {counts['void']} void"
        for row, counts in by_fault.items()
        if row not in (UNCHECKED, TWO_FAULTS) and counts["wrong pay"] + counts["void"]
    ]
    held = by_fault[NO_FAULT]["held"]
    return [*wrong, f"{NO_FAULT}: {held} held"] if held else wrong


def _print(title: str, tally: Tally) -> None:
    print(f"| {title} | {' | '.join(COLUMNS)} |\n|---{'|---:' * len(COLUMNS)}|")
    for row, counts in (*tally.items(), ("all", sum(tally.values(), Counter[str]()))):
        print(f"| {row} | {' | '.join(f'{counts[column]:,}' for column in COLUMNS)} |")
    print()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rounds", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    by_fault, by_rig = simulate(arguments.rounds, arguments.seed)
    _print("Fault", by_fault)
    _print("One detectable fault, by device", by_rig)
    for failure in (found := failures(by_fault)):
        print(failure, file=sys.stderr)
    return bool(found)


if __name__ == "__main__":
    sys.exit(main())
