"""`pitwatch edge`: the exact odds of a house game, and the hidden `--answer` that the odds page asks."""

import json
import sys
from typing import TYPE_CHECKING

import click

from service.basics.errors import BadInput
from service.cli.pays import game_options

if TYPE_CHECKING:
    from service.games.house.definition import Definition


def _cap(_context: click.Context, _option: click.Parameter, text: str | None) -> int | None:
    from service.games.money import to_minor

    try:
        cap = None if text is None else to_minor(text)
    except ValueError as problem:
        raise click.BadParameter(str(problem)) from None
    if cap is not None and cap <= 0:
        raise click.BadParameter("must be above 0")
    return cap


@click.command()
@game_options
@click.option(
    "--cap", metavar="AMOUNT", callback=_cap, help="State the stakes from which this cap on a seat's win applies."
)
@click.option("--leaks", is_flag=True, help="Price a known first card, draw card and dealer card too.")
@click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
@click.option(
    "--pdf", type=click.Choice(["mathematics", "rules"]), help="Print a sheet for a submission, or a rules card."
)
@click.option("--answer", is_flag=True, hidden=True)
def edge(game: "Definition", cap: int | None, leaks: bool, as_json: bool, pdf: str | None, answer: bool) -> None:
    """Print a house game's exact edges, hand frequencies and best play."""
    from service.odds.leaks import leaks_of
    from service.odds.pricing import odds_of
    from service.reports.games import mathematics
    from service.reports.games.rules_card import Offer, rules_card
    from service.reports.printing import printed
    from service.reports.text import as_whole_text

    offer = Offer(game, cap)
    if answer:
        from service.reports.games import editing
        from service.runtime.asking import keep_answering

        keep_answering(editing.answer)
    elif pdf and (as_json or sys.stdout.isatty()):
        raise BadInput("Send a PDF to a file, and leave out --json: pitwatch edge --pdf rules > rules.pdf")
    elif pdf:
        document = rules_card(offer) if pdf == "rules" else mathematics.submission(offer, leaks_of(odds_of(game)))
        click.echo(printed(document, "pdf"), nl=False)
    elif as_json:
        click.echo(json.dumps(mathematics.as_json(offer, leaks_of(odds_of(game)) if leaks else None), indent=2))
    else:
        click.echo(as_whole_text(mathematics.summary(offer, leaks_of(odds_of(game)) if leaks else None)), nl=False)
