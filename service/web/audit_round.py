"""A finished round in full, for auditors and supervisors: as it is now, or as it stood at an event.

Until its game's delay has passed, unturned cards are left out and events are named but not told. No hash is ever
shown: that of a later correction would depend on the cards of the round in play.
"""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from flask import Blueprint, render_template, request

from service.basics.formatting import money
from service.evidence.exports.adjustments import in_words
from service.evidence.journal.words import seats_after
from service.evidence.selection import selection_from
from service.evidence.snapshot import cards_in
from service.evidence.story import StoryStep, plain_name, steps
from service.evidence.versions import changes_between, versions_of
from service.games.game import Json, Refusal
from service.games.shapes import Fields, is_for_money
from service.ledger.adjustments import adjustments_of
from service.ledger.audience import may_see
from service.ledger.closed import closed_round
from service.ledger.events.notes import DisputeNoted
from service.ledger.events.rounds import RoundClosed, RoundCorrected, RoundOpened
from service.tables.finished_rounds import require_closed, round_view
from service.web.access import OFFICE, allow
from service.web.audience import audiences, reader
from service.web.context import parts

rounds = Blueprint("rounds", __name__)


@rounds.get("/rounds/<table_id>/<int:number>")
@allow(*OFFICE)
def show(table_id: str, number: int) -> str:
    ledger = parts().ledger
    config = parts().config
    now = require_closed(ledger, table_id, number)
    asked = selection_from({"as_of": request.args.get("as-of") or None}).as_of
    as_of = min(asked or ledger.last_id(), ledger.last_id())
    entries = [entry for entry in ledger.round_entries(now.table, number) if entry.id <= as_of]
    closed = closed_round(ledger, now.table, number, as_of)
    if not closed:
        raise Refusal("no_such_round", f"Round {number} at table {now.table} was not yet finished at event {as_of}.")
    unturned = may_see(reader(), audiences().of_unturned_cards(closed))
    told = list(steps(entries, config.currency))
    ended = told[-1].after
    versions = versions_of(closed, ended.game.view(ended.state), unturned=unturned)
    adjustments = adjustments_of(ledger, closed.table, number, as_of)
    currency = config.currency if is_for_money(closed.record) else ""
    return render_template(
        "audit_round.html",
        record=round_view(closed, unturned),
        title=closed.played_game.title,
        gaming_day=parts().floor.calendar.gaming_day(closed.played_ms),
        shown_from_ms=closed.closed_ms + config.card_delay.of(ledger, closed),
        as_of=asked and ledger.entry(as_of),
        on_floor=closed.table in parts().floor.tables,
        corrected_since=len(now.corrections) > len(closed.corrections),
        versions=versions,
        changes=[changes_between(*pair) for pair in pairwise(versions)],
        steps=list(_shown(told, unturned)),
        corrections=closed.corrections,
        effects=[seats_after(closed, correction, currency) for correction in closed.corrections],
        adjustments=[(each, in_words(each, config.currency)) for each in adjustments],
        disputes=[entry for entry in entries if entry.type == DisputeNoted.type],
        has_next=next(ledger.chain_back(closed.table, RoundClosed.type, as_of=as_of)).id > closed.closed_id,
    )


def _shown(told: Iterable[StoryStep], unturned: bool) -> Iterator[Json]:
    version = 0
    for step in told:
        entry = step.entry
        if entry.type == RoundCorrected.type:
            version += 1
        # An opening may list a deck that this round never used.
        has_cards = unturned and entry.type != RoundOpened.type
        yield {
            "id": entry.id,
            "time_ms": entry.time_ms,
            "actor": entry.actor,
            "supervisor": entry.supervisor,
            "text": step.text if unturned else plain_name(entry.type),
            "cards": sorted(cards_in(entry.data)) if has_cards else [],
            "version": version,
            "table": _table_then(step),
        }


def _table_then(step: StoryStep) -> Json:
    game = step.after.game
    state = step.after.state
    view = game.view(state)
    is_over = game.record(state) is not None
    currency = parts().config.currency if game.for_money(state) else ""

    wagers = [wager.name for wager in game.wager_titles if wager.kind != "bonus"]

    def amounts(seat: Fields) -> dict[str, str]:
        # A view that names each wager goes on showing them after a void, when nothing counts as staked.
        stakes = [seat[name] for name in wagers if name in seat] or [seat["staked"]]
        figures = {"staked": sum(stakes), "stack": seat.get("stack"), "net": seat["net"]}
        return {name: money(amount, currency) for name, amount in figures.items() if amount is not None}

    return {
        "phase": "over" if is_over else view["phase"],
        "cards_read": view["cards_read"],
        "staked": view["staked"],
        "seats": {seat["seat"]: amounts(seat) for seat in view["seats"]},
    }
