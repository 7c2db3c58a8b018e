"""The path of every adjustment: a preview, its confirmation, and perhaps a second supervisor."""

from contextlib import suppress

from tests.support.real_chips.screens import ANY_REFUSAL, commands_of
from tests.support.real_chips.story import NotNow


def adjust(casino, table, kind, fields, made, unless=(), *, at_once=False):
    """Previews an adjustment and confirms it. `made(preview)` is called once it counts, which may be never.

    One that needs a second supervisor may be left waiting for a later step, unless it is to be resolved `at_once`.
    """
    if not table.pending:
        unless = set(unless) - {"already_pending"}
    shown = casino.preview(table, kind, fields, unless)
    signer = casino.supervisors[1] if casino.supervisors[0] in shown["not_by"] else casino.supervisors[0]
    confirmation = {"type": kind, "preview": shown["preview"]} | fields
    is_interrupted = not at_once and _is_interrupted(casino)
    view = casino.act(commands_of(table), signer, confirmation, ANY_REFUSAL if is_interrupted else ())
    casino.confirmed.append((commands_of(table), confirmation))

    if not any(each["id"] == shown["preview"] and each["status"] == "pending" for each in view["adjustments"]):
        made(shown)
        return
    table.pending[shown["preview"]] = lambda: made(shown)
    if at_once or casino.chance(0.6):
        approve(casino, table, shown["preview"], unless=())  # nothing has happened that could spoil it


def _is_interrupted(casino):
    """Now and then has somebody else act between a preview and its confirmation, which may then be refused."""
    if not casino.chance(0.1):
        return False
    casino.note("somebody acts before a preview is confirmed")
    with suppress(NotNow):
        casino.pick(casino.interruptions)(casino)
    return True


def approve(casino, table, adjustment, unless=ANY_REFUSAL):
    """Has a second supervisor approve an adjustment, or decline it if it no longer comes to what was shown."""
    (listed,) = [each for each in casino.view(table)["adjustments"] if each["id"] == adjustment]
    second = "supervisor2" if listed["by"] == "supervisor" else "supervisor"
    try:
        casino.send(table, "approve_adjustment", second, unless, adjustment=adjustment)
    except NotNow:
        decline(casino, table, adjustment)
        return
    casino.note("a second supervisor approves")
    table.pending.pop(adjustment)()
    casino.changes_nothing(commands_of(table), second, {"type": "approve_adjustment", "adjustment": adjustment})


def decline(casino, table, adjustment):
    casino.send(table, "decline_adjustment", "supervisor2", adjustment=adjustment, reason="Not borne out")
    del table.pending[adjustment]
