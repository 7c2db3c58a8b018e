"""A venue's own certificate authority, and server certificates from it that strict clients accept.

Tablets and camera workers trust the authority once, so a renewal needs nothing of them.
"""

import ipaddress
import re
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat, load_pem_private_key
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from service.basics.errors import BadInput
from service.config.certificate_check import LONGEST_LIFE, check_tls, names_in
from service.config.settings import Tls

_AUTHORITY_LIFE = timedelta(days=20 * 365)
_BACKDATED = timedelta(days=2)  # for tablets whose clocks are behind
_HOST_NAME = re.compile(r"(\*\.)?([a-z0-9]([a-z0-9-]*[a-z0-9])?\.)*[a-z]([a-z0-9-]*[a-z0-9])?")


def authority_of(tls: Tls) -> Tls:
    beside = tls.certificate.with_name
    return Tls(certificate=beside("pitwatch-authority.crt"), key=beside("pitwatch-authority.key"))


def issue(tls: Tls, venue: str, hosts: Sequence[str]) -> x509.Certificate:
    """Makes the authority and the key unless they are there. With no hosts, it renews for the same ones."""
    try:
        old = _certificate(tls) if tls.certificate.exists() else None
        if not (names := [*map(_name, hosts or (names_in(old) if old else ()))]):
            raise BadInput("Name the server as tablets will address it, such as: pitwatch.example 192.0.2.10")
        signer = authority_of(tls)
        if old and not (signer.certificate.exists() and old.issuer == _certificate(signer).subject):
            raise BadInput(f"{tls.certificate} is from another issuer. Move it and its key away to replace it.")
        if not signer.certificate.exists():
            _make_authority(signer, venue)
        check_tls(signer)
        usage = [
            (x509.SubjectAlternativeName(names), False),
            (x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), False),
        ]
        return _sign(tls, _subject("Pitwatch server"), signer, LONGEST_LIFE - timedelta(days=1), usage)
    except OSError as error:
        raise BadInput(f"Cannot use {error.filename}: {error.strerror}.") from None


def _make_authority(authority: Tls, venue: str) -> None:
    label = venue.encode()[:40].decode(errors="ignore")
    _sign(authority, _subject(f"{label} (Pitwatch authority)"), authority, _AUTHORITY_LIFE, [])


def _sign(
    holder: Tls, subject: x509.Name, signer: Tls, life: timedelta, more: list[tuple[x509.ExtensionType, bool]]
) -> x509.Certificate:
    is_authority, key, signing_key = holder == signer, _key(holder.key), _key(signer.key)
    issuer, starts = subject if is_authority else _certificate(signer).subject, datetime.now(UTC) - _BACKDATED
    builder = x509.CertificateBuilder(
        issuer, subject, key.public_key(), x509.random_serial_number(), starts, starts + life
    )
    signs, never = not is_authority, False
    for extension, critical in [
        (x509.BasicConstraints(is_authority, 0 if is_authority else None), True),
        (x509.KeyUsage(signs, never, never, never, never, is_authority, is_authority, never, never), True),
        (x509.SubjectKeyIdentifier.from_public_key(key.public_key()), False),
        (x509.AuthorityKeyIdentifier.from_issuer_public_key(signing_key.public_key()), False),
        *more,
    ]:
        builder = builder.add_extension(extension, critical)
    certificate = builder.sign(signing_key, hashes.SHA256())
    _write(holder.certificate, certificate.public_bytes(Encoding.PEM), 0o644)
    return certificate


def _key(path: Path) -> ec.EllipticCurvePrivateKey:
    """A renewal keeps the key, so that it changes one file and the running service never sees half of it."""
    if not path.exists():
        key = ec.generate_private_key(ec.SECP256R1())
        _write(path, key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()), 0o600)
    try:
        if isinstance(kept := load_pem_private_key(path.read_bytes(), None), ec.EllipticCurvePrivateKey):
            return kept
    except (TypeError, ValueError):
        pass
    raise BadInput(f"{path} is not a key that Pitwatch made. Move it away to have a new one made.")


def _certificate(files: Tls) -> x509.Certificate:
    try:
        return x509.load_pem_x509_certificate(files.certificate.read_bytes())
    except ValueError:
        raise BadInput(f"{files.certificate} holds no certificate. Move it away to have a new one made.") from None


def _subject(name: str) -> x509.Name:
    return x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, name)])


def _name(host: str) -> x509.GeneralName:
    try:
        return x509.IPAddress(ipaddress.ip_address(host.strip("[]")))
    except ValueError:
        if _HOST_NAME.fullmatch(name := host.lower().rstrip(".")):
            return x509.DNSName(name)
    raise BadInput(f"{host!r} is not a host's name or address. Leave out any https:// and port.")


def _write(path: Path, content: bytes, mode: int) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    partial.touch(mode)
    partial.write_bytes(content)
    partial.replace(path)
