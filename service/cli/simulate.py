"""`pitwatch simulate`: a seeded trial, to try reports and pages on."""

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from service.basics.errors import BadInput
from service.cli.options import OUTPUT_FOLDER, optional_config_option
from service.cli.selection import DAY
from service.games import DEFAULT_GAME

if TYPE_CHECKING:
    from service.config.settings import Config


@click.command()
@click.argument("folder", type=OUTPUT_FOLDER, required=False)
@optional_config_option
@click.option("--rounds", type=click.IntRange(1), default=2000, show_default=True, help="Over all the tables.")
@click.option("--seed", type=int, default=1, show_default=True, help="The same seed deals the same rounds.")
@click.option("--tables", type=click.IntRange(1, 200), help="How many tables a new FOLDER gets.  [default: 1]")
@click.option("--game", metavar="NAME_OR_FILE", help=f"A new FOLDER's house game.  [default: {DEFAULT_GAME}]")
@click.option("--days", type=click.IntRange(1), help="By default, as many as eight hours a day take.")
@click.option("--last-day", type=DAY, metavar="YYYY-MM-DD", help="By default, yesterday's gaming day.")
@click.option("--full", is_flag=True, help="Keep all seven seats taken.")
@click.option("--best-play", is_flag=True, help="Nobody plays casually.")
def simulate(
    folder: Path | None,
    config: "Config | None",
    tables: int | None,
    game: str | None,
    last_day: datetime | None,
    **plan: Any,
) -> None:
    """Play a trial through the real game, marked as simulated: in a new FOLDER, or in the unused ledger of --config."""
    from service.cli.progress import progress_bar
    from service.config.venue_ledger import open_or_begin
    from service.evidence.summaries import refresh_summaries
    from service.ledger.gaming_days import venue_calendar
    from service.ledger.store import claim
    from service.runtime.summarising import all_kinds
    from service.simulation import trial

    if folder and not config:
        config = _new_venue(folder, tables or 1, game)
    elif folder or tables or game or not config:
        raise BadInput("Give a new folder, or else --config for its own tables and rules.")
    with claim(config.database), open_or_begin(config) as ledger, progress_bar("Dealing") as progress:
        days = trial.simulate(
            ledger, config, trial.Plan(last_day=last_day.date() if last_day else None, **plan), progress
        )
        refresh_summaries(ledger, venue_calendar(ledger, config.day_start), all_kinds())
    click.echo(f"Simulated {plan['rounds']:,} rounds, from {days[0]} to {days[-1]}.")
    click.echo(f"Next, try: pitwatch report --config {config.path}", err=True)


def _new_venue(folder: Path, tables: int, game: str | None) -> "Config":
    """Writes a simulated venue's configuration. A game file is copied in, so that the folder stands alone."""
    from service.config.game_file import SHIPPED, file_text, load_game
    from service.config.settings import load_config

    game = game or DEFAULT_GAME
    files = {}
    if game not in SHIPPED:
        files["game.yaml"] = file_text(load_game(game))
        game = "game.yaml"
    lines = ["venue: Simulated venue", "simulated: true", "tables:"]
    lines += [f"  - {{id: T{number}, game: {game}}}" for number in range(1, tables + 1)]
    files["config.yaml"] = "\n".join(lines) + "\n"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in files.items():
            path = folder / name
            if path.exists() and path.read_bytes() != text.encode():
                raise BadInput(f"{path} is already there. Choose another folder, or give a --config file.")
        for name, text in files.items():
            (folder / name).write_bytes(text.encode())
    except OSError as problem:
        raise BadInput(f"Cannot write in {folder}: {problem.strerror}") from None
    return load_config(folder / "config.yaml")
