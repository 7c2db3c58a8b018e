"""Says whether a type of command may be given now. The same check refuses a command and decides the buttons."""

from service.games.game import NEEDS_SUPERVISOR, Command, Refusal
from service.games.stacks import GameWithStacks
from service.tables.commands import ENTER_PAPER_ROUND, TABLE_COMMANDS
from service.tables.context import CommandContext
from service.tables.outstanding import Outstanding
from service.tables.rounds import Round

OPEN_TO_ANY_DEALER = ("take_table", "call_supervisor")
OUT_OF_SERVICE = (
    "This table is out of service: Pitwatch cannot work out its round. "
    "Settle it from the felt, and keep it on paper. A supervisor can bring the table back from its page in the pit."
)
_WAYS_BACK = ("try_again", "set_round_aside")
_WHILE_OUT_OF_SERVICE = (*_WAYS_BACK, "approve_adjustment", "decline_adjustment")


def commands_of(current: Round) -> dict[str, type[Command]]:
    """Gives every command that a table has in this round: its game's, and then its own."""
    return {**current.game.commands, **TABLE_COMMANDS}


def is_watching(current: Round, role: str, name: str) -> bool:
    """Whether this is a dealer at a table that somebody else has."""
    return role == "dealer" and current.arrangements.on_duty not in ("", name)


def require_on_duty(context: CommandContext, kind: str) -> None:
    """Refuses a dealer's command at a table that somebody else has."""
    if is_watching(context.round, context.caller.role, context.caller.name) and kind not in OPEN_TO_ANY_DEALER:
        on_duty = context.round.arrangements.on_duty
        raise Refusal("not_on_duty", f"{on_duty} is dealing this table. Take it over first.")


def require_allowed(context: CommandContext, kind: str, *, supervised: bool) -> None:
    """Refuses a type of command that may not be given now."""
    refusal = _refusal_of(context.round, context.outstanding, kind, supervised, bool(context.unapproved))
    if refusal:
        raise refusal


def allowed_commands(current: Round, outstanding: Outstanding, *, supervised: bool, payout_waits: bool) -> list[str]:
    """Gives the types of command for which a screen shows a button."""
    # These three are left out rather than refused here, so that a refusal can say who has dealt with the adjustment.
    needless = set()
    if not outstanding.pending:
        needless |= {"approve_adjustment", "decline_adjustment"}
    if not any(adjustment.to_move for adjustment in outstanding.open):
        needless.add("chips_moved")
    return [
        kind
        for kind in commands_of(current)
        if kind not in needless and not _refusal_of(current, outstanding, kind, supervised, payout_waits)
    ]


def _refusal_of(
    current: Round, outstanding: Outstanding, kind: str, supervised: bool, payout_waits: bool
) -> Refusal | None:
    game = current.game
    model = game.commands.get(kind) or TABLE_COMMANDS.get(kind)
    if outstanding.is_unplayable and kind not in _WHILE_OUT_OF_SERVICE:
        return Refusal("out_of_service", OUT_OF_SERVICE)
    if kind in _WAYS_BACK and not outstanding.is_unplayable:
        return Refusal("in_service", "This table is in service. Somebody else may have brought it back.")
    if model is None:
        return Refusal("unknown_command", f"{kind[:40]!r} is not a command at a {game.title} table.")
    if model.supervisors_only and not supervised:
        return Refusal(NEEDS_SUPERVISOR, "That needs a supervisor.")
    if kind == "enter_paper_rounds":  # a sheet may be entered whenever a single round may
        return _refusal_of(current, outstanding, ENTER_PAPER_ROUND, supervised, payout_waits)
    if kind in TABLE_COMMANDS:
        return _table_refusal(current, kind, payout_waits) or _nothing_to_check(outstanding, kind)
    if refusal := outstanding.restore.refusal(current, kind, supervised):
        return refusal

    cashes_out = isinstance(game, GameWithStacks) and kind == game.cash_out
    is_closed = current.arrangements.status == "closed" and game.is_idle(current.state)
    if is_closed and not model.supervisors_only and not cashes_out:
        return Refusal("table_closed", "The table is closed. A supervisor must open it.")
    if payout_waits and (kind in game.paying or cashes_out):
        return Refusal("needs_approval", "A payout in this round needs a supervisor's approval first.")
    if refusal := game.check(current.state, kind, supervised):
        return refusal
    if kind in game.paying and outstanding.void_waits(current.number):
        return Refusal("needs_approval", "A void of this round waits: a supervisor must approve or decline it first.")
    return None


def _nothing_to_check(outstanding: Outstanding, kind: str) -> Refusal | None:
    """Refuses an answer to a question that no restore has left open."""
    doubts = outstanding.restore
    is_open = {
        "check_round": doubts.round,
        "void_lost_round": doubts.round,
        "check_stacks": bool(doubts.stacks_since) and not doubts.round,
        "check_chips": bool(outstanding.in_doubt),
    }
    if is_open.get(kind, True):
        return None
    return Refusal("nothing_to_check", "That is not in question now. Somebody else may have answered it.")


def _table_refusal(current: Round, kind: str, payout_waits: bool) -> Refusal | None:
    if kind == "answer_call" and not current.arrangements.call:
        return Refusal("no_call", "Nobody has called a supervisor to this table.")
    if kind == "approve_payout" and not payout_waits:
        return Refusal("nothing_to_approve", "No payout is waiting for approval.")
    if kind in ("correct", "note_dispute") and current.number == 1:
        return Refusal("no_such_round", "No round is over yet at this table.")
    return None
