"""A restore does again what keeps the venue safe, and tells of the rest, each thing to its own audience."""

import sqlite3
from contextlib import closing

import pytest

from service.basics.clock import DAY_MS, now_ms
from service.games.game import EVENT_CLASSES
from service.ledger.notes import Notes
from service.ledger.people import People
from service.ledger.personal import PersonalFile
from service.ledger.staff import StaffLogins
from service.supervision import personal_monitor
from service.supervision.losses.fates import FATES
from tests.support import trays
from tests.support.restoring import back_up, restore

CASES = "/api/pit/cases"


@pytest.fixture
def pit(pit):
    yield pit
    pit.verify()


def told(pit):
    return " ".join(each["message"] for alert in pit.alerts() for each in (alert, *alert["earlier"]))


def a_day_later(pit, monkeypatch):
    monkeypatch.setattr(personal_monitor, "now_ms", lambda: now_ms() + DAY_MS)
    pit.look_at_personal_file()


def open_a_case_about_the_supervisor(pit):
    details = {"staff": ["supervisor"], "rounds": [["T1", 1]]}
    body = {"id": "case", "note": "Dupont saw it.", "details": details}
    path = f"{CASES}/{pit.request('POST', CASES, 'surveillance', json=body).json['number']}"
    headers = {"X-Request-Id": "upload", "X-File-Name": "statement.txt"}
    assert (
        pit.request("POST", f"{path}/attachments", "surveillance", data=b"By Dupont", headers=headers).status_code < 300
    )
    return path


def test_every_type_of_event_outside_a_game_has_a_fate():
    own = {name for name, each in EVENT_CLASSES.items() if each.__module__.startswith("service.ledger.")}
    assert FATES.keys() == own | {"alert_raised"}


def test_lost_play_counts_corrections_and_paper_are_told_by_table(pit, monkeypatch):
    backup = back_up(pit)
    trays.enter(pit, opener=1000, fill=500)
    pit.play()
    pit.play()
    trays.correct(pit, ante=2000)
    trays.tick_off(pit)
    pit.paper_round(now_ms() - 3_600_000)
    pit.send("note_dispute", who="supervisor", target_round=1, note="Dupont objects.")
    pit.play("T2", cards=trays.LOSES)
    pit.send("wager", "T2", seat=1, ante=1000, first3=0)
    pit.send("close_bets", "T2")
    said = restore(pit, backup)
    for words in (
        "Lost at T1: 3 rounds",
        "the house lost £50.00",
        "the house won £20.00",
        "Opener of £1,000.00",
        "Fill of £500.00",
        "£30.00 was paid at seat 1",
        "A round from paper by supervisor",
        "1 dispute",
        "A round that was in play at T2",
    ):
        assert words in said and words in told(pit)
    a_day_later(pit, monkeypatch)
    assert pit.files_holding(b"Dupont") == []


def test_restoring_the_wrong_backup_first_costs_no_note(pit):
    wrong = back_up(pit)
    pit.play()
    pit.send("note_dispute", who="supervisor", target_round=1, note="Dupont objects.")
    right = back_up(pit)
    for backup in (wrong, right):
        restore(pit, backup)
        pit.look_at_personal_file()
    assert Notes(pit.ledger).text(pit.ledger.latest("dispute_noted")[0]) == "Dupont objects."


def test_logins_are_as_they_last_were(pit):
    backup = back_up(pit)
    staff = StaffLogins(pit.ledger)
    staff.set_active("dealer2", False)
    staff.set_password("auditor", "another long secret", by="supervisor")
    staff.set_role("supervisor2", "dealer")
    staff.add("newcomer", "supervisor", "a third long secret", by="supervisor")
    last = staff.people.all()
    for _ in range(2):
        assert "dealer2 (disabled)" in restore(pit, backup)
        assert People(pit.ledger.store).all() == last
        assert pit.ledger.login_holders.people_behind("newcomer") == {"newcomer", "supervisor"}


