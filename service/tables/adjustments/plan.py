"""What a planner gives back, and the helpers that planners share. Planning changes nothing."""

from collections.abc import Sequence
from typing import NamedTuple

from service.basics.currency import in_currency
from service.games.game import AnyGame, Context, Event, Json
from service.games.money import Money
from service.games.shapes import Account, Fields, Record
from service.ledger.adjustments import Adjustment
from service.ledger.entry import Draft
from service.ledger.events.adjustments import AdjustmentKind, AdjustmentSummary, SeatAdjustment
from service.ledger.events.rounds import RoundClosed
from service.tables.rounds import Round


class AdjustmentPlan(NamedTuple):
    """An adjustment worked out in full: what to show for it, and what to store if it is made."""

    shown: AdjustmentSummary
    following: Round
    drafts: list[Draft]
    subject: str  # only one adjustment with this subject may be pending
    number: int | None = None  # of a round that gets its number only as it is stored
    notes: Sequence[str] = ()  # worth knowing, but no part of what is signed for
    reopens: Sequence[Adjustment] = ()  # earlier ones whose ticks it undoes
    parts: Sequence[AdjustmentSummary] = ()  # made with it, each to list the chips of one of its rounds
    is_sum_unknown: bool = False  # whether it may come to more than `shown` says, and so to more than any threshold


def supervised_events(current: Round, kind: str, fields: Json, now_ms: int) -> list[Event]:
    """Gives the events of one of the game's commands, given with a supervisor's authority."""
    game = current.game
    if refusal := game.check(current.state, kind, True):
        raise refusal
    command = game.commands[kind].model_validate(fields)
    return game.decide(current.state, command, Context(now_ms, supervised=True))


def closing_in(drafts: Sequence[Draft]) -> RoundClosed:
    """Gives the event that closes a round, from among the drafts that end it."""
    closing = next(draft for draft in drafts if draft.type == RoundClosed.type)
    return closing.read(RoundClosed)


def summary_in_play(
    current: Round,
    kind: AdjustmentKind,
    reason: str,
    seats: list[SeatAdjustment],
    *,
    total: Money,
    facts: Json,
) -> AdjustmentSummary:
    """Gives what is shown for an adjustment to the round in play."""
    return AdjustmentSummary(
        kind=kind,
        round=current.number,
        reason=reason,
        mode=current.terms["mode"],
        for_money=current.game.for_money(current.state),
        dealer=current.arrangements.on_duty,
        players=current.players,
        sum=total,
        seats=seats,
        before=[],
        after=[],
        facts=facts,
    )


def changed(seat: int, was: Money, now: Money) -> SeatAdjustment:
    """Gives a change to a seat's record that leaves no chips to move."""
    return SeatAdjustment(seat, was, now, move=0, written_off=0)


def settled(account: Account) -> SeatAdjustment:
    """Gives the change that a correction's account of a seat comes to."""
    return SeatAdjustment(
        seat=account["seat"],
        was=account["was"],
        now=account["due"],
        move=account["repaid"] - account["recovered"],
        written_off=account["written_off"],
    )


def size_of(change: SeatAdjustment) -> Money:
    """Gives what a seat's change counts for: a loss counts as a gain does, and a write-off as if it were paid."""
    return max(abs(change.now - change.was), abs(change.move) + change.written_off)


def hands_of(game: AnyGame, record: Record, currency: str) -> list[Json]:
    """Gives a round's hands for display, without the cards that were never turned over."""
    concealed = game.conceal(record)
    seats: dict[object, Fields] = {seat["seat"]: seat for seat in concealed["seats"]}
    hands = []
    for hand in game.hands(concealed):
        seat = seats.get(hand.place, {})
        hands.append(
            {
                "place": hand.place,
                "cards": [[card.card, card.note] for card in hand.cards],
                "text": in_currency(hand.text, currency),
                "wagers": [[label, seat.get(name)] for name, label in game.wagers.items() if seat.get(name)],
                "net": hand.net,
            }
        )
    return hands
