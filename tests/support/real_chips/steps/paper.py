"""Entering what was written down in an outage: single rounds, sheets, totals and counts. Also withdrawing it."""

from contextlib import suppress

from tests.support.real_chips.steps import adjusting, counts
from tests.support.real_chips.steps.house_play import clear_house_table
from tests.support.real_chips.steps.outages import PaperOfCounts, PaperOfRounds, PaperOfTotals, written_round
from tests.support.real_chips.steps.sheets import read_sheet
from tests.support.real_chips.story import NotNow, need


def _rounds_to_enter(casino, holds=lambda paper: True):
    papers = [paper for paper in casino.house.papers if isinstance(paper, PaperOfRounds)]
    paper = casino.pick(paper for paper in papers if paper.awaits_entry and holds(paper))
    clear_house_table(casino)
    need(paper.awaits_entry)
    return paper


def _put_on_record(casino, rounds):
    """Notes that these are now the table's latest rounds, and that each was paid what was due."""
    first = casino.view(casino.house)["round"] - len(rounds)
    for number, written in enumerate(rounds, first):
        written.played.number = number
        for seat, net in written.nets.items():
            hand = written.played.hands[seat]
            hand.due = hand.told = net
        if written.played.tray.is_dropped:
            casino.note("paper is entered after the drop")


def enter_a_paper_round(casino):
    paper = _rounds_to_enter(casino, lambda paper: len(paper.rounds) == 1)

    def made(_):
        _put_on_record(casino, paper.rounds)
        paper.is_entered = True

    fields = paper.rounds[0].fields | {"reason": "Outage"}
    adjusting.adjust(casino, casino.house, "enter_paper_round", fields, made)


def enter_a_sheet(casino):
    """A mispay that the sheet owns up to is written off."""
    paper = _rounds_to_enter(casino, lambda paper: len(paper.rounds) > 1)
    owns_up = casino.chance(0.5)

    def made(_):
        _put_on_record(casino, paper.rounds)
        paper.is_entered = True
        for hand in [hand for written in paper.rounds for hand in written.played.hands.values() if owns_up]:
            hand.told = hand.paid
            hand.written_off = hand.due - hand.paid

    adjusting.adjust(
        casino, casino.house, "enter_paper_rounds", read_sheet(casino, paper.rounds, with_paid_net=owns_up), made
    )


def bring_a_sheet_again(casino):
    """A spreadsheet has dropped its seconds. All its rounds are on record, so it must be refused."""
    paper = casino.pick(each for each in casino.house.papers if isinstance(each, PaperOfRounds) and each.is_entered)
    clear_house_table(casino)
    fields = read_sheet(casino, paper.rounds, with_seconds=False)
    with suppress(NotNow):
        casino.preview(casino.house, "enter_paper_rounds", fields, ["repeated"])
        raise AssertionError("the same rounds could be entered twice")


def _totals_where(casino, holds):
    papers = [(table, paper) for table in casino.tables for paper in table.papers if isinstance(paper, PaperOfTotals)]
    return casino.pick((table, paper) for table, paper in papers if holds(paper.played.hands[None]))


def _enter_totals(casino, table, paper, house_win):
    hand = paper.played.hands[None]

    def made(_):
        hand.due = hand.told = -house_win

    fields = {"from_ms": paper.from_ms, "to_ms": paper.to_ms, "house_net": house_win, "reason": "Outage"}
    adjusting.adjust(casino, table, "enter_paper_totals", fields, made, ["already_pending"])


def enter_totals(casino):
    """More often than not they are mistyped."""
    table, paper = _totals_where(casino, lambda hand: not hand.told)
    _enter_totals(casino, table, paper, -paper.played.hands[None].paid + casino.random.choice((0, 90_00, -9_00)))


def correct_totals(casino):
    table, paper = _totals_where(casino, lambda hand: hand.told and hand.unfound)
    _enter_totals(casino, table, paper, -paper.played.hands[None].paid)


def enter_a_missed_session(casino):
    papers = [(table, paper) for table in casino.tables for paper in table.papers if isinstance(paper, PaperOfCounts)]
    table, (tray, opened_ms, closed_ms) = casino.pick((at, paper) for at, paper in papers if not paper.tray.session)
    if any(later.session for later in table.trays[table.trays.index(tray) :]):
        casino.note("a session is entered after a later one")
    counts.enter_count(casino, table, tray, "opener", counts.OPENER, counted_at_ms=opened_ms)
    counts.enter_count(casino, table, tray, "closer", tray.chips, counted_at_ms=closed_ms)
    counts.count_drop(casino, table, tray)


def enter_the_wrong_paper(casino):
    """It has the right times, and hands that were never played. So no chips moved for them."""
    paper = _rounds_to_enter(casino)
    wrong = [written_round(casino, each.played, each.fields["played_at_ms"]) for each in paper.rounds]

    def made(_):
        _put_on_record(casino, wrong)
        casino.house.rounds += [written.played for written in wrong]
        paper.wrong_entry = wrong

    if len(wrong) == 1:
        adjusting.adjust(casino, casino.house, "enter_paper_round", wrong[0].fields | {"reason": "Outage"}, made)
    else:
        adjusting.adjust(casino, casino.house, "enter_paper_rounds", read_sheet(casino, wrong), made)


def _withdraw(casino, table, holds, made):
    entries = casino.pit.get(f"/api/pit/tables/{table.id}/paper/entries")["entries"]
    (entry,) = [each["entry"] for each in entries if holds(each) and not each["withdrawn"]]
    adjusting.adjust(
        casino, table, "withdraw_paper", {"entry": entry, "reason": "Wrong paper"}, made, ["already_pending"]
    )


def withdraw_the_wrong_paper(casino):
    """Any chips that were ticked off for a correction of it did move, and are owed back."""
    paper = casino.pick(each for each in casino.house.papers if isinstance(each, PaperOfRounds) and each.wrong_entry)

    def made(_):
        for written in paper.wrong_entry:
            written.played.is_withdrawn = True
            for hand in written.played.hands.values():
                hand.due = hand.written_off = 0
                hand.told = hand.paid
        paper.wrong_entry = []

    _withdraw(casino, casino.house, lambda entry: entry["first_round"] == paper.wrong_entry[0].played.number, made)


def withdraw_totals(casino):
    table, paper = _totals_where(casino, lambda hand: hand.told)
    hand = paper.played.hands[None]

    def made(_):
        hand.due = hand.told = 0

    _withdraw(casino, table, lambda entry: entry["kind"] == "totals" and entry["from_ms"] == paper.from_ms, made)


STEPS = {
    enter_a_missed_session: 8,
    enter_the_wrong_paper: 2.5,
    withdraw_the_wrong_paper: 3,
    withdraw_totals: 1,
    enter_a_paper_round: 4,
    enter_a_sheet: 5,
    bring_a_sheet_again: 1,
    enter_totals: 3,
    correct_totals: 8,
}
