"""Makes a venue's own certificate authority, and server certificates from it that strict clients accept.

Tablets and camera workers trust the authority once, so a renewal needs nothing of them. A new authority needs a visit
to each of them, so one is only ever replaced when the installer asks.
"""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat, load_pem_private_key
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from hardware.whole_files import write_whole
from service.basics.errors import BadInput
from service.config.certificate_check import LONGEST_LIFE, check_tls
from service.config.certificate_files import authority_of, certificate_files, read_certificate, served_tls
from service.config.certificate_names import (
    alternative_names,
    hosts_beyond,
    hosts_in,
    hosts_of_this_machine,
    limits_for,
    permitted_hosts,
)
from service.config.settings import Config, Tls
from service.ledger.folders import writing_in

NEW_AUTHORITY = "`pitwatch certificate --new-authority`"

_AUTHORITY_LIFE = timedelta(days=20 * 365)
_SERVER_LIFE = LONGEST_LIFE - timedelta(days=1)
_RENEW_WITHIN = timedelta(days=90)
_BACKDATED = timedelta(days=2)  # for tablets whose clocks are behind
_AUTHORITY_MARK = "(Pitwatch authority"
_LONGEST_VENUE_BYTES = 30  # with the mark and the date, a subject may have 64


def is_pitwatchs_own(certificate: x509.Certificate) -> bool:
    return _AUTHORITY_MARK in certificate.issuer.rfc4514_string()


def present_hosts(config: Config) -> list[str]:
    """Gives the hosts of the certificate; if it is lost, those of the authority; and at first, this machine's."""
    tls = certificate_files(config)
    if tls.certificate.exists():
        return hosts_in(read_certificate(tls.certificate))
    authority = authority_of(tls).certificate
    if authority.exists() and (permitted := permitted_hosts(read_certificate(authority))):
        return permitted
    return hosts_of_this_machine(config.listen.host)


def issue(config: Config, hosts: Sequence[str], *, new_authority: bool = False) -> x509.Certificate:
    """Writes the server's certificate for these hosts, and the authority if there is none. Raises BadInput."""
    tls = certificate_files(config)
    authority = authority_of(tls)
    old = read_certificate(tls.certificate) if tls.certificate.exists() else None
    if old and not is_pitwatchs_own(old):
        raise BadInput(f"{tls.certificate} is from another issuer. Move it and its key away to replace it.")
    is_the_first = old is None and not authority.certificate.exists()
    keeps_authority = not (new_authority or is_the_first)
    if keeps_authority:
        _check_can_sign(authority, old, hosts)
    key = _server_key(tls.key)
    if not keeps_authority:
        _make_authority(authority, config.venue, hosts)
    certificate = _server_certificate(key, hosts, authority)
    _write_certificate(tls.certificate, certificate)
    return certificate


def make_if_missing(config: Config) -> None:
    """Makes the certificate at the first start. Files that `tls` names are not made, since the path may be a slip."""
    tls = served_tls(config)
    if tls is None or config.tls or (tls.certificate.exists() and tls.key.exists()):
        return
    try:
        issue(config, present_hosts(config))
    except BadInput as problem:
        raise BadInput(
            f"{config.listen} is open to the network, so it needs a TLS certificate, and none could be made. {problem}"
        ) from None


def renew_if_due(config: Config) -> bool:
    """Renews the served certificate, if it is Pitwatch's own and its time has come. Raises BadInput."""
    tls = served_tls(config)
    if tls is None:
        return False
    certificate = read_certificate(tls.certificate)
    # One that is not valid yet was made while the clock was ahead.
    is_good = certificate.not_valid_before_utc <= datetime.now(UTC) < certificate.not_valid_after_utc - _RENEW_WITHIN
    if is_good or not is_pitwatchs_own(certificate):
        return False
    issue(config, hosts_in(certificate))
    return True


def _check_can_sign(authority: Tls, old: x509.Certificate | None, hosts: Sequence[str]) -> None:
    """Refuses to write a certificate that the tablets, with the authority that they trust, would not accept."""
    advice = f"Put the authority's files back, or run {NEW_AUTHORITY}."
    try:
        check_tls(authority)
    except BadInput as problem:
        raise BadInput(f"{problem} {advice}") from None
    signer = read_certificate(authority.certificate)
    if old and not _is_signed_by(old, signer):
        raise BadInput(f"{authority.certificate} is not the authority that signed the present certificate. {advice}")
    if not signer.not_valid_before_utc <= datetime.now(UTC) < signer.not_valid_after_utc:
        raise BadInput(f"{authority.certificate} is not valid today. Check the server's clock, or run {NEW_AUTHORITY}.")
    if beyond := hosts_beyond(signer, hosts):
        raise BadInput(
            f"The venue's authority may not sign for {', '.join(beyond)}, so the certificate is unchanged. Give "
            "--new-authority as well to replace the authority. Each tablet must then be made to trust the new one."
        )


