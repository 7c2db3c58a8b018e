"""The report's sections in order. One with nothing to say is left out."""

from collections.abc import Iterable, Iterator

from service.basics.formatting import clipped, money, natural_order, number
from service.reports import drop, findings, incidents, results, scope
from service.reports.document import BANNERS, Block, Document, Section, Table, signatures
from service.reports.survey import Survey


def document_of(survey: Survey, prepared_ms: int) -> Document:
    history = survey.history
    survey.registers.add_entries()
    played = survey.figures.total.rounds > 0
    parts: dict[str, Iterable[Block]] = {
        "Summary": findings.summary(survey),
        "What this report covers": scope.scope(survey, prepared_ms),
        "Activity": results.activity(survey) if played else (),
        "Stakes and wins": results.stakes(survey) if played else (),
        "Drop and hold": drop.drop_and_hold(survey),
        "The house edge": results.edges(survey) if played else (),
        "Edge, play and luck": results.sources_of_win(survey) if played else (),
        "Hand frequencies": results.hand_frequencies(survey) if played else (),
        "Five-card draw": _other_games(survey),
        "What the data can and cannot show": findings.limits(survey),
        "Registers": incidents.registers(survey),
        "Day by day": results.daily_figures(survey) if played else (),
        "Signatures": [signatures("report")],
    }
    sections = [Section(title, blocks) for title, part in parts.items() if (blocks := list(part))]
    title = f"Trial report: {history.trial.name}" if history.trial else "Report on play"
    about = ["Three Card Draw Poker", clipped(", ".join(survey.venues), 200), scope.days_played(survey)]
    footer = " · ".join(filter(None, (clipped(title, 45), clipped(about[1], 30), about[2])))
    return Document(title, " · ".join(filter(None, about)), BANNERS[history.mode], footer, sections)


def _other_games(survey: Survey) -> Iterator[Block]:
    if games := survey.other_games:
        rows = [
            (survey.name(table), number(games[table].hands), money(games[table].rake))
            for table in sorted(games, key=natural_order)
        ]
        note = "Played between players, so the house has no edge. These are in none of the figures above."
        yield Table("Hands and rake", ("Table", "Hands played", "Rake"), rows, note=note)
