"""Counts of a table's chips. They are on the venue's chain."""

from typing import Literal

from service.games.game import Event

CountKind = Literal["opener", "fill", "credit", "paid_out", "taken_in", "closer", "drop"]


class ChipsCounted(Event, frozen=True):
    """Two people counted a table's tray or its drop, or chips that went into or out of the tray."""

    type = "chips_counted"
    kind: CountKind
    session: int | None  # the id of the opener's entry, or None if this opens a session
    chips: list[list[int]]  # each a denomination in minor units, and how many
    replaces: int | None  # the id of the count that this one corrects
    reason: str
    table: str
    confirmed_by: str  # the second person
    mode: str  # live or simulated
    next_round: int  # the table's first round that was not yet over
    slip: str = ""  # the number on its paper
    counted_at_ms: int | None = None  # only for a count that was entered later than it was made


class TraysChecked(Event, frozen=True):
    """The service has raised every alert about a tray that is due so far. A start carries on from here."""

    type = "trays_checked"
    through: int  # the id of the last entry that was taken into account
    covers_history: bool = False  # whether differences from before the first of these checks were looked for too
