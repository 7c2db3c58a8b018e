"""Keeps sockets from using up the server. Each holds one of its threads, and a full pool would starve HTTP.

So sockets beyond the pool, less a reserve, are refused; one that falls silent is cut; and one whose login has ended,
or that never gave one, is closed.
"""

import socket
import ssl
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from engineio.async_drivers._websocket_wsgi import SimpleWebSocketWSGI
from flask import Flask
from flask_socketio import SocketIO

from service.ledger.store import DiskFailed
from service.web.messages import LARGEST_BODY_BYTES
from service.web.push import Pusher
from service.web.tls_socket import TlsSocket

_PING_INTERVAL_S = 5
_PING_TIMEOUT_S = 7
_CUT_AFTER_S = _PING_INTERVAL_S + _PING_TIMEOUT_S + 1
_LOG_IN_WITHIN_S = 10
_SWEEP_S = 2


class _WebSocket(SimpleWebSocketWSGI):  # type: ignore[misc]  # Engine.IO has no type hints
    def __init__(self, handler: object, server: object) -> None:
        # Engine.IO measures a message only when it has all of it, and has no setting for the layer below.
        super().__init__(handler, server, max_message_size=LARGEST_BODY_BYTES)

    def close(self) -> None:
        with suppress(OSError):  # the other end, or a stop, has already cut the connection
            super().close()


def new_socketio(app: Flask) -> SocketIO:
    socketio = SocketIO(
        app,
        async_mode="threading",
        async_handlers=False,  # or each event would start a thread
        manage_session=False,
        ping_interval=_PING_INTERVAL_S,
        ping_timeout=_PING_TIMEOUT_S,
        max_http_buffer_size=LARGEST_BODY_BYTES,
        json=app.json,
    )
    engine = socketio.server.eio
    engine._async = engine._async | {"websocket": _WebSocket}
    return socketio


class SocketLimit:
    """WSGI middleware in front of Socket.IO."""

    def __init__(self, app: WSGIApplication, most: int, pusher: Pusher, live_logins: Callable[[], set[str]]) -> None:
        self._app = app
        self._pusher = pusher
        self._live_logins = live_logins
        self._room = threading.Semaphore(most)
        self._open: set[socket.socket] = set()
        self._strangers_since_s: dict[str, float] = {}
        self._stopping = threading.Event()

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if not environ["PATH_INFO"].startswith("/socket.io") or environ["REQUEST_METHOD"] != "GET":
            return self._app(environ, start_response)
        if self._stopping.is_set() or not self._room.acquire(blocking=False):
            start_response("503 Service Unavailable", [("Content-Type", "application/json")])
            return [b'{"error": {"code": "busy", "message": "The service has no room for another socket."}}']
        connection = environ["gunicorn.socket"]
        try:
            self._open.add(connection)
            if "HTTP_UPGRADE" in environ:
                connection.settimeout(_CUT_AFTER_S)
                if isinstance(connection, ssl.SSLSocket):
                    environ["gunicorn.socket"] = TlsSocket(connection, _CUT_AFTER_S)
                environ.pop("HTTP_SEC_WEBSOCKET_EXTENSIONS", None)  # compression costs memory, and views are small
            return self._app(environ, start_response)
        finally:
            self._open.discard(connection)
            self._room.release()

    def start(self) -> None:
        threading.Thread(target=self._sweep_for_ever, name="socket sweeper", daemon=True).start()

    def stop(self) -> None:
        """Frees every thread that a socket holds, or stopping would wait for them."""
        self._stopping.set()
        for session in list(self._pusher.socketio.server.eio.sockets.values()):
            session.close(wait=False, abort=True)
        for connection in list(self._open):
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def _sweep_for_ever(self) -> None:
        while not self._stopping.wait(_SWEEP_S):
            logins = {client.login for client in list(self._pusher.clients.values())}
            with suppress(DiskFailed):
                for ended in logins - self._live_logins():
                    self._pusher.close_login(ended)
            self._close_strangers()

    def _close_strangers(self) -> None:
        """Closes the sockets that have been open for some time without giving a login."""
        server = self._pusher.socketio.server
        now_s = time.monotonic()
        known = {server.manager.eio_sid_from_sid(sid, "/") for sid in list(self._pusher.clients)}
        strangers = {sid: session for sid, session in list(server.eio.sockets.items()) if sid not in known}
        self._strangers_since_s = {sid: self._strangers_since_s.get(sid, now_s) for sid in strangers}
        for sid, since_s in self._strangers_since_s.items():
            if now_s - since_s > _LOG_IN_WITHIN_S:
                strangers[sid].close(wait=False)
