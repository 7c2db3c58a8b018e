"""The one place that sends on sockets: `emit` is not thread-safe, and its queue to a stalled client has no end.

A change only marks a topic. The sender builds each message as it goes out, and passes over a client that has not taken
the last ones, so a slow client skips to the newest and never holds up a table.
"""

import logging
import threading
from collections.abc import Callable
from dataclasses import dataclass, field

from flask_socketio import SocketIO

from service.games.game import Json
from service.ledger.people import Person

log = logging.getLogger(__name__)

_MOST_QUEUED = 4
_RETRY_S = 0.1


@dataclass(eq=False)
class SocketClient:
    """One socket whose sender has logged in, with the topics that it follows."""

    sid: str
    person: Person
    login: str  # the token's hash
    topics: dict[str, tuple[str, Callable[[], Json]]] = field(default_factory=dict)


class Pusher:
    """Sends to the sockets, from a thread of its own."""

    def __init__(self, socketio: SocketIO) -> None:
        self.socketio = socketio
        self.clients: dict[str, SocketClient] = {}
        self._followers: dict[str, set[SocketClient]] = {}
        self._due: set[tuple[SocketClient, str]] = set()
        self._unwanted: set[str] = set()
        self._wake = threading.Condition()
        self._stopping = False
        self._sender = threading.Thread(target=self._send_for_ever, name="pusher", daemon=True)

    def start(self) -> None:
        self._sender.start()

    def stop(self) -> None:
        with self._wake:
            self._stopping = True
            self._wake.notify()
        self._sender.join()

    def add(self, client: SocketClient) -> None:
        with self._wake:
            self.clients[client.sid] = client

    def remove(self, sid: str) -> None:
        with self._wake:
            if client := self.clients.pop(sid, None):
                for topic in client.topics:
                    self._followers[topic].discard(client)

    def follow(self, client: SocketClient, topic: str, event: str, build: Callable[[], Json]) -> None:
        """Sends `build()` as `event` at once, and again whenever the topic changes."""
        with self._wake:
            if client.sid in self.clients:
                client.topics[topic] = (event, build)
                self._followers.setdefault(topic, set()).add(client)
                self._due.add((client, topic))
                self._wake.notify()

    def changed(self, topic: str) -> None:
        """Marks a topic, so that its followers are sent it again."""
        with self._wake:
            if followers := self._followers.get(topic):
                self._due.update((client, topic) for client in followers)
                self._wake.notify()

    def close_login(self, login: str) -> None:
        """Disconnects a login's sockets. They are sent nothing more meanwhile."""
        with self._wake:
            for sid in [client.sid for client in self.clients.values() if client.login == login]:
                self.remove(sid)
                self._unwanted.add(sid)
            self._wake.notify()

    def _send_for_ever(self) -> None:
        behind: set[tuple[SocketClient, str]] = set()
        while True:
            with self._wake:
                self._wake.wait_for(lambda: self._due or self._unwanted or self._stopping, _RETRY_S if behind else None)
                if self._stopping:
                    return
                due = self._due | behind
                unwanted = self._unwanted
                self._due = set()
                self._unwanted = set()
            for sid in unwanted:
                self.socketio.server.disconnect(sid, namespace="/")
            behind = set()
            for client, topic in due:
                if not self._send(client, topic):
                    behind.add((client, topic))

    def _send(self, client: SocketClient, topic: str) -> bool:
        """Sends a topic to a client. Gives False if the client is behind, and must be tried again later."""
        server = self.socketio.server
        connection = server.eio.sockets.get(server.manager.eio_sid_from_sid(client.sid, "/"))
        if connection is None or client.sid not in self.clients:
            return True
        if connection.queue.qsize() >= _MOST_QUEUED:
            return False
        event, build = client.topics[topic]
        try:
            server.emit(event, build(), to=client.sid, namespace="/")
        except Exception:  # every screen depends on this thread
            log.exception("Could not send %s", topic)
        return True
