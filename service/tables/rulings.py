"""What a supervisor's word does to the round in play, such as a dead hand, a changed wager or dealing it themselves.

What that is worth may show only at the showdown. So a ruling notes the result that each seat had before it, and the
difference is counted against the supervisor's allowance as soon as it is known. If the allowance does not cover it,
the round is not paid until another supervisor approves.

A seat whose result was not yet known is taken to have been losing its stakes.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from service.games.game import Event, Untyped
from service.games.money import Money
from service.games.shapes import View
from service.ledger.entry import Entry
from service.ledger.events.table import RulingCounted, RulingNoted
from service.tables.allowance import AllowanceCharge
from service.tables.rounds import Round, replay_steps


class Rulings(NamedTuple):
    """Those of one round, added together."""

    people: frozenset[str] = frozenset()  # who made them
    before: Mapping[str, Money] = {}  # by seat, its net before the first ruling that could change it
    counted: Money = 0

    def after(self, entry: Entry) -> "Rulings":
        data = entry.data
        if entry.type == RulingNoted.type:
            return Rulings(self.people.union(data["people"]), {**data["before"], **self.before}, self.counted)
        return self._replace(counted=self.counted + data["sum"])

    def note_events(
        self, current: Round, entries: Callable[[], Sequence[Entry]], seat: object, people: frozenset[str]
    ) -> list[Event]:
        """The event that notes a ruling on one `seat` or on none, unless these people and seats are noted already."""
        game = current.game
        # One seat's hand decides the others' results between players, and where a hold lets cards be assigned again.
        moves_cards = game.view(current.state)["hold"] and any(map(_shows_cards, replay_steps(entries())))
        is_one_seat = isinstance(seat, int) and game.banked and not moves_cards
        seats = [str(seat)] if is_one_seat else [str(number) for number in range(1, game.seats + 1)]
        if people <= self.people and self.before.keys() >= set(seats):
            return []
        nets = results_so_far(entries())
        return [
            Untyped(RulingNoted.type, {"people": sorted(people), "before": {each: nets.get(each, 0) for each in seats}})
        ]

    def changed_nets(self, current: Round, view: View) -> dict[str, Money]:
        """By seat, each net that is known to differ from what it was before, and that nobody has approved."""
        is_undone = current.game.is_idle(current.state)
        on_felt = {str(seat["seat"]): 0 if is_undone else seat["net"] for seat in view["seats"]}
        nets = {seat: on_felt.get(seat, 0) for seat in self.before}  # a seat that was removed nets nothing
        approved = current.arrangements.approved
        return {
            seat: net
            for seat, net in nets.items()
            if net is not None and net not in (self.before[seat], approved.get(seat))
        }

    def uncounted(self, current: Round, view: View) -> AllowanceCharge:
        """What the rulings have moved beyond what has been counted or approved."""
        moved = sum(abs(net - self.before[seat]) for seat, net in self.changed_nets(current, view).items())
        for_money = current.game.for_money(current.state)
        return AllowanceCharge(self.people, max(0, moved - self.counted), current.terms["mode"], for_money)


def counted_event(movement: AllowanceCharge) -> Event:
    """The event that counts a movement against the allowance of those behind it."""
    return Untyped(RulingCounted.type, movement._asdict() | {"people": sorted(movement.people)})


def _shows_cards(step: Round) -> bool:
    return step.game.cards_face_up(step.state)


def results_so_far(entries: Sequence[Entry]) -> dict[str, Money]:
    """By seat, its net as last shown, since a hold or an undo hides it. With none shown, the loss of its stakes."""
    views = [step.game.view(step.state) for step in replay_steps(entries)]
    shown = {seat["seat"]: seat["net"] for view in views for seat in view["seats"] if seat["net"] is not None}
    return {str(seat["seat"]): shown.get(seat["seat"], -seat["staked"]) for seat in views[-1]["seats"]}
