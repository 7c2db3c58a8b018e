"""A venue started again after somebody edited its settings, set its clock or met a fault at one table."""

import dataclasses
import zoneinfo

import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from service.basics import clock
from service.basics.clock import DAY_MS, HOUR_MS, Calendar, now_ms, steady_ms
from service.basics.errors import BadInput
from service.cli import main
from service.cli.config import planned_start
from service.config.settings import load_config
from service.games.alerts import AlertRaised
from service.games.game import Refusal
from service.ledger.alerts import table_and_round_of
from service.ledger.clock_steps import clock_is_in_doubt
from service.ledger.entry import Draft
from service.ledger.ledger import Ledger
from service.ledger.staff import FAILURES_TO_LOCK, StaffLogins
from service.supervision.counting import CountRecorder
from service.supervision.counts import NewCount
from service.supervision.takings import FloorTotals
from service.supervision.tray_sessions import TraySessions
from service.tables.commands import Caller
from service.tables.floor import Floor
from tools.harness.previews import give

BOSS = Caller("boss", "supervisor", "boss")
HOUSE = "{id: T1, game: three_card_draw}"
CASH = "{id: P1, game: five_card_draw, cash: true}"


class House:
    def __init__(self, folder):
        self.path = folder / "config.yaml"
        self.ledger = Ledger(folder / "data" / "pitwatch.db", create=True)

    def edit(self, *tables, settings=""):
        self.path.write_text(f"{settings}\ntables: [{', '.join(tables)}]")
        return self

    def start(self):
        self.floor = Floor(load_config(self.path), self.ledger)

    def cli(self, *words):
        return CliRunner().invoke(main, [*words, "--config", self.path])

    def send(self, table, kind, /, **fields):
        give(self.floor.table(table), kind, fields, BOSS)
        return self.view(table)

    def view(self, table):
        return self.floor.table(table).shown.for_role("supervisor")

    def alerts(self):
        return [(entry.data["kind"], table_and_round_of(entry)[0]) for entry in self.ledger.entries(AlertRaised.type)]

    def seat_two(self):
        for seat in (1, 2):
            self.send("P1", "sit_down", seat=seat, amount=30000)

    def deal(self):
        self.send("T1", "wager", seat=1, ante=1000, first3=0)
        self.send("T1", "close_bets")
        self.send("T1", "decide", seat=1, decision="stand")
        self.send("T1", "reveal")
        self.send("T1", "show", seat="dealer", cards=["Kd", "9s", "4c", "2h"])
        return self.send("T1", "show", seat=1, cards=["5h", "6d", "7c"])

    def play(self):
        self.deal()
        self.send("T1", "finish")


@pytest.fixture
def house(tmp_path):
    house = House(tmp_path)
    house.edit(HOUSE, CASH).start()
    yield house
    house.ledger.close()


@pytest.fixture
def set_clock(monkeypatch):
    real = clock.time.time_ns
    return lambda ahead_ms: monkeypatch.setattr(clock.time, "time_ns", lambda: real() + ahead_ms * 10**6)


def stacks(view):
    return [seat["stack"] for seat in view["seats"]]


def test_a_simulated_start_leaves_live_stacks_until_their_players_leave(house):
    house.seat_two()
    assert (
        "Table P1: `simulated: true` waits"
        in house.edit(HOUSE, CASH, settings="simulated: true").cli("config", "check").stderr
    )
    house.start()
    assert (house.view("P1")["mode"], stacks(house.view("P1")), house.view("T1")["mode"]) == (
        "live",
        [30000] * 2,
        "simulated",
    )
    assert house.alerts() == [("setting_not_applied", "P1")]
    house.send("P1", "leave", seat=1)
    assert house.send("P1", "leave", seat=2)["mode"] == "simulated"


def test_simulated_stacks_never_keep_a_table_from_going_live(house):
    house.edit(CASH, settings="simulated: true").start()
    house.seat_two()
    house.edit(CASH).start()
    assert (house.view("P1")["mode"], stacks(house.view("P1"))) == ("live", [])


