"""Finds the payouts of the round in play that must wait for a supervisor's approval."""

from collections.abc import Collection

from service.games.money import Money
from service.games.shapes import View
from service.tables.rounds import Round
from service.tables.rulings import Rulings


def unapproved_payouts(current: Round, view: View, threshold: Money | None, rulings: Rulings) -> dict[str, Money]:
    """Gives, by seat, the nets that wait for approval. An approval is for an amount, so a new amount needs another."""
    if threshold is None or current.terms["mode"] == "practice":
        return {}
    nets = {str(seat["seat"]): seat["net"] for seat in view["seats"] if seat["net"] is not None}
    taken = losses_taken(view)
    approved = current.arrangements.approved
    large = {seat: net for seat, net in nets.items() if net + taken[seat] > threshold and approved.get(seat) != net}
    # Whatever a supervisor's allowance covers is counted at once, so what is uncounted is beyond it.
    if rulings.before and rulings.uncounted(current, view).sum:
        return large | rulings.changed_nets(current, view)
    return large


def chips_to_pay(view: View, seats: Collection[str]) -> dict[str, Money]:
    """Gives what the felt will say to pay at each of these seats. Whoever approves a payout is shown the same."""
    return {seat: view["to_pay"].get(seat, 0) for seat in seats}


def losses_taken(view: View) -> dict[str, Money]:
    """Gives, by seat, what the dealer has ticked off as taken. A ruling may hand it back, which is a payout too."""
    return {str(seat["seat"]): max(0, -(seat.get("paid_net") or 0)) for seat in view["seats"]}
