"""Finds what somebody must do about the venue's certificates, where Pitwatch cannot do it by itself."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from cryptography import x509

from service.config.certificate_files import (
    authority_of,
    certificate_files,
    read_certificate,
    read_certificates,
    served_tls,
)
from service.config.certificate_issue import NEW_AUTHORITY, is_pitwatchs_own
from service.config.certificate_names import permitted_hosts
from service.config.settings import Config
from service.games.alerts import AlertKind

_CERTIFICATE_NOTICE = timedelta(days=30)
_AUTHORITY_NOTICE = timedelta(days=180)  # a new one needs a visit to every tablet


class CertificateAlert(NamedTuple):
    kind: AlertKind
    message: str


def certificate_alerts(config: Config) -> Iterator[CertificateAlert]:
    """Gives the alerts that the authority and the certificate call for.

    Raises BadInput for a file that cannot be read.
    """
    yield from _about_the_authority(config)
    yield from _about_the_certificate(config)


def _about_the_authority(config: Config) -> Iterator[CertificateAlert]:
    """Gives alerts about the authority while its key is here, since tablets trust it even when it is not used."""
    files = authority_of(certificate_files(config))
    if not (files.certificate.exists() and files.key.exists()):
        return
    authority = read_certificate(files.certificate)
    advice = (
        f"Run {NEW_AUTHORITY}, and have each tablet trust the new one in its place. "
        f"If the venue no longer uses it, remove it from the tablets and delete {files.key}."
    )
    if permitted_hosts(authority) is None:
        risk = "can sign for any site, on every tablet that trusts it"
        yield CertificateAlert(
            AlertKind.AUTHORITY_UNLIMITED, f"The venue's authority, {files.certificate}, {risk}. {advice}"
        )
    if expiry := _expiry(authority, _AUTHORITY_NOTICE):
        yield CertificateAlert(
            AlertKind.CERTIFICATE_EXPIRING, f"The venue's authority, {files.certificate}, {expiry}. {advice}"
        )


def _about_the_certificate(config: Config) -> Iterator[CertificateAlert]:
    """Gives alerts about the certificate that is served, or one that `pitwatch certificate` made for a proxy."""
    path = certificate_files(config).certificate
    is_served = served_tls(config) is not None
    if not (is_served or config.behind_proxy) or not path.exists():
        return
    certificate, *issuers = read_certificates(path)
    if not is_pitwatchs_own(certificate):
        advice = "Get a new one from its issuer, and put it in this file's place."
    elif not is_served:
        advice = "Run `pitwatch certificate`, and have the proxy load it."
    else:
        return  # the service renews it
    if expiry := _expiry(certificate, _CERTIFICATE_NOTICE):
        yield CertificateAlert(AlertKind.CERTIFICATE_EXPIRING, f"The TLS certificate {path} {expiry}. {advice}")
    for issuer in issuers:
        if expiry := _expiry(issuer, _CERTIFICATE_NOTICE):
            name = issuer.subject.rfc4514_string()
            yield CertificateAlert(
                AlertKind.CERTIFICATE_EXPIRING, f"The issuer's certificate ({name}) in {path} {expiry}. {advice}"
            )


def _expiry(certificate: x509.Certificate, notice: timedelta) -> str | None:
    """Says when a certificate expires, if that is within the notice."""
    ends = certificate.not_valid_after_utc
    now = datetime.now(UTC)
    if ends < now:
        return f"expired on {ends:%Y-%m-%d}"
    if ends < now + notice:
        return f"expires on {ends:%Y-%m-%d}"
    return None
