"""Simulates devices, down to the bytes that the real ones send.

A simulator only makes bytes: `SHOES["beetek"]().pull("As")`. Feed them to a parser, or write them to a simulated port.
"""

from collections.abc import Callable

from hardware.settings import DeviceSettings
from hardware.simulators.ports import LoopbackPort, PseudoTerminal, SimulatedPort
from hardware.simulators.shoes import AngelEyeShoe, BeeTekShoe, PlainScanner, Shoe, ZebraScanner
from hardware.simulators.shuffler import ShufflingMachine
from hardware.simulators.simulator import Simulator, garble, noise

__all__ = [
    "SHOES",
    "AngelEyeShoe",
    "BeeTekShoe",
    "LoopbackPort",
    "PlainScanner",
    "PseudoTerminal",
    "Shoe",
    "ShufflingMachine",
    "SimulatedPort",
    "Simulator",
    "ZebraScanner",
    "garble",
    "noise",
    "simulator_for",
]

SHOES: dict[str, Callable[[], Shoe]] = {
    "beetek": BeeTekShoe,
    "angel_eye": AngelEyeShoe,
    "scanner": PlainScanner,
    "zebra_ssi": ZebraScanner,
}


def simulator_for(settings: DeviceSettings) -> Shoe | ShufflingMachine:
    """Gives the device that these settings expect."""
    match settings.driver:
        case "shuffler":
            return ShufflingMachine(settings.reads_cards)
        case "scanner":
            return PlainScanner(settings.codes, settings.terminator, settings.acknowledge)
        case "zebra_ssi":
            return ZebraScanner(settings.codes)
    return SHOES[settings.driver]()
