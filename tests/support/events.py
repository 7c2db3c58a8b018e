"""Events as they come back from the ledger."""

from service.ledger.stored_events import from_stored, to_stored


def read_back(event, *, sealed=True):
    """Stores an event and reads it again. Without what was `sealed`, it is as `verify` has it."""
    stored = to_stored(event)
    return from_stored(stored if sealed else stored._replace(sealed=None))
