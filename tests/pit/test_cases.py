import shutil
from hashlib import sha256
from io import BytesIO
from urllib.parse import quote
from zipfile import ZipFile

from click.testing import CliRunner
from PIL import Image

from service.basics.clock import now_ms
from service.cli import main
from service.games.game import ALERT
from service.ledger.entry import VENUE, Draft
from service.ledger.personal import personal_path
from service.surveillance.cases import LARGEST_ATTACHMENT_BYTES
from tests.support.pdf import text_of

CASES = "/api/pit/cases"
PAGE = b"<script>alert(1)</script> Dupont's statement"


def open_case(pit, who="surveillance", note="Mr Dupont disputes the pay.", **details):
    reply = pit.request(
        "POST", CASES, who, json={"id": sha256(note.encode()).hexdigest(), "note": note, "details": details}
    ).json
    return reply.get("number") or reply["error"]["code"]


def shown(pit, who="surveillance"):
    return pit.get(f"{CASES}/1", who)


def change(pit, who="surveillance", version=None, **changes):
    return pit.post(f"{CASES}/1", who, version=version or shown(pit)["version"], changes=changes)


def attach(pit, content, name="déclaration.html", request_id="upload"):
    headers = {"X-Request-Id": request_id, "X-File-Name": quote(name)}
    return pit.request("POST", f"{CASES}/1/attachments", "surveillance", data=content, headers=headers)


def pitwatch(pit, *words):
    result = CliRunner().invoke(main, [*map(str, words), "--config", str(pit.config.path)])
    assert result.exit_code == 0, result.output
    return result.stdout


def download(pit):
    pitwatch(pit, "case", 1, "--output", path := pit.config.path.with_name("case.zip"))
    archive = ZipFile(path)
    return archive, " ".join(text_of(archive.read("case.pdf")).split())


def test_a_case_is_opened_once_listed_in_the_handover_closed_and_opened_again(pit):
    pit.play()
    details = {"kind": "dispute", "rounds": [["t1", 1]], "seat": 1, "amount": 3000}
    assert [open_case(pit, "supervisor", **details) for _ in range(2)] == [1, 1]
    pit.restart()
    case = shown(pit, "auditor")
    assert (case["title"], case["owner"], case["played"][0]["results"]) == (
        "Dispute at T1",
        "supervisor",
        ["Seat 1: win, +£30.00"],
    )
    assert pit.get("/api/pit/handovers")["outstanding"]["cases"] == [1]
    assert "Case 1: Dispute at T1" in pit.request("GET", "/rounds/T1/1").text

    assert change(pit, "supervisor", outcome="paid") is None
    assert change(pit, version=case["version"], outcome="refused") == "case_changed"
    assert [change(pit, seat=2), pit.post(f"{CASES}/1/notes", note="Late")] == ["case_closed"] * 2
    assert pit.get("/api/pit/handovers")["outstanding"]["cases"] == []
    assert change(pit, outcome=None, owner="SURVEILLANCE") is None
    assert [each["text"] for each in shown(pit)["story"]] == [
        "Opened the case.",
        "Mr Dupont disputes the pay.",
        "Closed the case: settled for the player.",
        "Gave the case to surveillance. Opened the case again.",
    ]


def test_a_case_names_only_what_there_is(pit):
    wrong = [
        {"rounds": [["T1", 2]]},
        {"rounds": [["T9", 1]]},
        {"alerts": [1]},
        {"owner": "auditor"},
        {"staff": ["nobody"]},
    ]
    codes = [open_case(pit, **details) for details in wrong]
    assert codes == ["no_such_round", "no_such_round", "no_such_alert", "no_such_owner", "no_such_person"]
    assert pit.files_holding(b"Dupont") == []


def test_the_pit_can_neither_see_a_case_about_itself_nor_undo_the_work_of_surveillance(pit):
    assert open_case(pit, "supervisor", staff=["supervisor"]) == "own_action"
    open_case(pit, staff=["Supervisor"])
    assert (pit.get(CASES)["open"], shown(pit, "supervisor")["error"]["code"]) == ([], "no_such_case")
    assert pit.request("GET", "/cases/1/download").status_code == 404
    assert change(pit, "supervisor2", outcome="nothing_found") == "wrong_role"
    assert pit.post(f"{CASES}/1/erasures", "supervisor2", item=shown(pit)["story"][1]["id"]) == "wrong_role"
    assert pit.post(f"{CASES}/1/notes", "supervisor2", note="I saw nothing.") is None


