"""What a person typed about another can be erased, from every file, and the tables never depend on it."""

import random
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from zipfile import ZipFile

import pytest

from service.games.alerts import AlertRaised
from service.ledger.entry import VENUE, Draft
from service.ledger.events.notes import AlertAcknowledged, DisputeNoted, NoteErased, ShiftHandedOver
from service.ledger.events.players import PlayerWatched
from service.ledger.personal import PersonalDocument, PersonalFile, personal_path
from tests.support.evidence import run
from tools.harness.venue import PASSWORD

PLAYERS, ERASURES, COMMANDS = "/api/pit/players", "/api/pit/notes/erasures", "/api/tables/T1/commands"
WORDS = "Mr Dupont was rude"


def dispute(pit, note=WORDS, **more):
    return pit.post(COMMANDS, **{"id": "noted", "type": "note_dispute", "target_round": 1, "note": note} | more)


def acknowledge(pit, note=WORDS):
    if not pit.ledger.latest(AlertRaised.type):
        pit.ledger.append(
            VENUE, [Draft(AlertRaised.type, {"kind": "jam", "table": "T1", "round": 1, "message": "Stuck."})]
        )
    return pit.post("/api/pit/acknowledgements", id="noted", alert=pit.ledger.latest(AlertRaised.type)[0].id, note=note)


def hand_over(pit, note=WORDS):
    return pit.post("/api/pit/handovers", id="noted", note=note, incoming={"user": "supervisor2", "password": PASSWORD})


def watch_and_end_it(pit, note=WORDS):
    refusal = pit.post("/api/pit/watchlist", id="noted", player="heron", watched=True, reason=note)
    return refusal or pit.post("/api/pit/watchlist", id="ended", player="heron", watched=False)


def pitwatch(pit, *words):
    result = run(*words, "--config", pit.config.path)
    assert result.exit_code == 0, result.output
    return result.stdout


def holding(folder, text=b"Dupont"):
    return [file.name for file in folder.rglob("*") if file.is_file() and text in file.read_bytes()]


def erase_the_dispute(pit):
    assert pit.post(ERASURES, item=pit.ledger.latest(DisputeNoted.type)[0].id) is None


@pytest.mark.parametrize(
    ("write", "event", "page"),
    [
        (dispute, DisputeNoted.type, "/rounds/T1/1"),
        (acknowledge, AlertAcknowledged.type, "/api/pit/acknowledgements"),
        (hand_over, ShiftHandedOver.type, "/api/pit/handovers"),
        (watch_and_end_it, PlayerWatched.type, f"{PLAYERS}?player=heron"),
    ],
)
def test_a_note_is_only_in_the_personal_file_and_is_erased_once_and_for_good(pit, write, event, page):
    pit.play()
    assert [write(pit), write(pit), write(pit, "Other words")] == [None, None, "id_reused"]
    assert WORDS in pit.request("GET", page, "auditor").text
    assert pit.files_holding(b"Dupont") == ["pitwatch.db.personal"]
    personal = personal_path(pit.config.database)
    older, item = personal.read_bytes(), next(pit.ledger.entries(event)).id

    assert [pit.post(ERASURES, who, item=item) for who in ("supervisor2", "auditor")] == ["wrong_role"] * 2
    erasers = [("supervisor", "a"), ("supervisor", "a"), ("surveillance", "b")]
    assert [pit.post(ERASURES, who, id=request, item=item) for who, request in erasers] == [None] * 3
    assert write(pit) is None  # a late resend
    assert [(each.actor, each.data) for each in pit.ledger.entries(NoteErased.type)] == [("supervisor", {"item": item})]
    assert pit.files_holding(b"Dupont") == []
    assert "The note was erased by supervisor." in pit.request("GET", page).text
    assert "Erased the note that supervisor wrote on a" in pit.request("GET", "/audit/log").text

    pit.restart(lambda: personal.write_bytes(older))
    assert pit.files_holding(b"Dupont") == []
    pitwatch(pit, "verify")


