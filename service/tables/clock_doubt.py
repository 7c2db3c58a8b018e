"""Whether a time has really come, for what cannot be undone if the server's clock turns out to be wrong."""

from service.ledger.alerts import ACKNOWLEDGED
from service.ledger.clock_steps import CLOCK_STEPPED
from service.ledger.ledger import Ledger


def was_jumped_past(ledger: Ledger, time_ms: int) -> bool:
    """Whether the clock last passed this time in a jump, and nobody has answered the alert about that."""
    for step in reversed(list(ledger.entries(CLOCK_STEPPED))):
        from_ms, to_ms = step.data["from_ms"], step.data["to_ms"]
        if to_ms < time_ms <= from_ms:
            return False
        if from_ms < time_ms <= to_ms:
            answers = (entry.data for entry in ledger.entries(ACKNOWLEDGED, after=step.id))
            return not any(answer["kind"] == "clock_step" and answer["through"] > step.id for answer in answers)
    return False
