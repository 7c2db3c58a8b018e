"""Measures what a supervisor's word does to the round in play: a dead hand, a changed wager, or dealing it themselves.

What that is worth may show only at the showdown. So a ruling notes the result that each seat had before it, and the
difference is counted against the supervisor's allowance as soon as it is known. If the allowance does not cover it,
the round is not paid until another supervisor approves.

A seat whose result was not yet known is taken to have been losing its stakes.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from service.games.game import Event
from service.games.money import Money
from service.games.shapes import View
from service.ledger.entry import Entry
from service.ledger.events.table import RulingCounted, RulingNoted
from service.tables.allowance import AllowanceCharge
from service.tables.rounds import Round, replay_steps


class Rulings(NamedTuple):
    """The rulings of one round, added together."""

    people: frozenset[str] = frozenset()  # who made them
    before: Mapping[str, Money] = {}  # by seat, its net before the first ruling that could change it
    counted: Money = 0  # against their allowance, so far

    def with_noted(self, noted: RulingNoted) -> "Rulings":
        return self._replace(people=self.people.union(noted.people), before={**noted.before, **self.before})

    def with_counted(self, counted: RulingCounted) -> "Rulings":
        return self._replace(counted=self.counted + counted.sum)

    def changed_nets(self, current: Round, view: View) -> dict[str, Money]:
        """Gives, by seat, each net that is known to differ from what it was before, and that nobody has approved."""
        is_undone = current.game.is_idle(current.state)
        on_felt = {} if is_undone else {str(seat["seat"]): seat["net"] for seat in view["seats"]}
        changed = {}
        for seat, was in self.before.items():
            net = on_felt.get(seat, 0)  # a seat that was removed nets nothing
            if net is not None and net not in (was, current.arrangements.approved.get(seat)):
                changed[seat] = net
        return changed

    def uncounted(self, current: Round, view: View) -> AllowanceCharge:
        """Gives what the rulings have moved beyond what has been counted or approved."""
        moved = sum(abs(net - self.before[seat]) for seat, net in self.changed_nets(current, view).items())
        for_money = current.game.for_money(current.state)
        return AllowanceCharge(self.people, max(0, moved - self.counted), current.terms["mode"], for_money)


def ruling_events(
    earlier: Rulings,
    current: Round,
    read_entries: Callable[[], Sequence[Entry]],
    seat: int | None,
    people: frozenset[str],
) -> list[Event]:
    """Gives the event that notes a ruling, unless these people and the seats that it can change are noted already."""
    game = current.game
    # One seat's hand decides the others' results between players, and where a hold lets cards be assigned again.
    may_move_cards = game.view(current.state)["hold"] and _cards_were_shown(read_entries())
    if isinstance(seat, int) and game.banked and not may_move_cards:
        seats = [str(seat)]
    else:
        seats = [str(number) for number in range(1, game.seats + 1)]
    if people <= earlier.people and all(each in earlier.before for each in seats):
        return []
    nets = results_so_far(read_entries())
    return [RulingNoted(sorted(people), {each: nets.get(each, 0) for each in seats})]


def _cards_were_shown(entries: Sequence[Entry]) -> bool:
    return any(step.game.cards_face_up(step.state) for step in replay_steps(entries))


def sums_at_stake(entries: Sequence[Entry]) -> dict[str, Money]:
    """Gives, by seat, what it would wipe out to end a round with no result. No ruling can make that smaller."""
    rulings = Rulings()
    for entry in entries:
        if entry.type == RulingNoted.type:
            rulings = rulings.with_noted(entry.read(RulingNoted))
    nets = results_so_far(entries)
    return {seat: max(abs(nets.get(seat, 0)), abs(rulings.before.get(seat, 0))) for seat in {*nets, *rulings.before}}


def results_so_far(entries: Sequence[Entry]) -> dict[str, Money]:
    """Gives each seat's net as last shown, since a hold or an undo hides it. With none shown, it loses its stakes."""
    views = [step.game.view(step.state) for step in replay_steps(entries)]
    shown = {seat["seat"]: seat["net"] for view in views for seat in view["seats"] if seat["net"] is not None}
    return {str(seat["seat"]): shown.get(seat["seat"], -seat["staked"]) for seat in views[-1]["seats"]}