def test_the_salt_goes_with_the_note_so_that_no_guess_can_be_tested(tmp_path):
    personal = PersonalFile(tmp_path / "pitwatch.db")
    paper = personal.salted_text("Self-excluded", "request")
    personal.keep("notes", paper)
    personal.erase("notes", [paper.digest])
    assert holding(tmp_path, paper.content.split()[0]) == []
    assert personal.salted_text("Self-excluded", "request").digest != paper.digest


def test_a_refused_note_is_kept_nowhere(pit):
    pit.play()
    refusals = [dispute(pit, target_round=9), dispute(pit, who="dealer"), dispute(pit, " ")]
    assert refusals == ["no_such_round", "needs_supervisor", "bad_field"]
    assert pit.post("/api/pit/acknowledgements", alert=1, note=WORDS) == "not_open"
    assert pit.files_holding(b"Dupont") == []


def test_a_note_that_an_older_ledger_holds_still_shows_and_is_not_said_to_be_erased(pit):
    pit.play()
    (entry,) = pit.ledger.append("T1", [Draft(DisputeNoted.type, {"note": WORDS}, 1)], "supervisor")
    assert pit.post(ERASURES, "surveillance", item=entry.id) == "no_such_item"
    assert WORDS in pit.request("GET", "/rounds/T1/1").text
    assert WORDS in pitwatch(pit, "report", "--html")


def test_reports_have_the_notes_from_the_ledger_and_read_well_from_a_bundle(pit, tmp_path):
    pit.play()
    dispute(pit)
    acknowledge(pit, "Dupont again")
    pit.play()
    report = pitwatch(pit, "report", "--html")
    assert WORDS in report
    assert "supervisor: Dupont again" in report
    assert f"Dispute: {WORDS}" in pitwatch(pit, "export", "--format=history")

    pitwatch(pit, "export", "--format=bundle", "--output", bundle := tmp_path / "bundle.zip")
    with ZipFile(bundle) as archive:
        assert not any(b"Dupont" in archive.read(name) for name in archive.namelist())
    report = run("report", "--html", bundle).stdout
    assert "A bundle holds no notes." in report
    assert "By supervisor" in report


def test_a_table_plays_on_while_the_personal_file_is_locked_or_damaged(pit):
    pit.play()
    dispute(pit)
    personal = personal_path(pit.config.database)
    with closing(sqlite3.connect(personal)) as other, ThreadPoolExecutor() as pool:
        other.execute("BEGIN EXCLUSIVE")
        waiting = pool.submit(dispute, pit, "Another complaint", id="second")
        pit.play()
        assert not waiting.done()
        other.rollback()
        assert waiting.result() is None

    personal.write_bytes(b"damaged" * 1000)
    assert dispute(pit, id="third") == "disk_failed"
    pit.play()
    assert len(list(pit.ledger.entries(DisputeNoted.type))) == 2
    assert "the personal file cannot be read" in pit.request("GET", "/rounds/T1/1").text


def many_notes(folder):
    """Keeps 1,600 notes, and picks half. With SQLite 3.40, `secure_delete` alone leaves two of that half readable."""
    rng, personal = random.Random(5), PersonalFile(folder / "pitwatch.db")
    papers = [PersonalDocument(f"Dupont {number:04d};".encode() * rng.randrange(2, 40)) for number in range(1600)]
    personal.set_name("heron", "Somebody")
    personal.keep("notes", *papers)
    return personal, papers, rng.sample(papers, 800)


def readable(personal, papers):
    raw = b"".join(file.read_bytes() for file in personal.path.parent.iterdir())
    return {paper for paper in papers if paper.content[:12] in raw}


def test_erased_bytes_leave_the_file_and_its_journal(tmp_path):
    personal, papers, erased = many_notes(tmp_path)
    personal.erase("notes", [paper.digest for paper in erased])
    assert readable(personal, papers) == {*papers} - {*erased}


