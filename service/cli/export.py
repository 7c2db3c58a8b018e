"""`pitwatch export`: finished rounds as a file. It reads the ledger itself, so tables play on meanwhile."""

import codecs
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from service.basics.errors import BadInput
from service.cli.options import OUTPUT_FILE, config_option
from service.cli.selection import journal_options, selection_options
from service.evidence.exports.downloads import DOWNLOADS

if TYPE_CHECKING:
    from service.config.settings import Config
    from service.evidence.journal.query import JournalQuery
    from service.evidence.selection import Selection
    from service.evidence.snapshot import Snapshot

_NOT_TEXT = ("xlsx", "bundle", "checkpoint")
_SIGNED = ("bundle", "checkpoint")
_WITH_EVERY_GAME = ("xlsx", "jsonl", "history")


def _format_of(output: Path | None) -> str:
    """Gives the format that a file's name asks for.

    The longest ending decides, since a file named as a checkpoint is handed out as holding no card.
    """
    if not output or not output.suffix:
        return "csv"
    named = [name for name, each in DOWNLOADS.items() if f".{output.name.lower()}".endswith(each.suffix)]
    if not named:
        endings = ", ".join(each.suffix for each in DOWNLOADS.values())
        is_report = output.suffix.lower() in (".pdf", ".html")
        report = " The report comes from `pitwatch report`." if is_report else ""
        raise BadInput(f"No export ends in {output.suffix}: use one of {endings}, or give --format.{report}")
    return max(named, key=lambda name: len(DOWNLOADS[name].suffix))


@click.command()
@config_option
@click.option(
    "--format",
    "format_name",
    type=click.Choice(list(DOWNLOADS)),
    help="By default, what the output's name ends in, or csv.",
)
@click.option("--output", "-o", type=OUTPUT_FILE, help="Write this file, not standard output.")
@click.option(
    "--hide-from",
    type=click.IntRange(1),
    metavar="EVENT",
    help="Treat hands between players from this event on as still within the delay, to repeat an earlier export.",
)
@selection_options
@journal_options
def export(
    config: "Config",
    format_name: str | None,
    output: Path | None,
    hide_from: int | None,
    selection: "Selection",
    query: "JournalQuery",
) -> None:
    """Write finished rounds as a hand sheet, a workbook, JSON Lines, hand histories, a journal or a signed bundle."""
    from service.evidence.buy_ins import write_buy_ins
    from service.evidence.concealed import ConcealedSnapshot
    from service.evidence.exports.formats import FORMATS, Export
    from service.evidence.exports.journal import write_journal
    from service.evidence.exports.output import output_to
    from service.evidence.journal.reading import SelectedJournal
    from service.evidence.omissions import concealed_hands
    from service.evidence.opening import history_of, snapshot_of
    from service.ledger.ledger import Ledger

    format_name = format_name or _format_of(output)
    if format_name in _NOT_TEXT and not output and sys.stdout.isatty():
        raise BadInput(f"The {format_name} format is not text: give --output FILE.")
    if format_name != "journal" and query.model_fields_set:
        option = min(query.model_fields_set).replace("_", "-")
        raise BadInput(f"--{option} chooses transfers, so it needs --format journal.")
    with Ledger(config.database) as ledger, output_to(output) as file:
        snapshot = snapshot_of(ledger, config, selection, delayed=format_name != "buy-ins")  # those hold no card
        if hide_from:
            snapshot.hidden_hands = snapshot.hidden_hands.and_those_from(hide_from)
        if format_name not in _SIGNED:
            snapshot = ConcealedSnapshot(snapshot)
        if DOWNLOADS[format_name].media_type == "text/csv" and output:
            file.write(codecs.BOM_UTF8)  # without it, Excel garbles accents
        if format_name == "journal":
            journal = SelectedJournal(snapshot, selection, query)
            write_journal(file, journal.transfers(), snapshot.venue)
            notes = journal.notes
        else:
            history = history_of(snapshot, selection)
            if format_name == "buy-ins":
                write_buy_ins(file, snapshot, selection)
            else:
                FORMATS[format_name](Export(history, snapshot, config.signing_key_path), file)
            notes = history.notes
        lacks_cards = format_name in _SIGNED
        if format_name in _WITH_EVERY_GAME:
            concealed = list(concealed_hands(snapshot, history.sources[0].filter, history.mode))
            notes += concealed
            lacks_cards = bool(concealed)
        notes.append(_how_to_repeat(snapshot, lacks_cards))
    click.echo("\n".join(notes), err=True)


def _how_to_repeat(snapshot: "Snapshot", may_lack_cards: bool) -> str:
    from service.basics.clock import utc_text

    options = f"--as-of {snapshot.as_of}"
    if may_lack_cards and (first_hidden := snapshot.hidden_hands.first_closing):
        options += f" --hide-from {first_hidden}"
    covered = f"Covers events up to {snapshot.as_of}, of {utc_text(snapshot.as_of_ms)}"
    return f"{covered}. For the same data later, give {options}."
