"""The `replica` setting, which says where the venue's continuous copy goes.

An address may hold a password. Its `str` and `repr` leave that out, and no error repeats any part of what was typed.
"""

import ipaddress
import os
import re
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from urllib.parse import SplitResult, quote, unquote, urlsplit

SSH_PORT = 22
GIVE_S3_KEYS = "Write s3://key:secret@bucket/folder, or set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY"

_USUAL_REGION = "us-east-1"  # which servers other than Amazon's accept too
_ANY_FORM = "must be a folder, or an address that begins with sftp:// or s3://"
_SFTP_FORM = "must be written like sftp://user:password@host/folder"
_S3_FORM = "must be written like s3://key:secret@bucket/folder?endpoint=https://host"


@dataclass(frozen=True)
class FolderAddress:
    path: Path  # absolute

    def __str__(self) -> str:
        return str(self.path)


@dataclass(frozen=True)
class SftpAddress:
    user: str
    host: str
    port: int
    path: PurePosixPath  # a relative one starts from the user's home
    password: str = field(default="", repr=False)
    key_file: Path | None = None

    def __str__(self) -> str:
        return _sftp_text(self, password="")


@dataclass(frozen=True)
class S3Address:
    bucket: str
    path: str  # with no slash at either end
    endpoint: str = ""  # Amazon's, if empty
    region: str = _USUAL_REGION
    ca_file: Path | None = None
    key: str = field(default="", repr=False)
    secret: str = field(default="", repr=False)

    def __str__(self) -> str:
        return _s3_text(self, login="")

    def access_keys(self) -> tuple[str, str] | None:
        """Gives the access key and its secret, from the address or else from the environment."""
        key = self.key or os.environ.get("AWS_ACCESS_KEY_ID", "").strip()
        secret = self.secret or os.environ.get("AWS_SECRET_ACCESS_KEY", "").strip()
        return (key, secret) if key and secret else None


ReplicaAddress = FolderAddress | SftpAddress | S3Address


def replica_address(text: str, folder: Path) -> ReplicaAddress:
    """Reads an address, or raises ValueError. A relative path starts from `folder`."""
    text = text.strip()
    if not text or not unquote(text).isprintable():
        raise ValueError(_ANY_FORM)
    scheme, is_url, rest = text.partition("://")
    if not is_url:
        return _folder_address(text, folder)
    match scheme.lower():
        case "file":
            return _file_address(rest, folder)
        case "sftp":
            return _sftp_address(rest, folder)
        case "s3":
            return _s3_address(rest, folder)
    raise ValueError(_ANY_FORM)


def address_with_secrets(address: ReplicaAddress) -> str:
    """Gives text that leads to the same replica from any folder. It is for a configuration file, never for showing."""
    match address:
        case SftpAddress():
            return _sftp_text(address, address.password)
        case S3Address() if address.key:
            return _s3_text(address, f"{_escaped(address.key)}:{_escaped(address.secret)}@")
    return str(address)


def file_named_in(address: ReplicaAddress) -> Path | None:
    """Gives the local file without which the replica cannot be reached, if the address names one."""
    match address:
        case SftpAddress():
            return address.key_file
        case S3Address():
            return address.ca_file
    return None


def require_apart(address: ReplicaAddress, data_folder: Path) -> None:
    """Raises ValueError if losing the data folder would lose the replica too.

    It does not look at the replica's own path on disk, since a share that hangs must not keep the venue from starting.
    """
    if not isinstance(address, FolderAddress):
        return
    for data in (os.path.normpath(data_folder.absolute()), os.path.realpath(data_folder)):
        if address.path.is_relative_to(data):
            raise ValueError(f"must be outside the data folder, {data}, or it would be lost with it")
        if Path(data).is_relative_to(address.path):
            raise ValueError(f"must be a folder of its own, not one that holds the data folder, {data}")


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def host_and_port(host: str, port: int | None) -> str:
    host = f"[{host}]" if ":" in host else host
    return f"{host}:{port}" if port else host


# Reading each kind


def _folder_address(text: str, folder: Path) -> FolderAddress:
    if text.startswith(("\\\\", "//")):
        raise ValueError("names a Windows share: mount the share, and give the folder that it is mounted on")
    if re.match(r"[^/]*[:@]|(sftp|s3)//", text):  # a mistyped address, whose password would become a folder's name
        raise ValueError(_ANY_FORM)
    return FolderAddress(_local_path(text, folder))


def _file_address(rest: str, folder: Path) -> FolderAddress:
    host, slash, path = rest.partition("/")
    if host not in ("", "localhost") or not slash:
        raise ValueError("must be written like file:///mnt/copy, with three slashes")
    return FolderAddress(_local_path(f"/{unquote(path).lstrip('/')}", folder))


