"""Spoils sound files at random, and gives them to each reader and parser under caps on time and memory.

    python -m tools.fuzz [--cases 300] [--seed 1] [--only WORD] [--keep DIR]

A reader may take a file or refuse it in words. Any other error, or going over a cap, is a finding, and exits 1.
The same seed spoils the files in the same ways.
"""

import argparse
import gzip
import io
import re
import resource
import signal
import sys
import tempfile
import traceback
import zipfile
from collections.abc import Callable
from contextlib import suppress
from datetime import date
from functools import partial
from pathlib import Path
from random import Random
from typing import NamedTuple

import openpyxl
from click.testing import CliRunner

from hardware.captures import read_capture
from hardware.decks import read_deck
from hardware.drivers import DRIVERS, parser_for
from hardware.readings import CARDS
from hardware.settings import DeviceSettings
from hardware.simulators import Shoe, simulator_for
from service.basics.errors import BadInput
from service.cli import main as pitwatch
from service.config.game_file import SHIPPED, load_game
from service.config.settings import load_config
from service.evidence.bundles.reader import read_key
from service.reports.comparison.daily_sheet import read_daily_sheet

MOST_CPU_S = 3
MOST_MEMORY_BYTES = 1 << 30

_AWKWARD = [
    *(bytes([byte]) for byte in b"\"',;\t\r\n\0 ()[]{}<>&*!#:-.=?%|\\019eA\xff\x85"),
    *"\u200d\u2028\u00b2\u0663\u00bd\u0130\U0001d7d7\ufeff",
    *(
        "1e999",
        "9" * 30,
        "-1",
        "NaN",
        "??",
        "null",
        "true",
        "&a ",
        "*a ",
        "<<: ",
        "!!set ",
        "1,000",
        "31/12/99",
        "\\u0000",
    ),
]
_WORD = re.compile(rb"[\w.]+")
_DAILY = 'Table,Date,Drop,Win,Hours,Theo\nBJ1,21/03/2026,"£1,250.00",(40.00),7:30,12.5\nBJ1,22/03/2026,900,15,8,9\n'


class Target(NamedTuple):
    sample: bytes
    read: Callable[[Path], object]
    refusal: type[Exception] = BadInput


class TooSlow(BaseException):
    pass


def _awkward(rng: Random) -> bytes:
    text = rng.choice(_AWKWARD)
    return text if isinstance(text, bytes) else text.encode()


