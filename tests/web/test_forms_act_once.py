"""Every form acts once: when it is sent again after a lost reply, and when it is filled in again on a reloaded page.

Each form is a function that sets the scene and gives `fill`. That gives the request as a freshly loaded page would
send it, or None if the page would not let it be sent. A new route fails here until it has a form or is listed.
"""

import base64
import io
import re
import uuid

import pytest
from PIL import Image

from service.basics.clock import DAY_MS, HOUR_MS, now_ms
from service.games.alerts import AlertKind
from service.ledger.alerts import raise_alert
from tests.support.jobs import jobs_in_this_process
from tests.support.paper import entries, in_one_day
from tests.support.trays import CHIPS, correct, enter, sessions
from tools.harness.venue import PASSWORD

NOT_FORMS = {
    "/api/login": "each sending is a login of its own",
    "/api/logout": "there is no login to send it again with",
    "/api/pit/cameras/<table_id>/look": "stores nothing",
    "/api/pit/odds": "stores nothing",
    "/api/pit/players/search": "stores nothing",
    "/api/pit/tables/<table_id>/paper/previews": "stores nothing",
    "/api/pit/tables/<table_id>/paper/sheet": "stores nothing",
    "/api/tables/<table_id>/previews": "stores nothing",
    **{f"/api/camera/{part}": "a camera sends it" for part in ("card", "heartbeat", "layout", "sight", "spots")},
}
COMMANDS = "/api/tables/<table_id>/commands"
CASES, PEOPLE, PLAYERS = "/api/pit/cases", "/api/pit/people", "/api/pit/players"
WITNESS = {"user": "supervisor2", "password": PASSWORD}
FORMS = []


def form(route, sets_a_value=False, tables=None):
    """A form that only sets a value may be filled in again: the log shows both, and nothing is doubled."""

    def register(scene):
        FORMS.append(pytest.param(route, scene, sets_a_value, tables, id=scene.__name__))
        return scene

    return register


def posting(path, who="supervisor", **body):
    return lambda: {"path": path, "who": who, "json": {"id": str(uuid.uuid4())} | body}


def command(kind, **fields):
    return posting("/api/tables/T1/commands", type=kind, **fields)


def adjusting(pit, kind, table_path="/api/tables/T1", **fields):
    def fill():
        shown = pit.request("POST", f"{table_path}/previews", json={"type": kind} | fields).json
        return "preview" in shown and posting(f"{table_path}/commands", type=kind, preview=shown["preview"], **fields)()

    return fill


def hidden(page, name):
    found = re.search(f'name="{name}" value="([^"]+)"', page.text)
    return found and found[1]


def picture():
    file = io.BytesIO()
    Image.new("RGB", (32, 32)).save(file, "JPEG")
    return base64.b64encode(file.getvalue()).decode()


def a_case(pit):
    opened = pit.request("POST", **posting(CASES, details={}, note="A complaint")())
    return f"{CASES}/{opened.json['number']}"


@form("/api/pit/handovers")
def handover(_):
    notes = iter(["Watch seat 3.", "Keep an eye on seat 3"])
    return lambda: posting("/api/pit/handovers", note=next(notes), incoming=WITNESS)()


@form("/api/pit/acknowledgements")
def acknowledgement(pit):
    raise_alert(pit.ledger, AlertKind.JAM, "Jammed.", "T1")
    return posting("/api/pit/acknowledgements", alert=pit.alerts()[0]["id"], note="Cleared")


def counting(pit, kind, **more):
    latest = sessions(pit)
    count = {"kind": kind, "session": latest[0]["id"] if latest else None, "chips": [[500, 20]]} | more
    return posting(CHIPS, count=count, witness=WITNESS)


@form("/api/pit/chips/<table_id>")
def opener(pit):
    return counting(pit, "opener")


@form("/api/pit/chips/<table_id>")
def fill_without_a_slip(pit):
    enter(pit, opener=1000)
    return counting(pit, "fill")


@form("/api/pit/chips/<table_id>")
def drop_that_raises_an_alert(pit):
    enter(pit, opener=1000, closer=1000)
    return counting(pit, "drop")


@form("/api/pit/chips/<table_id>")
def corrected_count(pit):
    enter(pit, opener=1000, fill=500)
    return lambda: counting(pit, "fill", replaces=sessions(pit)[0]["counts"][-1]["id"], reason="Miscounted")()


@form(CASES)
def new_case(_):
    return posting(CASES, details={}, note="A complaint")


@form(f"{CASES}/<int:number>")
def changed_case(pit):
    path = a_case(pit)
    return lambda: posting(path, version=pit.get(path)["version"], changes={"amount": 500}, note="Claims 5")()


@form(f"{CASES}/<int:number>/notes")
def case_note(pit):
    return posting(f"{a_case(pit)}/notes", note="Spoke to the dealer")