def test_a_removed_table_stays_until_it_has_paid_what_it_owes(house):
    house.seat_two()
    house.deal()
    warnings = house.edit(HOUSE.replace("T1", "T9")).cli("config", "check").stderr
    assert "Table T1: This table is no longer in the configuration, but a round is still open" in warnings
    assert "Table P1: This table is no longer in the configuration, but players' chips" in warnings
    house.start()
    assert sorted(house.alerts()) == [("setting_not_applied", "P1"), ("setting_not_applied", "T1")]
    assert stacks(house.view("P1")) == [30000] * 2
    assert house.send("T1", "finish")["last_round"]["house_net"] == -3000
    house.start()
    assert [*house.floor.tables] == ["T9", "P1"]


def test_a_removed_table_stays_for_chips_still_to_move_and_for_an_open_tray(house):
    opener = NewCount(kind="opener", chips=[(500, 100)])
    CountRecorder(house.ledger, TraySessions(house.ledger)).enter("1", house.floor.table("P1"), opener, "boss", "ann")
    house.play()
    (owed,) = house.send("T1", "correct", target_round=1, reason="Misheard", seats=[{"seat": 1, "ante": 2000}])[
        "adjustments"
    ]
    warnings = house.edit("{id: T9, game: three_card_draw, approve_payouts_above: 5}").cli("config", "check").stderr
    assert "Table T1: This table is no longer in the configuration, but an adjustment is still" in warnings
    assert "Table P1: This table is no longer in the configuration, but its tray has no closer" in warnings
    house.start()
    assert house.floor.table("T1").config.approve_payouts_above == 500
    house.send("T1", "chips_moved", adjustment=owed["id"], seat=1)
    house.start()
    assert [*house.floor.tables] == ["T9", "P1"]


def test_a_change_to_where_days_are_cut_is_warned_of_until_it_is_made(house):
    said = "start at 04:00 in Europe/London"
    assert said in house.edit(HOUSE, settings='gaming_day_starts: "04:00"').cli("config", "check").stderr
    house.start()
    assert house.cli("config", "check").stderr == ""


@pytest.mark.parametrize("hand_is_open", [False, True])
def test_limits_that_the_new_chips_cannot_make_give_way_to_the_files(house, hand_is_open):
    house.send("P1", "set_limits", limits={"ante": 200})
    house.seat_two()
    if hand_is_open:
        house.send("P1", "deal")
    assert (
        "the file's limits apply" in house.edit(CASH.replace("}", ", smallest_chip: 5}")).cli("config", "check").stderr
    )
    house.start()
    if hand_is_open:
        house.send("P1", "void", reason="Restarted")
    assert house.floor.table("P1").round.terms["rules"]["limits"]["ante"] == 1000
    assert stacks(house.view("P1")) == [30000] * 2


def test_the_currency_changes_only_before_live_play_or_on_the_record(house):
    house.edit(HOUSE, settings="currency: EUR").start()
    house.play()
    refused = house.edit(HOUSE, settings="currency: JPY").cli("config", "check")
    assert (refused.exit_code, "live play in EUR" in refused.stderr) == (2, True)
    with pytest.raises(BadInput, match="live play in EUR"):
        house.start()
    assert house.cli("config", "relabel-currency", "--reason", "Mistyped").exit_code == 0
    house.start()


def test_stacks_alone_fix_the_currency(house):
    house.seat_two()
    assert "live play in GBP" in house.edit(CASH, settings="currency: JPY").cli("config", "check").stderr


@pytest.mark.parametrize("zone", ["localtime", "Factory", "posix/Europe/London"])
def test_a_zone_that_browsers_do_not_know_is_refused(house, zone):
    assert "is not a time zone" in house.edit(settings=f"timezone: {zone}").cli("config", "check").stderr


def test_zones_come_from_the_pinned_package_and_not_the_system():
    assert zoneinfo.TZPATH == ()


