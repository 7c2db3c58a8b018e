"""A new chip count, and whether it may be entered."""

from typing import Annotated, Self

from pydantic import AfterValidator, Field, Strict, StringConstraints, model_validator

from service.basics.formatting import duration
from service.games.game import Model, Refusal
from service.games.money import MOST, to_cash
from service.journal.counts import ChipCount
from service.journal.sessions import ChipSession
from service.ledger.events.chips import CountKind
from service.ledger.once import RETYPED_WITHIN_MS
from service.supervision.slips import slip_key

_ONCE_A_SESSION = ("opener", "closer", "drop")


def _blank_unless_a_number(slip: str) -> str:
    """Takes a dash or the like to mean that there is no slip."""
    return slip if slip_key(slip) else ""


Denomination = Annotated[int, Strict(), Field(ge=1, le=MOST)]
HowMany = Annotated[int, Strict(), Field(ge=0, le=1_000_000)]
Slip = Annotated[str, StringConstraints(strip_whitespace=True, max_length=40), AfterValidator(_blank_unless_a_number)]


class NewCount(Model):
    """A count of chips as a supervisor enters it. `ChipsCounted` describes the fields."""

    kind: CountKind
    session: Annotated[int, Strict(), Field(gt=0, lt=2**53)] | None = None  # none for a new opener
    chips: Annotated[list[tuple[Denomination, HowMany]], Field(max_length=40)]
    replaces: Annotated[int, Strict()] | None = None
    reason: Annotated[str, StringConstraints(strip_whitespace=True, max_length=500)] = ""
    slip: Slip = ""
    counted_at_ms: Annotated[int, Strict(), Field(gt=0, lt=2**53)] | None = None  # now, if left out

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        amount = sum(value * number for value, number in self.chips)
        if amount > MOST:
            raise ValueError("the chips add up to more than a table could hold")
        if len({value for value, _ in self.chips}) < len(self.chips):
            raise ValueError("a denomination is given twice")
        if not self.reason and (self.replaces or self.kind in ("paid_out", "taken_in")):
            raise ValueError("a correction, and chips paid out or taken in, need a reason")
        if not self.chips:
            raise ValueError("nothing was counted. If there is nothing to count, write 0")
        if not (amount or self.replaces or self.kind in _ONCE_A_SESSION):
            raise ValueError("no chips are given")
        return self

    @property
    def opens_session(self) -> bool:
        return self.kind == "opener" and self.session is None and not self.replaces

    def sorted_chips(self) -> list[list[int]]:
        """Gives the chips as they are stored: by denomination, without those of which there are none."""
        return sorted([value, number] for value, number in self.chips if number)


def require_between_rounds(count: NewCount, between_rounds: bool) -> None:
    is_of_the_tray_now = count.kind in ("opener", "closer") and not count.replaces and not count.counted_at_ms
    if is_of_the_tray_now and not between_rounds:
        raise Refusal("round_in_play", "Count the tray between rounds: finish or void this one first.")


def require_room_for_session(opener: NewCount, sessions: list[ChipSession]) -> None:
    """Refuses an opener unless the table had no session at its time. It may come before or between others."""
    at_ms = opener.counted_at_ms
    earlier = [session for session in sessions if not at_ms or session.opening.time_ms <= at_ms]
    if not earlier:
        return
    if earlier[-1].closing is None:
        raise Refusal("tray_open", "This table already has an opener. Enter its closer first.")
    if at_ms and (at_ms < earlier[-1].ends_ms or at_ms == earlier[-1].opening.time_ms):
        advice = "If that session ended earlier, correct the time of its closer first."
        raise Refusal("out_of_order", f"Another session was open at that time. {advice}")


def require_in_order(count: NewCount, session: ChipSession, sessions: list[ChipSession]) -> None:
    """Refuses a count that cannot come next in its session: an opener, then any slips, a closer, and the drop."""
    if count.replaces:
        if not any(each.id == count.replaces and each.kind == count.kind for each in session.standing):
            raise Refusal("not_standing", "That count is not in this session, or has been corrected already.")
    elif count.kind in _ONCE_A_SESSION and any(each.kind == count.kind for each in session.counts):
        raise Refusal("counted_already", f"This session has its {count.kind} already. Correct that one instead.")
    elif count.kind == "drop" and session.closing is None:
        raise Refusal("tray_open", "The drop is counted after the closer.")
    elif count.kind != "drop" and session.closing and not count.reason:
        raise Refusal("tray_closed", "This session is closed. Give a reason to add a slip that was left out.")
    elif session.closing is None and session.next_opening and not count.counted_at_ms:
        raise Refusal("needs_time", "A later session has begun since this one. Give the time of this count.")
    if count.counted_at_ms:
        _require_in_time(count.counted_at_ms, *_counts_around(count.kind, session, sessions))


def _require_in_time(at_ms: int, previous: ChipCount | None, following: ChipCount | None) -> None:
    if previous and at_ms < previous.time_ms:
        raise Refusal("out_of_order", f"That time is before the {previous.kind} that comes ahead of this count.")
    if following and at_ms > following.time_ms:
        raise Refusal("out_of_order", f"That time is after the {following.kind} that follows this count.")


def _counts_around(
    kind: CountKind, session: ChipSession, sessions: list[ChipSession]
) -> tuple[ChipCount | None, ChipCount | None]:
    """Gives the count that must come before one of this kind in a session, and the count that must come after it."""
    match kind:
        case "opener":
            earlier = sessions[: sessions.index(session)]
            if not earlier:
                return None, session.end
            return earlier[-1].closing or earlier[-1].opening, session.end
        case "closer":
            return session.opening, session.next_opening
        case "drop":
            return session.closing, None
        case _:
            return session.opening, session.end


def require_new(count: NewCount, session: ChipSession, now_ms: int) -> None:
    """Refuses a count that is like one on record, as when somebody who missed the reply enters it again."""
    for other in session.standing:
        if other.kind != count.kind or other.chips != count.sorted_chips():
            continue
        if count.replaces:
            same_time = count.counted_at_ms in (None, other.time_ms)
            if other.id == count.replaces and other.replaces and other.slip == count.slip and same_time:
                raise Refusal("repeated", f"This correction is on record already: {_as_entered(other, now_ms)}.")
        elif not count.slip and abs((count.counted_at_ms or now_ms) - other.time_ms) < RETYPED_WITHIN_MS:
            advice = "If this is another, give its slip number."
            raise Refusal("repeated", f"The same is on record already: {_as_entered(other, now_ms)}. {advice}")


def require_unused_slip(count: NewCount, table: str, same_number: list[ChipCount], now_ms: int) -> None:
    """Refuses a slip number that another count has. One that was cancelled has given its number up."""
    taken = [other for other in same_number if other.amount or other.kind in _ONCE_A_SESSION]
    is_cancellation = not count.sorted_chips() and count.kind not in _ONCE_A_SESSION
    if is_cancellation or any(other.id == count.replaces for other in taken):
        return
    for other in taken:
        # At a change of shift one count is both the closer and the next opener, on two copies of one slip.
        if {count.kind, other.kind} == {"opener", "closer"} and other.table == table:
            continue
        advice = "If this is from another book of slips, give the book's letter too."
        entered = _as_entered(other, now_ms)
        raise Refusal("repeated", f"Slip {other.slip} is on record already, at {other.table}: {entered}. {advice}")


def _as_entered(count: ChipCount, now_ms: int) -> str:
    ago = duration(max(now_ms - (count.entered_ms or count.time_ms), 0))
    return f"{count.kind.replace('_', ' ')} of {to_cash(count.amount)}, entered {ago} ago by {count.by}"
