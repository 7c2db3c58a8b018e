import re
import shutil
from hashlib import sha256
from io import BytesIO
from urllib.parse import quote
from zipfile import ZipFile

from click.testing import CliRunner
from PIL import Image

from service.basics.clock import Calendar, now_ms
from service.cli import main
from service.games.alerts import AlertRaised
from service.ledger.entry import VENUE, Draft
from service.ledger.personal import personal_path
from service.surveillance.cases import LARGEST_ATTACHMENT_BYTES
from tests.support.pdf import text_of
from tools.harness.venue import PASSWORD

CASES = "/api/pit/cases"
PIT_STAFF = ("supervisor", "supervisor2")
PAGE = b"<script>alert(1)</script> Dupont's statement"


def open_case(pit, who="surveillance", note="Mr Dupont disputes the pay.", **details):
    reply = pit.request(
        "POST", CASES, who, json={"id": sha256(note.encode()).hexdigest(), "note": note, "details": details}
    ).json
    return reply.get("number") or reply["error"]["code"]


def number(pit):
    """Of the latest case."""
    return pit.ledger.latest("case_opened")[0].data["case"]


def path_of(pit):
    return f"{CASES}/{number(pit)}"


def shown(pit, who="surveillance"):
    return pit.get(path_of(pit), who)


def change(pit, who="surveillance", version=None, **changes):
    return pit.post(path_of(pit), who, version=version or shown(pit)["version"], changes=changes)


def attach(pit, content, name="déclaration.html", request_id="upload"):
    headers = {"X-Request-Id": request_id, "X-File-Name": quote(name)}
    return pit.request("POST", f"{path_of(pit)}/attachments", "surveillance", data=content, headers=headers)


def pitwatch(pit, *words):
    result = CliRunner().invoke(main, [*map(str, words), "--config", str(pit.config.path)])
    assert result.exit_code == 0, result.output
    return result.stdout


def download(pit):
    pitwatch(pit, "case", number(pit), "--output", path := pit.config.path.with_name("case.zip"))
    archive = ZipFile(path)
    return archive, " ".join(text_of(archive.read("case.pdf")).split())


def test_a_case_is_opened_once_listed_in_the_handover_closed_and_opened_again(pit):
    pit.play()
    details = {"kind": "dispute", "rounds": [["t1", 1]], "seat": 1, "amount": 3000}
    assert [open_case(pit, "supervisor", **details) for _ in range(2)] == [number(pit)] * 2
    pit.restart()
    case = shown(pit, "auditor")
    assert (case["title"], case["owner"], case["played"][0]["results"]) == (
        "Dispute at T1",
        "supervisor",
        ["Seat 1: win, +£30.00"],
    )
    assert pit.get("/api/pit/handovers")["outstanding"]["cases"] == [number(pit)]
    assert f"Case {number(pit)}: Dispute at T1" in pit.request("GET", "/rounds/T1/1").text

    assert change(pit, "supervisor", outcome="paid") is None
    assert change(pit, version=case["version"], outcome="refused") == "case_changed"
    assert [change(pit, seat=2), pit.post(f"{path_of(pit)}/notes", note="Late")] == ["case_closed"] * 2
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
    assert pit.request("GET", f"/cases/{number(pit)}/download").status_code == 404
    assert change(pit, "supervisor2", outcome="nothing_found") == "wrong_role"
    assert pit.post(f"{path_of(pit)}/erasures", "supervisor2", item=shown(pit)["story"][1]["id"]) == "wrong_role"
    assert pit.post(f"{path_of(pit)}/notes", "supervisor2", note="I saw nothing.") is None


def replies_about(pit, case_number, who):
    """To each route that takes a case's number, with that number taken out."""
    body = {"id": "again", "note": "Mine", "version": 1, "changes": {}, "item": 1}
    upload = {"X-Request-Id": "again", "X-File-Name": "mine.txt"}
    replies = []
    for rule in pit.service.app.url_map.iter_rules():
        if "/cases/<int:number>" in rule.rule:
            path = rule.rule.replace("<int:number>", str(case_number)).replace("<int:item>", "1")
            model = getattr(pit.service.app.view_functions[rule.endpoint], "body", None)
            fields = {name: body[name] for name in model.model_fields} if model else body
            reply = pit.request("POST" if "POST" in rule.methods else "GET", path, who, upload, json=fields)
            replies.append((reply.status_code, re.sub(rf"\b{case_number}\b", "", reply.text)))
    return replies


