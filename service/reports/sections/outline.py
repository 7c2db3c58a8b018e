"""The report's sections in order. One with nothing to say is left out."""

from collections.abc import Iterable, Iterator

from service.basics.formatting import clipped, money, natural_order, number
from service.evidence.history import UNCHECKED
from service.reports.comparison.groups import Comparison
from service.reports.document import BANNERS, Block, Document, Section, Table, Text, signatures
from service.reports.sections import comparing, drop, edges, findings, incidents, periods, record, results, scope
from service.reports.survey.figures import Figures
from service.reports.survey.survey import Survey

Part = tuple[str, Iterable[Block]]


def document_of(survey: Survey, prepared_ms: int, *, summary_only: bool = False) -> Document:
    history = survey.history
    comparison = Comparison(survey) if history.trial and not history.sources[0].filter.picks_rounds else None
    parts: list[Part] = [
        ("Summary", _summary(survey, comparison)),
        ("What this report covers", scope.scope(survey, prepared_ms)),
        ("The trial compared", comparing.compared(survey, comparison) if comparison else ()),
        ("Rules in force", periods.in_force(survey)),
        ("Drop and hold", drop.drop_and_hold(survey)),
        *(part for figures in survey.games for part in _of_game(survey, figures)),
        ("Games between players", _rakes(survey)),
        ("What the data can and cannot show", findings.limits(survey)),
        ("Registers", incidents.registers(survey)),
        *((_titled(survey, figures, "Day by day"), results.daily_figures(survey, figures)) for figures in survey.games),
        ("Signatures", [signatures("report")]),
    ]
    sections = [
        Section(title, blocks) for title, part in parts[: 1 if summary_only else None] if (blocks := list(part))
    ]
    title = f"Trial report: {history.trial.name}" if history.trial else "Report on play"
    games = dict.fromkeys([*(figures.game.title for figures in survey.games), *(game for _, game in survey.rakes)])
    about = [clipped(", ".join(games), 200), clipped(", ".join(survey.venues), 200), scope.days_played(survey)]
    footer = " · ".join(filter(None, (clipped(title, 45), clipped(about[1], 30), about[2])))
    return Document(title, " · ".join(filter(None, about)), BANNERS[history.mode], footer, sections)


def _summary(survey: Survey, comparison: Comparison | None) -> Iterator[Block]:
    if survey.history.is_unchecked:
        yield Text(UNCHECKED, "Not checked.", warning=True)
    if comparison:
        yield from comparing.finding(survey, comparison)
    yield findings.tiles(survey)
    of_games = [block for figures in survey.games for block in findings.of_game(survey, figures)]
    disclosed = [*periods.in_brief(survey), *record.disclosures(survey)]
    yield from disclosed + of_games if len(survey.games) > 1 else of_games + disclosed  # several may overrun the page


def _titled(survey: Survey, figures: Figures, title: str) -> str:
    return f"{figures.game.title}: {title.lower()}" if len(survey.games) > 1 else title


def _of_game(survey: Survey, figures: Figures) -> Iterator[Part]:
    parts = {
        "Activity": results.activity,
        "Stakes and wins": results.stakes,
        "The house edge": edges.edges,
        "Edge, play and luck": edges.sources_of_win,
        "Hand frequencies": edges.hand_frequencies,
    }
    return ((_titled(survey, figures, title), blocks(survey, figures)) for title, blocks in parts.items())


def _rakes(survey: Survey) -> Iterator[Block]:
    if rakes := sorted(survey.rakes.items(), key=lambda each: natural_order(each[0][0])):
        rows = [(survey.name(table), game, number(each.hands), money(each.rake)) for (table, game), each in rakes]
        note = "The house has no edge in these, and they are in none of the figures above. Play chips give no rake."
        yield Table("Hands and rake", ("Table", "Game", "Hands played", "Rake"), rows, 2, note=note)
