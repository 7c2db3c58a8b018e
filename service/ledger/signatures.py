"""Signing for exactly what was shown."""

from hashlib import sha256

import orjson

from service.games.game import Refusal


def preview_name(nonce: int, shown: object) -> str:
    """The nonce tells two previews of the same thing apart. The name can be guessed at: keep secrets out of `shown`."""
    digest = sha256(orjson.dumps(shown, option=orjson.OPT_SORT_KEYS | orjson.OPT_NON_STR_KEYS)).hexdigest()
    return f"{nonce}-{digest[:20]}"


def nonce_of(name: str) -> int:
    nonce = name.partition("-")[0]
    if not (nonce.isascii() and nonce.isdigit() and len(nonce) < 16):
        raise Refusal("no_such_preview", "That is not the name of a preview.")
    return int(nonce)


def require_as_shown(name: str, shown: object) -> None:
    if name != preview_name(nonce_of(name), shown):
        raise Refusal("preview_stale", "This has changed since it was shown, so nothing was done. Look at it again.")
