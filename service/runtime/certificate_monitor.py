"""Renews Pitwatch's own certificate while tables play, and tells the pit what it cannot put right."""

import logging

from service.basics.errors import BadInput
from service.config.certificate_alerts import certificate_alerts
from service.config.certificate_issue import renew_if_due
from service.games.alerts import AlertKind
from service.runtime.monitor import Monitor

log = logging.getLogger(__name__)


class CertificateMonitor(Monitor):
    """Checks the venue's certificates each minute."""

    def look(self) -> None:
        try:
            if renew_if_due(self._config):
                log.info("Renewed the TLS certificate")
        except BadInput as problem:
            self._alert(AlertKind.CERTIFICATE_EXPIRING, f"The TLS certificate cannot be renewed. {problem}")
        try:
            for alert in certificate_alerts(self._config):
                self._alert(alert.kind, alert.message)
        except BadInput as problem:
            self._alert(AlertKind.CERTIFICATE_EXPIRING, f"A certificate's dates cannot be checked. {problem}")
