"""What the statistical detectors find. The fields are public, in `scan --json` and in the ledger's alerts."""

from typing import NamedTuple

from service.games.alerts import AlertKind
from service.games.game import Json

RepeatKey = tuple[AlertKind, str | None, str | int | None]


class Finding(NamedTuple):
    kind: AlertKind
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
    def repeat_key(self) -> RepeatKey:
        """What a finding shares with its repeats."""
        return self.kind, self.table, self.player or self.seat


def described(player: str, seat: int) -> str:
    """Names a player, to begin a finding's message."""
    return f"Player {player} at seat {seat}" if player else f"The player at seat {seat}"