def test_a_round_that_cannot_be_replayed_stops_only_its_own_table(house):
    house.ledger.append("T1", [Draft("from_nowhere", {}, 1)])
    assert "Table T1: its last round cannot be replayed" in house.cli("config", "check").stderr
    house.start()
    view, written = house.view("T1"), house.ledger.last_id()
    assert (view["out_of_service"], view["allowed"], "out of service" in view["fault"]) == (
        True,
        ["try_again", "set_round_aside"],
        True,
    )
    with pytest.raises(Refusal, match="out of service"):
        house.send("T1", "take_table")
    house.floor.beat(now_ms())
    assert (house.ledger.last_id(), house.alerts()) == (written, [("out_of_service", "T1")])
    house.seat_two()
    assert stacks(house.view("P1")) == [30000] * 2


def test_a_view_that_fails_stops_no_later_tables_clock(house):
    house.seat_two()
    house.send("P1", "deal")
    table = house.floor.table("T1")
    broken = replace(table.round, game=dataclasses.replace(table.round.game, view=lambda _: 1 / 0))
    table._state = table._state._replace(round=broken)
    table.devices_changed()
    ticks = []
    house.floor.table("P1").observe = ticks.append
    house.floor.beat(now_ms() + HOUR_MS)
    assert (len(ticks), house.view("T1")["out_of_service"], house.alerts()) == (1, True, [("out_of_service", "T1")])


@pytest.mark.parametrize("step_ms", [-HOUR_MS, 365 * DAY_MS])
@pytest.mark.parametrize("while_running", [False, True])
def test_a_large_step_of_the_clock_raises_one_alert(house, set_clock, step_ms, while_running):
    house.floor.check_clock(now_ms(), steady_ms())
    assert (house.alerts(), clock_is_in_doubt(house.ledger, now_ms())) == ([], False)
    set_clock(step_ms)
    if not while_running:
        assert "The server's clock went" in house.cli("config", "check").stderr
        house.start()
    for _ in range(2):
        house.floor.check_clock(now_ms(), steady_ms())
    assert (house.alerts(), clock_is_in_doubt(house.ledger, now_ms())) == ([("clock_step", None)], True)


@pytest.mark.parametrize("step_ms", [-365 * DAY_MS, 365 * DAY_MS])
def test_the_days_takings_are_whole_after_a_spell_in_the_wrong_year(house, set_clock, step_ms):
    takings = FloorTotals(Calendar(load_config(house.path).day_start), now_ms(), house.ledger)
    for ahead_ms, rounds in ((0, 1), (step_ms, 9), (0, 1)):
        set_clock(ahead_ms)
        house.start()
        for _ in range(rounds):
            house.play()
        takings.turn_day(now_ms())
        takings.catch_up(house.ledger)
    assert takings.tables["T1"]["live"].rounds == 2


def test_a_login_or_a_lockout_from_the_wrong_year_ends_when_the_clock_is_put_right(house, set_clock):
    staff = StaffLogins(house.ledger)
    staff.add("ann", "dealer", "green baize")
    set_clock(365 * DAY_MS)
    token, _ = staff.log_in("ann", "green baize")
    for _ in range(FAILURES_TO_LOCK):
        with pytest.raises(Refusal):
            staff.check("ann", "wrong")
    set_clock(0)
    assert staff.check("ann", "green baize").name == "ann"
    assert staff.holder_of(token) is None


def test_a_start_takes_over_its_plan_only_while_nothing_has_been_written_since(house):
    house.edit(HOUSE).start()
    config = load_config(house.path)
    plan, _ = planned_start(config)
    house.floor = Floor(config, house.ledger, plan=plan)
    assert house.floor.table("T1").round is plan.in_play["T1"].round and house.floor.rulebook.history is plan.history
    house.send("T1", "wager", seat=1, ante=1000)
    house.floor = Floor(config, house.ledger, plan=plan)  # as when the worker is started again
    assert house.view("T1")["seats"][0]["ante"] == 1000
