"""A slip's number is taken once in the whole venue."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from service.basics.clock import now_ms
from service.ledger.entry import VENUE
from service.ledger.events.chips import ChipsCounted
from service.ledger.ledger import Ledger
from service.supervision.slips import TAKEN_FOR_MS, SlipNumbers, slip_key
from service.supervision.tray_sessions import KEPT_SESSIONS
from tests.support.trays import attempt, enter, sessions


@pytest.mark.parametrize(
    "spellings",
    [["F-17", "f17", "F 0017", "Slip F.17", "\uff26\uff11\uff17"], ["1700", "001700", "#1,700", "No. 1700"]],
)
def test_a_number_is_the_same_however_it_is_spelled(spellings):
    assert len({slip_key(each) for each in spellings}) == 1


def test_other_numbers_and_other_books_differ():
    numbers = ["17", "170", "107", "F17", "C17", "17A", "N17", "0"]
    assert len({slip_key(each) for each in numbers}) == len(numbers)


def test_a_number_is_refused_for_another_kind_at_another_table_and_much_later(pit):
    enter(pit, opener=1000)
    assert attempt(pit, "opener", 1000, table="T2") is None
    assert attempt(pit, "fill", 500, slip="F-17") is None
    assert attempt(pit, "credit", 100, slip="F17") == "repeated"
    assert attempt(pit, "fill", 500, slip="f 017", table="T2") == "repeated"
    enter(pit, closer=1500, drop=0)
    for _ in range(KEPT_SESSIONS):
        enter(pit, opener=1000, closer=1000, drop=0)
    pit.restart()
    enter(pit, opener=1000)
    assert [attempt(pit, "fill", 500, slip=slip) for slip in ("F-17", "C-17")] == ["repeated", None]


def test_a_slip_entered_at_the_wrong_table_is_free_once_it_is_cancelled(pit):
    enter(pit, opener=1000)
    assert attempt(pit, "opener", 1000, table="T2") is None
    assert attempt(pit, "fill", 500, slip="17") is None
    wrong = sessions(pit)[0]["counts"][-1]["id"]
    assert attempt(pit, "fill", 0, slip="17", replaces=wrong, reason="Wrong table") is None
    assert attempt(pit, "fill", 500, slip="17", table="T2") is None
    cancelled = sessions(pit)[0]["counts"][-1]["id"]
    assert attempt(pit, "fill", 500, slip="17", replaces=cancelled, reason="Right table") == "repeated"


def test_one_slip_serves_a_closer_and_the_next_opener_and_no_more(pit):
    enter(pit, opener=1000)
    assert attempt(pit, "closer", 1000, slip="9") is None
    assert attempt(pit, "opener", 1000, slip="9", table="T2") == "repeated"
    assert attempt(pit, "opener", 1000, slip="9") is None
    assert attempt(pit, "closer", 1000, slip="9") == "repeated"


def test_a_dash_is_no_slip_number(pit):
    enter(pit, opener=1000)
    assert [attempt(pit, "fill", pounds, slip="-") for pounds in (500, 100, 500)] == [None, None, "repeated"]


def test_a_number_is_free_again_after_a_year(tmp_path):
    with Ledger(tmp_path / "ledger.db", create=True) as ledger:
        ledger.append(VENUE, [ChipsCounted("fill", 1, [[500, 1]], None, "", "T1", "ann", "live", 1, slip="17")])
        slips = SlipNumbers(ledger)
        assert [len(list(slips.counts_with("17", now_ms() + later))) for later in (0, TAKEN_FOR_MS)] == [1, 0]


def test_two_tables_that_are_given_one_slip_at_once_take_it_once(pit):
    tables = ("T1", "T2", "P1")
    assert [attempt(pit, "opener", 1000, table=table) for table in tables] == [None] * 3
    with ThreadPoolExecutor() as pool:
        outcomes = pool.map(lambda table: attempt(pit, "fill", 500, slip="17", table=table), tables)
    assert sorted(outcomes, key=bool) == [None, "repeated", "repeated"]
