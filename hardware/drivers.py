"""The drivers by name. A new device is a parser, a simulator, and a line here and in `hardware.simulators`."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Literal, NamedTuple

from hardware.protocols.beetek import BeeTek
from hardware.protocols.parser import Parser

if TYPE_CHECKING:
    from hardware.settings import DeviceSettings


class Driver(NamedTuple):
    kind: Literal["shoe", "shuffler"]
    baud: int
    parser: Callable[["DeviceSettings"], Parser]
    settings: frozenset[str] = frozenset()  # those that only some drivers take


DRIVERS = {
    "beetek": Driver("shoe", 9600, lambda _: BeeTek()),
}


def parser_for(settings: "DeviceSettings") -> Parser:
    return DRIVERS[settings.driver].parser(settings)