def test_a_half_readable_ledger_still_keeps_a_login_disabled_and_leaves_the_round_in_doubt(pit):
    pit.send("wager", seat=1, ante=1000, first3=0)
    backup = back_up(pit)
    StaffLogins(pit.ledger).set_active("dealer2", False)
    pit.play()
    with closing(sqlite3.connect(pit.config.database)) as file:
        file.executescript("DROP TRIGGER events_never_change; UPDATE events SET data = '{' WHERE type = 'round_closed'")
    assert "no readable ledger tells all" in restore(pit, backup)
    assert not People(pit.ledger.store).named("dealer2").active
    assert pit.get("/api/tables/T1")["restored"]["round"]


def test_watches_and_erasures_are_made_again(pit):
    pit.play()
    pit.send("note_dispute", who="supervisor", target_round=1, note="Dupont objects.")
    assert pit.post("/api/pit/players/identity", player="anna", name="Anna Roth") is None
    backup = back_up(pit)
    assert pit.post("/api/pit/players/forget", player="anna") is None
    assert pit.post("/api/pit/watchlist", player="heron", watched=True, reason="Marks cards") is None
    disputed = pit.ledger.latest("dispute_noted")[0].id
    assert pit.post("/api/pit/notes/erasures", item=disputed) is None
    assert "3 changes to players" in restore(pit, backup)
    assert pit.service.parts.floor.players.now().watchlist() == ["heron"]
    assert pit.files_holding(b"Marks cards") and pit.ledger.latest("player_forgotten")
    assert pit.ledger.latest("note_erased")[0].data == {"item": disputed}


def test_a_lost_case_comes_back_for_its_own_audience_alone(pit):
    backup = back_up(pit)
    pit.play()
    path = open_a_case_about_the_supervisor(pit)
    assert pit.post(f"{path}/notes", "surveillance", note="A slip of the pen.") is None
    slip = pit.get(path, "surveillance")["story"][-1]["id"]
    assert pit.post(f"{path}/erasures", "surveillance", item=slip) is None
    for _ in range(2):
        assert "1 case has been entered again" in restore(pit, backup)
        story = str(pit.get(path, "surveillance")["story"])
        assert all(words in story for words in ("Dupont saw it.", "statement.txt", "also about round 1 at T1"))
        assert (
            "slip" not in story and pit.request("GET", path.replace("/api/pit", ""), "surveillance").status_code == 200
        )
        assert pit.get(path)["error"]["code"] == "no_such_case" and "case" not in told(pit)


@pytest.mark.parametrize("way", ["gone", "recovered"])
def test_documents_that_no_event_points_to_are_erased_after_a_day_and_no_others(pit, way, monkeypatch):
    pit.play()
    pit.send("note_dispute", who="supervisor", target_round=1, note="Kept words")
    backup = back_up(pit)
    open_a_case_about_the_supervisor(pit)
    pit.send("note_dispute", who="supervisor", target_round=1, note="Dupont objects.")
    back_up(pit)
    said = restore(pit, backup, way)
    pit.look_at_personal_file()
    a_day_later(pit, monkeypatch)
    assert "counts, fills, corrections, paper, cases" in said
    assert [folder for folder, _ in PersonalFile(pit.config.database).documents()] == ["notes"]
    assert not any(b"Dupont" in file.read_bytes() for file in pit.config.database.parent.rglob("*.personal"))


def test_forgetting_a_player_does_not_wait_for_that_day(pit):
    assert pit.post("/api/pit/players/identity", player="heron", name="Anna Roth") is None
    backup = back_up(pit)
    assert pit.post("/api/pit/watchlist", player="heron", watched=True, reason="Marks cards") is None
    restore(pit, backup, "gone")
    assert pit.post("/api/pit/players/forget", player="heron") is None
    assert pit.files_holding(b"Marks cards") == []