def _sftp_address(rest: str, folder: Path) -> SftpAddress:
    user, password, place = _split_login(rest)
    if not user or "/" in user:
        raise ValueError(_SFTP_FORM)
    url = _split_url(f"sftp://{place}", _SFTP_FORM)
    options = _options(url.query, "key")
    if password and options:
        raise ValueError("must have a password or a key, not both")
    path = _remote_path(url.path)
    if path in ("", "~"):
        raise ValueError("must name a folder on the server, as in sftp://user@host/srv/pitwatch")
    path = path.removeprefix("~/") if path.startswith("~/") else f"/{path}"
    key_file = _local_path(options["key"], folder) if options else None
    return SftpAddress(user, url.hostname or "", url.port or SSH_PORT, PurePosixPath(path), password, key_file)


def _s3_address(rest: str, folder: Path) -> S3Address:
    key, secret, place = _split_login(rest)
    if bool(key) != bool(secret) or "/" in key:
        raise ValueError(_S3_FORM)
    place, _, query = place.partition("?")
    bucket, _, path = place.partition("/")
    if not re.fullmatch(r"[A-Za-z0-9][\w.-]+", bucket, re.ASCII):
        raise ValueError(_S3_FORM)
    options = _options(query, "endpoint", "region", "ca")
    region = options.get("region", _USUAL_REGION)
    if not re.fullmatch(r"[\w-]+", region, re.ASCII):
        raise ValueError("must have a region such as eu-west-2")
    endpoint = _endpoint(options["endpoint"]) if "endpoint" in options else ""
    ca_file = _local_path(options["ca"], folder) if "ca" in options else None
    return S3Address(bucket, _remote_path(path), endpoint, region, ca_file, key, secret)


def _endpoint(text: str) -> str:
    form = "must have an endpoint such as https://s3.example.com:9000, with nothing after the port"
    url = _split_url(text if "://" in text else f"https://{text}", form)
    host = url.hostname or ""
    if url.scheme not in ("http", "https") or url.path.strip("/") or url.query or "@" in url.netloc:
        raise ValueError(form)
    if url.scheme == "http" and not is_loopback(host):
        raise ValueError("must have an https:// endpoint, since the replica holds live cards")
    return f"{url.scheme}://{host_and_port(host, url.port)}"


# Their parts


def _split_login(rest: str) -> tuple[str, str, str]:
    """Gives the name, the secret and what follows. Secrets are pasted as they are, so one may hold `/`, `?` or `@`."""
    login, _, place = rest.rpartition("@")
    if re.search(r"@.*[/?]", login):  # it cannot be told which @ ends the secret, and so which host may be sent it
        raise ValueError("has more than one @: write %40 for each but the one before the host or bucket")
    name, _, secret = login.partition(":")
    return unquote(name), unquote(secret), place


def _split_url(text: str, form: str) -> SplitResult:
    try:
        url = urlsplit(text, allow_fragments=False)
    except ValueError:
        raise ValueError(form) from None
    if not re.fullmatch(r"[\w-]{1,63}(\.[\w-]{1,63})*\.?|[0-9a-f.]*:[0-9a-f:.]+", url.hostname or "", re.ASCII):
        raise ValueError(form)
    try:
        is_valid = url.port != 0
    except ValueError:
        is_valid = False
    if not is_valid:
        raise ValueError("must have a port from 1 to 65535 after the host's colon, or no colon")
    return url


def _options(query: str, *known: str) -> dict[str, str]:
    options = {}
    for option in filter(None, query.split("&")):
        name, _, value = option.partition("=")
        if name not in known or name in options or not value:
            raise ValueError(f"takes only these after its ?, each once and with a value: {', '.join(known)}")
        options[name] = unquote(value)
    return options


def _local_path(text: str, folder: Path) -> Path:
    try:
        return Path(os.path.normpath(folder.absolute() / Path(text).expanduser()))
    except RuntimeError:
        raise ValueError("names the home folder of a user who does not exist") from None


def _remote_path(text: str) -> str:
    parts = [part for part in unquote(text).split("/") if part not in ("", ".")]
    if ".." in parts:
        raise ValueError("must name its folder without `..`")
    return "/".join(parts)


# Writing them


def _sftp_text(address: SftpAddress, password: str) -> str:
    login = f"{_escaped(address.user)}:{_escaped(password)}" if password else _escaped(address.user)
    host = host_and_port(address.host, None if address.port == SSH_PORT else address.port)
    path = str(address.path) if address.path.is_absolute() else f"/~/{address.path}"
    return f"sftp://{login}@{host}{quote(path)}{_query(key=address.key_file)}"


def _s3_text(address: S3Address, login: str) -> str:
    place = quote(f"{address.bucket}/{address.path}".rstrip("/"))
    region = None if address.region == _USUAL_REGION else address.region
    return f"s3://{login}{place}{_query(endpoint=address.endpoint, region=region, ca=address.ca_file)}"


def _query(**options: object) -> str:
    given = [f"{name}={quote(str(value), safe='/:[]')}" for name, value in options.items() if value]
    return f"?{'&'.join(given)}" if given else ""


def _escaped(text: str) -> str:
    return quote(text, safe="")
