"""A TCP relay on loopback that stands for a venue's network, so that a test can really cut it."""

import math
import socket
import threading
from contextlib import suppress

from tools.harness.venue import free_port


class Link:
    """Carries what reaches `port` to a target, which is a host and a port."""

    def __init__(self, target):
        self._target = target
        self.port = free_port()  # a port that was asked for by number stays ours while we refuse connections
        self._listener = socket.create_server(("127.0.0.1", self.port))
        self._lock, self._sockets = threading.Lock(), set()
        self._is_cut, self._last_words = False, None
        self._bytes_left = math.inf
        self._flowing = threading.Event()
        self._flowing.set()
        self._listen()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.refuse()
        self._listener.close()
        self._flowing.set()

    @property
    def is_cut(self):
        return self._is_cut

    def cut(self):
        """Breaks every connection, and every new one, until `mend`."""
        with self._lock:
            self._is_cut = True
            for each in self._sockets:
                with suppress(OSError):
                    each.shutdown(socket.SHUT_RDWR)

    def cut_after(self, text):
        """The next request that holds this text reaches the service. The line is cut as its reply comes back."""
        self._last_words = text.encode()

    def refuse(self):
        """Breaks every connection and refuses new ones until `mend`, as a server that has stopped does."""
        with suppress(OSError):  # it may be refusing already
            self._listener.shutdown(socket.SHUT_RDWR)
        self._accepting.join()
        self.cut()

    def refuse_after(self, count):
        """Does that once so many more bytes have been carried, in either direction."""
        self._bytes_left = count

    def go_silent(self):
        """Keeps connections open but carries nothing until `mend`, as a pulled cable does."""
        self._flowing.clear()

    def mend(self):
        self._is_cut = False
        self._flowing.set()
        if not self._accepting.is_alive():
            self._listen()

    def _listen(self):
        self._listener.listen()
        self._accepting = threading.Thread(target=self._accept, daemon=True)
        self._accepting.start()

    def _accept(self):
        with suppress(OSError):
            while True:
                threading.Thread(target=self._carry, args=[self._listener.accept()[0]], daemon=True).start()

    def _carry(self, near):
        with near, suppress(OSError), socket.create_connection(self._target) as far:
            with self._lock:
                if self._is_cut:
                    return
                self._sockets |= {near, far}
            for each in (near, far):
                each.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            doomed = threading.Event()
            replies = threading.Thread(target=self._replies, args=[far, near, doomed], daemon=True)
            replies.start()
            with suppress(OSError):
                while data := near.recv(65536):
                    if self._last_words and self._last_words in data:
                        self._last_words = None
                        doomed.set()
                        self._cut_all_but(near, far)
                    self._pass_on(data, far)
                far.shutdown(socket.SHUT_WR)
            replies.join()
            with self._lock:
                self._sockets -= {near, far}

    def _pass_on(self, data, to):
        self._flowing.wait()
        self._bytes_left -= len(data)
        if self._bytes_left < 0:
            self._bytes_left = math.inf
            self.refuse()
        to.sendall(data)

    def _cut_all_but(self, *spared):
        """At once, or the table's socket would bring the news that the reply does not."""
        with self._lock:
            self._sockets -= set(spared)
        self.cut()

    def _replies(self, far, near, doomed):
        with suppress(OSError):
            while (data := far.recv(65536)) and not doomed.is_set():
                self._pass_on(data, near)
        with suppress(OSError):
            near.shutdown(socket.SHUT_RDWR)


class Relay(Link):
    """Give a browser `relay.url` in place of the venue's. A relay can be used as a venue in `open_page`."""

    def __init__(self, venue):
        super().__init__(tuple(venue.config.listen))
        self.url = f"http://127.0.0.1:{self.port}"