def spoil_bytes(content: bytes, rng: Random) -> bytes:
    for _ in range(rng.choice((1, 1, 2, 5))):
        start = rng.randrange(len(content) + 1)
        end, word = start + rng.choice((0, 1, 1, 8, 200)), _WORD.search(content, start)
        if word and rng.random() < 0.5:
            start, end = word.span()
        elsewhere = rng.randrange(len(content) + 1)
        new = rng.choice((b"", rng.randbytes(1), content[elsewhere : elsewhere + 12], _awkward(rng), _awkward(rng)))
        content = content[:start] + new * rng.choice((1,) * 8 + (40, 20_000 // max(len(new), 1))) + content[end:]
    return content[: rng.randrange(len(content) + 1)] if rng.random() < 0.05 else content


def spoil(content: bytes, rng: Random) -> bytes:
    """Most of the time, a packed file is spoilt inside, or its checksum would stop nearly every case."""
    if rng.random() < 0.2 or not content.startswith((b"PK", b"\x1f\x8b")):
        return spoil_bytes(content, rng)
    if not content.startswith(b"PK"):
        return gzip.compress(spoil_bytes(gzip.decompress(content), rng), mtime=0)
    with zipfile.ZipFile(io.BytesIO(content)) as sound, zipfile.ZipFile(packed := io.BytesIO(), "w") as spoilt:
        chosen = rng.choice(sound.namelist())
        for member in sound.infolist():
            inner = sound.read(member)
            spoilt.writestr(member, spoil_bytes(inner, rng) if member.filename == chosen else inner)
    return packed.getvalue()


def run(*words: object) -> str:
    result = CliRunner().invoke(pitwatch, list(map(str, words)), catch_exceptions=False)
    if result.exit_code:
        raise BadInput(result.output)
    return result.stdout


def _saved_by_openpyxl(path: Path) -> bytes:
    """With shared strings and styles, which our own workbooks lack."""
    openpyxl.load_workbook(path).save(again := io.BytesIO())
    return again.getvalue()


def _parse(settings: DeviceSettings, path: Path) -> None:
    parser, content = parser_for(settings), path.read_bytes()
    for start in range(0, len(content), 64):
        parser.feed(content[start : start + 64])


def _device_target(driver: str) -> Target:
    device = simulator_for(settings := DeviceSettings(driver=driver, port="port"))
    sent = [device.pull(card) for card in CARDS[:8]] if isinstance(device, Shoe) else [device.hand_over(tuple(CARDS))]
    return Target(b"".join(sent), partial(_parse, settings))


def targets(folder: Path) -> dict[str, Target]:
    run("simulate", folder, "--rounds", 3, "--last-day", "2026-03-21", "--game", "three_card_poker")
    config = ["--config", folder / "config.yaml"]
    for name in ("hands.csv", "hands.xlsx", "bundle.zip"):
        run("export", *config, "-o", folder / name)
    daily = Path(run("backup", "--daily", "--to", folder, *config).splitlines()[0])
    key = folder / "data" / "signing.key.pub"
    (folder / "new.yaml").write_text("database: new/ledger.db\ntables: []")
    deck = "code,card\n" + "".join(f"04A1{place:04X},{card}\n" for place, card in enumerate(CARDS))
    by_hand = (
        b"Date;Time;Ante;First 3;Cards;Decision;Drawn;Dealer's cards\n21/03/26;17:05;7,50;1;2h Qc Qh;d;5s;Jd 2d 7s 7d\n"
    )
    return {
        "hand sheet, exported": Target((folder / "hands.csv").read_bytes(), partial(run, "settle")),
        "hand sheet, typed": Target(by_hand, partial(run, "settle")),
        "workbook": Target(_saved_by_openpyxl(folder / "hands.xlsx"), partial(run, "settle")),
        "daily figures": Target(_DAILY.encode(), lambda path: read_daily_sheet(path, "GBP", date(2026, 4, 1))),
        "bundle": Target((folder / "bundle.zip").read_bytes(), partial(run, "verify", "--key", key)),
        "key": Target(key.read_bytes(), read_key),
        "daily backup": Target(daily.read_bytes(), partial(run, "restore", "--config", folder / "new.yaml")),
        "configuration": Target((Path(__file__).parents[1] / "config.yaml").read_bytes(), load_config),
        **{f"game file, {name}": Target(path.read_bytes(), load_game) for name, path in SHIPPED.items()},
        "deck": Target(deck.encode(), read_deck, ValueError),
        "capture": Target(b"# A capture\n05 30 53\npause\n0x03,0x4b\nlost\n", read_capture, ValueError),
        **{f"device, {driver}": _device_target(driver) for driver in DRIVERS},
    }


def finding(target: Target, path: Path) -> str:
    signal.setitimer(signal.ITIMER_PROF, MOST_CPU_S)
    try:
        with suppress(target.refusal):
            target.read(path)
    except (Exception, TooSlow) as error:  # noqa: BLE001
        ours = [
            each
            for each in traceback.extract_tb(error.__traceback__)
            if re.search("/(service|hardware)/", each.filename)
        ]
        return f"{type(error).__name__} at {ours[-1].filename}:{ours[-1].lineno}: {str(error)[:100]}"
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    return ""


def _too_slow(*_: object) -> None:
    raise TooSlow(f"over {MOST_CPU_S} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--cases", type=int, default=300, help="for each reader")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", default="", help="only the readers whose name has this word")
    parser.add_argument("--keep", type=Path, help="a folder for the files that gave findings")
    arguments, found = parser.parse_args(), set()
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY_BYTES, MOST_MEMORY_BYTES))
    signal.signal(signal.SIGPROF, _too_slow)
    with tempfile.TemporaryDirectory() as scratch:
        chosen = {name: each for name, each in targets(Path(scratch)).items() if arguments.only in name}
        for name, target in chosen.items():
            (path := Path(scratch, "case")).write_bytes(target.sample)
            target.read(path)  # a sample that is refused whole would test nothing
            for case in range(arguments.cases):
                path.write_bytes(spoil(target.sample, Random(f"{arguments.seed} {name} {case}")))
                if (said := finding(target, path)) and (place := said.partition(": ")[0]) not in found:
                    found.add(place)
                    print(f"{name}, case {case}: {said}", flush=True)
                    if arguments.keep:
                        (arguments.keep / f"{name} {case}").write_bytes(path.read_bytes())
    print(f"{arguments.cases} cases for each of {len(chosen)} readers: {len(found)} findings.")
    sys.exit(bool(found))


if __name__ == "__main__":
    main()
