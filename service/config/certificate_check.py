"""Names what is wrong with the TLS files, where OpenSSL would say only "PEM lib", and a tablet only "not secure"."""

import ipaddress
import ssl
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import TypeVar

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.x509.oid import ExtendedKeyUsageOID

from service.basics.errors import BadInput
from service.config.settings import Tls

LONGEST_LIFE = timedelta(days=825)  # that Apple's devices accept
_RENEW_WITHIN = timedelta(days=30)

Extension = TypeVar("Extension", bound=x509.ExtensionType)


def _pem(path: Path, what: str, mark: bytes) -> bytes:
    try:
        content = path.read_bytes()
    except OSError as error:
        raise BadInput(f"Cannot read the TLS {what} {path}: {error.strerror}.") from None
    if mark not in content:
        raise BadInput(
            f"{path} holds no {what} in PEM form, which has a line that ends in {mark.decode()}. "
            "Convert a DER or PFX file with openssl."
        )
    return content


def check_tls(tls: Tls) -> None:
    """Raises BadInput unless the pair can be served."""
    _pem(tls.certificate, "certificate", b"CERTIFICATE-----")
    if b"ENCRYPTED" in _pem(tls.key, "key", b"PRIVATE KEY-----"):
        raise BadInput(f"The TLS key {tls.key} has a passphrase. Remove it with `openssl pkey -in OLD -out NEW`.")
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(tls.certificate, tls.key, "")
    except ssl.SSLError as error:
        if error.reason in ("KEY_VALUES_MISMATCH", "NO_CERTIFICATE_ASSIGNED"):
            raise BadInput(
                f"The TLS key {tls.key} is not that of the first certificate in {tls.certificate}."
            ) from None
        cause = (error.reason or "one of them is damaged").replace("_", " ").lower()
        raise BadInput(f"Cannot use {tls.certificate} with {tls.key}: {cause}.") from None


def _extension(certificate: x509.Certificate, kind: type[Extension]) -> Extension | None:
    return next((each.value for each in certificate.extensions if isinstance(each.value, kind)), None)


def names_in(certificate: x509.Certificate) -> list[str]:
    return [str(name.value) for name in _extension(certificate, x509.SubjectAlternativeName) or ()]


def objections_to(tls: Tls, host: str) -> Iterator[str]:
    """Why some client would refuse a pair that can be served."""
    try:
        own, *issuers = x509.load_pem_x509_certificates(tls.certificate.read_bytes())
        objections = [*_about_dates(own), *_about_names(own, host), *_about_strength([own, *issuers])]
    except ValueError:
        objections = ["is not well formed, so strict clients refuse it"]
    return (f"{tls.certificate} {each}. `pitwatch certificate` makes one that is accepted." for each in objections)


def _about_dates(own: x509.Certificate) -> Iterator[str]:
    starts, ends, now = own.not_valid_before_utc, own.not_valid_after_utc, datetime.now(UTC)
    if now < starts:
        yield f"is not valid until {starts:%Y-%m-%d}, by this server's clock"
    if ends < now + _RENEW_WITHIN:
        yield f"{'expired' if ends < now else 'expires'} on {ends:%Y-%m-%d}"
    if ends - starts > LONGEST_LIFE:
        yield f"lasts {(ends - starts).days} days, and Apple's devices accept {LONGEST_LIFE.days} at most"


def _about_names(own: x509.Certificate, host: str) -> Iterator[str]:
    if not (names := names_in(own)):
        yield "has no subjectAltName, so no browser accepts it"
    elif _is_one_address(host) and host not in names and all(map(_is_one_address, names)):
        yield f"is for {', '.join(names)}, and the service listens on {host}"
    if ExtendedKeyUsageOID.SERVER_AUTH not in (_extension(own, x509.ExtendedKeyUsage) or ()):
        yield "lacks the extended key usage serverAuth, which Apple's devices need"
    if own.issuer != own.subject and not _extension(own, x509.AuthorityKeyIdentifier):
        yield "has no authority key identifier, which programs on Python 3.13 or later need"


def _about_strength(chain: list[x509.Certificate]) -> Iterator[str]:
    if any(isinstance(key := each.public_key(), rsa.RSAPublicKey) and key.key_size < 2048 for each in chain):
        yield "has an RSA key of under 2048 bits, which Apple's devices refuse"
    if any(isinstance(each.signature_hash_algorithm, hashes.SHA1 | hashes.MD5) for each in chain):
        yield "is signed with SHA-1 or MD5, which browsers refuse"
    if any(not _extension(issuer, x509.KeyUsage) for issuer in chain[1:]):
        yield "has an authority with no key usage, which programs on Python 3.13 or later refuse"


def _is_one_address(host: str) -> bool:
    with suppress(ValueError):
        return not ipaddress.ip_address(host).is_unspecified
    return False
