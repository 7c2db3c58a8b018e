"""Names a preview by what it shows, so that a person signs for exactly that."""

from hashlib import sha256

import orjson

from service.games.game import Refusal


def preview_name(nonce: int, shown: object) -> str:
    """Gives a preview's name: a nonce, which tells two previews of the same thing apart, and a digest of `shown`.

    What is behind a digest can be guessed at, so keep secrets out of `shown`.
    """
    digest = sha256(orjson.dumps(shown, option=orjson.OPT_SORT_KEYS | orjson.OPT_NON_STR_KEYS)).hexdigest()
    return f"{nonce}-{digest[:20]}"


def nonce_of(name: str) -> int:
    """Gives the nonce in a preview's name."""
    nonce = name.partition("-")[0]
    if not (nonce.isascii() and nonce.isdigit() and len(nonce) < 16):
        raise Refusal("no_such_preview", "That is not the name of a preview.")
    return int(nonce)


def require_as_shown(name: str, shown: object) -> None:
    """Refuses unless `shown` is still what the preview of this name showed."""
    if name != preview_name(nonce_of(name), shown):
        raise Refusal("preview_stale", "This has changed since it was shown, so nothing was done. Look at it again.")
