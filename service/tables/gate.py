"""Whether a type of command may be given now. The same check refuses a command and decides the tablet's buttons."""

from service.games.game import NEEDS_SUPERVISOR, Command, Refusal
from service.games.money import Money
from service.games.shapes import View
from service.games.stacks import GameWithStacks
from service.tables.commands import PAST_COMMANDS, TABLE_COMMANDS, ApprovePayout
from service.tables.rounds import Round
from service.tables.rulings import Rulings

TABLES_OWN: dict[str, type[Command]] = (
    {kind: model for kind, (model, _) in TABLE_COMMANDS.items()} | PAST_COMMANDS | {"approve_payout": ApprovePayout}
)

OPEN_TO_ANY_DEALER = ("take_table", "call_supervisor")


def is_watching(current: Round, role: str, name: str) -> bool:
    """Whether this is a dealer at a table that somebody else has."""
    return role == "dealer" and current.arrangements.on_duty not in ("", name)


def commands_of(current: Round) -> dict[str, type[Command]]:
    return {**current.game.commands, **TABLES_OWN}


def unapproved_payouts(current: Round, game_view: View, above: Money | None, rulings: Rulings) -> dict[str, Money]:
    """By seat, the nets that wait for approval. An approval is for an amount: if that changes, it is needed again."""
    if above is None or current.terms["mode"] == "practice":
        return {}
    nets = {str(seat["seat"]): seat["net"] for seat in game_view["seats"] if seat["net"] is not None}
    taken, approved = losses_taken(game_view), current.arrangements.approved
    large = {seat: net for seat, net in nets.items() if net + taken[seat] > above and approved.get(seat) != net}
    # Whatever a supervisor's allowance covers is counted at once, so the rest is beyond it.
    if rulings.before and rulings.uncounted(current, game_view).sum:
        return large | rulings.changed_nets(current, game_view)
    return large


def losses_taken(game_view: View) -> dict[str, Money]:
    """By seat, what the dealer has ticked off as taken. A ruling may hand it back, which is a payout too."""
    return {str(seat["seat"]): max(0, -(seat.get("paid_net") or 0)) for seat in game_view["seats"]}


def refusal_of(current: Round, kind: str, supervised: bool, payout_waits: bool) -> Refusal | None:
    model = current.game.commands.get(kind) or TABLES_OWN.get(kind)
    if model is None:
        return Refusal("unknown_command", f"{kind[:40]!r} is not a command at a {current.game.title} table.")
    if model.supervisors_only and not supervised:
        return Refusal(NEEDS_SUPERVISOR, "That needs a supervisor.")
    if kind in TABLES_OWN:
        return _table_refusal(current, kind, payout_waits)
    cashes_out = isinstance(current.game, GameWithStacks) and kind == current.game.cash_out
    any_time = model.supervisors_only or cashes_out
    if current.arrangements.status == "closed" and current.game.is_idle(current.state) and not any_time:
        return Refusal("table_closed", "The table is closed. A supervisor must open it.")
    if payout_waits and (kind in current.game.paying or cashes_out):
        return Refusal("needs_approval", "A payout in this round needs a supervisor's approval first.")
    return current.game.check(current.state, kind, supervised)


def _table_refusal(current: Round, kind: str, payout_waits: bool) -> Refusal | None:
    if kind == "answer_call" and not current.arrangements.call:
        return Refusal("no_call", "Nobody has called a supervisor to this table.")
    if kind == "approve_payout" and not payout_waits:
        return Refusal("nothing_to_approve", "No payout is waiting for approval.")
    if kind in PAST_COMMANDS and current.number == 1:
        return Refusal("no_such_round", "No round is over yet at this table.")
    return None


def allowed(current: Round, supervised: bool, payout_waits: bool) -> list[str]:
    return [kind for kind in commands_of(current) if refusal_of(current, kind, supervised, payout_waits) is None]
