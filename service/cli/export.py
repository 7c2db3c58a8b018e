"""`pitwatch export`: finished rounds as a file. It reads the ledger itself, so tables play on meanwhile."""

import codecs
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from service.basics.errors import BadInput
from service.cli.options import OUTPUT_FILE, config_option
from service.cli.selection import selection_options
from service.evidence.exports.downloads import DOWNLOADS

if TYPE_CHECKING:
    from service.config.settings import Config
    from service.evidence.selection import Selection

_NOT_TEXT = ("xlsx", "bundle", "checkpoint")


def _format_of(output: Path | None) -> str:
    """The longest ending decides: a file named as a checkpoint is handed out as holding no card."""
    if not output or not output.suffix:
        return "csv"
    named = [name for name, each in DOWNLOADS.items() if f".{output.name.lower()}".endswith(each.suffix)]
    if not named:
        endings = ", ".join(each.suffix for each in DOWNLOADS.values())
        report = " The report comes from `pitwatch report`." * (output.suffix.lower() in (".pdf", ".html"))
        raise BadInput(f"No export ends in {output.suffix}: use one of {endings}, or give --format.{report}")
    return max(named, key=lambda name: len(DOWNLOADS[name].suffix))


@click.command()
@config_option
@click.option(
    "--format",
    "format_name",
    type=click.Choice(["csv", "jsonl", "history", "buy-ins", *_NOT_TEXT]),
    help="By default, what the output's name ends in, or csv.",
)
@click.option("--output", "-o", type=OUTPUT_FILE, help="Write this file, not standard output.")
@selection_options
def export(config: "Config", format_name: str | None, output: Path | None, selection: "Selection") -> None:
    """Write finished rounds as a hand sheet, a workbook, JSON Lines, hand histories or a signed bundle."""
    from service.basics.clock import utc_text
    from service.evidence.buy_ins import write_buy_ins
    from service.evidence.exports.formats import FORMATS, Export
    from service.evidence.exports.output import output_to
    from service.evidence.history import history_of, snapshot_of
    from service.ledger.ledger import Ledger

    format_name = format_name or _format_of(output)
    if format_name in _NOT_TEXT and not output and sys.stdout.isatty():
        raise BadInput(f"The {format_name} format is not text: give --output FILE.")
    with Ledger(config.database) as ledger, output_to(output) as file:
        snapshot = snapshot_of(ledger, config, selection, delayed=format_name != "buy-ins")  # those hold no card
        history = history_of(snapshot, selection)
        if DOWNLOADS[format_name].media_type == "text/csv" and output:
            file.write(codecs.BOM_UTF8)  # without it, Excel garbles accents
        if format_name == "buy-ins":
            write_buy_ins(file, snapshot, selection)
        else:
            FORMATS[format_name](Export(history, snapshot, config.signing_key_path), file)
        covered = f"Covers events up to {snapshot.as_of}, of {utc_text(snapshot.as_of_ms)}"
        notes = [*history.notes, f"{covered}. For the same data later, give --as-of {snapshot.as_of}."]
    click.echo("\n".join(notes), err=True)
