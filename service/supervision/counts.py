"""A new chip count, and whether it may be entered."""

from typing import Annotated, Self

from pydantic import Field, Strict, StringConstraints, model_validator

from service.basics.clock import MINUTE_MS
from service.basics.formatting import duration
from service.games.game import Model, Refusal
from service.games.money import MOST, to_cash
from service.journal.counts import ChipCount
from service.journal.sessions import ChipSession
from service.ledger.events.chips import CountKind

_ONCE_A_SESSION = ("opener", "closer", "drop")
_SAME_SLIP_WITHIN_MS = 30 * MINUTE_MS

Denomination = Annotated[int, Strict(), Field(ge=1, le=MOST)]
HowMany = Annotated[int, Strict(), Field(ge=0, le=1_000_000)]


class NewCount(Model):
    """A count of chips as a supervisor enters it. `ChipsCounted` describes the fields."""

    kind: CountKind
    session: Annotated[int, Strict()] | None = None  # none for a new opener
    chips: Annotated[list[tuple[Denomination, HowMany]], Field(max_length=40)]
    replaces: Annotated[int, Strict()] | None = None
    reason: Annotated[str, StringConstraints(strip_whitespace=True, max_length=500)] = ""
    slip: Annotated[str, StringConstraints(strip_whitespace=True, max_length=40)] = ""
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

    def sorted_chips(self) -> list[list[int]]:
        """Gives the chips as they are stored: by denomination, without those of which there are none."""
        return sorted([value, number] for value, number in self.chips if number)


def require_in_order(count: NewCount, sessions: list[ChipSession], between_rounds: bool) -> None:
    """Refuses a count that cannot come next: an opener, then any slips, a closer, and the drop."""
    is_of_the_tray_now = count.kind in ("opener", "closer") and not count.replaces and not count.counted_at_ms
    if is_of_the_tray_now and not between_rounds:
        raise Refusal("round_in_play", "Count the tray between rounds: finish or void this one first.")
    if count.kind == "opener" and count.session is None and not count.replaces:
        if sessions and sessions[0].closing is None:
            raise Refusal("tray_open", "This table already has an opener. Enter its closer first.")
        return
    session = next((each for each in sessions if each.id == count.session), None)
    if not session:
        raise Refusal("no_session", "This table has no such session. A session begins with an opener.")
    if count.replaces:
        if not any(each.id == count.replaces and each.kind == count.kind for each in session.standing):
            raise Refusal("not_standing", "That count is not in this session, or has been corrected already.")
    elif count.kind in _ONCE_A_SESSION and any(each.kind == count.kind for each in session.counts):
        raise Refusal("counted_already", f"This session has its {count.kind} already. Correct that one instead.")
    elif count.kind == "drop" and session.closing is None:
        raise Refusal("tray_open", "The drop is counted after the closer.")
    elif count.kind != "drop" and session.closing and not count.reason:
        raise Refusal("tray_closed", "This session is closed. Give a reason to add a slip that was left out.")


def require_in_time(count: NewCount, at_ms: int, sessions: list[ChipSession]) -> None:
    """Refuses a time that is outside the count's session, or makes two sessions overlap. They come newest first."""
    previous, following = _counts_around(count, sessions)
    if previous and at_ms < previous.time_ms:
        raise Refusal("out_of_order", f"That time is before the {previous.kind} that comes ahead of this count.")
    if following and at_ms > following.time_ms:
        raise Refusal("out_of_order", f"That time is after the {following.kind} that follows this count.")


def _counts_around(count: NewCount, sessions: list[ChipSession]) -> tuple[ChipCount | None, ChipCount | None]:
    """Gives the count that must come before this one, and the count that must come after it."""
    if count.session is None:  # it opens a new session
        return (sessions[0].closing if sessions else None), None
    index = [session.id for session in sessions].index(count.session)
    own = sessions[index]
    older_closing = sessions[index + 1].closing if index + 1 < len(sessions) else None
    newer_opening = sessions[index - 1].opening if index > 0 else None
    match count.kind:
        case "opener":
            return older_closing, own.closing
        case "closer":
            return own.opening, newer_opening
        case "drop":
            return own.closing, None
        case _:
            return own.opening, own.closing


def require_new(count: NewCount, sessions: list[ChipSession], now_ms: int) -> None:
    """Refuses a slip that is on record already. Somebody who missed the reply would enter it again."""
    chips = count.sorted_chips()
    for session in sessions:
        for other in session.standing:
            if other.kind != count.kind or other.id == count.replaces or not other.amount:
                continue
            kind = other.kind.replace("_", " ")
            entered_ms = other.entered_ms or other.time_ms
            ago = duration(max(now_ms - entered_ms, 0))
            entered = f"{to_cash(other.amount)}, entered {ago} ago by {other.by}"
            if count.slip and count.slip.casefold() == other.slip.casefold():
                raise Refusal("repeated", f"Slip {other.slip} is on record already: {entered}.")
            about_then = abs((count.counted_at_ms or now_ms) - other.time_ms) < _SAME_SLIP_WITHIN_MS
            is_alike = session.id == count.session and other.chips == chips and about_then
            if is_alike and not (count.slip or count.replaces or count.kind in _ONCE_A_SESSION):
                advice = "If this is another, give its slip number."
                raise Refusal("repeated", f"The same {kind} is on record already: {entered}. {advice}")
