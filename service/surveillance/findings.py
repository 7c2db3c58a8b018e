"""What the statistical detectors find. The fields are public, in `scan --json` and in the ledger's alerts."""

from typing import NamedTuple

ALARMS = ("knows_draw_card", "knows_dealer_hand", "weak_shuffle", "improbable_win", "dealer_favours_player")

WORTH_WATCHING = "worth_watching"
"""No alarm, but a suggestion to ask for all of a seat's discards. It is outside the false-alarm budget."""

KINDS = (*ALARMS, WORTH_WATCHING)

Subject = tuple[str, str, str | int | None]


class Finding(NamedTuple):
    kind: str
    table: str
    round: int  # where the evidence sufficed
    player: str | None
    seat: int | None
    message: str
    evidence: str

    @property
    def subject(self) -> Subject:
        """Findings with the same subject are repeats."""
        return self.kind, self.table, self.player or self.seat
