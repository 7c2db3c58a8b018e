"""Has `pitwatch backup --daily` run once in each gaming day, in another process, and tells the pit if it fails."""

import logging
from contextlib import suppress

from service.basics.clock import now_ms
from service.basics.processes import run_command
from service.config.settings import Config
from service.games.alerts import AlertKind
from service.ledger.alerts import raise_alert
from service.ledger.events.venue import BackupMade
from service.ledger.gaming_days import venue_calendar
from service.ledger.ledger import Ledger
from service.ledger.store import DiskFailed
from service.runtime.schedule import Schedule

log = logging.getLogger(__name__)

_LOOK_EVERY_S = 60
_TRY_AGAIN_AFTER_S = 3600


def backup_is_due(config: Config, ledger: Ledger, now: int) -> bool:
    """Whether this gaming day still lacks its backup.

    It goes by the last one made, not the latest in time: one with the year wrong must not stand for those to come.
    """
    made = (entry for entry in ledger.latest(BackupMade.type, 20) if entry.read(BackupMade).scheduled_folder)
    last = next(made, None)
    calendar = venue_calendar(ledger, config.day_start)
    return not last or calendar.gaming_day(last.time_ms) != calendar.gaming_day(now)


class DailyBackup(Schedule):
    def _keep_schedule(self) -> None:
        wait_s = 0
        while not self._stopping.wait(wait_s):
            wait_s = _TRY_AGAIN_AFTER_S
            with suppress(DiskFailed):
                if not backup_is_due(self._config, self._ledger, now_ms()) or self._back_up():
                    wait_s = _LOOK_EVERY_S

    def _back_up(self) -> bool:
        job = run_command("backup", "--daily", f"--config={self._config.path}")
        if job.returncode == 0:
            log.info("Backed up to %s", job.stdout.splitlines()[0])
            return True
        why = job.stderr.strip().removeprefix("Error: ") if job.returncode == 2 else f"It ended with {job.returncode}."
        log.error("The daily backup failed. %s", why)
        raise_alert(self._ledger, AlertKind.BACKUP_FAILED, f"The daily backup failed. {why}")
        return False
