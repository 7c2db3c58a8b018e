"""Tells a venue's good files from lost or spoilt ones, which must not replace the replica's copies."""

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.serialization import load_pem_private_key, load_pem_public_key

from hardware.decks import read_deck
from service.basics.errors import BadInput
from service.config.certificate_check import check_tls
from service.config.certificate_files import authority_of, certificate_files
from service.config.game_file import read_game
from service.config.own_files import FileKind, VenueFile
from service.config.settings import Config

_MOST_BYTES = 4 * 2**20


def content_of(file: VenueFile) -> bytes | None:
    """Gives None for anything but a small, readable file: a pipe or a device must not be read."""
    try:
        if file.path.is_file() and file.path.stat().st_size <= _MOST_BYTES:
            return file.path.read_bytes()
    except OSError:
        return None
    return None


def good_content(file: VenueFile, config: Config) -> bytes | None:
    """Gives a file's content, unless the service could not use it or it is being saved."""
    content = content_of(file)
    if not content:
        return None
    try:
        _check(file, content, config)
    except (BadInput, OSError, ValueError, TypeError, UnsupportedAlgorithm):
        return None
    return content if content_of(file) == content else None


def _check(file: VenueFile, content: bytes, config: Config) -> None:
    match file.kind:
        case FileKind.GAME:
            read_game(file.path)
        case FileKind.DECK:
            read_deck(file.path)
        case FileKind.SIGNING_KEY:
            load_pem_private_key(content, password=None)
        case FileKind.PUBLIC_KEY:
            load_pem_public_key(content)
        case FileKind.CERTIFICATE | FileKind.TLS_KEY:  # as a pair, since half of a new one is of no use
            check_tls(certificate_files(config))
        case FileKind.AUTHORITY | FileKind.AUTHORITY_KEY:
            check_tls(authority_of(certificate_files(config)))
        case FileKind.UNIT if b"ExecStart" not in content:
            raise BadInput("The unit starts nothing.")