def test_a_case_about_somebody_is_refused_to_them_exactly_as_a_missing_one_is(pit):
    hidden = replies_about(pit, open_case(pit, staff=["supervisor"]), "supervisor")
    assert hidden == replies_about(pit, 99, "supervisor")
    assert {status for status, _ in hidden} == {404}


def test_the_named_can_open_a_case_on_the_same_alert_and_its_number_tells_nothing(pit):
    (raised,) = pit.ledger.append(VENUE, [Draft(AlertRaised.type, {"kind": "jam", "table": "T1", "message": "Odd."})])
    hidden = open_case(pit, alerts=[raised.id], staff=["supervisor"])
    assert pit.alerts()[0]["case"] is None
    own = open_case(pit, "supervisor", "Mine", alerts=[raised.id])
    assert pit.alerts()[0]["case"] == own != hidden
    numbers = [hidden, own, *(open_case(pit, note=f"Note {each}") for each in range(18))]
    assert len(set(numbers)) == 20 and numbers != sorted(numbers)


def test_naming_somebody_later_hides_the_whole_case_from_them_for_good(pit):
    def seen_by(who):
        (handover,) = pit.get("/api/pit/handovers", who)["handovers"]
        in_the_log = f"case {opened}" in pit.request("GET", "/audit/log", who).text
        return handover["outstanding"]["cases"], in_the_log, len(pit.get(CASES, who)["open"])

    opened, incoming = open_case(pit), {"user": "supervisor2", "password": PASSWORD}
    assert pit.post("/api/pit/handovers", note="Quiet", incoming=incoming) is None
    assert seen_by("supervisor") == ([opened], True, 1)
    for staff in (["supervisor"], []):
        assert change(pit, staff=staff) is None
        assert (seen_by("supervisor"), seen_by("auditor")) == (([], False, 0), ([opened], True, 1))
    assert change(pit, owner="supervisor") == "own_action"


def test_a_case_about_a_supervisor_is_on_no_screen_at_which_they_may_sign_a_handover(pit):
    def listed(who):
        page = pit.get("/api/pit/handovers", who)
        assert page["handovers"][0]["outstanding"]["cases"] == page["outstanding"]["cases"]
        return set(page["outstanding"]["cases"])

    secret, ordinary = open_case(pit, staff=["supervisor"]), open_case(pit, note="A slip", staff=["dealer"])
    pit.post("/api/pit/handovers", note="Quiet", incoming={"user": "supervisor2", "password": PASSWORD})
    assert [listed(who) for who in PIT_STAFF] == [{ordinary}, {ordinary}]
    assert listed("surveillance") == {secret, ordinary}


def test_a_login_that_the_named_has_reset_is_kept_out_until_that_is_confirmed(pit):
    open_case(pit, staff=["supervisor"])
    assert pit.post("/api/pit/people/password", name="supervisor2", password=PASSWORD) is None
    listed = pit.get(CASES, "supervisor2")
    assert (listed["open"], listed["login_changed_by"]) == ([], ["supervisor"])
    assert change(pit, owner="supervisor2") == "login_not_confirmed"
    assert open_case(pit, "supervisor2", "Another", staff=["supervisor"]) == "login_not_confirmed"
    (reset,) = pit.ledger.latest("password_changed")
    pit.ledger.append(VENUE, [Draft("login_change_confirmed", {"name": "supervisor2", "change": reset.id})])
    assert len(pit.get(CASES, "supervisor2")["open"]) == 1


def test_a_case_on_a_finding_about_staff_is_proposed_with_their_names(pit):
    finding = {"kind": "staff_favours_player", "table": "T1", "message": "Odd.", "involved": ["supervisor"]}
    (raised,) = pit.ledger.append(VENUE, [Draft(AlertRaised.type, finding)])
    assert pit.get(f"{CASES}/form?alert={raised.id}", "surveillance")["details"]["staff"] == ["supervisor"]


def test_closed_cases_are_paged_newest_first_whatever_their_numbers(pit, monkeypatch):
    monkeypatch.setattr("service.web.pit.cases._CLOSED_SHOWN", 2)
    opened = []
    for each in range(5):
        opened.append(open_case(pit, note=f"Note {each}"))
        change(pit, outcome="mistake")
    listed, path = [], CASES
    while path:
        page = pit.get(path)
        listed += [case["number"] for case in page["closed"]]
        path = page["older"] and f"{CASES}?before={page['older']}"
    assert listed == opened[::-1]


