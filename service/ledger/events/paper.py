"""Play that was kept on paper during an outage, and entered afterwards. These events are on the table's chain."""

from msgspec.structs import replace

from service.games.game import Event
from service.games.money import Money


class PaperCredited(Event, frozen=True, forbid_unknown_fields=True):
    """The round that follows came from paper, and had this dealer and these players when it was played."""

    type = "paper_credited"
    dealer: str
    players: dict[str, str]  # pseudonyms by seat


class PaperTotalsEntered(Event, frozen=True):
    """A supervisor entered the house's win over a period for which no hands were written down. It is in no round.

    Totals are corrected by a reversal and then the new totals, so a reader has only to add them all up. They are
    withdrawn by a reversal alone.
    """

    type = "paper_totals_entered"
    from_ms: int
    to_ms: int
    house_net: Money
    rounds: int | None  # None if they were not counted
    game: str
    mode: str
    dealer: str
    reason: str
    reversal: bool  # True where `house_net` and `rounds` are those of earlier totals, negated
    withdrawn: bool = False  # True in a reversal that no new totals follow

    @property
    def stands(self) -> bool:
        """Whether, as the latest for their period, these are totals at all. They may have been corrected to nothing."""
        return not self.reversal and bool(self.house_net or self.rounds)

    def reversed(self, reason: str, *, withdrawn: bool = False) -> "PaperTotalsEntered":
        """Gives the reversal that takes these totals back."""
        rounds = None if self.rounds is None else -self.rounds
        negated = replace(self, house_net=-self.house_net, rounds=rounds)
        return replace(negated, reason=reason, reversal=True, withdrawn=withdrawn)
