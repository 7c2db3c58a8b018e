"""Every kind of summary, and the schedule on which the service has them refreshed in another process."""

import logging
from contextlib import suppress
from typing import Any

from service.basics.processes import run_command
from service.evidence.summaries import SummaryKind, is_behind
from service.ledger.gaming_days import venue_calendar
from service.ledger.store import DiskFailed
from service.runtime.schedule import Schedule

log = logging.getLogger(__name__)

_EVERY_S = 15 * 60
_WORTH_DOING_AT_THE_START = 5000  # entries


def all_kinds() -> list[SummaryKind[Any]]:
    """Gives every kind of summary. They are imported here, since the server has no use for most of what they need."""
    from service.evidence.sittings import SITTINGS
    from service.reports.figures.days import DAYS_OF_PLAY
    from service.reports.returns.takings import TAKINGS

    return [DAYS_OF_PLAY, TAKINGS, SITTINGS]


class Summarising(Schedule):
    def _keep_schedule(self) -> None:
        with suppress(DiskFailed):
            if self._ledger.last_id() > _WORTH_DOING_AT_THE_START:
                self._refresh()
        while not self._stopping.wait(_EVERY_S):
            with suppress(DiskFailed):
                if is_behind(self._ledger, venue_calendar(self._ledger, self._config.day_start)):
                    self._refresh()

    def _refresh(self) -> None:
        job = run_command("summarise", f"--config={self._config.path}")
        if job.returncode and not self._stopping.is_set():
            log.warning("The summaries were not refreshed, so reports will be slower. %s", job.stderr.strip()[-300:])
