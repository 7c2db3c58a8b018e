"""What is the same in dealing any game: the random moves, the approval of payouts, and the void."""

from contextlib import suppress

from tests.support.random_player import Player, Tap
from tests.support.real_chips.screens import ANY_REFUSAL
from tests.support.real_chips.steps import adjusting
from tests.support.real_chips.story import NotNow, need

# These move chips, so the steps give them and the random player does not.
_MOVE_CHIPS = ("finish", "void", "undo", "mark_paid", "enter_paper_round")
_MOVE_STACKS = ("sit_down", "top_up", "leave", "sit_out", "sit_in", "set_stack", "new_game")
MOST_MOVES = 80


def is_settled(view):
    """Whether the tablet says what to take and pay."""
    if "settled" in view:
        return view["settled"] and not view["hold"]
    return view["next"] == "finish"


def play_at_random(casino, table, most_moves=MOST_MOVES, slips=0.03):
    """Makes random moves until the round is settled, and gives the view."""
    running = casino.pit.service.parts.floor.table(table.id)
    seed = casino.random.random()
    player = Player(running.round.game, running.setup.sources, seed, slips=slips, leave_out=_MOVE_CHIPS + _MOVE_STACKS)
    view = casino.view(table)
    for _ in range(most_moves):
        if is_settled(view):
            break
        move = player.move(casino.round_now(table).state)
        if isinstance(move, Tap):
            with suppress(NotNow):
                view = casino.send(
                    table, move.kind, "supervisor" if move.supervised else None, ANY_REFUSAL, **move.fields
                )
    return view


def ready_to_pay(casino, table):
    """Gives the view of a settled round that may be paid, having had any large payout approved."""
    need(table.in_play)
    view = casino.view(table)
    if view["approval"]:
        adjusting.adjust(
            casino, table, "approve_payout", {}, lambda _: casino.note("a payout is approved"), ["already_pending"]
        )
        view = casino.view(table)
    need(is_settled(view) and "finish" in view["allowed"])
    return view


def void(casino, table, made=lambda shown: None, **fields):
    """Voids the round in play. `made(preview)` is called as it ends."""

    def end(shown):
        made(shown)
        casino.end_round(table, shown["round"])

    adjusting.adjust(casino, table, "void", {"reason": "Foreign card"} | fields, end, ["already_pending"])


def between_rounds(casino, table):
    """Gives the table back if nothing is in play there. Otherwise the step cannot be taken."""
    need(not table.in_play and not casino.view(table)["approval"])
    return table
