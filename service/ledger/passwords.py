"""Which passwords are accepted, and how they are hashed and checked."""

import secrets
import threading
import unicodedata
from functools import cache

from werkzeug.security import check_password_hash, generate_password_hash
from zxcvbn import zxcvbn

from service.basics.errors import BadInput

SHORTEST = 8
LONGEST = 200
_FEWEST_GUESSES = 10**6  # two years of guessing, at the pace that the lockout allows
_JUDGED_CHARACTERS = 40  # judging takes longer than its square, and a longer password is no weaker than its start

# Each hash takes 32 MB and most of a core, so a change of shift must not run them all at once.
hashing = threading.Lock()


class WeakSecret(BadInput):
    """A password or a passphrase that is refused."""


def new_hash(password: str, name: str) -> str:
    """Hashes a new password for the login `name`. Raises BadInput if it is too short, too long or too common."""
    password = unicodedata.normalize("NFKC", password)
    check_strength(password, "password", [name, *name.split()])
    with hashing:
        return generate_password_hash(password)


def check_strength(secret: str, called: str, obvious_words: list[str]) -> None:
    """Raises WeakSecret if a password or a passphrase is too short, too long or too easy to guess."""
    if not SHORTEST <= len(secret) <= LONGEST:
        raise WeakSecret(f"A {called} needs {SHORTEST} to {LONGEST} characters.")
    first_guesses = [*obvious_words, "pitwatch", "dealer", "supervisor", "surveillance", "auditor"]
    if zxcvbn(secret[:_JUDGED_CHARACTERS], first_guesses)["guesses"] < _FEWEST_GUESSES:
        raise WeakSecret(f"That {called} is too common, or too easy to guess. Three or four unrelated words will do.")


def matches(password: str, password_hash: str | None) -> bool:
    """Checks a password. With no hash it takes just as long, so that the time does not tell who works here."""
    return check_password_hash(password_hash or _nobodys_hash(), unicodedata.normalize("NFKC", password))


@cache
def _nobodys_hash() -> str:
    return generate_password_hash(secrets.token_hex())
