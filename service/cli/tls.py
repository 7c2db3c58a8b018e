"""Names what is wrong with the TLS files, where OpenSSL would say only "PEM lib"."""

import ssl
from pathlib import Path

from service.basics.errors import BadInput
from service.config.settings import Tls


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
