"""A change of rules as a supervisor types it, checked and priced."""

import re
from collections.abc import Mapping, Sequence
from datetime import datetime

from pydantic import ValidationError

from service.basics.clock import Calendar
from service.basics.errors import BadInput
from service.basics.formatting import percent
from service.games.game import Json
from service.games.house.definition import Definition
from service.games.house.paytables import paytables_of, with_paytables
from service.games.house.rules import rules_for, stored_rules
from service.games.house.terms import Mistake
from service.games.money import to_minor
from service.odds.check import check_edges
from service.odds.pricing import odds_of
from service.tables.rule_changes import GameRules

_LONGEST_TEXT = 500


def pay_fields(game: Definition) -> dict[str, tuple[str, str]]:
    """For each paytable, its label and its pays as they would be typed."""
    pays = paytables_of(game)
    return {
        each.name: (
            f"{each.title}: {', '.join(hand.label for hand, _ in each.paytable)}",
            ", ".join(map(str, pays[each.name])),
        )
        for each in game.payouts
        if each.paytable
    }


def offer_of(game: Definition, settings: Json, pays: Mapping[str, str], cap: str, favours_player: bool) -> GameRules:
    """The typed `pays` go over the table's `settings` for this game's paytables."""
    typed = {name: [pay.strip() for pay in re.split("[,;]", text) if pay.strip()] for name, text in pays.items()}
    try:
        rules = {"paytables": paytables_of(with_paytables(game, settings | typed))}
    except Mistake as mistake:
        title = next((each.title for each in game.payouts if each.name == mistake.location[0]), "A paytable")
        which = f", pay {place + 1}," if isinstance(place := mistake.location[-1], int) else ""
        raise BadInput(f"{title}{which} {mistake}.") from None
    try:
        most = {"cap": to_minor(cap.replace(",", "")) if re.fullmatch(r"\d+(,\d{3})*(\.\d+)?", cap) else cap or None}
        checked = rules_for(game).model_validate(rules | most | {"paytables_favour_player": favours_player})
    except (ValidationError, ValueError):
        raise BadInput("The cap must be an amount above nothing, such as 5000, or be left empty.") from None
    return GameRules(game.name, checked.model_dump(mode="json"))


def edges_in_words(offer: GameRules) -> str:
    if not offer.is_banked:
        return "None: played between players"
    prices = odds_of(stored_rules(offer.rules).game).prices.values()
    return ", ".join(f"{price.title} {percent(float(price.edge), 3)}" for price in prices)


def require_sound(offer: GameRules, in_force: Mapping[str, GameRules], tables: Sequence[str]) -> None:
    if not tables or not set(tables) <= in_force.keys():
        raise BadInput("Tick the tables at which the rules are to change.")
    for table in tables:
        try:
            check_edges(table, stored_rules(offer.over(in_force[table]).rules))
        except BadInput as problem:
            meant = "tick the box to say that this is meant"
            raise BadInput(str(problem).replace("set paytables_favour_player: true for this table", meant)) from None


def terms_of(offer: GameRules, form: Mapping[str, str], calendar: Calendar, now_ms: int) -> Json:
    said = {name: " ".join(form.get(name, "").split()) for name in ("reason", "reference")}
    if missing := [name for name, text in said.items() if not 0 < len(text) <= _LONGEST_TEXT]:
        raise BadInput(f"Give a {' and a '.join(missing)}, of up to {_LONGEST_TEXT} characters.")
    when = form.get("when", "").strip()
    return said | {"edges": edges_in_words(offer), "effective_ms": _time_ms(when, calendar, now_ms) if when else None}


def _time_ms(text: str, calendar: Calendar, now_ms: int) -> int:
    """By the venue's clock: the first time, if it shows that hour twice."""
    try:
        local = datetime.fromisoformat(text)
        time_ms = int(local.replace(tzinfo=local.tzinfo or calendar.zone).timestamp()) * 1000
        is_skipped = not local.tzinfo and calendar.local(time_ms).hour != local.hour
    except (ValueError, OverflowError):
        raise BadInput("Write the time like 2026-03-01 06:00.") from None
    if is_skipped:
        raise BadInput("The clocks go forward that night, and skip that time. Choose another.")
    if time_ms <= now_ms:
        raise BadInput("That time has passed. Choose a later one, or leave it empty for as soon as it is approved.")
    return time_ms
