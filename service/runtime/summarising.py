"""Every kind of summary, and the schedule on which the service has them refreshed in another process."""

import logging
from contextlib import suppress
from itertools import count
from typing import Any

from service.basics.processes import run_command
from service.evidence.summaries import SummaryKind, is_behind
from service.ledger.gaming_days import venue_calendar
from service.ledger.store import DiskFailed
from service.ledger.summary_file import path_of
from service.runtime.schedule import Schedule

log = logging.getLogger(__name__)

_LOOK_EVERY_S = 60
_LOOKS_FOR_EACH_REFRESH = 15
_WORTH_DOING_AT_ONCE = 5000  # entries


def all_kinds() -> list[SummaryKind[Any]]:
    """Gives every kind of summary. They are imported here, since the server has no use for most of what they need."""
    from service.evidence.sittings import SITTINGS
    from service.reports.figures.days import DAYS_OF_PLAY
    from service.reports.returns.takings import TAKINGS

    return [DAYS_OF_PLAY, TAKINGS, SITTINGS]


class Summarising(Schedule):
    """Has the summaries refreshed as play goes on, and made again soon after a reader has thrown them away."""

    def _keep_schedule(self) -> None:
        for number in count():
            with suppress(DiskFailed):
                self.look(number)
            if self._stopping.wait(_LOOK_EVERY_S):
                return

    def look(self, number: int) -> None:
        """Takes one of the looks, which are numbered from 0 at the start."""
        if number == 0:
            is_wanted = self._ledger.last_id() > _WORTH_DOING_AT_ONCE
        else:
            is_due = number % _LOOKS_FOR_EACH_REFRESH == 0 or not path_of(self._config.database).exists()
            is_wanted = is_due and self._is_behind()
        if is_wanted:
            self._refresh()

    def _is_behind(self) -> bool:
        return is_behind(self._ledger, venue_calendar(self._ledger, self._config.day_start))

    def _refresh(self) -> None:
        job = run_command("summarise", f"--config={self._config.path}")
        if job.returncode and not self._stopping.is_set():
            log.warning("The summaries were not refreshed, so reports will be slower. %s", job.stderr.strip()[-300:])
