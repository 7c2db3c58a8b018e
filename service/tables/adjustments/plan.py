"""What a planner is given, and what it gives back. Planning changes nothing."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from service.basics.currency import in_currency
from service.config.settings import TableConfig
from service.games.game import AnyGame, Context, Event, Json, Model
from service.games.money import Money
from service.games.shapes import Account, Fields, Record
from service.ledger.adjustments import Adjustment, SeatChange, Shown
from service.ledger.entry import Draft, Entry
from service.ledger.events.adjustments import AdjustmentKind
from service.ledger.ledger import Ledger
from service.tables.allowance import Allowance
from service.tables.commands import CommandContext
from service.tables.rounds import Round
from service.tables.rulings import Rulings

Part = TypeVar("Part", bound=Model)
SettleSheet = Callable[[Json], Json]
"""Has `paper_day.settle` answer, wherever it runs."""


class AdjustmentContext(NamedTuple):
    now: CommandContext
    table: str
    ledger: Ledger
    open: Sequence[Adjustment]
    rulings: Rulings
    config: TableConfig
    allowance: Allowance
    currency: str
    settle_sheet: SettleSheet

    def round_entries(self) -> list[Entry]:
        """Those of the round in play, as the table stood when this scene was made."""
        entries = self.ledger.round_entries(self.table, self.now.round.number)
        return [entry for entry in entries if entry.seq <= self.now.seq]


class AdjustmentPlan(NamedTuple):
    shown: Shown
    following: Round
    drafts: list[Draft]
    subject: str  # one adjustment at a time may be pending about it
    number: int | None = None  # of a round that gets its number only as it is stored
    notes: Sequence[str] = ()  # worth knowing, but no part of what is signed for


def split(model: type[Part], fields: Json) -> tuple[Part, Json]:
    """The fields that are the table's, and the rest."""
    own = model.model_validate({key: value for key, value in fields.items() if key in model.model_fields})
    return own, {key: value for key, value in fields.items() if key not in model.model_fields}


def decided(current: Round, kind: str, fields: Json, now_ms: int) -> list[Event]:
    """The events of one of the game's commands, given with a supervisor's authority."""
    game = current.game
    if refusal := game.check(current.state, kind, True):
        raise refusal
    return game.decide(current.state, game.commands[kind].model_validate(fields), Context(now_ms, supervised=True))


def shown_at(current: Round, kind: AdjustmentKind, reason: str, seats: list[SeatChange]) -> Shown:
    """An adjustment to the round in play."""
    return Shown(
        kind=kind,
        round=current.number,
        reason=reason,
        mode=current.terms["mode"],
        for_money=current.game.for_money(current.state),
        dealer=current.arrangements.on_duty,
        players=current.arrangements.players,
        sum=sum_of(seats),
        seats=seats,
        before=[],
        after=[],
        facts={},
    )


def changed(seat: int, was: Money, now: Money) -> SeatChange:
    """A change to the record that leaves no chips to move."""
    return SeatChange(seat=seat, was=was, now=now, move=0, written_off=0)


def settled(account: Account) -> SeatChange:
    move, written_off = account["repaid"] - account["recovered"], account["written_off"]
    return SeatChange(seat=account["seat"], was=account["was"], now=account["due"], move=move, written_off=written_off)


def sum_of(seats: list[SeatChange]) -> Money:
    """Gains and losses do not cancel, and a write-off counts as if it were paid."""
    return sum(max(abs(each["now"] - each["was"]), abs(each["move"]) + each["written_off"]) for each in seats)


def hands_of(game: AnyGame, record: Record, currency: str) -> list[Json]:
    concealed = game.conceal(record)
    seats: dict[object, Fields] = {seat["seat"]: seat for seat in concealed["seats"]}
    return [
        {
            "place": hand.place,
            "cards": [[card.card, card.note] for card in hand.cards],
            "text": in_currency(hand.text, currency),
            "wagers": [[label, amount] for name, label in game.wagers.items() if (amount := seat.get(name))],
            "net": hand.net,
        }
        for hand in game.hands(concealed)
        for seat in [seats.get(hand.place, {})]
    ]
