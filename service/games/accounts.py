"""A seat's account in a correction, for every game: what was due, what was paid, and how the difference is met."""

from typing import Annotated

from pydantic import Field, Strict

from service.games.game import Model, Refusal
from service.games.money import MOST, Amount, Money, to_cash
from service.games.shapes import Account

Net = Annotated[int, Strict(), Field(ge=-MOST, le=MOST)]


class Paid(Model):
    """What a supervisor says about the chips that moved at one seat."""

    seat: Annotated[int, Strict(), Field(ge=1)]
    paid: Net | None = None  # the player's net as chips really moved, where that is not what the record says
    written_off: Amount = 0  # the part of the difference that is neither repaid nor recovered


def account_of(said: Paid, *, was: Money, due: Money, on_record: Money) -> Account:
    paid = on_record if said.paid is None else said.paid
    short = due - paid
    if said.written_off > abs(short):
        raise Refusal("written_off", f"Seat {said.seat} is out by {to_cash(abs(short))}: no more can be written off.")
    met = abs(short) - said.written_off
    repaid = met if short > 0 else 0
    recovered = met - repaid
    return Account(
        seat=said.seat, was=was, due=due, paid=paid, repaid=repaid, recovered=recovered, written_off=said.written_off
    )


def ends_with(account: Account) -> Money:
    """Gives the player's net once the chips have moved."""
    return account["paid"] + account["repaid"] - account["recovered"]
