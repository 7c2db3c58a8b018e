"""Runs the service under gunicorn, with one threaded worker.

The worker, not the master, builds the service: threads do not survive a fork, and the database's lock should end with
the process that uses it. The worker dies with its master, or it would go on holding the port and the shoes.
"""

import ctypes
import gc
import logging
import os
import resource
import signal
import socket
from collections.abc import Callable
from contextlib import suppress
from types import FrameType
from typing import Any, Protocol

from gunicorn.app.base import BaseApplication
from gunicorn.arbiter import Arbiter

from service.basics.errors import BadInput
from service.basics.processes import end_with, hand_down
from service.config.certificate_check import check_tls
from service.config.certificate_files import served_tls
from service.config.certificate_issue import make_if_missing, renew_if_due
from service.config.settings import Config
from service.config.venue_ledger import open_or_begin
from service.ledger.integrity import check_at_start
from service.ledger.store import claim
from service.ledger.swap import tidy_after_swap
from service.runtime.logs import log_to_stderr
from service.runtime.threads import threads_for
from service.runtime.tls import ServedCertificate

log = logging.getLogger(__name__)

_GRACE_S = 5


class ServedApp(Protocol):
    """What the server needs of the service that it runs."""

    @property
    def wsgi(self) -> object: ...

    def start(self) -> None: ...

    def stop(self) -> None: ...

    def close(self) -> None: ...


def url_of(config: Config) -> str:
    return f"{'https' if served_tls(config) else 'http'}://{config.listen}"


def serve(config: Config, build: Callable[[Config], ServedApp], log_level: int = logging.INFO) -> None:
    """Runs until it is stopped. Call `check_can_serve` first."""
    os.umask(0o077)
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 65536), most_files))
    log_to_stderr(log_level)
    hand_down(config.path, config.file.text)  # an edit must not reach the children before it reaches the service
    _settle_memory()
    _Master(_Gunicorn(config, build)).run()


def shut_down() -> None:
    """Stops the server in good order. The worker calls it, and only its master can do that."""
    os.kill(os.getppid(), signal.SIGTERM)


def _settle_memory() -> None:
    """Keeps the garbage collector off the master's pages, which the worker shares until it writes to them."""
    gc.collect()
    gc.freeze()
    with suppress(AttributeError):  # only glibc has it
        ctypes.CDLL(None).malloc_trim(0)  # what working out the house edges left behind


def check_can_serve(config: Config) -> None:
    """Raises BadInput for whatever would stop the worker, where it can be told plainly, and readies the certificate."""
    with claim(config.database):
        tidy_after_swap(config.database)
        with open_or_begin(config) as ledger:
            check_at_start(ledger)
    try:
        family = socket.AF_INET6 if ":" in config.listen.host else socket.AF_INET
        socket.create_server(config.listen, family=family).close()
    except OSError as error:
        raise BadInput(f"Cannot listen on {config.listen}: {error.strerror}.") from error
    if tls := served_tls(config):
        make_if_missing(config)
        with suppress(BadInput):  # the service tries again, and raises the alert
            renew_if_due(config)
        check_tls(tls)


class _Master(Arbiter):  # type: ignore[misc]  # gunicorn has no type hints
    """gunicorn's master, without the signals that start a second worker or end the first: only one may run tables."""

    def __init__(self, application: BaseApplication) -> None:
        super().__init__(application)
        self._had_terminal = os.isatty(2)

    def handle_hup(self) -> None:
        if self._had_terminal and not os.isatty(2):
            self.handle_term()
        log.info("Playing on. A renewed certificate is used without a signal, and other settings need a restart.")

    handle_usr2 = handle_ttin = handle_ttou = handle_winch = lambda _self: None


class _Gunicorn(BaseApplication):  # type: ignore[misc]  # gunicorn has no type hints
    """gunicorn's settings, and the hooks that start and stop the service."""

    def __init__(self, config: Config, build: Callable[[Config], ServedApp]) -> None:
        self._config = config
        self._build = build
        self._service: ServedApp | None = None
        super().__init__()

    def load_config(self) -> None:
        config = self._config
        threads = threads_for(config)
        settings: dict[str, object] = {
            "bind": str(config.listen),
            "workers": 1,
            "worker_class": "service.runtime.worker.GunicornWorker",
            "threads": threads,
            "worker_connections": threads * 4,
            "keepalive": 120,  # a tablet's next tap should not wait for a new connection
            "graceful_timeout": _GRACE_S,
            "control_socket_disable": True,
            "forwarded_allow_ips": "",  # a proxy's headers count only with `behind_proxy`
            "loglevel": "warning",
            "proc_name": "pitwatch",
            "on_starting": lambda _arbiter: _share_our_log(),
            "post_fork": lambda _arbiter, worker: end_with(worker.ppid),
            "post_worker_init": lambda worker: self._start(worker),
            "worker_int": lambda _worker: self._stop(),
            "worker_exit": lambda _arbiter, _worker: self._close(),
        }
        if tls := served_tls(config):
            certificate = ServedCertificate(tls)
            settings |= {"certfile": str(tls.certificate), "keyfile": str(tls.key)}
            settings["ssl_context"] = lambda _settings, load: certificate.context(load)
        for name, value in settings.items():
            self.cfg.set(name, value)

    def load(self) -> object:
        self._service = self._build(self._config)
        return self._service.wsgi

    def _start(self, worker: Any) -> None:
        def terminate(number: int, frame: FrameType | None) -> None:
            # Not in the handler itself, which may have interrupted the holder of a lock that stopping needs.
            worker.method_queue.defer(self._stop)
            worker.handle_exit(number, frame)

        if self._service:
            self._service.start()
        signal.signal(signal.SIGTERM, terminate)
        log.info("Serving at %s. Tables: %s", url_of(self._config), len(self._config.tables))

    def _stop(self) -> None:
        if self._service:
            self._service.stop()

    def _close(self) -> None:
        if self._service:
            self._stop()
            self._service.close()


def _share_our_log() -> None:
    gunicorns = logging.getLogger("gunicorn.error")
    gunicorns.handlers.clear()
    gunicorns.propagate = True
