"""Writes blank events at random times, which hide the events of a case.

Events are numbered through the whole ledger. Without these, a supervisor who accounted for every number would find some
left over only when a case names them.
"""

import math
from contextlib import suppress
from random import SystemRandom

from service.ledger.entry import VENUE
from service.ledger.events.cases import Blank
from service.ledger.store import DiskFailed
from service.runtime.schedule import Schedule

# About a hundred times a day, in bursts and lulls, as people work on cases.
_MEDIAN_WAIT_S = 120
_SPREAD = 2
_LONGEST_WAIT_S = 6 * 3600
_CHANCE_OF_ANOTHER = 0.4
FIRST_WAIT_S = 60  # so that a start which fails at once, again and again, adds none


def random_wait_s() -> float:
    return min(SystemRandom().lognormvariate(math.log(_MEDIAN_WAIT_S), _SPREAD), _LONGEST_WAIT_S)


def random_count() -> int:
    """Gives how many to write at once. Opening a case writes two events, and an export tells any event's time."""
    count = 1
    while SystemRandom().random() < _CHANCE_OF_ANOTHER:
        count += 1
    return count


class BlankEvents(Schedule):
    def _keep_schedule(self) -> None:
        self._stopping.wait(FIRST_WAIT_S)
        while not self._stopping.wait(random_wait_s()):
            with suppress(DiskFailed):
                self._ledger.append(VENUE, [Blank()] * random_count())
