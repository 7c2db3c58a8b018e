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


def new_hash(password: str, name: str) -> str:
    """Hashes a new password for the login `name`. Raises BadInput if it is too short, too long or too common."""
    password = unicodedata.normalize("NFKC", password)
    if not SHORTEST <= len(password) <= LONGEST:
        raise BadInput(f"A password needs {SHORTEST} to {LONGEST} characters.")
    first_guesses = [name, *name.split(), "pitwatch", "dealer", "supervisor", "surveillance", "auditor"]
    if zxcvbn(password[:_JUDGED_CHARACTERS], first_guesses)["guesses"] < _FEWEST_GUESSES:
        raise BadInput("That password is too common, or too easy to guess. Three or four unrelated words will do.")
    with hashing:
        return generate_password_hash(password)


def matches(password: str, password_hash: str | None) -> bool:
    """Checks a password. With no hash it takes just as long, so that the time does not tell who works here."""
    return check_password_hash(password_hash or _nobodys_hash(), unicodedata.normalize("NFKC", password))


@cache
def _nobodys_hash() -> str:
    return generate_password_hash(secrets.token_hex())
