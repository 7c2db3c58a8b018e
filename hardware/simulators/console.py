"""A simulated device on a port, worked by typed commands: the cards to send, and the faults to send them with."""

import time
from collections.abc import Callable
from random import Random

from hardware.readings import CARDS, card_named
from hardware.simulators.ports import SimulatedPort
from hardware.simulators.shoes import Shoe
from hardware.simulators.shuffler import ShufflingMachine
from hardware.simulators.simulator import garble, noise

_REPLY_WAIT_S = 0.5


class SimulatorConsole:
    """Carries out typed commands on a simulated device."""

    def __init__(self, device: Shoe | ShufflingMachine, port: SimulatedPort, random: Random) -> None:
        self._device = device
        self._port = port
        self._random = random
        self._stub: list[str] = []
        self._spoil: Callable[[bytes], bytes] = bytes  # what the line does to the next message
        self._actions: dict[str, Callable[[], object]] = {
            **(self._shoe_actions(device) if isinstance(device, Shoe) else self._shuffler_actions(device)),
            "drop": lambda: self._spoil_next(lambda _: b""),
            "repeat": lambda: self._spoil_next(lambda data: data * 2),
            "garble": lambda: self._spoil_next(lambda data: garble(data, random)),
            "noise": lambda: port.write(noise(random)),
            "restart": lambda: self._send(device.restart()),
            "unplug": port.unplug,
            "replug": port.replug,
            "wait": lambda: time.sleep(1),
        }

    @property
    def commands(self) -> list[str]:
        return list(self._actions)

    def run(self, line: str) -> str:
        """Carries out a line and returns the cards that it sent. Raises ValueError, having sent nothing."""
        words = line.lower().split()
        cards = [card_named(word) or "" for word in words]
        if cards and all(cards):
            return self._send_cards(cards)
        name, *rest = words or self.commands[:1]
        times = "".join(rest) or "1"
        if name not in self._actions or not times.isdecimal() or len(times) > 3 or len(rest) > 1:
            raise ValueError(f"{line.strip()!r} is neither cards nor a command: try {', '.join(self.commands)}")
        results = [self._actions[name]() for _ in range(int(times))]
        return " ".join(result for result in results if isinstance(result, str))

    def _shoe_actions(self, shoe: Shoe) -> dict[str, Callable[[], object]]:
        return {
            "pull": lambda: self._send_cards([self._next_card()]),
            "shuffle": self._stub.clear,
            "unread": lambda: self._send_hidden(shoe.unread()),
            "foreign": lambda: self._send(shoe.foreign()),
        }

    def _shuffler_actions(self, machine: ShufflingMachine) -> dict[str, Callable[[], object]]:
        return {
            "shuffle": lambda: self._send_cards([]),
            "packet": lambda: self._send(machine.packet()),
            "short": lambda: self._send(machine.shuffled(missing=1)),
            "long": lambda: self._send(machine.shuffled(extra=1)),
            "foreign": lambda: self._send(machine.shuffled(missing=1, extra=1)),
            "jam": lambda: self._send(machine.jam()),
            "clear": lambda: self._send(machine.clear()),
        }

    def _next_card(self) -> str:
        if not self._stub:
            self._stub += self._random.sample(CARDS, len(CARDS))
        return self._stub.pop()

    def _send_hidden(self, data: bytes) -> str:
        self._send(data)
        return self._next_card()

    def _send_cards(self, cards: list[str]) -> str:
        if isinstance(self._device, Shoe):
            for card in cards:
                self._send(self._device.pull(card))
            self._stub[:] = [card for card in self._stub if card not in cards]
        else:
            rest = [card for card in CARDS if card not in cards]
            cards = cards + self._random.sample(rest, len(rest))
            self._send(self._device.hand_over(cards))
        return " ".join(cards)

    def _spoil_next(self, spoil: Callable[[bytes], bytes]) -> None:
        self._spoil = spoil

    def _send(self, data: bytes) -> None:
        if not data:
            return
        spoil = self._spoil
        self._spoil = bytes
        self._port.read()  # an old reply must not pass for this message's
        self._port.write(spoil(data))
        while self._device.awaits_reply:
            self._port.write(self._device.answer(self._port.read(_REPLY_WAIT_S)))
