"""A replica in an S3 bucket, at Amazon or on any server that speaks S3.

Obstore and Litestream are always given keys and an endpoint. Without them, each would ask a cloud's metadata address.
"""

import re
import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from obstore.exceptions import BaseError
from obstore.store import S3Store

from service.config.replica_address import GIVE_S3_KEYS, S3Address, is_loopback
from service.games.game import Json
from service.replica import storage
from service.replica.storage import Storage, StorageFault, failure, parts_of

if TYPE_CHECKING:
    from obstore.store import ClientConfig, S3Credential

_SLOWEST_BYTES_PER_S = 100_000
_SMALL_BYTES = 500_000
_DELETE_AT_ONCE = 1000  # the most that S3 takes

_WRONG_KEYS = "the access key or its secret is wrong"
_WRONG_REGION = "the bucket is in another region. Add ?region= and its name"
_CAUSES = {
    "NoSuchBucket": "there is no such bucket",
    "InvalidAccessKeyId|SignatureDoesNotMatch": _WRONG_KEYS,
    "RequestTimeTooSkewed": "its clock and this server's are too far apart",
    "PermanentRedirect|AuthorizationHeaderMalformed|BareRedirect": _WRONG_REGION,
    "AccessDenied|403 Forbidden|401 Unauthorized": "these keys are not allowed to do that there",
    "StorageFull|QuotaExceeded|507 Insufficient": storage.DISK_FULL,
    "InternalError": "the server failed, so its disk may be full",
    "NotValidForName": "its certificate is for another name",
    "InvalidCertificate.*Expired": "its certificate has expired",
    "InvalidCertificate": "its certificate is not trusted. If the venue's own authority signed it, add &ca=FILE",
    "InvalidContentType": "it does not answer in https",
    "ConnectionRefused": storage.REFUSED,
    "dns error": storage.UNKNOWN_HOST,
    "TimedOut": storage.SILENT,
    "ConnectionReset|IncompleteMessage|IncompleteBody|BrokenPipe|UnexpectedEof": storage.LOST,
    "Unreachable": "there is no route to it",
}
"""Patterns in obstore's errors. Their own text is never passed on, since a server's answer may repeat the key."""


