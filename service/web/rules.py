"""The rules page: what each table offers, and changes with their dates."""

import secrets

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import MultiDict

from service.basics.clock import now_ms
from service.basics.errors import BadInput
from service.config.game_file import SHIPPED, read_game, shipped_game
from service.games.game import Json, Refusal
from service.games.house.definition import Definition
from service.games.house.rules import stored_rules
from service.games.money import to_major
from service.games.registry import PACKAGES
from service.ledger.signatures import nonce_of, preview_name
from service.tables.proposal import edges_in_words, offer_of, pay_fields, require_sound, terms_of
from service.tables.rule_changes import GameRules
from service.web.access import OFFICE, PIT, allow, user
from service.web.context import parts

rules = Blueprint("rules", __name__)

_PASTED = "pasted"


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
        problem=problem,
    )


@rules.post("/audit/rules")
@allow(*PIT)
def resolve() -> ResponseReturnValue:
    book, shown = parts().floor.rulebook, request.form["shown"]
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
    """The form comes back with the edges until it is sent exactly as they were shown."""
    book, form, shown, problem = parts().floor.rulebook, MultiDict(request.values), None, ""
    in_force, tables = book.in_force(), form.getlist("table")
    games = _games(in_force)
    first = next((in_force[table] for table in tables if table in in_force and in_force[table].is_banked), None)
    if request.method == "GET":
        form["id"] = secrets.token_hex(16)
        form["game"] = stored_rules(first.rules).file.fingerprint if first else next(iter(games))
        form["cap"] = to_major(first.rules["cap"]) if first and "cap" in first.rules else ""
    fields: Json = {}
    request_id = f"{form.get('id', '')[:40]} {form.get('shown', '')[:40]}"
    try:
        game = _game(form, games)
        settings = first.rules["paytables"] if first and stored_rules(first.rules).file == game else {}
        base = offer_of(game, settings, {}, "", False)
        # Named by their game, so that choosing another brings up its own pays.
        fields = {
            f"{game.fingerprint[:8]}.{name}": each for name, each in pay_fields(stored_rules(base.rules).game).items()
        }
        if request.method == "POST":
            pays = {name.partition(".")[2]: form[name] for name in fields if name in form}
            offer = offer_of(game, settings, pays, form.get("cap", "").strip(), "favours_player" in form)
            require_sound(offer, in_force, tables)
            terms = terms_of(offer, form, parts().config.calendar, now_ms())
            shown = terms | {"offer": offer, "name": preview_name(0, [tables, tuple(offer), terms])}
            if form.get("action") == "propose" and form.get("shown") == shown["name"]:
                book.propose(request_id, user().name, tables, offer, terms)
                return redirect(url_for(".page"), 303)
    except (BadInput, Refusal) as error:
        problem = str(error)
    found = {"form": form, "games": games, "fields": fields, "shown": shown, "problem": problem}
    drawn = render_template(
        "audit_rule_change.html",
        in_force=in_force,
        edges=edges_in_words,
        was_proposed=book.was_proposed(request_id),
        **found,
    )
    return drawn, (400 if problem else 200)


def _games(in_force: dict[str, GameRules]) -> dict[str, Definition]:
    played = (stored_rules(offer.rules).file for offer in in_force.values() if offer.is_banked)
    return {game.fingerprint: game for game in (*played, *map(shipped_game, SHIPPED))}


def _game(form: MultiDict[str, str], games: dict[str, Definition]) -> Definition:
    if form.get("game") != _PASTED:
        if not (game := games.get(form.get("game", ""))):
            raise BadInput("Choose a game.")
    elif (game := read_game("The game file", form.get("file", ""))).name in PACKAGES:
        raise BadInput(f"The file calls its game {game.name}, as another game is called: choose another `name`.")
    return game
