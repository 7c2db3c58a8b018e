"""Chores that look at something again and again, put right what they can, and raise an alert for the rest."""

import logging
from abc import abstractmethod

from service.basics.clock import DAY_MS, steady_ms
from service.config.settings import Config
from service.games.alerts import AlertKind
from service.ledger.alerts import raise_alert
from service.ledger.ledger import Ledger
from service.ledger.store import DiskFailed
from service.runtime.schedule import Schedule

log = logging.getLogger(__name__)

_REMIND_AFTER_MS = 7 * DAY_MS


class Monitor(Schedule):
    """A chore that runs in the server's own process, so a look that finds nothing amiss must be quick."""

    look_every_s = 60

    def __init__(self, config: Config, ledger: Ledger) -> None:
        super().__init__(config, ledger)
        self._raised_ms: dict[tuple[AlertKind, str], int] = {}

    @abstractmethod
    def look(self) -> None: ...

    def _keep_schedule(self) -> None:
        wait_s = 0
        while not self._stopping.wait(wait_s):
            wait_s = self.look_every_s
            try:
                self.look()
            except DiskFailed:  # the tables and /healthz tell of that
                continue
            except Exception:  # or nothing would be renewed, erased or brought back until the next start
                log.exception("%s failed, and will look again", type(self).__name__)

    def _alert(self, kind: AlertKind, message: str) -> None:
        """Raises an alert once after each start, and then once a week, so that an acknowledgement does not bury it."""
        raised_ms = self._raised_ms.get((kind, message))
        if raised_ms is None or steady_ms() - raised_ms >= _REMIND_AFTER_MS:
            raise_alert(self._ledger, kind, message)
            self._raised_ms[kind, message] = steady_ms()
