"""The options that name paytables. A command that uses them gets one argument, `paytables`."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click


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
