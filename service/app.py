"""The one place where the parts are wired together."""

from typing import Protocol

from flask import Flask
from werkzeug.middleware.proxy_fix import ProxyFix

from service.cameras.rig import Rig
from service.children import Child
from service.clock import now_ms
from service.config import Config
from service.daily_backup import DailyBackup
from service.ledger.entry import VENUE, Draft
from service.ledger.ledger import Ledger
from service.ledger.store import claim
from service.paths import STATIC, TEMPLATES
from service.staff import Staff
from service.tables.floor import Floor
from service.web.access import guard
from service.web.api import api
from service.web.audit import audit
from service.web.audit_round import rounds
from service.web.cameras import cameras
from service.web.context import Parts
from service.web.lines import Lines, most_sockets, new_socketio
from service.web.messages import install_messages
from service.web.metrics import install_metrics
from service.web.operations import operations
from service.web.pages import pages
from service.web.pit import install_pit
from service.web.push import Pusher
from service.web.rate import Rates
from service.web.sockets import install_sockets, table_topic

BLUEPRINTS = (api, audit, rounds, cameras, operations, pages)


class Worker(Protocol):
    """A part with a thread or a process of its own."""

    def start(self) -> None: ...

    def stop(self) -> None: ...


class Service:
    def __init__(self, config: Config) -> None:
        self._claim = claim(config.database)
        ledger = Ledger(config.database, create=True)
        staff = Staff(ledger, config.login_hours)
        floor = Floor(config, ledger)

        self.app = app = Flask(__name__, template_folder=TEMPLATES, static_folder=STATIC, static_url_path="/static")
        install_messages(app)
        for blueprint in BLUEPRINTS:
            app.register_blueprint(blueprint)

        pusher = Pusher(new_socketio(app))
        board = install_pit(app, config, ledger, floor, pusher)
        install_sockets(pusher.socketio)
        floor.listeners.append(lambda table, _entries: pusher.changed(table_topic(table.id)))
        lines = Lines(app, most_sockets(len(config.tables)), pusher, lambda: staff.people.live_tokens(now_ms()))
        self.wsgi = ProxyFix(lines, x_host=1) if config.behind_proxy else lines

        self.parts = app.extensions["pitwatch"] = Parts(config, ledger, staff, floor, pusher, Rates())
        install_metrics(app, self.parts)
        app.before_request(guard)

        rig = app.extensions["cameras"] = Rig(config, ledger, floor)

        self.workers: list[Worker] = [pusher, floor, lines, board, rig]
        if any(table.game == "three_card_draw" for table in config.tables):
            self.workers.append(Child("scan", "--follow", "--config", str(config.path)))
        if config.backups:
            self.workers.append(DailyBackup(config, ledger))

    def start(self) -> None:
        self.parts.ledger.append(VENUE, [Draft("service_started", {})])
        for worker in self.workers:
            worker.start()

    def stop(self) -> None:
        """Stops the devices, the sockets and the children. Requests in flight may still finish."""
        while self.workers:
            self.workers.pop().stop()

    def close(self) -> None:
        self.parts.ledger.close()
        self._claim.close()
