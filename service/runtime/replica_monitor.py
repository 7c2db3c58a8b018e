"""Runs the process that keeps the replica, and tells the pit when the copy falls behind."""

import logging
import time
from collections.abc import Callable

from service.basics.clock import MINUTE_MS, now_ms, steady_ms
from service.basics.formatting import duration
from service.config.settings import Config
from service.games.alerts import AlertKind
from service.ledger.alerts import raise_alert
from service.ledger.ledger import Ledger
from service.replica.own_folder import BEHIND_AFTER_MS, CopyStatus, copy_status
from service.replica.storage import OLD_VERSIONS
from service.runtime.children import ChildProcess
from service.runtime.monitor import Monitor

log = logging.getLogger(__name__)

_WAIT_FOR_COPY_MS = 10_000
_WHOLE_COPY_TAKES_MS = 15 * MINUTE_MS


class ReplicaMonitor(Monitor):
    """`shut_down` is called if another server has taken the venue over."""

    look_every_s = 1

    def __init__(self, config: Config, ledger: Ledger, shut_down: Callable[[], None]) -> None:
        super().__init__(config, ledger)
        self._shut_down = shut_down
        # The tables wait while it empties the ledger's log, so it must not itself wait for reports.
        self._keeper = ChildProcess("replica", "keep", "--config", str(config.path), is_urgent=True, stop_within_s=3)
        self._fresh_ms = steady_ms()  # when the copy was last seen to be up to date
        self._last = self._status()
        self._has_alerted = False
        self._has_told_of_versions = False

    def start(self) -> None:
        """Gives the copy a few seconds to catch up, so that even the first rounds after a start are safe."""
        started_ms = now_ms()
        self._keeper.start()
        deadline_ms = steady_ms() + _WAIT_FOR_COPY_MS
        while steady_ms() < deadline_ms and not self._status().is_settled_since(started_ms):
            time.sleep(0.05)
        super().start()

    def stop(self) -> None:
        super().stop()
        self._keeper.stop()

    def look(self) -> None:
        status = self._status()
        if status.superseded:
            log.error("Stopping. %s", status.superseded)
            self._stopping.set()
            self._shut_down()
            return
        if status.found_empty_ms != self._last.found_empty_ms and status.found_empty_ms:
            message = (
                f"The replica {status.address} had lost the venue's copy, which is being made again. "
                "Check that its disk is mounted, and that nobody else deletes there."
            )
            raise_alert(self._ledger, AlertKind.REPLICA_BEHIND, message)
        if status.keeps_old_versions and not self._has_told_of_versions:
            message = f"The replica {status.address} holds on to what is erased. {OLD_VERSIONS}"
            raise_alert(self._ledger, AlertKind.REPLICA_BEHIND, message)
            self._has_told_of_versions = True
        if status.as_of_ms != self._last.as_of_ms and not status.is_behind(now_ms()):
            self._fresh_ms = steady_ms()
        self._last = status
        self._alert_if_behind(status)

    def _alert_if_behind(self, status: CopyStatus) -> None:
        """Raises one alert for each time that the copy falls behind. It goes by the steady clock, which never jumps."""
        is_being_made = status.as_of_ms is None and not status.problem
        allowed_ms = _WHOLE_COPY_TAKES_MS if is_being_made else BEHIND_AFTER_MS
        is_behind = steady_ms() - self._fresh_ms > allowed_ms or status.is_in_trouble(now_ms())
        if is_behind and not self._has_alerted:
            raise_alert(self._ledger, AlertKind.REPLICA_BEHIND, _in_words(status))
        self._has_alerted = is_behind

    def _status(self) -> CopyStatus:
        status = copy_status(self._config)
        assert status
        return status


def _in_words(status: CopyStatus) -> str:
    age_ms = status.age_ms(now_ms())
    if age_ms is None:
        risk = "There is no whole copy of the records in the replica yet."
    elif status.is_behind(now_ms()):
        risk = f"The copy of the records is {duration(age_ms)} old, so losing the server would lose that much."
    else:
        risk = "Part of the copy of the records is not being kept."
    return f"{risk} {status.problem or f'The replica {status.address} is slow to answer.'} The tables can play on."