def _is_signed_by(certificate: x509.Certificate, signer: x509.Certificate) -> bool:
    try:
        certificate.verify_directly_issued_by(signer)
    except (ValueError, TypeError, InvalidSignature):
        return False
    return True


def _make_authority(authority: Tls, venue: str, hosts: Sequence[str]) -> None:
    """Writes a new authority over any older one, whose key is then gone even while tablets still trust it."""
    key = ec.generate_private_key(ec.SECP256R1())
    label = venue.encode()[:_LONGEST_VENUE_BYTES].decode(errors="ignore")
    subject = _subject(f"{label} {_AUTHORITY_MARK} {datetime.now(UTC):%Y-%m-%d})")
    builder = _builder(subject, key, subject, key, _AUTHORITY_LIFE)
    builder = builder.add_extension(x509.BasicConstraints(ca=True, path_length=0), critical=True)
    builder = builder.add_extension(_key_usage(is_authority=True), critical=True)
    builder = builder.add_extension(limits_for(hosts), critical=True)
    certificate = builder.sign(key, hashes.SHA256())
    _write_key(authority.key, key)
    _write_certificate(authority.certificate, certificate)


def _server_certificate(key: ec.EllipticCurvePrivateKey, hosts: Sequence[str], authority: Tls) -> x509.Certificate:
    issuer = read_certificate(authority.certificate).subject
    issuer_key = _read_key(authority.key)
    builder = _builder(_subject("Pitwatch server"), key, issuer, issuer_key, _SERVER_LIFE)
    builder = builder.add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
    builder = builder.add_extension(_key_usage(is_authority=False), critical=True)
    builder = builder.add_extension(alternative_names(hosts), critical=False)
    return builder.sign(issuer_key, hashes.SHA256())


def _builder(
    subject: x509.Name,
    key: ec.EllipticCurvePrivateKey,
    issuer: x509.Name,
    issuer_key: ec.EllipticCurvePrivateKey,
    life: timedelta,
) -> x509.CertificateBuilder:
    """Begins either kind of certificate. On the authority, the extended key usage rules out signing code or mail."""
    starts = datetime.now(UTC) - _BACKDATED
    serial_number = x509.random_serial_number()
    builder = x509.CertificateBuilder(issuer, subject, key.public_key(), serial_number, starts, starts + life)
    for extension in (
        x509.SubjectKeyIdentifier.from_public_key(key.public_key()),
        x509.AuthorityKeyIdentifier.from_issuer_public_key(issuer_key.public_key()),
        x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]),
    ):
        builder = builder.add_extension(extension, critical=False)
    return builder


def _key_usage(*, is_authority: bool) -> x509.KeyUsage:
    return x509.KeyUsage(
        digital_signature=not is_authority,
        key_cert_sign=is_authority,
        crl_sign=is_authority,
        content_commitment=False,
        key_encipherment=False,
        data_encipherment=False,
        key_agreement=False,
        encipher_only=False,
        decipher_only=False,
    )


def _subject(name: str) -> x509.Name:
    return x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, name)])


def _server_key(path: Path) -> ec.EllipticCurvePrivateKey:
    """Gives the server's key, which is made at first use.

    A renewal keeps the key: camera workers know the service by it, and the service never sees half a new pair.
    """
    if not path.exists():
        _write_key(path, ec.generate_private_key(ec.SECP256R1()))
    return _read_key(path)


def _read_key(path: Path) -> ec.EllipticCurvePrivateKey:
    try:
        key = load_pem_private_key(path.read_bytes(), password=None)
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}.") from None
    except (TypeError, ValueError):
        key = None
    if not isinstance(key, ec.EllipticCurvePrivateKey):
        raise BadInput(f"{path} is not a key that Pitwatch made. Move it away to have a new one made.")
    return key


def _write_key(path: Path, key: ec.EllipticCurvePrivateKey) -> None:
    _write(path, key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()), 0o600)


def _write_certificate(path: Path, certificate: x509.Certificate) -> None:
    _write(path, certificate.public_bytes(Encoding.PEM), 0o644)


def _write(path: Path, content: bytes, mode: int) -> None:
    try:
        with writing_in(path.parent):
            write_whole(path, content, mode=mode)
    except BadInput as problem:
        raise BadInput(f"Cannot write {path} ({problem}). `tls` can name files in another folder.") from None
