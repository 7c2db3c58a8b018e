"""Knows a paper round again when it is brought a second time.

It is the same round if its hands are those of a round on record, as entered or as corrected, and its time fits. A
spreadsheet may have dropped or rounded the seconds. Each round on record stands for one written round at most, so two
rounds that look alike stay two.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from service.basics.clock import MINUTE_MS
from service.games.cards import UNKNOWN
from service.games.common_events import PaperRoundEntered
from service.games.shapes import Fields
from service.ledger.closed import ClosedRound
from service.ledger.events.rounds import RoundCorrected
from service.ledger.ledger import Ledger
from service.ledger.paper import paper_rounds

_SECOND_MS = 1000
_SHORTEST_ROUND_MS = 10 * _SECOND_MS


class RoundMatch(NamedTuple):
    """What is on record for one written round. At most one round's number is given."""

    same: int | None = None
    differing: int | None = None  # seems to be this round, but has other hands
    is_void: bool = False  # whether the same round has been voided


def match_rounds(ledger: Ledger, table: str, mode: str, written: Sequence[PaperRoundEntered]) -> list[RoundMatch]:
    """Gives a match for each written round, in the order given."""
    times = [each.played_at_ms for each in written]
    around = paper_rounds(ledger, table, mode, min(times) - MINUTE_MS, max(times) + MINUTE_MS)
    unclaimed = sorted(around, key=_time_of)
    matches = [RoundMatch()] * len(written)

    # Exact times go first. Then each round takes the earliest that fits, which leaves the most for those after it.
    for fits in (_is_exactly, _is_same_round):
        for place in sorted(range(len(written)), key=times.__getitem__):
            if matches[place].same:
                continue
            for position in _positions_near(unclaimed, times[place]):
                if fits(written[place], unclaimed[position]):
                    same = unclaimed.pop(position)
                    matches[place] = RoundMatch(same=same.number, is_void=same.record["status"] == "void")
                    break

    for place, each in enumerate(written):
        if not matches[place].same:
            near = (unclaimed[position] for position in _positions_near(unclaimed, each.played_at_ms))
            differing = next((closed.number for closed in near if _clashes(each, closed)), None)
            matches[place] = RoundMatch(differing=differing)
    return matches


def is_same_play(written: PaperRoundEntered, closed: ClosedRound, *, has_its_number: bool) -> bool:
    """Whether a round that the table recorded at another time is the written one, and still counts."""
    if closed.record["status"] == "void":
        return False
    return (has_its_number or _has_its_deal(written, closed)) and _has_its_hands(written, closed)


def is_same_moment(one_ms: int, other_ms: int) -> bool:
    """Whether two times can be one round's."""
    if abs(one_ms - other_ms) < _SHORTEST_ROUND_MS:
        return True
    return _is_minute_of(one_ms, other_ms) or _is_minute_of(other_ms, one_ms)


def _is_minute_of(minute_ms: int, time_ms: int) -> bool:
    """Whether `minute_ms` is what a time becomes when its seconds are dropped or rounded."""
    return minute_ms % MINUTE_MS == 0 and -MINUTE_MS // 2 <= time_ms - minute_ms < MINUTE_MS


def _time_of(closed: ClosedRound) -> int:
    return closed.played_ms


def _positions_near(by_time: list[ClosedRound], time_ms: int) -> range:
    """Gives the positions of the rounds that are less than a minute from a time."""
    first = bisect_left(by_time, time_ms - MINUTE_MS + 1, key=_time_of)
    return range(first, bisect_left(by_time, time_ms + MINUTE_MS, key=_time_of))


def _is_exactly(written: PaperRoundEntered, closed: ClosedRound) -> bool:
    return written.played_at_ms == closed.played_ms and _has_its_hands(written, closed)


def _is_same_round(written: PaperRoundEntered, closed: ClosedRound) -> bool:
    fits = is_same_moment(written.played_at_ms, closed.played_ms) or _has_its_deal(written, closed)
    return fits and _has_its_hands(written, closed)


def _clashes(written: PaperRoundEntered, closed: ClosedRound) -> bool:
    """Whether a round with other hands has the written one's time or deal. A void round is in nothing's way."""
    if closed.record["status"] == "void":
        return False
    one_ms, other_ms = sorted((written.played_at_ms, closed.played_ms))
    has_lost_its_end = one_ms in (other_ms, other_ms - other_ms % _SECOND_MS, other_ms - other_ms % MINUTE_MS)
    return has_lost_its_end or _has_its_deal(written, closed)


def _has_its_deal(written: PaperRoundEntered, closed: ClosedRound) -> bool:
    """Whether a round had the same dealer's cards, which do not come twice in a minute."""
    cards = written.dealer_cards
    return bool(cards) and any(sorted(cards or ()) == sorted(each["dealer_cards"]) for each in _versions(closed))


def _has_its_hands(written: PaperRoundEntered, closed: ClosedRound) -> bool:
    return any(_says_the_same(written, record) for record in _versions(closed))


def _versions(closed: ClosedRound) -> Iterator[Fields]:
    yield closed.first_record
    for entry in closed.corrections:
        yield entry.read(RoundCorrected).record


def _says_the_same(written: PaperRoundEntered, record: Fields) -> bool:
    """Whether a record has the written hands. Either may leave out cards that the other gives."""
    on_record = {seat["seat"]: seat for seat in record["seats"] if seat["outcome"] != "void"}
    if on_record.keys() != {hand["seat"] for hand in written.seats}:
        return False
    pairs = [(written.dealer_cards, record["dealer_cards"])]
    for hand in written.seats:
        pairs += [(value, on_record[hand["seat"]].get(name)) for name, value in hand.items()]
    return all(_agree(one, other) for one, other in pairs)


def _agree(one: object, other: object) -> bool:
    if one in (None, UNKNOWN) or other in (None, UNKNOWN):
        return True
    if isinstance(one, list) and isinstance(other, list):  # cards, which may be in any order
        return UNKNOWN in one or UNKNOWN in other or sorted(one) == sorted(other)
    return one == other
