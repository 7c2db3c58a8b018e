"""The rules page: what each table offers, and changes with their dates."""

import secrets

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import MultiDict

from service.basics.clock import now_ms
from service.basics.errors import BadInput
from service.games.game import Json, Refusal
from service.games.money import to_major
from service.ledger.signatures import nonce_of, preview_name
from service.tables.proposal import (
    ProposedGame,
    choice_of,
    edges_in_words,
    game_choices,
    moments_typed,
    require_sound,
    terms_of,
)
from service.tables.rule_changes import GameRules, RuleChange
from service.web.access import OFFICE, PIT, allow, user
from service.web.context import parts

rules = Blueprint("rules", __name__)


@rules.get("/audit/rules")
@allow(*OFFICE)
def page(problem: str = "") -> str:
    book = parts().floor.rulebook
    return render_template(
        "audit_rules.html",
        book=book,
        in_force=book.in_force(),
        playing={name: GameRules.in_terms(table.shown.round.terms) for name, table in parts().floor.tables.items()},
        edges=edges_in_words,
        now_ms=now_ms(),
        may_change=user().role in PIT,
        is_second_person=_is_second_person,
        problem=problem,
    )


def _is_second_person(change: RuleChange) -> bool:
    """Whether the person logged in cannot be the one who proposed this change."""
    people_behind = parts().staff.holders.people_behind
    return people_behind(user().name).isdisjoint(people_behind(change.proposed.actor, change.proposed.id))


@rules.post("/audit/rules")
@allow(*PIT)
def resolve() -> ResponseReturnValue:
    """Approves or withdraws a proposed change."""
    book = parts().floor.rulebook
    shown = request.form["shown"]
    try:
        if request.form["action"] == "approve":
            book.approve(nonce_of(shown), shown, user().name)
        else:
            book.withdraw(nonce_of(shown), user().name)
    except Refusal as refusal:
        return page(refusal.message), 409
    parts().floor.follow_rulebook(now_ms())
    return redirect(url_for(".page"), 303)


@rules.route("/audit/rules/new", methods=["GET", "POST"])
@allow(*PIT)
def propose() -> ResponseReturnValue:
    """Shows the form with the edges, again and again, until it is sent exactly as they were shown."""
    book = parts().floor.rulebook
    in_force = book.in_force()
    form = MultiDict(request.values)
    tables = form.getlist("table")
    games = game_choices(in_force.values())
    first = next((in_force[table] for table in tables if table in in_force and in_force[table].analysis), None)
    if request.method == "GET":
        form["id"] = secrets.token_hex(16)
        form["game"] = choice_of(first) if first else next(iter(games))
        form["cap"] = to_major(first.rules["cap"]) if first and "cap" in first.rules else ""
    request_id = f"{form.get('id', '')[:40]} {form.get('shown', '')[:40]}"
    fields: Json = {}
    moments: list[int] = []
    shown = None
    problem = ""
    try:
        game = ProposedGame(form, games, first)
        fields = game.fields
        if request.method == "POST":
            moments = moments_typed(form, parts().floor.calendar)
            offer = game.offer()
            require_sound(offer, in_force, tables)
            terms = terms_of(offer, form, parts().floor.calendar, now_ms())
            shown = {**terms, "offer": offer, "name": preview_name(0, [tables, tuple(offer), terms])}
            if form.get("action") == "propose" and form.get("shown") == shown["name"]:
                book.propose(request_id, user().name, tables, offer, terms)
                return redirect(url_for(".page"), 303)
    except (BadInput, Refusal) as error:
        problem = str(error)
    drawn = render_template(
        "audit_rule_change.html",
        in_force=in_force,
        edges=edges_in_words,
        was_proposed=book.was_proposed(request_id),
        form=form,
        games=games,
        fields=fields,
        moments=moments,
        shown=shown,
        problem=problem,
    )
    return drawn, (400 if problem else 200)
