"""Counting the tray of T1, and moving the chips that a correction lists."""

from tests.support.journal import sessions_with_play
from tools.harness.venue import PASSWORD

CHIPS = "/api/pit/chips/T1"
LOSES = "2s 3d 8c"


def sessions(pit):
    """The screen reads one session at a time and the report the whole ledger: they must agree."""
    shown = pit.get(CHIPS)["sessions"]
    whole = {session.id: session for session in sessions_with_play(pit.ledger)}
    for session in shown:
        if session["closed_ms"]:
            assert session["recorded_win"] == whole[session["id"]].recorded_win
    return shown


def attempt(pit, kind, pounds, witness="dealer", password=PASSWORD, request=None, table="T1", **more):
    """The amount is made of 5.00 chips, and goes to the latest session."""
    path = f"/api/pit/chips/{table}"
    latest = pit.get(path)["sessions"]
    session = latest[0]["id"] if latest and (kind != "opener" or "replaces" in more) else None
    count = {"kind": kind, "session": session, "chips": [[500, pounds // 5]]} | more
    return pit.post(path, count=count, witness={"user": witness, "password": password}, **request or {})


def enter(pit, **counts):
    for kind, pounds in counts.items():
        assert attempt(pit, kind, pounds) is None


def enter_session(pit, from_ms, to_ms, closer):
    """Enters a table's latest session afterwards. It opened with 1,000.00, and its drop is empty."""
    assert attempt(pit, "opener", 1000, counted_at_ms=from_ms) is None
    assert attempt(pit, "closer", closer, counted_at_ms=to_ms) is None
    enter(pit, drop=0)


def correct(pit, number=1, **seat):
    """Corrects seat 1, and gives what is then listed to be paid there."""
    view = pit.send("correct", who="supervisor", target_round=number, seats=[{"seat": 1} | seat], reason="Checked")
    return [move["move"] for each in view["adjustments"] for move in each["to_move"]]


def tick_off(pit):
    for each in pit.get("/api/tables/T1")["adjustments"]:
        for move in each["to_move"]:
            pit.send("chips_moved", adjustment=each["id"], seat=move["seat"])


def take_a_seat_out(pit):
    """Seat 2 lost 10.00 in round 1, but had not played."""
    for seat in (1, 2):
        pit.send("wager", seat=seat, ante=1000, first3=0)
    pit.send("close_bets")
    pit.send("decide", seat=1, decision="stand")
    pit.send("decide", seat=2, decision="fold")
    pit.send("reveal")
    pit.send("show", seat="dealer", cards=["Kd", "9s", "4c", "2h"])
    pit.send("show", seat=1, cards=["5h", "6d", "7c"])
    pit.send("finish")
    pit.send("correct", who="supervisor", target_round=1, seats=[{"seat": 2, "ante": 0}], reason="Nobody there")
