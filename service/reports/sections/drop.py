"""Drop and hold, from the table sessions whose chips were counted. A session goes with the gaming day of its opener."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from service.basics.formatting import counted, listed, moment, money, natural_order, number, percent
from service.evidence.journal.query import AGAINST_THE_HOUSE, BETWEEN_PLAYERS
from service.games.money import Money
from service.journal.sessions import ChipSession
from service.reports.document import Block, ReportTable, Text
from service.reports.figures.by_game import NameAtVenue
from service.reports.figures.registers import MOST_LISTED
from service.reports.figures.report import ReportFigures
from service.reports.links import JournalLink


class _Step(NamedTuple):
    """An amount on the way from the house win on page one to the counted win."""

    name: str
    amount: Money
    link: JournalLink


def _steps(report: ReportFigures) -> list[_Step]:
    sessions = [session for _, session in report.counted_sessions]
    dealt, paper = report.uncounted_rounds
    rake = sum(each.rake for each in report.rakes.values())
    alone = sum(each.paper_totals for each in sessions)
    in_sessions = report.house_win + rake + alone - dealt.win - paper.win
    link = report.link.only(session="counted")
    outside = report.link.only(session="uncounted", total="house_loss")
    steps = [
        _Step("rake", rake, report.link.only(game=(BETWEEN_PLAYERS,), play="rounds", total="house_win")),
        _Step("totals from paper within counted sessions", alone, link.only(play="totals", total="house_win")),
        _Step(
            f"{counted(dealt.rounds, 'round')} played outside counted sessions", -dealt.win, outside.only(play="dealt")
        ),
        _Step(
            f"{counted(paper.rounds, 'paper round')} outside counted sessions",
            -paper.win,
            outside.only(play="paper-rounds"),
        ),
        _Step(
            "play in these sessions but not in this report",
            sum(each.rounds_win for each in sessions) - in_sessions,
            link.only(session="overrun", play="rounds", total="house_win"),
        ),
        _Step(
            "mispays and their repayments in counted sessions",
            sum(each.mispaid + each.made_good for each in sessions),
            link.only(total="mispaid"),
        ),
        _Step(
            "chips taken in or paid out",
            sum(each.total("taken_in") - each.total("paid_out") for each in sessions),
            link.only(kind=("taken_in", "paid_out"), total="recorded_win"),
        ),
        _Step(
            "trays that were short or over",
            sum(each.difference or 0 for each in sessions),
            link.only(total="difference"),
        ),
    ]
    return [step for step in steps if step.amount]


def chips_in_brief(report: ReportFigures) -> Iterator[Text]:
    complete = report.counted_sessions
    if not complete:
        return
    currency = report.history.currency
    steps = _steps(report)
    text = f"They show a win of {money(sum(session.counted_win or 0 for _, session in complete), currency)}"
    reasons = [f"{'plus' if sum_ > 0 else 'less'} {money(abs(sum_), currency)} for {name}" for name, sum_, _ in steps]
    start = f"the house win of {money(report.house_win, currency)}"
    text += f": {start}, {listed(reasons)}." if steps else ", which is the house win above."
    if differences := [session.difference for _, session in complete if session.difference]:
        ways = {
            "short": [-each for each in differences if each < 0],
            "over": [each for each in differences if each > 0],
        }
        said = [
            f"{way} by {money(sum(amounts), currency)} in {counted(len(amounts), 'session')}"
            for way, amounts in ways.items()
            if amounts
        ]
        text += f" Against the record they were {', and '.join(said)}."
    yield Text(text, "The chips.", warning=bool(differences))


def drop_and_hold(report: ReportFigures) -> Iterator[Block]:
    sessions = report.sessions
    complete = report.counted_sessions
    if complete:
        by_table: dict[NameAtVenue, list[ChipSession]] = defaultdict(list)
        for venue, session in complete:
            by_table[venue, session.table].append(session)
        link = report.link.only(session="counted")
        rows = [
            (report.name((venue, table)), *_cells(by_table[venue, table], link.narrowed(tables=(table,))))
            for venue, table in sorted(by_table, key=natural_order)
        ]
        yield ReportTable(
            "Drop and hold by table",
            ("Table", "Sessions", "Drop", "Counted win", "Counted hold", "Recorded win", "Difference"),
            rows,
            total=("All", *_cells([session for _, session in complete], link)) if len(by_table) > 1 else (),
            note="The counted win is the closer, credits and drop, less the opener and fills. The recorded win is what "
            "it should be, by the rounds, mispays and slips of those sessions. Counted hold is the counted win over "
            "the drop, where the other holds take the rounds' win. Hold rises with how long people play, so it is no "
            "estimate of the edge.",
        )
        if steps := _steps(report):
            on_page_one = report.link.only(game=(AGAINST_THE_HOUSE,), play="rounds", total="house_win")
            steps.insert(0, _Step("House win", report.house_win, on_page_one))
            rows = [(step.name[0].upper() + step.name[1:], step.link.total(step.amount)) for step in steps]
            won = sum(session.counted_win or 0 for _, session in complete)
            total = ("Counted win", link.total(won, total="counted_win"))
            note = "A monthly return's win is the house win, the rake and all totals from paper."
            yield ReportTable(
                "From the house win on page one to the counted win", ("Part", "Amount"), rows, total=total, note=note
            )
        yield _differences(report, [(venue, session) for venue, session in complete if session.difference])
    if waiting := len(sessions) - len(complete):
        yield Text(f"{counted(waiting, 'table session')} with no closer or no drop count yet.", "Left out:")


def _cells(sessions: Sequence[ChipSession], link: JournalLink) -> Sequence[str]:
    drop = sum(session.total("drop") for session in sessions)
    won = sum(session.counted_win or 0 for session in sessions)
    recorded = sum(session.recorded_win for session in sessions)
    return (
        number(len(sessions)),
        link.total(drop, kind=("drop",)),
        link.total(won, total="counted_win"),
        percent(won / drop if drop else None, 1),
        link.total(recorded, total="recorded_win"),
        link.total(won - recorded, total="difference"),
    )


def _differences(report: ReportFigures, sessions: Sequence[tuple[str, ChipSession]]) -> Block:
    if not sessions:
        return Text("In each counted session the chips agree with what was recorded during it.")
    on_any_day = report.link.narrowed(first_day=None, last_day=None, trial="")  # a session may run past the last
    rows = []
    for venue, session in sessions[:MOST_LISTED]:
        link = on_any_day.only(session=session.id)
        rows.append(
            (
                moment(session.opening.time_ms, report.calendar(venue)),
                report.name((venue, session.table)),
                link.total(session.counted_win or 0, total="counted_win"),
                link.total(session.recorded_win, total="recorded_win"),
                link.total(session.difference or 0, total="difference"),
            )
        )
    note = "A negative difference is a short tray. It does not show in which round it arose, or by whose hand."
    title = f"Sessions in which chips and record disagree ({len(sessions):,})"
    header = ("Opened", "Table", "Counted win", "Recorded win", "Difference")
    if len(sessions) > MOST_LISTED:
        note += f" Only {MOST_LISTED} are listed."
    return ReportTable(title, header, rows, 2, note=note)
