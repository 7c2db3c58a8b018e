"""Drop and hold, from the table sessions whose chips were counted. A session goes with the gaming day of its opener."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from service.basics.formatting import counted, moment, money, natural_order, number, percent
from service.reports.document import Block, Table, Text
from service.reports.figures import Named
from service.reports.registers import MOST_LISTED
from service.reports.survey import Survey
from service.tables.chips import ChipSession


def drop_and_hold(survey: Survey) -> Iterator[Block]:
    sessions = survey.sessions
    complete = [(venue, session) for venue, session in sessions if session.difference is not None]
    if complete:
        by_table: dict[Named, list[ChipSession]] = defaultdict(list)
        for venue, session in complete:
            by_table[venue, session.table].append(session)
        yield Table(
            "Drop and hold by table",
            ("Table", "Sessions", "Drop", "Counted win", "Hold", "Recorded win", "Difference"),
            [(survey.name(table), *_cells(by_table[table])) for table in sorted(by_table, key=natural_order)],
            total=("All", *_cells([session for _, session in complete])) if len(by_table) > 1 else (),
            note="The counted win is the closer, credits and drop, less the opener and fills. Hold is that over the "
            "drop: it rises with how long people play, so it is no estimate of the edge.",
        )
        yield _differences(survey, [(venue, session) for venue, session in complete if session.difference])
    if waiting := len(sessions) - len(complete):
        yield Text(f"{counted(waiting, 'table session')} with no closer or no drop count yet.", "Left out:")


def _cells(sessions: Sequence[ChipSession]) -> Sequence[str]:
    drop = sum(session.total("drop") for session in sessions)
    won = sum(session.counted_win or 0 for session in sessions)
    recorded = sum(session.recorded_win for session in sessions)
    return (
        number(len(sessions)),
        money(drop),
        money(won),
        percent(won / drop if drop else None, 1),
        money(recorded),
        money(won - recorded),
    )


def _differences(survey: Survey, sessions: Sequence[tuple[str, ChipSession]]) -> Block:
    if not sessions:
        return Text("In every counted session the chips agree with the record, to the last unit.")
    rows = [
        (
            moment(session.opening.time_ms, survey.calendar(venue)),
            survey.name((venue, session.table)),
            *(money(amount or 0) for amount in (session.counted_win, session.recorded_win, session.difference)),
        )
        for venue, session in sessions[:MOST_LISTED]
    ]
    note = "A negative difference is a short tray. It does not show in which round it arose, or by whose hand."
    title = f"Sessions in which chips and record disagree ({len(sessions):,})"
    header = ("Opened", "Table", "Counted win", "Recorded win", "Difference")
    return Table(title, header, rows, 2, note=note + f" Only {MOST_LISTED} are listed." * (len(sessions) > MOST_LISTED))
