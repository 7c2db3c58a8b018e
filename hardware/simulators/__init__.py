"""Devices that speak the real bytes. A simulator only makes bytes; a simulated port carries them, if one is wanted.

port, shoe = PseudoTerminal(folder / "shoe"), SHOES["beetek"]()
port.write(shoe.pull("As") + shoe.unread())
"""

from collections.abc import Callable

from hardware.simulators.ports import LoopbackPort, PseudoTerminal, SimulatedPort
from hardware.simulators.shoes import BeeTekShoe, Shoe

__all__ = ["SHOES", "BeeTekShoe", "LoopbackPort", "PseudoTerminal", "Shoe", "SimulatedPort"]

SHOES: dict[str, Callable[[], Shoe]] = {"beetek": BeeTekShoe}