@form(f"{CASES}/<int:number>/attachments")
def attachment(pit):
    path = f"{a_case(pit)}/attachments"
    return lambda: {"path": path, "data": b"A still", "headers": {"X-Request-Id": uuid.uuid4().hex, "X-File-Name": "a"}}


@form(f"{CASES}/<int:number>/erasures")
def erasure_in_a_case(pit):
    path = a_case(pit)
    return posting(f"{path}/erasures", item=pit.ledger.latest("case_noted")[0].id)


@form("/api/pit/notes/erasures")
def erasure_of_a_note(pit):
    pit.request("POST", **handover(pit)())
    return posting("/api/pit/notes/erasures", item=pit.ledger.latest("shift_handed_over")[0].id)


@form(PEOPLE)
def new_login(_):
    return posting(PEOPLE, name="relief", role="dealer", password=PASSWORD)


@form(f"{PEOPLE}/password", sets_a_value=True)
def new_password(_):
    return posting(f"{PEOPLE}/password", name="dealer", password="a different one")


@form(f"{PEOPLE}/active", sets_a_value=True)
def disabled_login(_):
    return posting(f"{PEOPLE}/active", name="dealer", active=False)


@form(f"{PEOPLE}/role")
def new_role(_):
    return posting(f"{PEOPLE}/role", name="dealer", role="auditor")


@form(f"{PEOPLE}/confirm")
def confirmed_login(pit):
    pit.request("POST", **new_login(pit)())
    return posting(f"{PEOPLE}/confirm", "supervisor2", name="relief", change=pit.ledger.latest("person_added")[0].id)


@form(f"{PLAYERS}/identity")
def new_player_by_name(_):
    return posting(f"{PLAYERS}/identity", name="Ada Byron")


@form(f"{PLAYERS}/identity")
def new_player_by_card(_):
    return posting(f"{PLAYERS}/identity", card="55501234")


@form(f"{PLAYERS}/forget", sets_a_value=True)
def forgotten_player(_):
    return posting(f"{PLAYERS}/forget", player="heron")


@form(f"{PLAYERS}/join")
def joined_players(_):
    return posting(f"{PLAYERS}/join", player="heron", other="egret")


@form(f"{PLAYERS}/part")
def parted_players(pit):
    pit.request("POST", **joined_players(pit)())
    return posting(f"{PLAYERS}/part", player="heron")


@form("/api/pit/watchlist", sets_a_value=True)
def watched_player(_):
    return posting("/api/pit/watchlist", player="heron", watched=True, reason="Wins a lot")


@form("/api/pit/watchlist/<table_id>", sets_a_value=True)
def watched_seat(_):
    return posting("/api/pit/watchlist/T1", seat=1, watched=True)


CAMERA_TABLE = "tables: [{id: T1, game: three_card_draw, cameras: [{view: overhead}]}]"


@form("/api/pit/cameras/<table_id>/zones", tables=CAMERA_TABLE)
def camera_zones(_):
    return lambda: {"path": "/api/pit/cameras/T1/zones", "json": {"zones": {"1": [[0, 0], [0, 1], [1, 1]]}}}


@form("/api/pit/cameras/<table_id>/spots", tables=CAMERA_TABLE)
def camera_spots(_):
    spots = {"1.ante": {"circle": [0.5, 0.5, 0.1], "empty": picture()}}
    return lambda: {"path": "/api/pit/cameras/T1/spots", "json": {"spots": spots}}


@form("/api/pit/cameras/<table_id>/chips", tables=CAMERA_TABLE)
def camera_chips(_):
    chips = [{"value": 500, "picture": picture(), "width": 0.1}]
    return lambda: {"path": "/api/pit/cameras/T1/chips", "json": {"chips": chips}}


@form(COMMANDS, sets_a_value=True)
def table_status(_):
    return command("set_status", status="closed")


@form(COMMANDS, sets_a_value=True)
def table_limits(_):
    return command("set_limits", limits={"first3": [200, 5000]})


@form(COMMANDS, sets_a_value=True)
def seated_player(_):
    return command("seat_player", seat=1, player="heron")


@form(COMMANDS)
def dispute(pit):
    pit.play()
    return command("note_dispute", target_round=1, note="Says the Ante was 20")


@form(COMMANDS)
def void(pit):
    pit.send("wager", seat=1, ante=1000, first3=0)
    fill = adjusting(pit, "void", reason="Player left")
    return lambda: pit.get("/api/tables/T1")["round"] == 1 and fill()  # a reloaded page shows the next round


@form(COMMANDS)
def correction(pit):
    pit.play()
    return adjusting(pit, "correct", target_round=1, seats=[{"seat": 1, "ante": 2000}], reason="Misheard")


@form(COMMANDS)
def ticked_off_chips(pit):
    pit.play()
    correct(pit, ante=2000)
    return command("chips_moved", adjustment=pit.get("/api/tables/T1")["adjustments"][0]["id"], seat=1)


