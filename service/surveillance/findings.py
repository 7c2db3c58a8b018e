"""What the statistical detectors find. The fields are public, in `scan --json` and in the ledger's alerts."""

from typing import NamedTuple

from service.games.game import Json

ALARMS = (
    "knows_draw_card",
    "knows_dealer_hand",
    "knows_dealer_card",
    "knows_first_card",
    "weak_shuffle",
    "improbable_win",
    "dealer_favours_player",
    "staff_favours_player",
)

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
    involved: tuple[str, ...] = ()  # the staff whom it is about, who may not acknowledge it

    def as_json(self) -> Json:
        return {name: value for name, value in self._asdict().items() if name != "involved" or value}

    @property
    def subject(self) -> Subject:
        """Findings with the same subject are repeats."""
        return self.kind, self.table, self.player or self.seat


def described(player: str, seat: int) -> str:
    return f"Player {player} at seat {seat}" if player else f"The player at seat {seat}"
