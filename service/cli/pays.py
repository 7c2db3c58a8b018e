"""The options that name a house game and its pays."""

from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

from service.basics.errors import BadInput
from service.games import DEFAULT_GAME

if TYPE_CHECKING:
    from service.evidence.sheets.times import DateOrder
    from service.games.house.definition import Definition


def game_options(command: Callable[..., None]) -> Callable[..., None]:
    """Passes the command a `game`, with the pays given."""

    @_game_and_pays_options
    @wraps(command)
    def with_game(game: "Definition | None", paytables: dict[str, object], **arguments: Any) -> None:
        from service.config.game_file import shipped_game
        from service.games.house.paytables import with_paytables
        from service.games.house.terms import Mistake

        try:
            chosen = with_paytables(game or shipped_game(DEFAULT_GAME), paytables)
        except Mistake as mistake:
            name, *place = mistake.location
            pays = paytables[str(name)]
            written = ",".join(pays) if isinstance(pays, list) else pays
            subject = "each pay " if place else ""
            raise BadInput(f"{name}={written}: {subject}{mistake}.") from None
        command(game=chosen, **arguments)

    return with_game


def sheet_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Passes the command `sheet_options`: the game and pays of a hand sheet that states none, and its date order."""

    @_game_and_pays_options
    @click.option(
        "--dates",
        type=click.Choice(["day-first", "month-first"]),
        help="How to read a date like 01/03/2026, if a sheet does not show.",
    )
    @wraps(command)
    def run(game: "Definition | None", paytables: dict[str, object], dates: "DateOrder | None", **others: Any) -> Any:
        from service.evidence.sheets.cells import SheetOptions

        return command(sheet_options=SheetOptions(game, paytables, dates), **others)

    return run


def _game_and_pays_options(command: Callable[..., None]) -> Callable[..., None]:
    """Passes the command the `game`, if one is named, and `paytables` as a table's setting."""

    @click.option("--game", metavar="NAME_OR_FILE", help=f"A house game.  [default: {DEFAULT_GAME}]")
    @click.option(
        "--pays", metavar="WAGER=PAYS", multiple=True, help="A paytable, from its lowest hand up. May be repeated."
    )
    @click.option("--first3", metavar="PAYS", help="The same as --pays first3=PAYS.")
    @click.option("--bonus", metavar="PAYS", help="The same as --pays bonus=PAYS.")
    @click.option(
        "--first3-on",
        type=click.Choice(["first_three", "kept_cards"]),
        help="What the First 3 Bonus is judged on after a draw.  [default: first_three]",
    )
    @wraps(command)
    def with_both(game: str | None, pays: tuple[str, ...], **arguments: Any) -> None:
        from service.config.game_file import load_game
        from service.games.house.paytables import listed_pays

        written = {}
        for each in pays:
            name, _, text = each.partition("=")
            written[name.strip()] = text
        for name in ("first3", "bonus", "first3_on"):
            text = arguments.pop(name)
            if text is not None:
                written[name] = text
        settings = {name: text if name.endswith("_on") else listed_pays(text) for name, text in written.items()}
        command(game=None if game is None else load_game(game), paytables=settings, **arguments)

    return with_both
