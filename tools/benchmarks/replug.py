"""Measures the serial link: recovery from replugging, leaks, the time that a card takes, and the cost of waiting.

    python tools/benchmarks/replug.py [--times 500]

It exits 1 if a link is not back within two seconds, a card or a fault goes missing, or anything leaks.
"""

import argparse
import logging
import resource
import statistics
import sys
import tempfile
import threading
import time
from contextlib import ExitStack
from pathlib import Path
from queue import SimpleQueue
from random import Random

from hardware.link import RETRY_S
from hardware.readings import CARDS
from hardware.settings import DeviceSettings
from hardware.simulators import BeeTekShoe, LoopbackPort, PseudoTerminal, SimulatedPort
from service.games.observations import CardRead, Fault, Observation
from service.tables.devices import SerialDevice

LIMIT_S = 2
TABLES = 200


class Rig:
    """A shoe on a port, and a device that listens to it."""

    def __init__(self, port: SimulatedPort, stack: ExitStack) -> None:
        self.port = stack.enter_context(port)
        self.reports: SimpleQueue[tuple[Observation, float]] = SimpleQueue()
        self.changes: SimpleQueue[bool] = SimpleQueue()
        self.device = SerialDevice(
            DeviceSettings(driver="beetek", port=port.url),
            lambda observation: self.reports.put((observation, time.perf_counter())),
            lambda: self.changes.put(self.device.online),
        )
        self.device.start()
        stack.callback(self.device.stop)
        self.expect(online=True)

    def expect(self, online: bool) -> None:
        if self.changes.get(timeout=30) != online:
            sys.exit("The link changed the wrong way.")

    def pull_s(self, card: str) -> float:
        data = BeeTekShoe().pull(card)
        start = time.perf_counter()
        self.port.write(data)
        observation, end = self.reports.get(timeout=30)
        if observation != CardRead(card):
            sys.exit("A card was lost or changed.")
        return end - start

    def replug_s(self, out_s: float) -> float:
        self.port.unplug()
        self.expect(online=False)
        if not isinstance(self.reports.get(timeout=30)[0], Fault):
            sys.exit("A lost link was not reported.")
        time.sleep(out_s)
        start = time.perf_counter()
        self.port.replug()
        self.expect(online=True)
        return time.perf_counter() - start


def in_use() -> tuple[int, int]:
    return threading.active_count(), len(list(Path("/proc/self/fd").iterdir()))


def measure(name: str, rig: Rig, times: int) -> bool:
    random = Random(1)
    cards_ms = [rig.pull_s(random.choice(CARDS)) * 1000 for _ in range(2000)]
    before, waits_s = in_use(), []
    for _ in range(times):
        waits_s.append(rig.replug_s(random.uniform(0, RETRY_S * 1.25)))
        rig.pull_s(random.choice(CARDS))
    threads, descriptors = (now - then for now, then in zip(in_use(), before, strict=True))
    print(
        f"{name}: {times} replugs, back in {statistics.median(waits_s):.3f} s at the median and {max(waits_s):.3f} s "
        f"at worst; leaked {threads} threads and {descriptors} descriptors; a card takes "
        f"{statistics.median(cards_ms):.3f} ms at the median and {statistics.quantiles(cards_ms, n=100)[98]:.3f} at p99"
    )
    return max(waits_s) <= LIMIT_S and threads == descriptors == 0


def measure_idle(folder: Path) -> None:
    with ExitStack() as stack:
        rigs = [Rig(PseudoTerminal(folder / f"shoe-{table}"), stack) for table in range(TABLES)]
        start = time.process_time()
        time.sleep(5)
        idle_ms = (time.process_time() - start) * 1000
        for rig in rigs:
            rig.pull_s("As")
        print(f"{TABLES} idle links, {in_use()[1]} descriptors: {idle_ms:.1f} ms of CPU in 5 s, then a card from each")


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--times", type=int, default=500)
    times = arguments.parse_args().times
    logging.disable(logging.WARNING)
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        passed = measure("pseudo-terminal", Rig(PseudoTerminal(Path(folder, "shoe")), stack), times)
        passed &= measure("socket://", Rig(LoopbackPort(), stack), times)
        stack.close()
        measure_idle(Path(folder))
    sys.exit(0 if passed else 1)


if __name__ == "__main__":
    main()