def a_paper_round():
    return {"seats": [{"seat": 1, "ante": 1000, "decision": "fold"}], "played_at_ms": now_ms() - HOUR_MS}


@form(COMMANDS)
def paper_round(pit):
    return adjusting(pit, "enter_paper_round", reason="Outage", **a_paper_round())


@form(COMMANDS)
def paper_totals(pit):
    period = {"from_ms": in_one_day(2), "to_ms": in_one_day(1)}
    return adjusting(pit, "enter_paper_totals", house_net=100_00, reason="Outage", **period)


@form(COMMANDS)
def withdrawn_paper(pit):
    pit.paper_round(now_ms() - HOUR_MS)
    return adjusting(pit, "withdraw_paper", entry=entries(pit)[0]["entry"], reason="Another table's")


@form("/api/pit/tables/<table_id>/paper/commands")
def paper_sheet(pit):
    return adjusting(pit, "enter_paper_rounds", "/api/pit/tables/T1/paper", rounds=[a_paper_round()], reason="Outage")


@form("/audit/rules/new")
def proposed_rules(pit):
    def fill():
        page = pit.request("GET", "/audit/rules/new?table=T1").text
        data = dict(re.findall(r'<input (?:type="hidden" )?name="([^"]+)" value="([^"]*)"', page))
        data |= {"table": "T1", "game": re.search(r'value="(\w+)" selected', page)[1]}
        data |= {"cap": "5000", "reason": "A cap", "reference": "GC-17"}
        shown = hidden(pit.request("POST", "/audit/rules/new", data=data), "shown")
        return {"path": "/audit/rules/new", "data": data | {"action": "propose", "shown": shown}}

    return fill


def resolving(pit, action):
    pit.request("POST", **proposed_rules(pit)())
    data = {"shown": hidden(pit.request("GET", "/audit/rules"), "shown"), "action": action}
    return lambda: {"path": "/audit/rules", "who": "supervisor2", "data": data}


@form("/audit/rules")
def approved_rules(pit):
    return resolving(pit, "approve")


@form("/audit/rules")
def withdrawn_rules(pit):
    return resolving(pit, "withdraw")


@form("/audit/trials")
def new_trial(_):
    data = {"name": "Spring", "proprietor": "P", "licence": "L", "first_day": "2026-01-01", "last_day": "2026-03-31"}
    return lambda: {"path": "/audit/trials", "data": data}


@form("/audit/trials")
def amended_trial(pit):
    first = new_trial(pit)()
    pit.request("POST", **first)

    def fill():
        amends = hidden(pit.request("GET", "/audit/trials?amend=Spring"), "amends")
        return {"path": "/audit/trials", "data": first["data"] | {"licence": "L2", "amends": amends}}

    return fill


@form("/audit/trials/figures")
def daily_figures(_):
    part = 'Content-Disposition: form-data; name="sheet"; filename="bj.csv"'
    body = f"--x\r\n{part}\r\n\r\nTable,Date,Drop,Win,Hours\nBJ1,2026-03-31,500,90,8\n\r\n--x--\r\n"
    return lambda: {"path": "/audit/trials/figures", "data": body, "content_type": "multipart/form-data; boundary=x"}


@form("/audit/returns")
def filed_return(pit):
    pit.paper_round(now_ms() - 40 * DAY_MS)
    page = pit.request("GET", "/audit/returns")
    data = {"month": hidden(page, "month"), "shown": hidden(page, "shown")}
    return lambda: {"path": "/audit/returns", "data": data}


def test_every_route_that_is_posted_to_has_a_form_here_or_is_listed(pit):
    posted_to = {
        rule.rule for rule in pit.service.app.url_map.iter_rules() if rule.methods - {"GET", "HEAD", "OPTIONS"}
    }
    assert posted_to == {each.values[0] for each in FORMS} | NOT_FORMS.keys()


@pytest.mark.parametrize(("route", "scene", "sets_a_value", "tables"), FORMS)
@jobs_in_this_process()
def test_a_form_acts_once(make_pit, route, scene, sets_a_value, tables):
    pit = make_pit(tables=tables) if tables else make_pit()
    fill = scene(pit)
    request = fill()
    rule, _ = pit.service.app.url_map.bind("").match(request["path"], "POST", return_rule=True)
    assert rule.rule == route

    def stored_by(sent):
        """Gives the reply's status, and the types of the events that it stored."""
        before = pit.ledger.last_id()
        reply = pit.request("POST", **sent)
        return reply.status_code, [
            entry.type for entry in pit.ledger.entries(after=before) if entry.type != "logged_in"
        ]

    status, stored = stored_by(request)
    assert status < 400
    assert stored
    assert stored_by(request) == (status, [])
    pit.restart()
    assert stored_by(request) == (status, [])
    if not sets_a_value and (again := fill()):
        status, stored = stored_by(again)
        assert status < 500
        assert stored == []