def test_an_attachment_is_limited_never_a_page_and_leaves_only_its_hash_when_erased(pit):
    open_case(pit)
    assert attach(pit, bytes(LARGEST_ATTACHMENT_BYTES + 1)).status_code == 413
    assert [attach(pit, PAGE, request_id=each).status_code for each in "aab"] == [200, 200, 409]
    _, note, item = shown(pit)["story"]
    served = pit.request("GET", path := f"/cases/1/attachments/{item['id']}", "auditor")
    assert (served.data, served.content_type) == (PAGE, "application/octet-stream")
    assert served.headers["Content-Disposition"].startswith("attachment;")
    assert served.headers["Content-Security-Policy"].startswith("sandbox")
    assert pit.files_holding(b"Dupont") == ["pitwatch.db.personal"]

    for each in (note, item):
        assert pit.post(f"{CASES}/1/erasures", "surveillance", item=each["id"]) is None
    assert (pit.files_holding(b"Dupont"), pit.request("GET", path).status_code) == ([], 404)
    erased = shown(pit)["story"][-1]
    assert (erased["text"], erased["sha256"], erased["erased"]["by"]) == (
        None,
        sha256(PAGE).hexdigest(),
        "surveillance",
    )


def test_notes_come_back_with_a_backup_and_an_erasure_reaches_it(pit, tmp_path):
    open_case(pit)
    pit.post(f"{CASES}/1/notes", note="Seen on CCTV.")
    pitwatch(pit, "backup", "--to", tmp_path)
    pit.post(f"{CASES}/1/erasures", "surveillance", item=shown(pit)["story"][1]["id"])
    backup = pitwatch(pit, "backup", "--to", tmp_path).split()[0]
    assert not any(b"Dupont" in file.read_bytes() for file in tmp_path.iterdir())

    def lose_the_disk_and_restore():
        shutil.rmtree(pit.config.database.parent)
        pitwatch(pit, "restore", backup)

    pit.restart(lose_the_disk_and_restore)
    assert [each["text"] for each in shown(pit)["story"]] == ["Opened the case.", None, "Seen on CCTV."]


def test_one_download_has_the_story_its_times_its_stills_and_the_signed_rounds(pit):
    pit.send("seat_player", who="supervisor", seat=1, player="heron")
    Image.new("RGB", (64, 36), "green").save(jpeg := BytesIO(), "JPEG")
    pit.service.parts.floor.table("T1").note(
        pit.service.app.extensions["cameras"].stills.keep(jpeg.getvalue(), now_ms())
    )
    for _ in range(3):
        pit.play()
    finding = {"kind": "knows_draw_card", "table": "T1", "round": 3, "seat": 1, "player": "heron", "message": "Odd."}
    (raised,) = pit.ledger.append(VENUE, [Draft(ALERT, finding | {"evidence": "Three lucky draws."})])
    details = pit.get(f"{CASES}/form?alert={raised.id}")["details"]
    assert (details["rounds"], details["players"]) == ([["T1", 1], ["T1", 2], ["T1", 3]], ["heron"])
    details["rounds"].append(["T1", 4])
    assert [open_case(pit, note=note, **details) for note in ("<b>Seen</b> & heard", "Again")] == [1, "case_exists"]
    pit.post("/api/pit/acknowledgements", "surveillance", alert=raised.id, note="Case opened.")
    attach(pit, PAGE, "../../statement.html")
    assert all(words in pit.request("GET", "/rounds/T1/3").text for words in ("Three lucky draws.", "Case opened."))

    archive, text = download(pit)
    still, attachment, *rest = archive.namelist()
    assert (archive.read(still), archive.read(attachment), rest) == (jpeg.getvalue(), PAGE, ["rounds.zip", "case.pdf"])
    assert attachment.count("/") == 1
    began = pit.config.calendar.local(shown(pit)["played"][0]["started_ms"])
    for words in (
        "<b>Seen</b> & heard",
        "Three lucky draws.",
        f"{began:%Y-%m-%d %H:%M:%S}",
        "lack 1 round, still in play",
    ):
        assert words in text
    assert archive.read("case.pdf").count(b"/Subtype /Image") == 1
    verified = CliRunner().invoke(main, ["verify", archive.extract("rounds.zip", pit.config.path.parent)])
    assert verified.exit_code == 0, verified.output
    pitwatch(pit, "verify")


def test_what_was_erased_stays_erased_when_an_older_personal_file_comes_back(pit):
    open_case(pit)
    pit.post("/api/pit/players/identity", player="heron", name="Dupont")
    pit.post("/api/pit/watchlist", player="heron", watched=True, reason="Dupont peeks")
    older = (personal := personal_path(pit.config.database)).read_bytes()
    pit.post(f"{CASES}/1/erasures", "surveillance", item=shown(pit)["story"][1]["id"])
    pit.post("/api/pit/players/forget", player="heron")
    pit.restart(lambda: personal.write_bytes(older))
    assert (b"Dupont" in older, pit.files_holding(b"Dupont")) == (True, [])


def test_a_damaged_personal_file_is_named_and_stops_no_table(pit):
    pit.play()
    open_case(pit, rounds=[["T1", 1]])
    pit.post("/api/pit/players/forget", player="heron")
    pit.restart(lambda: personal_path(pit.config.database).write_bytes(b"damaged" * 1000))
    pit.play()
    assert pit.request("GET", "/rounds/T1/1").status_code == 200
    assert "pitwatch.db.personal" in shown(pit)["error"]["message"]
