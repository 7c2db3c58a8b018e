"""The one place where the parts are wired together."""

import logging
from collections.abc import Callable
from contextlib import suppress
from typing import Protocol

from flask import Flask

from service.basics.clock import now_ms
from service.basics.paths import STATIC, TEMPLATES
from service.cameras.venue_cameras import VenueCameras
from service.config.settings import Config
from service.config.venue_ledger import open_or_begin
from service.ledger.entry import VENUE
from service.ledger.events.venue import ServiceStarted, ServiceStopped
from service.ledger.staff import StaffLogins
from service.ledger.store import DiskFailed, claim
from service.runtime.asking import Answerer
from service.runtime.blank_events import BlankEvents
from service.runtime.certificate_monitor import CertificateMonitor
from service.runtime.children import ChildProcess
from service.runtime.daily_backup import DailyBackup
from service.runtime.replica_monitor import ReplicaMonitor
from service.runtime.summarising import Summarising
from service.runtime.threads import most_sockets
from service.tables.floor import Floor
from service.tables.start import StartPlan
from service.web.access import guard
from service.web.adjustments import adjustments
from service.web.api import api
from service.web.audit import audit
from service.web.audit_log import audit_log
from service.web.audit_round import rounds
from service.web.cameras import cameras
from service.web.context import ServiceParts
from service.web.journal import journal
from service.web.messages import install_messages
from service.web.metrics import install_metrics
from service.web.odds import odds
from service.web.operations import operations
from service.web.pages import pages
from service.web.paper import paper
from service.web.pit import install_pit
from service.web.proxy import behind_proxy
from service.web.push import Pusher
from service.web.rate import RateLimits
from service.web.returns import returns
from service.web.rules import rules
from service.web.saved_links import install_saved_links
from service.web.socket_limit import SocketLimit, new_socketio
from service.web.sockets import install_sockets, table_topic
from service.web.trials import trials

log = logging.getLogger(__name__)

BLUEPRINTS = (
    api,
    adjustments,
    audit,
    audit_log,
    journal,
    trials,
    rules,
    returns,
    rounds,
    cameras,
    odds,
    operations,
    pages,
    paper,
)


class BackgroundWorker(Protocol):
    """A part with a thread or a process of its own."""

    def start(self) -> None: ...

    def stop(self) -> None: ...


class Service:
    """The whole service for one venue: its ledger, its tables, its web application and its background workers."""

    def __init__(
        self, config: Config, plan: StartPlan | None = None, shut_down: Callable[[], None] = lambda: None
    ) -> None:
        """`shut_down` asks whatever runs the service to stop it."""
        self._claim = claim(config.database)
        ledger = open_or_begin(config)
        staff = StaffLogins(ledger, config.login_hours)
        sheets = Answerer("paper", "--", str(config.database))
        floor = Floor(config, ledger, sheets.ask, plan)

        app = Flask(__name__, template_folder=TEMPLATES, static_folder=STATIC, static_url_path="/static")
        self.app = app
        install_messages(app)
        for blueprint in BLUEPRINTS:
            app.register_blueprint(blueprint)

        pusher = Pusher(new_socketio(app))
        pit_workers = install_pit(app, config, ledger, floor, pusher)
        install_sockets(pusher.socketio)
        floor.listeners.append(lambda table, _entries: pusher.changed(table_topic(table.id)))
        limit = SocketLimit(
            app, most_sockets(len(config.table_ids)), pusher, lambda: staff.people.live_tokens(now_ms())
        )
        self.wsgi = behind_proxy(limit) if config.behind_proxy else limit

        self.parts = ServiceParts(config, ledger, staff, floor, pusher, RateLimits(), sheets)
        app.extensions["pitwatch"] = self.parts
        install_metrics(app, self.parts)
        app.before_request(guard)
        install_saved_links(app)

        venue_cameras = VenueCameras(config, ledger, floor)
        app.extensions["cameras"] = venue_cameras

        self.workers: list[BackgroundWorker] = [pusher, floor, limit, *pit_workers, venue_cameras]
        if config.table_ids:
            self.workers.append(ChildProcess("scan", "--follow", "--config", str(config.path)))
        self.workers.append(Summarising(config, ledger))
        self.workers.append(CertificateMonitor(config, ledger))
        self.workers.append(BlankEvents(config, ledger))
        if config.backups:
            self.workers.append(DailyBackup(config, ledger))
        self.replica = ReplicaMonitor(config, ledger, shut_down) if config.replica else None

    def start(self) -> None:
        self.parts.ledger.append(VENUE, [ServiceStarted()])
        if self.replica:
            self.replica.start()
        for worker in self.workers:
            worker.start()

    def stop(self) -> None:
        """Stops the devices, the sockets and the children. Requests in flight may still finish."""
        if self.workers:
            while self.workers:
                self.workers.pop().stop()
            with suppress(DiskFailed):
                self.parts.ledger.append(VENUE, [ServiceStopped()])
            if self.replica:  # last, so that the replica has that event too
                self.replica.stop()
            log.info("Stopped")

    def close(self) -> None:
        self.parts.sheets.close()
        self.parts.ledger.close()
        self._claim.close()
