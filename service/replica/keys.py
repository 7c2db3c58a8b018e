"""The key that seals everything in a replica but the ledger, and the recovery passphrase that protects it.

The key is random and never changes. The server keeps it in clear, so that it can start unattended. The replica has it
only wrapped under the passphrase, so a new passphrase means wrapping it again and nothing more.
"""

import fcntl
import hmac
import os
import secrets
import unicodedata
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.kdf.scrypt import Scrypt

from service.basics.errors import BadInput
from service.ledger.folders import writing_in
from service.ledger.passwords import check_strength
from service.replica.own_folder import OwnFolder
from service.replica.storage import ReplicaFailed

PASSPHRASE_VARIABLE = "PITWATCH_RECOVERY_PASSPHRASE"
NO_KEY = (
    "The replica has no recovery passphrase, so it gets only the ledger: no names, keys, configuration or stills. "
    "Run `pitwatch replica passphrase` on the server."
)
SCRYPT_COST = 2**17  # 128 MB, and about half a second

_MOST_SCRYPT_COST = 2**20
_KEY_BYTES = 32
_NONCE_BYTES = 12
_NAME_DIGITS = 32


class WrongPassphrase(BadInput):
    """The passphrase does not unwrap the key."""


class BrokenSeal(ReplicaFailed):
    """Something sealed is missing, has been altered, or was sealed with another key."""


class WrappedKey(msgspec.Struct, frozen=True):
    """A key that is sealed with one made from the passphrase."""

    cost: int
    salt: bytes
    sealed: bytes
    crc32: int  # tells damage from a wrong passphrase

    @property
    def is_whole(self) -> bool:
        is_usable = 2 <= self.cost <= _MOST_SCRYPT_COST and self.cost.bit_count() == 1
        return is_usable and self.crc32 == _crc32(self.cost, self.salt, self.sealed)


class ReplicaKey(msgspec.Struct, frozen=True):
    """The key, and the form in which the replica may hold it."""

    secret: bytes
    wrapped: WrappedKey

    def __repr__(self) -> str:
        return "ReplicaKey()"

    def seal(self, content: bytes, label: str) -> bytes:
        """Encrypts some content. It can be unsealed only under the same label, so no file can pass for another."""
        return _seal(self._key_for("seal"), content, label)

    def unseal(self, sealed: bytes, label: str) -> bytes:
        return _unseal(self._key_for("seal"), sealed, label)

    def name_for(self, content: bytes) -> str:
        """Gives a digest against which nobody without the key can test a guess."""
        return hmac.digest(self._key_for("name"), content, "sha256").hex()[:_NAME_DIGITS]

    def _key_for(self, purpose: str) -> bytes:
        return hmac.digest(self.secret, purpose.encode(), "sha256")


def take_given_passphrase() -> str | None:
    """Takes the passphrase out of the environment, so that no child process inherits it."""
    return os.environ.pop(PASSPHRASE_VARIABLE, None) or None


def own_key(database: Path) -> ReplicaKey | None:
    """Gives the server's key, or None if no passphrase has been set or the key's file is spoilt."""
    key = OwnFolder(database).read("key", ReplicaKey)
    return key if key and key.wrapped.is_whole and len(key.secret) == _KEY_BYTES else None


def require_own_key(database: Path) -> ReplicaKey:
    key = own_key(database)
    if key is None:
        raise ReplicaFailed(NO_KEY)
    return key


def keep_key(database: Path, key: ReplicaKey) -> None:
    OwnFolder(database).write("key", key)


def set_passphrase(database: Path, passphrase: str) -> None:
    """Wraps the server's key, which is made at first use, under a new passphrase. Raises BadInput for a weak one."""
    check_strength(_as_meant(passphrase), "passphrase", ["recovery", "replica", "passphrase"])
    salt = secrets.token_bytes(16)
    wrapping_key = _key_from(passphrase, salt, SCRYPT_COST)
    with writing_in(database.parent), _alone(OwnFolder(database).path):  # two at once must not each make a key
        key = own_key(database)
        secret = key.secret if key else secrets.token_bytes(_KEY_BYTES)
        sealed = _seal(wrapping_key, secret, "key")
        wrapped = WrappedKey(SCRYPT_COST, salt, sealed, _crc32(SCRYPT_COST, salt, sealed))
        keep_key(database, ReplicaKey(secret, wrapped))


def unwrap(wrapped: WrappedKey, passphrase: str) -> ReplicaKey:
    """Gives the key, or raises WrongPassphrase."""
    try:
        secret = _unseal(_key_from(passphrase, wrapped.salt, wrapped.cost), wrapped.sealed, "key")
    except BrokenSeal:
        raise WrongPassphrase(
            "That is not this replica's recovery passphrase. Give the one that was set last."
        ) from None
    return ReplicaKey(secret, wrapped)


@contextmanager
def _alone(folder: Path) -> Iterator[None]:
    """Locks a folder. Unlike `alone_in`, it leaves the drafts there, which the running service may be writing."""
    folder.mkdir(mode=0o700, exist_ok=True)
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def _as_meant(passphrase: str) -> str:
    """Drops what differs between keyboards, and the spaces and line ends that come with a paste."""
    return unicodedata.normalize("NFKC", passphrase).strip()


def _key_from(passphrase: str, salt: bytes, cost: int) -> bytes:
    typed = _as_meant(passphrase).encode(errors="surrogateescape")
    return Scrypt(salt, _KEY_BYTES, n=cost, r=8, p=1).derive(typed)


def _crc32(cost: int, salt: bytes, sealed: bytes) -> int:
    return zlib.crc32(str(cost).encode() + salt + sealed)


def _seal(key: bytes, content: bytes, label: str) -> bytes:
    nonce = secrets.token_bytes(_NONCE_BYTES)
    return nonce + AESGCM(key).encrypt(nonce, content, label.encode())


def _unseal(key: bytes, sealed: bytes, label: str) -> bytes:
    try:
        return AESGCM(key).decrypt(sealed[:_NONCE_BYTES], sealed[_NONCE_BYTES:], label.encode())
    except (InvalidTag, ValueError):
        raise BrokenSeal(f"The replica's {label} is missing or damaged.") from None
