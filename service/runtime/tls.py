"""The server's side of TLS: a certificate that can be renewed during play, and no wait without an end."""

import logging
import ssl
from collections.abc import Callable

from service.config.settings import Tls
from service.runtime import worker

log = logging.getLogger(__name__)


class _ImpatientSocket(ssl.SSLSocket):
    """A TLS socket with Python's own time limit, since OpenSSL retries a read that the kernel times out."""

    def setblocking(self, flag: bool) -> None:
        self.settimeout(worker.STALLED_AFTER_S if flag else 0)

    def do_handshake(self, block: bool = False) -> None:
        self.setblocking(True)
        super().do_handshake()


class ServedCertificate:
    """Loads the TLS files again when they change. While they are half renewed or damaged, the last good pair serves."""

    def __init__(self, files: Tls) -> None:
        self._files = files
        self._loaded_from: object = None
        self._context: ssl.SSLContext | None = None

    def context(self, load: Callable[[], ssl.SSLContext]) -> ssl.SSLContext:
        on_disk = None
        try:
            on_disk = self._files.certificate.read_bytes(), self._files.key.read_bytes()
            if on_disk != self._loaded_from or self._context is None:
                context = load()
                context.sslsocket_class = _ImpatientSocket
                self._context = context
        except OSError as error:
            if self._context is None:
                raise
            if on_disk != self._loaded_from:
                log.warning("The TLS files have changed and cannot be used, so the old ones still serve: %s", error)
        self._loaded_from = on_disk
        return self._context
