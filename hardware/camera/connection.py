"""Opens a worker's connections to the service. They carry its token and face-down cards, so each is checked first."""

import ssl
from contextlib import suppress
from http.client import HTTPConnection, HTTPSConnection
from pathlib import Path
from urllib.parse import urlsplit

from cryptography import x509
from cryptography.hazmat.primitives.asymmetric.types import CertificatePublicKeyTypes

from hardware.camera.this_machine import is_this_machine

_TIMEOUT_S = 8


def _is_server_certificate(certificate: x509.Certificate) -> bool:
    """Whether this is a server's own certificate, and not one that may sign others, as a self-signed one may."""
    if certificate.issuer == certificate.subject:
        return False
    extensions = [extension.value for extension in certificate.extensions]
    return not any(isinstance(each, x509.BasicConstraints) and each.ca for each in extensions)


def _server_keys_in(file: Path) -> list[CertificatePublicKeyTypes]:
    """Gives the server keys in a file: none if it holds an authority, or only OpenSSL can read it."""
    with suppress(ValueError):
        certificates = x509.load_pem_x509_certificates(file.read_bytes())
        if all(_is_server_certificate(each) for each in certificates):
            return [each.public_key() for each in certificates]
    return []


class _Trust:
    """The certificates by which a worker knows the service: those in `file`, or else those that this machine trusts.

    An authority vouches for all that it signed. A server's own certificate stands for its key, which a renewal keeps,
    so a copy of that certificate never has to be replaced.
    """

    def __init__(self, file: Path | None) -> None:
        self.context = ssl.create_default_context(cafile=file)
        # On from Python 3.13, this refuses what `openssl req -x509` makes.
        self.context.verify_flags &= ~ssl.VERIFY_X509_STRICT
        if file:
            self.context.check_hostname = False
            self.context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
        self._server_keys = _server_keys_in(file) if file else []
        if self._server_keys:
            self.context.verify_mode = ssl.CERT_NONE  # `check_key` takes the place of OpenSSL's check

    def check_key(self, line: ssl.SSLSocket) -> None:
        """Refuses a server with an unexpected key. The handshake has proved that it holds the key that it showed."""
        if not self._server_keys:
            return
        shown = x509.load_der_x509_certificate(line.getpeercert(binary_form=True) or b"")
        if shown.public_key() not in self._server_keys:
            cause = "its key is not that of the certificate given with --certificate"
            raise ssl.SSLCertVerificationError(ssl.SSL_ERROR_SSL, cause)


class Connector:
    """Opens connections to the service. Raises ValueError or OSError for an address or a file that cannot be used."""

    def __init__(self, url: str, certificate: Path | None) -> None:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise ValueError(f"{url!r} is not the service's address: write it like https://pitwatch:8300")
        if parts.scheme == "http" and not is_this_machine(parts.hostname):
            raise ValueError(
                f"{parts.hostname} is not this machine, and http:// would send it the token and the cards "
                f"unencrypted. Use https://{parts.netloc}"
            )
        self.host = parts.netloc
        self._certificate = certificate
        self._trust = _Trust(certificate) if parts.scheme == "https" else None

    def connect(self) -> HTTPConnection:
        """Gives an open connection, on which nothing has been sent. Raises OSError or ValueError."""
        if self._trust is None:
            return self._connect_plainly()
        try:
            return self._connect_with(self._trust)
        except ssl.SSLCertVerificationError:
            with suppress(OSError, ValueError):  # the file may have been replaced, or be half written
                self._trust = _Trust(self._certificate)
            return self._connect_with(self._trust)

    def _connect_plainly(self) -> HTTPConnection:
        line = HTTPConnection(self.host, timeout=_TIMEOUT_S)
        line.connect()
        if not is_this_machine(line.sock.getpeername()[0]):
            line.close()
            raise ConnectionError("that name now leads to another machine, so use https://")
        return line

    def _connect_with(self, trust: _Trust) -> HTTPConnection:
        line = HTTPSConnection(self.host, timeout=_TIMEOUT_S, context=trust.context)
        try:
            line.connect()
            trust.check_key(line.sock)
        except (OSError, ValueError):
            line.close()
            raise
        return line
