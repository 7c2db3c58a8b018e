"""Every kind of summary, and the schedule on which the service has them refreshed in another process."""

import logging
import subprocess
import threading
from contextlib import suppress
from typing import Any

from service.config.settings import Config
from service.evidence.summaries import Kind, is_behind
from service.ledger.ledger import Ledger
from service.ledger.store import DiskFailed
from service.runtime.children import child_environment, command_line

log = logging.getLogger(__name__)

_EVERY_S = 15 * 60
_WORTH_DOING_AT_THE_START = 5000  # entries


def all_kinds() -> list[Kind[Any]]:
    """Imported here, since the server itself has no use for most of what they need."""
    from service.evidence.sittings import SITTINGS
    from service.reports.returns.takings import TAKINGS
    from service.reports.survey.days import DAYS_OF_PLAY

    return [DAYS_OF_PLAY, TAKINGS, SITTINGS]


class Summarising:
    def __init__(self, config: Config, ledger: Ledger) -> None:
        self._config, self._ledger = config, ledger
        self._stopping = threading.Event()

    def start(self) -> None:
        threading.Thread(target=self._keep_schedule, name="summaries", daemon=True).start()

    def stop(self) -> None:
        """A refresh under way ends with the server, and the next one takes up its work."""
        self._stopping.set()

    def _keep_schedule(self) -> None:
        with suppress(DiskFailed):
            if self._ledger.last_id() > _WORTH_DOING_AT_THE_START:
                self._refresh()
        while not self._stopping.wait(_EVERY_S):
            with suppress(DiskFailed):
                if is_behind(self._ledger, self._config.calendar):
                    self._refresh()

    def _refresh(self) -> None:
        command = command_line("summarise", f"--config={self._config.path}")
        job = subprocess.run(command, capture_output=True, text=True, env=child_environment(), process_group=0)
        if job.returncode and not self._stopping.is_set():
            log.warning("The summaries were not refreshed, so reports will be slower. %s", job.stderr.strip()[-300:])