def test_what_an_earlier_release_left_readable_goes_at_the_next_start(pit):
    pit.post(f"{PLAYERS}/identity", player="heron", name="Dupont")
    with closing(sqlite3.connect(personal_path(pit.config.database))) as file:
        file.executescript("PRAGMA secure_delete = OFF; DELETE FROM names")
    assert pit.files_holding(b"Dupont") == ["pitwatch.db.personal"]
    pit.restart()
    assert pit.files_holding(b"Dupont") == []


def test_an_erasure_reaches_every_backup_at_once_or_when_its_disk_is_back(make_pit, tmp_path):
    pit = make_pit("backups: {folder: daily}")
    pit.play()
    dispute(pit)
    pit.post(f"{PLAYERS}/identity", player="heron", name="Stays")
    daily, stick, away = pit.config.backups.folder, tmp_path / "stick", tmp_path / "away"
    pitwatch(pit, "backup", "--daily")
    pitwatch(pit, "backup", "--to", stick)
    assert len(holding(daily) + holding(stick)) == 2

    stick.rename(away)
    erase_the_dispute(pit)
    assert (holding(daily), len(holding(daily, b"Stays")), stick.exists()) == ([], 1, False)
    away.rename(stick)
    pitwatch(pit, "backup", "--daily")
    assert holding(stick) == []


def test_an_erasure_reaches_the_copy_that_an_earlier_release_made(make_pit):
    pit = make_pit("backups: {folder: daily}")
    pit.play()
    dispute(pit)
    pitwatch(pit, "backup", "--daily")
    with closing(sqlite3.connect(personal_path(pit.config.database))) as file:
        file.execute("DROP TABLE copies")
    pit.restart()
    erase_the_dispute(pit)
    assert holding(pit.config.backups.folder) == []


def test_a_file_restored_elsewhere_leaves_the_venues_backups_alone(tmp_path):
    personal, drill = PersonalFile(tmp_path / "pitwatch.db"), PersonalFile(tmp_path / "drill.db")
    personal.set_name("heron", "Dupont")
    personal.back_up(tmp_path / "daily", "venue")
    shutil.copyfile(personal.path, drill.path)
    drill.forget(names=["heron"])
    assert (drill.names(), len(holding(tmp_path / "daily"))) == ({}, 1)


def name_of(pit, player):
    return pit.get(f"{PLAYERS}?player={player}")["name"]


def do(pit, action, player, **fields):
    assert pit.post(f"{PLAYERS}/{action}", player=player, **fields) is None


@pytest.mark.parametrize("parted", ["heron", "guest"])
def test_saving_the_form_on_a_joined_pseudonym_makes_no_second_copy_of_the_name(pit, parted):
    do(pit, "identity", "heron", name="Dupont")
    do(pit, "join", "guest", other="heron")
    do(pit, "identity", "guest", name="Dupont", card="12345678")
    do(pit, "part", parted)
    assert (name_of(pit, "heron"), name_of(pit, "guest")) == ("Dupont", "")
    do(pit, "forget", "heron")
    assert pit.files_holding(b"upont") == []


def test_a_name_given_while_joined_is_erased_with_the_person_from_whom_it_was_parted(pit):
    do(pit, "identity", "own", name="Martin")
    for other in ("guest", "own"):
        do(pit, "join", "heron", other=other)
    do(pit, "identity", "guest", name="Dupont")
    for other in ("guest", "own"):
        do(pit, "part", other)
    do(pit, "forget", "heron")
    assert (pit.files_holding(b"upont"), name_of(pit, "own")) == ([], "Martin")


def test_a_name_that_two_parted_pseudonyms_both_have_is_erased_from_both(pit):
    for player in ("heron", "guest", "stranger"):
        do(pit, "identity", player, name="Dupont")
    do(pit, "join", "guest", other="heron")
    do(pit, "part", "heron")
    do(pit, "forget", "heron")
    assert PersonalFile(pit.config.database).names() == {"stranger": "Dupont"}
