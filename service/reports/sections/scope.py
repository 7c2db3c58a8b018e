"""What a report covers, said exactly enough for somebody else to make it again."""

from collections.abc import Iterator
from datetime import date
from pathlib import Path

from service.basics import formatting
from service.basics.formatting import counted
from service.evidence.bundles.reader import Bundle
from service.evidence.sources import HistorySource
from service.evidence.trials import statements_of
from service.ledger.events.reporting import TrialDeclared
from service.reports.document import Block, Facts
from service.reports.figures.report import ReportFigures

_MOST_NOTES = 12
_PLAY = {
    "live": "Live rounds only",
    "simulated": "Simulated rounds only: no real players, cards or money",
    "practice": "Practice rounds only: no real stakes",
}


def days_played(report: ReportFigures) -> str:
    days = sorted(place.day for place in report.days if place.day)
    return formatting.days(days[0], days[-1]) if days else ""


def scope(report: ReportFigures, prepared_ms: int) -> Iterator[Block]:
    history = report.history
    day_starts = "; ".join(dict.fromkeys(_day_starts(report, venue) for venue in report.venues or [""]))
    selection = history.selection.in_words()
    facts = [
        *dict.fromkeys(fact for source in history.sources for fact in _trial(source)),
        ("Play", _PLAY[history.mode]),
        ("Selection", formatting.clipped(selection[0].upper() + selection[1:], 400)),
        ("Gaming days", f"Each starts at {day_starts}" + ("" if history.sources else " (assumed: sheets do not say)")),
        (
            "Amounts",
            f"In {history.currency}" if history.currency else "In the sheet's currency, which it does not name",
        ),
        *(("Source", _source(source)) for source in history.sources),
        *(("Source", f"The hand sheet {Path(sheet.name).name}") for sheet in history.sheets),
        ("Prepared", formatting.moment(prepared_ms, history.calendar)),
    ]
    notes = history.notes
    if len(notes) > _MOST_NOTES:
        notes = [*notes[:_MOST_NOTES], f"And {counted(len(notes) - _MOST_NOTES, 'more note')}."]
    yield Facts([*facts, *(("Note", formatting.clipped(note, 400)) for note in notes)])


def _day_starts(report: ReportFigures, venue: str) -> str:
    """Says when a venue's gaming days start, with each change among the days that were played."""
    calendar = report.calendar(venue)
    days = [place.day for place in report.days if place.day and place.venue == venue]
    if not days:
        return str(calendar.start_on(date.max))
    changes = formatting.day_changes(calendar, min(days), max(days))
    return "; ".join([str(calendar.start_on(min(days))), *changes])


def _trial(source: HistorySource) -> Iterator[tuple[str, str]]:
    if trial := source.trial:
        yield "Trial", f"{trial.name}, {formatting.days(trial.first_day, trial.last_day)}, at {', '.join(trial.tables)}"
        yield "Proprietor", trial.proprietor
        yield "Licence", trial.licence
        # Dates chosen after the play can flatter it, so the reader is told when they were fixed.
        statements = statements_of(source.events.entries(TrialDeclared.type), trial.name)
        times = [formatting.moment(entry.time_ms, source.venue.calendar) for entry in statements]
        first, *amended = times or [f"After event {source.events.as_of}"]
        amendments = f"; amended {counted(len(amended), 'time')}, last on {amended[-1]}" if amended else ""
        yield "Recorded", first + amendments


def _source(source: HistorySource) -> str:
    record = source.events
    what = (
        f"The bundle {record.path.name} ({record.selection.in_words()})" if isinstance(record, Bundle) else "The ledger"
    )
    return f"{what} of {source.venue.name}, as of event {record.as_of}"
