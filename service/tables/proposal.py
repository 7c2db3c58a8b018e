"""Checks and prices a change of rules as a supervisor types it. What is wrong with it raises BadInput."""

import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import TypedDict

from pydantic import ValidationError

from service.basics.clock import Calendar
from service.basics.errors import BadInput
from service.config.game_file import SHIPPED, read_game, shipped_game
from service.games.game import Json
from service.games.house.definition import Definition
from service.games.house.paytables import paytables_of, with_paytables
from service.games.house.rules import rules_for, stored_rules
from service.games.house.terms import Mistake
from service.games.money import Money, to_minor
from service.games.registry import PACKAGES
from service.odds.check import check_edges
from service.tables.rule_changes import GameRules

_LONGEST_TEXT = 500
_PASTED = "pasted"
_AMOUNT = re.compile(r"\d+(,\d{3})*(\.\d+)?")


class ProposalTerms(TypedDict):
    """What a proposal says besides its rules and its tables. `RuleChangeProposed` describes the fields."""

    reason: str
    reference: str
    edges: str
    effective_ms: int | None


def game_choices(in_force: Iterable[GameRules]) -> dict[str, Definition]:
    """Gives the game files that a change can name, by fingerprint: those in force, and those that ship."""
    played = [stored_rules(offer.rules).file for offer in in_force if offer.analysis]
    return {game.fingerprint: game for game in (*played, *map(shipped_game, SHIPPED))}


def choice_of(offer: GameRules) -> str:
    """Gives the key in `game_choices` of a table's game."""
    return stored_rules(offer.rules).file.fingerprint


class ProposedGame:
    """The game file that a form names or holds, with a field for each of its paytables."""

    def __init__(self, form: Mapping[str, str], choices: Mapping[str, Definition], now: GameRules | None) -> None:
        """Starts from the pays in `now`, if that is the same game. Raises BadInput."""
        self._form = form
        self._game = _chosen_game(form, choices)
        self._pays_now: Json = now.rules["paytables"] if now and choice_of(now) == self._game.fingerprint else {}
        # Fields are named by their game, so that choosing another brings up its own pays.
        prefix = self._game.fingerprint[:8]
        fields = _pay_fields(with_paytables(self._game, self._pays_now))
        self.fields = {f"{prefix}.{name}": each for name, each in fields.items()}

    def offer(self) -> GameRules:
        """Gives the game with the pays and cap as typed. Raises BadInput."""
        form = self._form
        pays = {name.partition(".")[2]: form[name] for name in self.fields if name in form}
        return _offer_of(self._game, self._pays_now, pays, form.get("cap", "").strip(), "favours_player" in form)


def _chosen_game(form: Mapping[str, str], choices: Mapping[str, Definition]) -> Definition:
    if form.get("game") == _PASTED:
        game = read_game("The game file", form.get("file", ""))
        if game.name in PACKAGES:
            raise BadInput(f"The file calls its game {game.name}, as another game is called: choose another `name`.")
        return game
    if form.get("game") not in choices:
        raise BadInput("Choose a game.")
    return choices[form["game"]]


def _pay_fields(game: Definition) -> dict[str, tuple[str, str]]:
    """Gives each paytable's label, and its pays as they would be typed."""
    pays = paytables_of(game)
    fields = {}
    for payout in game.payouts:
        if payout.paytable:
            hands = ", ".join(hand.label for hand, _ in payout.paytable)
            fields[payout.name] = (f"{payout.title}: {hands}", ", ".join(map(str, pays[payout.name])))
    return fields


