"""Reads a stream's address as people type it, whatever characters its password holds. No message here quotes it."""

import re
from urllib.parse import quote, urlsplit

# The password runs to the last @. What begins with a numbered host, a port and a path has none.
_WITH_LOGIN = re.compile(r"(\w+://)(?![\d.]+:\d+/)([^:/]*)(?::(.*))?@([^@]*)", re.DOTALL)


def _escaped(text: str) -> str:
    """Escapes text for a URL, and leaves what is escaped already as it is."""
    return quote(re.sub("%(?![0-9A-Fa-f]{2})", "%25", text), safe="%")


def stream_address(typed: str) -> str:
    """Gives the address as FFmpeg needs it. Raises ValueError."""
    address = typed.strip()
    if login := _WITH_LOGIN.fullmatch(address):
        scheme, user, password, rest = login.groups()
        credentials = _escaped(user) if password is None else f"{_escaped(user)}:{_escaped(password)}"
        address = f"{scheme}{credentials}@{rest}"
    try:
        parts = urlsplit(address)
        is_whole = parts.scheme == "file" or (parts.port != 0 and bool(parts.hostname or parts.port))
    except ValueError:
        is_whole = False
    if not is_whole:
        raise ValueError("is not a stream's address: write it like rtsp://user:password@camera-1:554/stream")
    return address
