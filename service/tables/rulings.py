"""What a supervisor's word does to the round in play, such as a dead hand, a changed wager or cards that they type in.

What that is worth may show only at the showdown. So a ruling notes the result that each seat had before it, and the
difference is counted against the supervisor's allowance as soon as it is known. If the allowance does not cover it,
the round is not paid until another supervisor approves.

A seat whose result was not yet known is taken to have been losing its stakes, so the count is never too small.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from service.games.game import Event, Json
from service.games.money import Money
from service.games.shapes import View
from service.ledger.entry import Entry
from service.tables.allowance import Movement
from service.tables.arrangements import RULING_COUNTED, RULING_NOTED
from service.tables.rounds import Round, replay_steps


class Rulings(NamedTuple):
    """Those of one round, added together."""

    people: frozenset[str] = frozenset()  # who made them
    before: Mapping[str, Money] = {}  # by seat, its net before the first ruling that could change it
    counted: Money = 0

    def after(self, entry: Entry) -> "Rulings":
        data = entry.data
        if entry.type == RULING_NOTED:
            return Rulings(self.people.union(data["people"]), {**data["before"], **self.before}, self.counted)
        return self._replace(counted=self.counted + data["sum"])

    def noting(self, entries: Sequence[Entry], fields: Json, people: frozenset[str]) -> list[Event]:
        """The note that goes with a supervisor's command, if it could change a result that is not yet noted."""
        current, nets, were_shown = results_so_far(entries)
        seat = fields.get("seat")
        if isinstance(seat, int) and current.game.banked:
            before = {str(seat): nets.get(str(seat), 0)}
        elif seat or were_shown:  # one hand decides the others' results too
            before = nets
        else:
            return []
        is_noted = people <= self.people and before.keys() <= self.before.keys()
        if is_noted or current.game.is_idle(current.state):
            return []
        return [Event(RULING_NOTED, {"people": sorted(people), "before": before})]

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

    def uncounted(self, current: Round, view: View) -> Movement:
        """What the rulings have moved beyond what has been counted or approved."""
        moved = sum(abs(net - self.before[seat]) for seat, net in self.changed_nets(current, view).items())
        for_money = current.game.for_money(current.state)
        return Movement(self.people, max(0, moved - self.counted), current.terms["mode"], for_money)


def counting(movement: Movement) -> Event:
    return Event(RULING_COUNTED, movement._asdict() | {"people": sorted(movement.people)})


class Results(NamedTuple):
    round: Round
    nets: dict[str, Money]  # by seat
    were_shown: bool  # whether any hand has been face up in this round


def results_so_far(entries: Sequence[Entry]) -> Results:
    """Each seat's net as last shown, since a hold hides it. One that was never shown is the loss of its stakes."""
    steps = list(replay_steps(entries))
    current = steps[-1]
    face_up = [each for each in steps if each.game.cards_face_up(each.state)]
    seats = current.game.view(current.state)["seats"]
    last_shown = current.game.view(face_up[-1].state)["seats"] if face_up else []
    known = {seat["seat"]: seat["net"] for seat in (*last_shown, *seats) if seat["net"] is not None}
    nets = {str(seat["seat"]): known.get(seat["seat"], -seat["staked"]) for seat in seats}
    return Results(current, nets, bool(face_up))
