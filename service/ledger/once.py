"""Writes to the venue's chain that act once, however often their request is sent."""

from hashlib import sha256

import orjson

from service.basics.clock import MINUTE_MS, now_ms
from service.games.game import Refusal
from service.ledger.entry import VENUE, Entry
from service.ledger.ledger import Ledger, Receipt
from service.ledger.people import name_key

RETYPED_WITHIN_MS = 30 * MINUTE_MS
"""Somebody who missed a reply may reload the page and fill the form in again, which gives the request a new id. For
this long, the same thing is taken to be such a repeat."""


def unused_receipt(ledger: Ledger, request_id: str, *request: object) -> Receipt | None:
    """Gives the receipt to store with a write, or None if the write has been done already.

    Hold a lock from here until the receipt is stored. It keeps the request as a digest that could be guessed at, so
    leave passwords out of the request.
    """
    receipt = Receipt(request_id, sha256(orjson.dumps(request, option=orjson.OPT_SORT_KEYS)).digest()[:16])
    earlier = ledger.receipt(VENUE, request_id)
    if earlier not in (None, receipt):
        raise Refusal("id_reused", "That id was already used for a different request.")
    return None if earlier else receipt


def is_recent(entry: Entry) -> bool:
    """Whether an entry is so new that the same thing now would be a repeat of it."""
    return abs(now_ms() - entry.time_ms) < RETYPED_WITHIN_MS


def is_retyped(text: str, earlier: str | None) -> bool:
    """Whether some words are those that were typed before, apart from capitals and spacing."""
    return earlier is not None and name_key(text) == name_key(earlier)
