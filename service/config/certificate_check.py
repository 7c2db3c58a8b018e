"""Names what is wrong with the TLS files, where OpenSSL would say only "PEM lib", and a tablet only "not secure"."""

import ssl
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.x509.oid import ExtendedKeyUsageOID

from hardware.camera.this_machine import own_addresses
from service.basics.errors import BadInput
from service.config.certificate_files import extension_of
from service.config.certificate_names import hosts_in, is_address
from service.config.settings import Tls

LONGEST_LIFE = timedelta(days=825)  # that Apple's devices accept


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


def objections_to(tls: Tls, host: str) -> Iterator[str]:
    """Gives the reasons why some client would refuse a pair that can be served."""
    try:
        own, *issuers = x509.load_pem_x509_certificates(tls.certificate.read_bytes())
        objections = [*_about_dates(own), *_about_usage(own), *_about_strength([own, *issuers])]
        missed = _missed_address(hosts_in(own), host)
    except ValueError:
        objections = ["is not well formed, so strict clients refuse it"]
        missed = None
    for objection in objections:
        yield f"{tls.certificate} {objection}. `pitwatch certificate` makes one that is accepted."
    if missed:
        yield (
            f"{tls.certificate} is for {', '.join(hosts_in(own))}, and the service listens on {missed}. "
            f"If tablets open that address, run `pitwatch certificate --add {missed}`."
        )


def _about_dates(own: x509.Certificate) -> Iterator[str]:
    starts = own.not_valid_before_utc
    ends = own.not_valid_after_utc
    if datetime.now(UTC) < starts:
        yield f"is not valid until {starts:%Y-%m-%d}, by this server's clock"
    if ends - starts > LONGEST_LIFE:
        yield f"lasts {(ends - starts).days} days, and Apple's devices accept {LONGEST_LIFE.days} at most"


def _about_usage(own: x509.Certificate) -> Iterator[str]:
    if not hosts_in(own):
        yield "has no subjectAltName, so no browser accepts it"
    if ExtendedKeyUsageOID.SERVER_AUTH not in (extension_of(own, x509.ExtendedKeyUsage) or ()):
        yield "lacks the extended key usage serverAuth, which Apple's devices need"
    if own.issuer != own.subject and not extension_of(own, x509.AuthorityKeyIdentifier):
        yield "has no authority key identifier, which programs on Python 3.13 or later need"


def _about_strength(chain: list[x509.Certificate]) -> Iterator[str]:
    if any(isinstance(key := each.public_key(), rsa.RSAPublicKey) and key.key_size < 2048 for each in chain):
        yield "has an RSA key of under 2048 bits, which Apple's devices refuse"
    if any(isinstance(each.signature_hash_algorithm, hashes.SHA1 | hashes.MD5) for each in chain):
        yield "is signed with SHA-1 or MD5, which browsers refuse"
    if any(not extension_of(issuer, x509.KeyUsage) for issuer in chain[1:]):
        yield "has an authority with no key usage, which programs on Python 3.13 or later refuse"


def _missed_address(hosts: list[str], listen_host: str) -> str | None:
    """Gives an address that the service listens on, if the certificate is for other addresses only, as after a move."""
    if not is_address(listen_host):
        return None
    named = {ip_address(host) for host in hosts if is_address(host)}
    listening = [ip_address(listen_host)]
    if listening[0].is_unspecified:
        named = {address for address in named if not address.is_loopback}
        listening = [address for address in own_addresses() if not (address.is_loopback or address.is_link_local)]
    if named and listening and named.isdisjoint(listening):
        return str(listening[0])
    return None
