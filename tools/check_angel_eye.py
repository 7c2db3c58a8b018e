"""Decodes a recording of an Angel Eye shoe, cut into reads in many ways, and exits 1 if the cutting matters.

python tools/check_angel_eye.py RECORDING.hex
"""

import sys
from itertools import pairwise
from pathlib import Path
from random import Random

from hardware.captures import read_capture
from hardware.protocols.angel_eye import AngelEye
from hardware.readings import Reading

RANDOM_CUTTINGS = 200


def decode(reads: list[bytes]) -> tuple[int, int, list[Reading]]:
    parser = AngelEye()
    readings = [reading for data in reads for reading in parser.feed(data)]
    return parser.frames, parser.events, readings


def main(path: Path) -> None:
    recorded = [piece for piece in read_capture(path) if isinstance(piece, bytes)]
    stream, random = b"".join(recorded), Random(1)
    places = range(len(stream))
    cuttings = [[], places, *(random.sample(places, random.choice(places)) for _ in range(RANDOM_CUTTINGS))]
    expected = frames, events, _ = decode(recorded)
    alike = sum(decode([stream[a:b] for a, b in pairwise([0, *sorted(cuts), None])]) == expected for cuts in cuttings)
    print(f"{frames} valid frames, {events} events; the same readings from {alike} of {len(cuttings)} other cuttings")
    sys.exit(0 if alike == len(cuttings) else 1)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
