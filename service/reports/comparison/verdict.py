"""Whether the trial's tables earn more in an open hour than those that they are compared with."""

from typing import Literal, NamedTuple

from service.reports.comparison.estimates import Estimate
from service.reports.comparison.groups import ComparedGroup, Comparison, Side

FEWEST_DAYS_TO_DECIDE = 14
_BEYOND_LUCK = 2  # margins: less would let luck choose the measure in one trial of twenty

Basis = Literal["expected", "win"]


class HeadToHead(NamedTuple):
    """The trial's win in an open hour, set against one other side's."""

    side: Side
    our_basis: Basis
    ours: Estimate
    their_basis: Basis
    theirs: Estimate
    is_understated: bool = False  # the side that is behind may be so only for the mistakes that nobody saw

    @property
    def lead(self) -> Estimate:
        return self.ours.less(self.theirs)

    @property
    def is_too_short(self) -> bool:
        return self.lead.days < FEWEST_DAYS_TO_DECIDE

    @property
    def sign(self) -> int:
        return 0 if self.is_too_short or self.is_understated else self.lead.sign

    @property
    def days_needed(self) -> float | None:
        """The days that each side needs, for a lead of this size to be told from none."""
        lead = self.lead
        return lead.days * (lead.margin / lead.value) ** 2 if lead.margin and lead.value else None


def _belies_expectation(group: ComparedGroup) -> bool:
    """Whether the win is too far from that expected, as with unseen mistakes or somebody beating the game."""
    expected = group.rate("expected")
    win = group.rate("win")
    gap = win.less(expected) if expected and win else None
    return bool(gap and gap.margin and abs(gap.value) > _BEYOND_LUCK * gap.margin)


def _contest(side: Side, ours: ComparedGroup, theirs: ComparedGroup) -> HeadToHead | None:
    """Compares two sides by expected win, which has no luck in it, wherever that is known and is borne out."""
    our_win = ours.rate("win")
    their_win = theirs.rate("win")
    expected = ours.rate("expected")
    if not our_win or not their_win:
        return None
    if not expected or _belies_expectation(ours) or _belies_expectation(theirs):
        return HeadToHead(side, "win", our_win, "win", their_win)
    theirs_expected = theirs.rate("expected")
    contest = HeadToHead(
        side, "expected", expected, "expected" if theirs_expected else "win", theirs_expected or their_win
    )
    behind, ahead, actual, to_beat = (
        (ours, theirs, our_win, contest.theirs) if contest.sign < 0 else (theirs, ours, their_win, contest.ours)
    )
    is_unfair = bool(contest.sign) and behind.has_unseen and not ahead.has_unseen
    # An actual win that is lower only within its margin would leave the finding to the toss of a coin.
    return contest._replace(is_understated=is_unfair and actual.less(to_beat).sign >= 0)


def contests(comparison: Comparison) -> list[HeadToHead]:
    sides: tuple[Side, ...] = ("before", "others")
    return [found for side in sides if (found := _contest(side, comparison.by_day["trial"], comparison.by_day[side]))]
