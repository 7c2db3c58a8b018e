"""Giving any command as the screens do: an adjustment goes with its preview."""

import uuid

from service.tables.adjustments.workflow import is_adjustment


def give(table, kind, fields, caller, command_id=None):
    """At a table in this process."""
    if is_adjustment(table.round, kind) and caller.supervisor and "preview" not in fields:
        fields = fields | {"preview": table.preview(kind, fields)["preview"]}
    table.command(command_id or str(uuid.uuid4()), kind, fields, caller)


def give_by_api(post, table, kind, fields):
    """Gives the last reply's JSON. `post(path, body)` gives a reply's JSON."""
    body = {"id": str(uuid.uuid4()), "type": kind} | fields
    reply = post(f"/api/tables/{table}/commands", body)
    if reply.get("error", {}).get("code") != "needs_preview":
        return reply
    asked = {name: value for name, value in body.items() if name not in ("id", "supervisor")}
    if "error" in (shown := post(f"/api/tables/{table}/previews", asked)):
        return shown
    return post(f"/api/tables/{table}/commands", body | {"preview": shown["preview"]})
