"""The venue's Ed25519 key, which signs bundles and checkpoints. Auditors hold the public half."""

from contextlib import suppress
from pathlib import Path

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from hardware.whole_files import write_whole
from service.basics.errors import BadInput


def public_key_path(path: Path) -> Path:
    return path.with_name(f"{path.name}.pub")


def signing_key(path: Path) -> Ed25519PrivateKey:
    """Loads the key. On first use it is made, private, with its public half beside it."""
    try:
        if not path.exists():
            _make_key(path)
        key = serialization.load_pem_private_key(path.read_bytes(), password=None)
        if not isinstance(key, Ed25519PrivateKey):
            raise BadInput(f"The signing key {path} is not an Ed25519 key.")
        if not public_key_path(path).exists():
            form = serialization.PublicFormat.SubjectPublicKeyInfo
            pem = key.public_key().public_bytes(serialization.Encoding.PEM, form)
            write_whole(public_key_path(path), pem, mode=0o644)
    except OSError as error:
        raise BadInput(f"Cannot use the signing key {path}: {error.strerror}") from error
    except (ValueError, TypeError, UnsupportedAlgorithm) as error:
        raise BadInput(f"The signing key {path} is not a PEM private key without a passphrase.") from error
    return key


def _make_key(path: Path) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    pem = Ed25519PrivateKey.generate().private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    with suppress(FileExistsError):  # another process got there first, and its key stands
        write_whole(path, pem, overwrite=False)
