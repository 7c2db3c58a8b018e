"""Renews Pitwatch's own certificate while tables play, and tells the pit what it cannot put right."""

import logging
from contextlib import suppress

from service.basics.clock import DAY_MS, steady_ms
from service.basics.errors import BadInput
from service.config.certificate_alerts import EXPIRING, CertificateAlert, certificate_alerts
from service.config.certificate_issue import renew_if_due
from service.config.settings import Config
from service.ledger.alerts import raise_alert
from service.ledger.ledger import Ledger
from service.ledger.store import DiskFailed
from service.runtime.schedule import Schedule

log = logging.getLogger(__name__)

LOOK_EVERY_S = 60
_REMIND_AFTER_MS = 7 * DAY_MS


class CertificateWatch(Schedule):
    """It needs no process of its own: a look reads three small files."""

    def __init__(self, config: Config, ledger: Ledger) -> None:
        super().__init__(config, ledger)
        self._raised_ms: dict[CertificateAlert, int] = {}

    def _keep_schedule(self) -> None:
        wait_s = 0
        while not self._stopping.wait(wait_s):
            wait_s = LOOK_EVERY_S
            with suppress(DiskFailed):
                self.look()

    def look(self) -> None:
        try:
            if renew_if_due(self._config):
                log.info("Renewed the TLS certificate")
        except BadInput as problem:
            self._raise(CertificateAlert(EXPIRING, f"The TLS certificate cannot be renewed. {problem}"))
        try:
            for alert in certificate_alerts(self._config):
                self._raise(alert)
        except BadInput as problem:
            self._raise(CertificateAlert(EXPIRING, f"A certificate's dates cannot be checked. {problem}"))

    def _raise(self, alert: CertificateAlert) -> None:
        """Once after each start, and then once a week, so that an acknowledgement does not bury it."""
        raised_ms = self._raised_ms.get(alert)
        if raised_ms is None or steady_ms() - raised_ms >= _REMIND_AFTER_MS:
            raise_alert(self._ledger, alert.kind, alert.message)
            self._raised_ms[alert] = steady_ms()
