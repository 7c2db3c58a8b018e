"""Which rounds are still within the house's delay on unturned cards, whatever the clock has done meanwhile.

A round's age is the sum of the gaps between the closings since, less what may have been the clock's own doing. A step
forward that was noticed counts for nothing. A step back is set against a gap at least as long, before or after it,
which may have been the same error coming or going. Rounds are released in the order closed.
"""

from collections.abc import Iterator

from service.basics.clock import now_ms
from service.ledger.clock_steps import CLOCK_STEPPED
from service.ledger.closed import ROUND_CLOSED
from service.ledger.ledger import Ledger

_LOOK_FURTHER = 500  # closings past the delay, among which a step back would still be found


def first_secret(ledger: Ledger, delay_ms: int) -> int:
    """The id of the first closing that is still within the delay, or one past the ledger's end."""
    first = ledger.last_id() + 1
    age_ms = longest_ms = unmatched_ms = passed = 0
    for closing_id, gap_ms in _gaps(ledger, first) if delay_ms else ():
        if gap_ms >= 0:
            if gap_ms >= unmatched_ms:
                gap_ms, unmatched_ms = gap_ms - unmatched_ms, 0
            age_ms, longest_ms = age_ms + gap_ms, max(longest_ms, gap_ms)
        elif longest_ms >= -gap_ms:
            age_ms, longest_ms = age_ms + gap_ms, longest_ms + gap_ms
        else:
            unmatched_ms -= gap_ms
        if closing_id and age_ms < delay_ms:
            first, passed = closing_id, 0
        elif (passed := passed + 1) > _LOOK_FURTHER:
            break
    return first


def _gaps(ledger: Ledger, before: int) -> Iterator[tuple[int | None, int]]:
    """Newest first, the time from each closing to what came next. A step of the clock has no id here."""
    steps = list(ledger.entries(CLOCK_STEPPED, as_of=before))
    later_ms = now_ms()
    query = f"SELECT id, time_ms FROM events WHERE type = ? AND id < ? ORDER BY id DESC LIMIT {_LOOK_FURTHER}"
    while page := ledger.store.rows(query, [ROUND_CLOSED, before]):
        for before, time_ms in page:
            while steps and steps[-1].id > before:
                step = steps.pop().data
                yield None, later_ms - step["to_ms"]
                later_ms = min(step["from_ms"], step["to_ms"])
            yield before, later_ms - time_ms
            later_ms = time_ms
