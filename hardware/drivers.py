"""The drivers by name. A new device is a parser, a simulator, and a line here and in `hardware.simulators`."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Literal, NamedTuple

from hardware.protocols.angel_eye import AngelEye
from hardware.protocols.beetek import BeeTek
from hardware.protocols.codebook import Codebook
from hardware.protocols.parser import Parser
from hardware.protocols.scanner import Scanner
from hardware.protocols.shuffler import Shuffler
from hardware.protocols.zebra_ssi import ZebraSsi

if TYPE_CHECKING:
    from hardware.settings import DeviceSettings


class Driver(NamedTuple):
    """How Pitwatch talks to one make of device."""

    kind: Literal["shoe", "scanner", "shuffler"]
    baud: int
    parser: Callable[["DeviceSettings", Codebook], Parser]
    settings: frozenset[str] = frozenset()  # those that only some drivers take


DRIVERS = {
    "beetek": Driver("shoe", 9600, lambda *_: BeeTek()),
    "angel_eye": Driver("shoe", 4800, lambda *_: AngelEye()),
    "scanner": Driver(
        "scanner",
        9600,
        lambda device, book: Scanner(book, device.terminator, device.acknowledge),
        frozenset({"deck", "terminator", "acknowledge"}),
    ),
    "zebra_ssi": Driver("scanner", 9600, lambda _, book: ZebraSsi(book), frozenset({"deck"})),
    "shuffler": Driver("shuffler", 9600, lambda device, _: Shuffler(device.reads_cards), frozenset({"reads_cards"})),
}


def parser_for(settings: "DeviceSettings") -> Parser:
    return DRIVERS[settings.driver].parser(settings, Codebook(settings.codes))
