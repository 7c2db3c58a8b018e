"""A report gives each tray session all of its play, whichever rounds it has read already for its other figures."""

import pytest

from service.evidence.opening import open_history
from service.evidence.selection import Selection
from service.reports.figures.report import ReportFigures
from tests.support.journal import sessions_with_play
from tests.support.two_days import TwoDays


def sums_of(session):
    return session.rounds_win, session.paper_totals, session.mispaid, session.made_good, session.written_off


@pytest.mark.parametrize("with_its_sheet", [False, True])
@pytest.mark.parametrize(("last_day", "sessions"), [(None, 3), ("2031-03-04", 2)])
def test_a_bundles_sessions_have_the_same_play_as_the_ledgers(
    make_pit, monkeypatch, tmp_path, last_day, sessions, with_its_sheet
):
    """The second session runs past the first day, and so has a round that a report of that day does not select."""
    days = TwoDays(make_pit, monkeypatch)
    files = [tmp_path / "bundle.zip"]
    days.pit.cli("export", "--output", files[0])
    if with_its_sheet:
        files.append(tmp_path / "hands.csv")
        days.pit.cli("export", "--format=csv", "--output", files[1])

    with open_history(None, files, Selection(last_day=last_day)) as history:
        reported = [sums_of(session) for _, session in ReportFigures(history).sessions]
    assert reported == [sums_of(session) for session in sessions_with_play(days.pit.ledger)[:sessions]]
