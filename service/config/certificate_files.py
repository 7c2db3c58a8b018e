"""Finds and reads the TLS files that the service uses, and those of the venue's authority."""

from ipaddress import ip_address
from pathlib import Path
from typing import TypeVar

from cryptography import x509

from service.basics.errors import BadInput
from service.config.settings import Config, Tls

Extension = TypeVar("Extension", bound=x509.ExtensionType)


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def certificate_files(config: Config) -> Tls:
    """Gives the files that `tls` names, or else the place for Pitwatch's own pair. They need not be served."""
    folder = config.path.parent
    return config.tls or Tls(certificate=folder / "pitwatch.crt", key=folder / "pitwatch.key")


def served_tls(config: Config) -> Tls | None:
    """Gives the files to serve, or None for plain HTTP, which only loopback and a declared proxy may have."""
    if config.tls is None and (config.behind_proxy or _is_loopback(config.listen.host)):
        return None
    return certificate_files(config)


def authority_of(tls: Tls) -> Tls:
    folder = tls.certificate.parent
    return Tls(certificate=folder / "pitwatch-authority.crt", key=folder / "pitwatch-authority.key")


def read_certificates(path: Path) -> list[x509.Certificate]:
    """Gives the holder's own certificate, then any issuers. Raises BadInput."""
    try:
        return x509.load_pem_x509_certificates(path.read_bytes())
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}.") from None
    except ValueError:
        raise BadInput(f"{path} holds no certificate. Move it away to have a new one made.") from None


def read_certificate(path: Path) -> x509.Certificate:
    return read_certificates(path)[0]


def extension_of(certificate: x509.Certificate, kind: type[Extension]) -> Extension | None:
    return next((each.value for each in certificate.extensions if isinstance(each.value, kind)), None)