def test_an_attachment_is_limited_never_a_page_and_leaves_only_its_hash_when_erased(pit):
    open_case(pit)
    assert attach(pit, bytes(LARGEST_ATTACHMENT_BYTES + 1)).status_code == 413
    assert [attach(pit, PAGE, request_id=each).status_code for each in "aab"] == [200, 200, 409]
    _, note, item = shown(pit)["story"]
    served = pit.request("GET", path := f"/cases/{number(pit)}/attachments/{item['id']}", "auditor")
    assert (served.data, served.content_type) == (PAGE, "application/octet-stream")
    assert served.headers["Content-Disposition"].startswith("attachment;")
    assert served.headers["Content-Security-Policy"].startswith("sandbox")
    assert pit.files_holding(b"Dupont") == ["pitwatch.db.personal"]

    for each in (note, item):
        assert pit.post(f"{path_of(pit)}/erasures", "surveillance", item=each["id"]) is None
    assert (pit.files_holding(b"Dupont"), pit.request("GET", path).status_code) == ([], 404)
    erased = shown(pit)["story"][-1]
    assert (erased["text"], erased["sha256"], erased["erased"]["by"]) == (
        None,
        sha256(PAGE).hexdigest(),
        "surveillance",
    )


def test_notes_come_back_with_a_backup_and_an_erasure_reaches_it(pit, tmp_path):
    open_case(pit)
    pit.post(f"{path_of(pit)}/notes", note="Seen on CCTV.")
    pitwatch(pit, "backup", "--to", tmp_path)
    pit.post(f"{path_of(pit)}/erasures", "surveillance", item=shown(pit)["story"][1]["id"])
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
    (raised,) = pit.ledger.append(VENUE, [Draft(AlertRaised.type, finding | {"evidence": "Three lucky draws."})])
    details = pit.get(f"{CASES}/form?alert={raised.id}")["details"]
    assert (details["rounds"], details["players"]) == ([["T1", 1], ["T1", 2], ["T1", 3]], ["heron"])
    details["rounds"].append(["T1", 4])
    opened = [open_case(pit, note=note, **details) for note in ("<b>Seen</b> & heard", "Again")]
    assert opened == [number(pit), "case_exists"]
    pit.post("/api/pit/acknowledgements", "surveillance", alert=raised.id, note="Case opened.")
    attach(pit, PAGE, "../../statement.html")
    assert all(words in pit.request("GET", "/rounds/T1/3").text for words in ("Three lucky draws.", "Case opened."))

    archive, text = download(pit)
    still, attachment, *rest = archive.namelist()
    assert (archive.read(still), archive.read(attachment), rest) == (jpeg.getvalue(), PAGE, ["rounds.zip", "case.pdf"])
    assert attachment.count("/") == 1
    began = Calendar(pit.config.day_start).local(shown(pit)["played"][0]["started_ms"])
    for words in (
        "<b>Seen</b> & heard",
        "Three lucky draws.",
        f"{began:%Y-%m-%d %H:%M:%S}",
        "lack 1 round, still in play",
    ):
        assert words in text
    assert archive.read("case.pdf").count(b"/Subtype /Image") == 1
    bundle, key = archive.extract("rounds.zip", pit.config.path.parent), f"{pit.config.signing_key_path}.pub"
    verified = CliRunner().invoke(main, ["verify", bundle, "--key", key])
    assert verified.exit_code == 0 and "just 3 chosen rounds" in verified.output, verified.output
    pitwatch(pit, "verify")


def test_what_was_erased_stays_erased_when_an_older_personal_file_comes_back(pit):
    open_case(pit)
    pit.post("/api/pit/players/identity", player="heron", name="Dupont")
    pit.post("/api/pit/watchlist", player="heron", watched=True, reason="Dupont peeks")
    older = (personal := personal_path(pit.config.database)).read_bytes()
    pit.post(f"{path_of(pit)}/erasures", "surveillance", item=shown(pit)["story"][1]["id"])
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
    assert "error" not in shown(pit)
    assert "personal_file_lost" in [alert["kind"] for alert in pit.alerts()]
