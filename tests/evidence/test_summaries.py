"""Summaries never change an answer, whatever is stored."""

import sqlite3
from collections import Counter
from contextlib import closing
from dataclasses import dataclass
from datetime import date
from functools import partial

import pytest

from service.basics.clock import HOUR_MS, Calendar, now_ms
from service.evidence.bundles.manifest import Discrepancy
from service.evidence.snapshot import Snapshot
from service.evidence.summaries import SummaryKind, main_mode, read_summaries, refresh_summaries, summarise_day
from service.evidence.verify.summary_checks import check_summaries
from service.ledger.backup import back_up, restore
from service.ledger.ledger import Ledger
from service.ledger.search import closings_between
from service.ledger.summary_file import path_of, update_summaries
from service.supervision.losses.record import record_restore
from tests.support.evidence import TABLES, Casino

summarised = []


@dataclass
class Winnings:
    net: int = 0


class ByPlayer(dict):
    def add(self, reading):
        closed = reading.closed
        summarised.append(closed.number)
        for seat in closed.record["seats"]:
            self.setdefault(closed.players.get(str(seat["seat"]), ""), Winnings()).net += seat["net"]

    def summaries(self, _starts_ms):
        return self


WINNINGS = SummaryKind("winnings", 1, Winnings, ByPlayer)


@pytest.fixture
def casino(tmp_path):
    casino = Casino(tmp_path)
    casino.rule("seat_player", seat=1, player="zoë")
    casino.play()
    casino.play()
    refresh(casino)
    return casino


def refresh(casino, **options):
    return refresh_summaries(casino.ledger, Calendar(casino.config.day_start), [WINNINGS], **options)


def nets(casino, as_of=None, **options):
    summarised.clear()
    found = read_summaries(Snapshot(casino.ledger, casino.config, as_of), WINNINGS, "live", **options)
    return [(each.table, each.key, each.value.net) for each in found]


def check(casino, **options):
    return check_summaries(casino.ledger, Calendar(casino.config.day_start), [WINNINGS], **options)


def test_a_stored_day_is_not_summarised_again(casino):
    assert nets(casino) == [("T1", "", -2000), ("T1", "zoë", 12000)] and not summarised
    assert nets(casino, keys=["zoë"]) == [("T1", "zoë", 12000)] and not summarised
    assert refresh(casino) == 0 and check(casino) == 1


def test_later_play_corrections_and_paper_rounds_count_before_and_after_a_refresh(casino):
    before = casino.ledger.last_id()
    casino.play()
    casino.rule("correct", target_round=1, reason="Ante was 20", seats=[{"seat": 1, "ante": 2000}])
    seats = [{"seat": 1, "ante": 500, "decision": "fold"}]
    casino.rule("enter_paper_round", "T2", reason="Outage", played_at_ms=now_ms() - 48 * HOUR_MS, seats=seats)
    for _ in range(2):
        assert nets(casino) == [("T2", "", -500), ("T1", "", -3000), ("T1", "zoë", 21000)]
        assert nets(casino, keys=["zoë"]) == [("T1", "zoë", 21000)]
        assert nets(casino, before) == [("T1", "", -2000), ("T1", "zoë", 12000)]
        refresh(casino)
    assert check(casino) == 2 and check(casino, after=before) == 2 and check(casino, after=casino.ledger.last_id()) == 0


def test_rounds_within_the_card_delay_stay_out_though_they_are_stored(casino):
    casino.config = casino.config.model_copy(update={"unturned_cards_delay_minutes": 60})
    assert nets(casino) == []


def test_other_modes_are_counted_and_kept_apart(casino):
    casino.rule("set_status", status="practice")
    casino.play()
    others = Counter()
    assert nets(casino, keys=["zoë"], other_modes=others) == [("T1", "zoë", 12000)] and others == {"practice": 1}
    refresh(casino)
    assert main_mode(Snapshot(casino.ledger, casino.config)) == "live"


def with_first(rounds, **changes):
    return [rounds[0]._replace(**changes), *rounds[1:]]


FORGERIES = {
    "a figure": lambda day, rounds, nets: (day, rounds, nets | {"zoë": b'{"net":12001}'}),
    "no figure": lambda day, rounds, nets: (day, rounds, {"": nets[""]}),
    "a round less": lambda day, rounds, nets: (day, rounds[1:], nets),
    "a round more": lambda day, rounds, nets: (day, [rounds[0]._replace(closing=1), *rounds], nets),
    "a dealer": lambda day, rounds, nets: (day, with_first(rounds, dealer="bob"), nets),
    "a mark": lambda day, rounds, nets: (day, with_first(rounds, marks={"disputed"}), nets),
    "a closing": lambda day, rounds, nets: (day, with_first(rounds, closing=rounds[0].closing - 1), nets),
    "a net": lambda day, rounds, nets: (day, with_first(rounds, hands=[("zoë", 0), ("", -1000)]), nets),
    "no hand": lambda day, rounds, nets: (day, with_first(rounds, hands=[]), nets),
    "a day more": lambda day, rounds, nets: (day._replace(day=date(2020, 1, 1)), rounds, nets),
    "no day": None,
}


@pytest.mark.parametrize("forgery", FORGERIES)
def test_a_wrong_summary_with_the_right_checksum_is_found_and_made_again(casino, forgery):
    def forge(file):
        progress = file.progress
        (day,) = file.days()
        closings = list(closings_between(casino.ledger, 1, progress.id))
        rounds, summaries = summarise_day(casino.ledger, [WINNINGS], closings, progress.id, 0)
        if change := FORGERIES[forgery]:
            day, rounds, forged = change(day, rounds, summaries["winnings"])
            file.put(day, rounds, {"winnings": forged})
        else:
            file.clear()
        file.commit(progress)

    right = nets(casino)
    update_summaries(casino.config.database, forge)
    with pytest.raises(Discrepancy, match="thrown away"):
        check(casino)
    assert nets(casino) == right
    assert refresh(casino) == 1 and check(casino) == 1


def test_afresh_makes_every_day_again(casino):
    assert (refresh(casino), refresh(casino, afresh=True), check(casino)) == (0, 1, 1)


def test_a_damaged_file_or_another_calendar_is_ignored(casino):
    right = nets(casino)
    casino.config = casino.config.model_copy(update={"timezone": "Asia/Macau"})
    assert nets(casino) == right and summarised
    path_of(casino.config.database).write_bytes(b"x" * 5000)
    assert nets(casino) == right and summarised


def test_a_file_from_an_earlier_release_is_ignored_and_then_replaced(casino):
    right = nets(casino)
    with closing(sqlite3.connect(path_of(casino.config.database))) as file:
        file.executescript("DROP TABLE pieces; CREATE TABLE progress (id); PRAGMA user_version = 3")
    assert nets(casino) == right and summarised and check(casino) == 0
    assert refresh(casino) == 1 and check(casino) == 1


def test_summaries_of_play_that_a_restore_dropped_are_ignored(casino, tmp_path):
    backup = back_up(casino.ledger, tmp_path / "backups")
    casino.play()
    refresh(casino)
    casino.ledger.close()
    restore(backup, casino.config.database, partial(record_restore, casino.config))
    with Ledger(casino.config.database) as casino.ledger:
        assert nets(casino, keys=["zoë"]) == [("T1", "zoë", 12000)]
    casino = Casino(tmp_path, TABLES)
    assert refresh(casino) == 1 and check(casino) == 1
