"""The options that name a house game and its pays. A command that uses them gets one argument, `game`."""

import re
from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from service.basics.errors import BadInput


def game_options(command: Callable[..., None]) -> Callable[..., None]:
    @click.option("--game", metavar="NAME_OR_FILE", help="A house game.  [default: three_card_draw]")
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
    def with_game(game: str | None, pays: tuple[str, ...], **arguments: Any) -> None:
        from service.config.game_file import load_game
        from service.games.house.paytables import with_paytables
        from service.games.house.released import IMPLIED
        from service.games.house.terms import Mistake

        written = {name.strip(): text for name, _, text in (each.partition("=") for each in pays)}
        written |= {
            name: text for name in ("first3", "bonus", "first3_on") if (text := arguments.pop(name)) is not None
        }
        settings = {name: text if name.endswith("_on") else _listed(text) for name, text in written.items()}
        try:
            chosen = with_paytables(IMPLIED if game is None else load_game(game), settings)
        except Mistake as mistake:
            name, *place = mistake.location
            raise BadInput(f"{name}={written[str(name)]}: {'each pay ' * len(place)}{mistake}.") from None
        command(game=chosen, **arguments)

    return with_game


def _listed(text: str) -> list[str]:
    """`1,5,10`, `1/5/10` or `3 to 2, 5, 10`."""
    return re.split(r"[\s,;/]+", re.sub(r"\s*(?:to|:)\s*", ":", text.strip()))


def _pays(_context: click.Context, option: click.Parameter, text: str | None) -> tuple[int, ...] | None:
    from service.evidence.sheets.values import read_pays

    try:
        return None if text is None else read_pays(text, str(option.name))
    except ValueError as problem:
        raise click.BadParameter(str(problem)) from None


def paytables_options(command: Callable[..., None]) -> Callable[..., None]:
    @click.option("--first3", metavar="PAYS", callback=_pays, help="From a pair up.  [default: 1,3,6,30,60,100]")
    @click.option("--bonus", metavar="PAYS", callback=_pays, help="From a straight up.  [default: 1,5,10,20]")
    @click.option(
        "--first3-on",
        type=click.Choice(["first_three", "kept_cards"]),
        help="What the First 3 Bonus is judged on after a draw.  [default: first_three]",
    )
    @wraps(command)
    def with_paytables(**arguments: Any) -> None:
        from service.games.three_card_draw.settlement import Paytables

        given = {name: value for name in Paytables.model_fields if (value := arguments.pop(name)) is not None}
        command(paytables=Paytables(**given), **arguments)

    return with_paytables
