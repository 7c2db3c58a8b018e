"""The report's sections in order. One with nothing to say is left out."""

from collections.abc import Iterable, Iterator

from service.basics.formatting import clipped, natural_order, number
from service.evidence.history import UNCHECKED
from service.evidence.journal.query import BETWEEN_PLAYERS
from service.reports.comparison.groups import Comparison
from service.reports.document import BANNERS, Block, Document, ReportTable, Section, Text, signatures
from service.reports.figures.by_game import GameFigures
from service.reports.figures.report import ReportFigures
from service.reports.sections import comparing, drop, edges, findings, incidents, periods, record, results, scope

Part = tuple[str, Iterable[Block]]


def document_of(report: ReportFigures, prepared_ms: int, *, summary_only: bool = False) -> Document:
    history = report.history
    comparison = Comparison(report) if history.trial and not history.sources[0].filter.picks_rounds else None
    parts: list[Part] = [
        ("Summary", _summary(report, comparison)),
        ("What this report covers", scope.scope(report, prepared_ms)),
        ("The trial compared", comparing.compared(report, comparison) if comparison else ()),
        ("Rules in force", periods.in_force(report)),
        ("Drop and hold", drop.drop_and_hold(report)),
        *(part for figures in report.games for part in _of_game(report, figures)),
        ("Games between players", _rakes(report)),
        ("What the data can and cannot show", findings.limits(report)),
        ("Registers", incidents.registers(report)),
        *((_titled(report, figures, "Day by day"), results.daily_figures(report, figures)) for figures in report.games),
        ("Signatures", [signatures("report")]),
    ]
    sections = []
    for heading, part in parts[:1] if summary_only else parts:
        if blocks := list(part):
            sections.append(Section(heading, blocks))
    title = f"Trial report: {history.trial.name}" if history.trial else "Report on play"
    titles = [figures.game.title for figures in report.games] + [game for _, game in report.rakes]
    games = clipped(", ".join(dict.fromkeys(titles)), 200)
    venues = clipped(", ".join(report.venues), 200)
    days = scope.days_played(report)
    subtitle = " · ".join(filter(None, (games, venues, days)))
    footer = " · ".join(filter(None, (clipped(title, 45), clipped(venues, 30), days)))
    return Document(title, subtitle, BANNERS[history.mode], footer, sections)


def _summary(report: ReportFigures, comparison: Comparison | None) -> Iterator[Block]:
    if report.history.is_unchecked:
        yield Text(UNCHECKED, "Not checked.", warning=True)
    if comparison:
        yield from comparing.finding(report, comparison)
    yield findings.tiles(report)
    of_games = [block for figures in report.games for block in findings.of_game(report, figures)]
    disclosed = [*periods.in_brief(report), *record.disclosures(report)]
    if len(report.games) > 1:  # their findings may overrun page one, where the disclosures must be
        yield from disclosed + of_games
    else:
        yield from of_games + disclosed


def _titled(report: ReportFigures, figures: GameFigures, title: str) -> str:
    return f"{figures.game.title}: {title.lower()}" if len(report.games) > 1 else title


def _of_game(report: ReportFigures, figures: GameFigures) -> Iterator[Part]:
    yield _titled(report, figures, "Activity"), results.activity(report, figures)
    yield _titled(report, figures, "Stakes and wins"), results.stakes(report, figures)
    if analysis := figures.analysis:
        yield _titled(report, figures, "The house edge"), edges.edges(report, figures, analysis)
        yield _titled(report, figures, "Edge, play and luck"), edges.sources_of_win(report, figures, analysis)
        yield _titled(report, figures, "Hand frequencies"), edges.hand_frequencies(figures, analysis)


def _rakes(report: ReportFigures) -> Iterator[Block]:
    if rakes := sorted(report.rakes.items(), key=lambda each: natural_order(each[0][0])):
        rows = []
        for ((venue, table), game), each in rakes:
            link = report.link.narrowed(tables=(table,)).only(game=(BETWEEN_PLAYERS,), play="rounds", total="house_win")
            rows.append((report.name((venue, table)), game, number(each.hands), link.total(each.rake)))
        note = "The house has no edge in these, and they are in none of the figures above. Play chips give no rake."
        yield ReportTable("Hands and rake", ("Table", "Game", "Hands played", "Rake"), rows, 2, note=note)
