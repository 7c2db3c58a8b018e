"""Ranks all 2,598,960 five-card hands, and measures `compare` and the cost of a move.

    python tools/benchmarks/five_card.py [--showdowns FILE.csv]

FILE.csv has the columns `hands` and `winners`. It exits 1 if a category's count or a row's winners are wrong.
"""

import argparse
import csv
import resource
import subprocess
import sys
import time
from collections import Counter
from itertools import combinations
from pathlib import Path
from random import Random

from service.games.cards import DECK
from service.games.five_card_draw.game import GAME
from service.games.five_card_draw.ranking import rank
from service.games.game import Context
from service.games.observations import Sources

KNOWN_COUNTS = [4, 36, 624, 3744, 5108, 10_200, 54_912, 123_552, 1_098_240, 1_302_540]
DEALS = 200_000
HANDS_PLAYED = 200


def every_hand() -> bool:
    ranked = Counter(map(rank, combinations(DECK, 5)))
    counts: Counter[str] = Counter()
    for (_, category), count in sorted(ranked.items(), reverse=True):
        counts[category] += count
    print(*(f"{category:<16}{count:>10,}" for category, count in counts.items()), sep="\n")
    print(f"{counts.total():,} hands, {len(ranked):,} strengths")
    return list(counts.values()) == KNOWN_COUNTS


def compare(deals: list[str]) -> list[str]:
    command = [sys.executable, "-m", "service.cli", "compare", "--game", "five_card", "-"]
    return subprocess.run(
        command, input="\n".join(deals), capture_output=True, text=True, check=True
    ).stdout.splitlines()


def showdowns(path: Path) -> bool:
    with path.open(newline="") as file:
        rows = list(csv.DictReader(file))
    winners = compare([row["hands"] for row in rows])
    right = sum(row["winners"] == found for row, found in zip(rows, winners, strict=True))
    print(f"{right} of {len(rows)} showdowns have the right winners")
    return right == len(rows)


def compare_speed() -> None:
    rng = Random(1)
    deals = [",".join(" ".join(rng.sample(DECK, 5)) for _ in range(2)) for _ in range(DEALS)]
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    compare(deals)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu_s = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    print(f"compare: {DEALS:,} two-hand deals in {cpu_s:.1f} s of CPU, start-up included")


def move_speed() -> None:
    """Six players bet, draw and show. Each move is decided and applied, and the view and the buttons are worked out."""
    seats = range(1, 7)
    betting = [("bet", {"seat": 1}), *(("call", {"seat": seat}) for seat in seats[1:])]
    moves = [
        *(("sit_down", {"seat": seat}) for seat in seats),
        ("deal", {}),
        *betting,
        *(("draw", {"seat": seat, "cards": 2}) for seat in seats),
        *betting,
        *(("show", {"seat": seat, "cards": DECK[seat::7][:5]}) for seat in seats),
    ]
    started = time.process_time()
    for _ in range(HANDS_PLAYED):
        state = GAME.begin(GAME.rules(), Sources(), None, GAME.rules_version)
        for kind, fields in moves:
            for event in GAME.decide(state, GAME.commands[kind].model_validate(fields), Context()):
                state = GAME.apply(state, event)
            GAME.view(state)
            for command in GAME.commands:
                GAME.check(state, command, False)
    print(f"a move at six seats: {(time.process_time() - started) / HANDS_PLAYED / len(moves) * 1000:.2f} ms of CPU")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--showdowns", type=Path)
    path = parser.parse_args().showdowns
    right = [every_hand(), path is None or showdowns(path)]
    compare_speed()
    move_speed()
    return int(not all(right))


if __name__ == "__main__":
    sys.exit(main())
