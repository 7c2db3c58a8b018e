"""Keeps a saved link from showing other events than it did. A restore gives the numbers of lost events again."""

from flask import Flask, request

from service.games.game import Json, Refusal
from service.web.context import parts

_NAMING_AN_EVENT = ("as-of", "event")


def install_saved_links(app: Flask) -> None:
    """Puts the epoch in each address that names an event, and checks it when that address is opened."""
    app.url_defaults(_add_epoch)
    app.before_request(_require_same_events)


def _add_epoch(_endpoint: str, values: Json) -> None:
    if any(values.get(name) for name in _NAMING_AN_EVENT):
        values["epoch"] = parts().ledger.epoch


def _require_same_events() -> None:
    epoch = request.args.get("epoch", type=int)
    if epoch is None:
        return
    ledger = parts().ledger
    for name in _NAMING_AN_EVENT:
        number = request.args.get(name, 0, type=int)
        entry = ledger.entry(min(number, ledger.last_id())) if number > 0 else None
        if entry and entry.epoch > epoch:
            raise Refusal("lost_in_restore", f"This link is to event {number}, which a restore has since lost.")