class S3Storage(Storage):
    def __init__(self, address: S3Address) -> None:
        self._address = address
        self._endpoint = address.endpoint or f"https://s3.{address.region}.amazonaws.com"
        self._store: S3Store | None = None

    def read(self, name: str) -> bytes | None:
        with self._bucket() as store:
            try:
                return bytes(store.get(self._key(name)).bytes())
            except FileNotFoundError:
                self._require_bucket(store, name)
                return None

    def read_end(self, name: str, count: int) -> bytes:
        with self._bucket() as store:
            try:
                size = store.head(self._key(name))["size"]
            except FileNotFoundError:
                self._require_bucket(store, name)
                return b""
            if not (size and count):
                return b""
            try:
                return bytes(store.get_range(self._key(name), start=max(0, size - count), end=size))
            except BaseError as error:
                if "NotPartial" not in str(error):
                    raise
            # Some servers, such as rclone's, do not mark a part as a part.
            end = b""
            for piece in store.get(self._key(name)):
                end = (end + bytes(piece))[-count:]
            return end

    def write(self, name: str, content: bytes) -> None:
        """Sends the file in one request, which S3 keeps whole or not at all. One sent in parts could leave some."""
        with self._bucket() as store:
            if len(content) > _SMALL_BYTES:
                # Obstore counts the time of sending as silence. So a large file gets longer, once the server answers.
                self._require_bucket(store, name)
                store = self._open(storage.SILENCE_S + len(content) / _SLOWEST_BYTES_PER_S)
            written = store.put(self._key(name), content, use_multipart=False)
        self.keeps_old_versions = written["version"] not in (None, "null")

    def names(self, folder: str = "") -> list[str]:
        with self._bucket() as store:
            listed = store.list_with_delimiter(self._key(folder))
        keys = {*listed["common_prefixes"], *(file["path"] for file in listed["objects"])}
        keys.discard(self._key(folder))  # a folder that was made in a web console is an object too
        return sorted(key.rpartition("/")[2] for key in keys)

    def size_of(self, folder: str) -> int:
        with self._bucket() as store:
            return sum(file["size"] for files in store.list(self._key(folder)) for file in files)

    def delete(self, name: str) -> None:
        with self._bucket() as store:
            keys = [file["path"] for files in store.list(self._key(name)) for file in files] or [self._key(name)]
            for start in range(0, len(keys), _DELETE_AT_ONCE):
                store.delete(keys[start : start + _DELETE_AT_ONCE])

    def for_litestream(self, folder: str) -> Json:
        with self._bucket() as store:
            self._require_bucket(store, folder)  # Litestream would try for minutes, and say why in its own words
            keys = self._keys()
        ca_file = self._address.ca_file
        return {
            "type": "s3",
            "endpoint": self._endpoint,
            "force-path-style": True,
            "region": self._address.region,
            "bucket": self._address.bucket,
            "path": self._key(f"{folder}/ltx"),  # it adds `ltx` itself to a folder's path, but not to a bucket's
            "access-key-id": keys["access_key_id"],
            "secret-access-key": keys["secret_access_key"],
            "environment": {"SSL_CERT_FILE": str(ca_file)} if ca_file else {},
        }

    def close(self) -> None:
        self._store = None

    def _key(self, name: str) -> str:
        return "/".join(parts_of(f"{self._address.path}/{name}"))

    def _require_bucket(self, store: S3Store, name: str) -> None:
        """Lists what is below a file's name, which is nothing. Only a real bucket answers that without an error."""
        store.list_with_delimiter(self._key(name))

    @contextmanager
    def _bucket(self) -> Iterator[S3Store]:
        try:
            self._store = self._store or self._open(storage.SILENCE_S)
            yield self._store
        except (StorageFault, BaseError, OSError, ValueError) as error:
            self.close()
            raise failure(self._address, _cause_of(error)) from None

    def _open(self, silence_s: float) -> S3Store:
        keys = self._keys()
        # Obstore also reads the environment, and AWS_ENDPOINT_URL_S3 would outweigh `endpoint` alone.
        endpoints: Any = {"endpoint": self._endpoint, "aws_endpoint_url_s3": self._endpoint}
        return S3Store(
            self._address.bucket,
            config=endpoints,
            region=self._address.region,
            virtual_hosted_style_request=False,
            skip_signature=False,
            credential_provider=lambda: keys,
            client_options=self._client_options(silence_s),
            # A connection that the server has closed is tried again at once, but a silent one is not.
            retry_config={"max_retries": 2, "retry_timeout": timedelta(seconds=storage.SILENCE_S / 2)},
        )

    def _keys(self) -> "S3Credential":
        keys = self._address.access_keys()
        if keys is None:
            raise StorageFault(f"no keys were given. {GIVE_S3_KEYS}")
        key, secret = keys
        if not re.fullmatch(r"[!-~]+", key):  # it goes in a header
            raise StorageFault(_WRONG_KEYS)
        return {"access_key_id": key, "secret_access_key": secret, "token": None, "expires_at": None}

    def _client_options(self, silence_s: float) -> "ClientConfig":
        options: ClientConfig = {
            "allow_http": self._endpoint.startswith("http://"),
            "allow_invalid_certificates": False,
            "connect_timeout": timedelta(seconds=storage.SILENCE_S),
            "read_timeout": timedelta(seconds=silence_s),
            "timeout": timedelta(days=1),
        }
        host = urlsplit(self._endpoint).hostname or ""
        if is_loopback(host):
            # Plain http must not leave this machine by way of HTTP_PROXY. Only naming another proxy turns that off.
            options["proxy_url"] = self._endpoint
            options["proxy_excludes"] = host
        if ca_file := self._address.ca_file:
            try:
                ssl.create_default_context(cafile=ca_file)
                options["root_certificate"] = ca_file.read_bytes()
            except ssl.SSLError:
                raise StorageFault(f"{ca_file} holds no certificate in PEM form") from None
            except OSError as error:
                raise StorageFault(f"the certificate {ca_file} cannot be read ({error.strerror})") from None
        return options


def _cause_of(error: Exception) -> str:
    if isinstance(error, StorageFault):
        return str(error)
    text = " ".join(str(error).split())
    for pattern, cause in _CAUSES.items():
        if re.search(pattern, text):
            return cause
    if isinstance(error, FileNotFoundError):
        return storage.NO_FILE
    if answer := re.search(r"<Code>(\w+)</Code>", text) or re.search(r"status code: (\d+[\w ]*)", text):
        return f"the server answered “{answer[1]}”"
    return "what answers there is not an S3 server, or the connection failed"
