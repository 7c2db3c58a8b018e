"""The fields that a table takes off a game's command, before it hands the rest to the game."""

from typing import Annotated, TypeVar

from pydantic import Field, StrictBool, StringConstraints

from service.games.accounts import Net, Paid
from service.games.game import Json, Model
from service.tables.commands import PreviewName, Pseudonym, RoundNumber, ShortText, TimeMs

SeatKey = Annotated[str, StringConstraints(pattern=r"^[1-9]$")]
FieldsT = TypeVar("FieldsT", bound=Model)


class PreviewField(Model):
    """The field by which any adjustment names the preview that it confirms."""

    preview: PreviewName | None = None


class VoidFields(Model):
    """The further field of `void`: nets that were paid but not ticked off, and what cannot be undone."""

    seats: tuple[Paid, ...] = ()


class CorrectionFields(Model):
    """The further fields of `correct`."""

    target_round: RoundNumber
    players: dict[SeatKey, Pseudonym] = Field(default_factory=dict)  # who really played; empty for nobody known


class PaperRoundFields(Model):
    """The further fields of `enter_paper_round`. What is left out is taken from the record of that time."""

    played_at_ms: TimeMs
    dealer: ShortText | None = None
    players: dict[SeatKey, Pseudonym] = Field(default_factory=dict)


class SheetRowFields(Model):
    """The further fields of each round of `enter_paper_rounds`."""

    where: ShortText = ""  # such as its row, for refusals
    exported: StrictBool = False  # if so, its time is when it was finished, and it may be on record
    number: RoundNumber | None = None  # that an exported round had at its table
    nets: dict[SeatKey, Net] = Field(default_factory=dict)  # as written; they must be what was due
    paid: dict[SeatKey, Net] = Field(default_factory=dict)  # where that differs; the difference is written off
    still_to_move: dict[SeatKey, Net] = Field(default_factory=dict)  # the part of that which an export had listed


def split(model: type[FieldsT], fields: Json) -> tuple[FieldsT, Json]:
    """Gives the fields that are the model's, checked, and then the rest."""
    taken = {name: value for name, value in fields.items() if name in model.model_fields}
    rest = {name: value for name, value in fields.items() if name not in model.model_fields}
    return model.model_validate(taken), rest
