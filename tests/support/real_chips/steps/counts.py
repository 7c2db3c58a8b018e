"""Counting trays: openers, slips, closers and drops, and the changes of shift that they go with."""

from tests.support.real_chips.chips import Tray
from tests.support.real_chips.steps import dealing
from tests.support.real_chips.story import need
from tools.harness.venue import PASSWORD

OPENER = 50_000_00
MOST_TRAYS = 6  # that the Chips page lists


def sessions_of(casino, table):
    """Gives the sessions on a table's Chips page, by their numbers."""
    return {session["id"]: session for session in casino.pit.get(f"/api/pit/chips/{table.id}")["sessions"]}


def enter_count(casino, table, tray, kind, amount, **more):
    """Enters a count with a dealer as its witness. An opener gives the tray its session."""
    chips = [[100, amount // 100], [1, amount % 100]]
    count = {"kind": kind, "session": tray.session, "chips": chips} | more
    witness = {"user": table.dealer, "password": PASSWORD}
    casino.act(f"/api/pit/chips/{table.id}", "supervisor", {"count": count, "witness": witness})
    if tray.session is None:
        tray.session = max(sessions_of(casino, table))


def fetch_from_the_cage(casino, tray, amount):
    casino.cage.give(tray, amount)
    tray.from_cage += amount


def bring_a_tray(casino, table):
    tray = Tray(day=casino.clock.today)
    fetch_from_the_cage(casino, tray, OPENER)
    table.trays.append(tray)
    return tray


def _any_tray(casino, holds):
    return casino.pick((table, tray) for table in casino.tables for tray in table.trays if tray.session and holds(tray))


def _slip(casino):
    return f"S{next(casino.numbers)}"


def open_a_tray(casino, table=None):
    table = table or casino.pick(casino.tables)
    dealing.between_rounds(casino, table)
    need(table.tray is table.loose and len(table.trays) < MOST_TRAYS)
    tray = bring_a_tray(casino, table)
    enter_count(casino, table, tray, "opener", tray.chips)
    tray.day = casino.clock.today


def close_a_tray(casino, table=None):
    table = table or casino.pick(table for table in casino.tables if table.tray.session)
    tray = table.tray
    dealing.between_rounds(casino, table)
    if casino.chance(0.2):
        tray.miscounted = casino.amount() * casino.random.choice((1, -1))
        casino.note("a closer is miscounted", tray.miscounted)
    enter_count(casino, table, tray, "closer", tray.chips + tray.miscounted)
    tray.is_closed = True
    if casino.chance(0.7):
        count_drop(casino, table, tray)
    return table


def count_a_drop_later(casino):
    count_drop(casino, *_any_tray(casino, lambda tray: tray.is_closed and not tray.is_dropped))


def count_drop(casino, table, tray):
    enter_count(casino, table, tray, "drop", tray.drop_box.chips)
    tray.is_dropped = True


def change_shift(casino):
    table = close_a_tray(casino)
    table.dealer = "dealer2" if table.dealer == "dealer" else "dealer"
    casino.send(table, "take_table")
    going, coming = casino.supervisors
    handover = {"note": "All quiet", "incoming": {"user": coming, "password": PASSWORD}}
    casino.act("/api/pit/handovers", going, handover)
    casino.supervisors = coming, going
    open_a_tray(casino, table)


def count_a_closer_again(casino):
    table, tray = _any_tray(casino, lambda tray: tray.miscounted)
    counts = sessions_of(casino, table)[tray.session]["counts"]
    (closer,) = [count["id"] for count in counts if count["kind"] == "closer" and count["standing"]]
    enter_count(casino, table, tray, "closer", tray.chips, replaces=closer, reason="Counted again")
    tray.miscounted = 0


def fill(casino):
    table, tray = _any_tray(casino, lambda tray: not tray.is_closed)
    amount = casino.amount(2000)
    fetch_from_the_cage(casino, tray, amount)
    if casino.chance(0.4):
        casino.note("a fill's slip is left out", amount)
        tray.slip_left_out += amount
    else:
        enter_count(casino, table, tray, "fill", amount, slip=_slip(casino))


def enter_a_slip_late(casino):
    table, tray = _any_tray(casino, lambda tray: tray.is_closed and tray.slip_left_out)
    enter_count(casino, table, tray, "fill", tray.slip_left_out, slip=_slip(casino), reason="Found in the box")
    tray.slip_left_out = 0


def credit(casino):
    table, tray = _any_tray(casino, lambda tray: not tray.is_closed)
    amount = casino.amount(2000)
    fetch_from_the_cage(casino, tray, -amount)
    enter_count(casino, table, tray, "credit", amount, slip=_slip(casino))


def pay_out_or_take_in(casino):
    """Chips move for some cause apart from play, such as a goodwill payment."""
    table, tray = _any_tray(casino, lambda tray: not tray.is_closed)
    amount = casino.amount()
    kind, sign = casino.pick([("paid_out", 1), ("taken_in", -1)])
    tray.give(casino.outside, sign * amount)
    enter_count(casino, table, tray, kind, amount, slip=_slip(casino), reason="Goodwill")


STEPS = {
    open_a_tray: 5,
    close_a_tray: 1,
    change_shift: 3,
    count_a_drop_later: 2,
    count_a_closer_again: 1,
    fill: 1.5,
    enter_a_slip_late: 3,
    credit: 0.7,
    pay_out_or_take_in: 0.7,
}