def _offer_of(game: Definition, settings: Json, pays: Mapping[str, str], cap: str, favours_player: bool) -> GameRules:
    """Gives a game's rules, with the typed `pays` in place of those in the table's `settings`."""
    typed = {name: _split_pays(text) for name, text in pays.items()}
    try:
        paytables = paytables_of(with_paytables(game, settings | typed))
    except Mistake as mistake:
        title = next((each.title for each in game.payouts if each.name == mistake.location[0]), "A paytable")
        place = mistake.location[-1]
        which = f", pay {place + 1}," if isinstance(place, int) else ""
        raise BadInput(f"{title}{which} {mistake}.") from None
    try:
        rules = {"paytables": paytables, "cap": _typed_cap(cap), "paytables_favour_player": favours_player}
        checked = rules_for(game).model_validate(rules)
    except (ValidationError, ValueError):
        raise BadInput("The cap must be an amount above nothing, such as 5000, or be left empty.") from None
    return GameRules(game.name, checked.model_dump(mode="json"))


def _split_pays(text: str) -> list[str]:
    return [pay.strip() for pay in re.split("[,;]", text) if pay.strip()]


def _typed_cap(text: str) -> Money | str | None:
    """Gives an amount in minor units. Any other text is left for the game's rules to judge."""
    if _AMOUNT.fullmatch(text):
        return to_minor(text.replace(",", ""))
    return text or None


def edges_in_words(offer: GameRules) -> str:
    """Gives the house's edge on each wager."""
    if offer.analysis:
        return offer.analysis.edges_in_words()
    if offer.is_banked:
        return "Not known: the odds of this game cannot be worked out"
    return "None: played between players"


def require_sound(offer: GameRules, in_force: Mapping[str, GameRules], tables: Sequence[str]) -> None:
    """Checks that tables were chosen, and that the rules favour the player at none of them unless that is meant."""
    if not tables or not set(tables) <= in_force.keys():
        raise BadInput("Tick the tables at which the rules are to change.")
    for table in tables:
        try:
            check_edges(table, stored_rules(offer.over(in_force[table]).rules))
        except BadInput as problem:
            meant = "tick the box to say that this is meant"
            raise BadInput(str(problem).replace("set paytables_favour_player: true for this table", meant)) from None


def terms_of(offer: GameRules, form: Mapping[str, str], calendar: Calendar, now_ms: int) -> ProposalTerms:
    """Reads the rest of the form."""
    said = {name: " ".join(form.get(name, "").split()) for name in ("reason", "reference")}
    missing = [name for name, text in said.items() if not 0 < len(text) <= _LONGEST_TEXT]
    if missing:
        raise BadInput(f"Give a {' and a '.join(missing)}, of up to {_LONGEST_TEXT} characters.")
    return ProposalTerms(
        reason=said["reason"],
        reference=said["reference"],
        edges=edges_in_words(offer),
        effective_ms=_effective_ms(form, calendar, now_ms),
    )


def moments_typed(form: Mapping[str, str], calendar: Calendar) -> list[int]:
    """Gives what the form's time may mean: nothing if it is empty, and two moments if the clocks repeat it."""
    text = form.get("when", "").strip()
    if not text:
        return []
    try:
        typed = datetime.fromisoformat(text).replace(microsecond=0)
        moments = [int(typed.timestamp()) * 1000] if typed.tzinfo else calendar.moments_showing(typed)
    except (ValueError, OverflowError):
        raise BadInput("Write the time like 2026-03-01 06:00.") from None
    if not moments:
        raise BadInput("The clocks go forward that night, and skip that time. Choose another.")
    return moments


def _effective_ms(form: Mapping[str, str], calendar: Calendar, now_ms: int) -> int | None:
    """Reads the form's time, which must be in the future and name one moment."""
    moments = moments_typed(form, calendar)
    if not moments:
        return None
    if len(moments) > 1:
        moments = [each for each in moments if str(each) == form.get("which")]
    if not moments:
        raise BadInput("The clocks go back that night, and show that time twice. Choose which you mean.")
    (time_ms,) = moments
    if time_ms <= now_ms:
        raise BadInput("That time has passed. Choose a later one, or leave it empty for as soon as it is approved.")
    return time_ms
