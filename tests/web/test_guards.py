"""Who may reach what. One server serves all of these, since a refusal changes nothing."""

import re

import pytest
import socketio

from service.app import Service
from service.web.access import roles_of
from service.web.sockets import EVENTS
from tests.support.forked_venue import ForkedVenue
from tests.support.jobs import jobs_in_this_process
from tools.harness.venue import PASSWORD, wait_for

ROLES = ("dealer", "supervisor", "surveillance", "auditor")
EVERYBODY, OFFICE, SUPERVISOR = set(ROLES), {"supervisor", "surveillance", "auditor"}, {"supervisor"}
WATCHERS = {"supervisor", "surveillance"}
PUBLIC, CAMERAS = {None, *ROLES}, set()

# Written out apart from the routes' own marks, so that a wrong mark, or a new route, fails here.
WHO_MAY = {
    "GET /": EVERYBODY,
    "GET /alerts": OFFICE,
    "GET /api/alerts": OFFICE,
    "GET /api/openapi.json": EVERYBODY,
    "GET /api/pit/acknowledgements": OFFICE,
    "GET /api/pit/cases": OFFICE,
    "GET /api/pit/cases/<int:number>": OFFICE,
    "GET /api/pit/cases/form": WATCHERS,
    "GET /api/pit/chips": OFFICE,
    "GET /api/pit/chips/<table_id>": OFFICE,
    "GET /api/pit/handovers": OFFICE,
    "GET /api/pit/people": SUPERVISOR,
    "GET /api/pit/players": OFFICE,
    "GET /api/pit/tables/<table_id>": OFFICE,
    "GET /api/pit/tables/<table_id>/layout": {"dealer", "supervisor"},
    "GET /api/pit/watchlist": OFFICE,
    "GET /api/tables": EVERYBODY,
    "GET /api/tables/<table_id>": EVERYBODY,
    "GET /api/tables/<table_id>/rounds/<int:number>": EVERYBODY,
    "GET /audit": OFFICE,
    "GET /audit/buy-ins": OFFICE,
    "GET /audit/export/<format_name>": OFFICE,
    "GET /audit/journal": OFFICE,
    "GET /audit/log": OFFICE,
    "GET /audit/report": OFFICE,
    "GET /audit/report.pdf": OFFICE,
    "GET /audit/returns": OFFICE,
    "GET /audit/returns/<month>/<form>": OFFICE,
    "GET /audit/round": OFFICE,
    "GET /audit/rules": OFFICE,
    "GET /audit/rules/new": SUPERVISOR,
    "GET /audit/trials": OFFICE,
    "GET /cameras/<table_id>": SUPERVISOR,
    "GET /cases": OFFICE,
    "GET /cases/<int:number>": OFFICE,
    "GET /cases/<int:number>/attachments/<int:item>": OFFICE,
    "GET /cases/<int:number>/download": OFFICE,
    "GET /chips": OFFICE,
    "GET /chips/<table_id>": OFFICE,
    "GET /floor": OFFICE,
    "GET /floor/<table_id>": OFFICE,
    "GET /api/pit/tables/<table_id>/paper/entries": OFFICE,
    "GET /floor/<table_id>/paper": OFFICE,
    "GET /floor/<table_id>/paper.csv": OFFICE,
    "GET /handover": OFFICE,
    "GET /healthz": PUBLIC,
    "GET /login": PUBLIC,
    "GET /metrics": OFFICE,
    "GET /odds": OFFICE,
    "GET /offsets": EVERYBODY,
    "GET /api/pit/odds": OFFICE,
    "POST /api/pit/odds": OFFICE,
    "GET /people": SUPERVISOR,
    "GET /players": OFFICE,
    "GET /rounds/<table_id>/<int:number>": OFFICE,
    "GET /rounds/<table_id>/<int:number>/stills/<digest>": OFFICE,
    "GET /static/<path:filename>": PUBLIC,
    "GET /tables": EVERYBODY,
    "GET /tables/<table_id>": EVERYBODY,
    "POST /api/camera/card": CAMERAS,
    "POST /api/camera/heartbeat": CAMERAS,
    "POST /api/camera/layout": CAMERAS,
    "POST /api/camera/sight": CAMERAS,
    "POST /api/camera/spots": CAMERAS,
    "POST /api/login": PUBLIC,
    "POST /api/logout": EVERYBODY,
    "POST /api/pit/acknowledgements": WATCHERS,
    "POST /api/pit/cameras/<table_id>/look": SUPERVISOR,
    "GET /api/pit/cameras/<table_id>/late-wagers/<int(max=999999999):number>": OFFICE,
    "GET /rounds/<table_id>/<int(max=999999999):number>/spots/<digest>": OFFICE,
    "POST /api/pit/cameras/<table_id>/chips": SUPERVISOR,
    "POST /api/pit/cameras/<table_id>/spots": SUPERVISOR,
    "POST /api/pit/cameras/<table_id>/zones": SUPERVISOR,
    "POST /api/pit/cases": WATCHERS,
    "POST /api/pit/cases/<int:number>": WATCHERS,
    "POST /api/pit/cases/<int:number>/attachments": WATCHERS,
    "POST /api/pit/cases/<int:number>/erasures": WATCHERS,
    "POST /api/pit/cases/<int:number>/notes": WATCHERS,
    "POST /api/pit/chips/<table_id>": SUPERVISOR,
    "POST /api/pit/handovers": SUPERVISOR,
    "POST /api/pit/notes/erasures": WATCHERS,
    "POST /api/pit/people": SUPERVISOR,
    "POST /api/pit/people/active": SUPERVISOR,
    "POST /api/pit/people/confirm": SUPERVISOR,
    "POST /api/pit/people/password": SUPERVISOR,
    "POST /api/pit/people/role": SUPERVISOR,
    "POST /api/pit/players/forget": WATCHERS,
    "POST /api/pit/players/identity": WATCHERS,
    "POST /api/pit/players/join": WATCHERS,
    "POST /api/pit/players/part": WATCHERS,
    "POST /api/pit/players/search": OFFICE,
    "POST /api/pit/watchlist": WATCHERS,
    "POST /api/pit/watchlist/<table_id>": WATCHERS,
    "POST /api/pit/tables/<table_id>/paper/commands": SUPERVISOR,
    "POST /api/pit/tables/<table_id>/paper/previews": SUPERVISOR,
    "POST /api/pit/tables/<table_id>/paper/sheet": SUPERVISOR,
    "POST /api/tables/<table_id>/commands": {"dealer", "supervisor"},
    "POST /api/tables/<table_id>/previews": {"dealer", "supervisor"},
    "POST /audit/returns": OFFICE,
    "POST /audit/rules": SUPERVISOR,
    "POST /audit/rules/new": SUPERVISOR,
    "POST /audit/trials": OFFICE,
    "GET /audit/trials/figures": OFFICE,
    "POST /audit/trials/figures": OFFICE,
}
WHO_MAY_EMIT = {"watch": EVERYBODY, "watch_floor": OFFICE}


@pytest.fixture(scope="module")
def venue(tmp_path_factory):
    running = ForkedVenue(tmp_path_factory.mktemp("guards")).start()
    yield running
    running.close()


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    idle = ForkedVenue(tmp_path_factory.mktemp("routes"), "tables: []")
    service = Service(idle.config)
    yield service.app
    service.close()


def routes_of(app):
    rules = app.url_map.iter_rules()
    return {f"{method} {rule.rule}": rule for rule in rules for method in rule.methods - {"HEAD", "OPTIONS"}}


@jobs_in_this_process()
def test_every_route_admits_its_roles_and_no_other(pit):
    http = pit.service.app.test_client(use_cookies=False)
    routes = routes_of(pit.service.app)
    assert sorted(routes) == sorted(WHO_MAY)
    for route, admitted in WHO_MAY.items():
        method, rule = route.split()
        path = re.sub("<[^>]+>", "1", rule.replace("<table_id>", "T1"))
        for role in PUBLIC:
            login = {"Authorization": f"Bearer {pit.log_in(role)}"} if role else {}
            reply = http.open(path, method=method, headers=login, json={} if method != "GET" else None, buffered=True)
            sent_to_login = reply.headers.get("Location", "").startswith("/login")
            refused = 401 if sent_to_login else reply.status_code if reply.status_code in (401, 403) else None
            assert refused == (None if role in admitted else 403 if role and admitted else 401), f"{route} as {role}"
            assert reply.status_code < 500, f"{route} as {role}"
            assert "unsafe" not in reply.headers["Content-Security-Policy"].partition("style-src")[0]


def test_a_route_that_names_no_role_is_for_nobody(app):
    app.view_functions["forgotten"] = lambda: "secret"
    with app.app_context():
        assert roles_of("forgotten") == ()


def test_every_socket_event_admits_its_roles_and_no_other(venue):
    assert sorted(EVENTS) == sorted(WHO_MAY_EMIT)
    for role in ROLES:
        client = venue.connect(role)
        for event, admitted in WHO_MAY_EMIT.items():
            code = client.call(event, {"table": "T1"}).get("error", {}).get("code")
            assert code == (None if role in admitted else "wrong_role"), f"{event} as {role}"
            assert isinstance(client.call(event, ["nonsense"]), dict)


@pytest.mark.parametrize("auth", [None, {"token": "guess"}, {"token": ["a"]}, "text"])
def test_a_socket_needs_a_login(venue, auth):
    with pytest.raises(socketio.exceptions.ConnectionError):
        venue.connect(None, auth=auth)


@pytest.mark.parametrize("transports", [["websocket"], ["polling"], None])
def test_logging_out_closes_the_sockets_of_that_login(venue, transports):
    token = venue.log_in("dealer")
    leaving, staying = venue.connect(None, auth={"token": token}, transports=transports), venue.connect("dealer")
    leaving.emit("watch", {"table": "T1"})
    wait_for(lambda: leaving.received)
    assert venue.post("/api/logout", {}, None, headers={"Authorization": f"Bearer {token}"}).ok
    wait_for(lambda: not leaving.connected, "the socket to close")
    assert staying.call("watch", {"table": "T1"}) == {}


def test_disabling_a_person_from_the_command_line_closes_their_sockets(venue):
    client = venue.connect("dealer2")
    assert venue.cli("user", "disable", "dealer2").returncode == 0
    wait_for(lambda: not client.connected, "the socket to close")
    assert venue.get("/api/tables/T1", "dealer2").status_code == 401


@pytest.mark.parametrize(
    "headers", [{"Origin": "https://elsewhere.example"}, {"Origin": "null"}, {"Sec-Fetch-Site": "same-site"}]
)
def test_another_sites_page_cannot_give_a_command(venue, headers):
    reply = venue.post("/api/tables/T1/commands", {"id": "x", "type": "call_supervisor"}, headers=headers)
    assert (reply.status_code, reply.json()["error"]["code"]) == (403, "cross_site")


def test_another_sites_page_cannot_open_a_socket(venue):
    def handshake(origin):
        return venue.get("/socket.io/?EIO=4&transport=polling", headers={"Origin": origin}).status_code

    assert (handshake(venue.url), handshake("https://elsewhere.example")) == (200, 400)


@pytest.mark.parametrize("wanted", ["//elsewhere.example", "/\\elsewhere.example", "/\t/elsewhere.example"])
def test_logging_in_never_leads_to_another_site(venue, wanted):
    assert "elsewhere" not in venue.get("/login", None, params={"next": wanted}).text


@pytest.mark.parametrize(
    ("body", "status", "said"),
    [
        (b'{"id": "a", "type": ', 400, "not valid JSON"),
        (b'{"id": "\\ud800", "type": "undo"}', 400, "not valid JSON"),
        (b"[1]", 400, "must be a JSON object"),
        (b'{"id": "a", "type": "wager", "seat":' + b"[" * 20 + b"]" * 20 + b"}", 400, "nested more than 8"),
        (b"[" * 60000, 400, "not valid JSON"),
        (b'{"id": "' + b"a" * 70000 + b'"}', 413, "larger than 65536 bytes"),
        (b'{"type": "undo"}', 400, "Id is required."),
        (b'{"id": "a", "type": "wager", "seat": 1, "ante": 1000, "frist3": 0}', 400, "“frist3” is not a known key."),
        (b'{"id": "a", "type": "wager", "seat": 1, "ante": 1e999}', 400, "not valid JSON"),
        (
            b'{"id": "a", "type": "wager", "seat": 1, "ante": 99999999999999999999999}',
            400,
            "Ante must be a whole number.",
        ),
        (b'{"id": "a", "type": "wager", "seat": 1, "ante": 100000}', 409, "Ante of £1,000 is outside £5 to £500."),
        (b'{"id": "a", "type": "shuffle"}', 400, "'shuffle' is not a command"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_request_names_its_cause_and_changes_nothing(venue, body, status, said):
    seq = venue.view()["seq"]
    reply = venue.request("POST", "/api/tables/T1/commands", "dealer", data=body)
    assert (reply.status_code, venue.view()["seq"]) == (status, seq)
    assert said in reply.json()["error"]["message"]


def test_a_supervisors_credentials_authorise_one_command_on_the_dealers_tablet(venue):
    def set_status(**credentials):
        return venue.attempt("set_status", "T2", status="idle", **credentials)

    assert set_status().json()["error"]["code"] == "needs_supervisor"
    assert set_status(supervisor={"user": "supervisor", "password": "wrong"}).status_code == 403
    assert set_status(supervisor={"user": "auditor", "password": PASSWORD}).status_code == 403
    assert set_status(supervisor={"user": "supervisor", "password": PASSWORD}).json()["status"] == "idle"
    assert set_status().status_code == 403


def test_the_openapi_description_has_every_api_route_and_resolves(venue, app):
    reply = venue.get("/api/openapi.json")
    described = reply.json()
    operations = [operation for path in described["paths"].values() for operation in path.values()]
    assert len(operations) == sum(bool(re.search(" /(api/|healthz|metrics)", route)) for route in routes_of(app))
    assert all(operation["summary"] for operation in operations)
    assert set(re.findall(r'#/components/schemas/([^"]+)', reply.text)) <= set(described["components"]["schemas"])
    assert "wager" in described["x-commands"]["three_card_draw"]


def test_wrong_passwords_from_one_address_are_slowed(make_venue):
    venue = make_venue("tables: []").start()
    for _ in range(5):
        venue.post("/api/login", {"user": "dealer", "password": "wrong"}, None)
    codes = [venue.post("/api/login", {"user": "dealer", "password": "x"}, None).json()["error"] for _ in range(60)]
    assert codes[0]["code"] == "locked_out"
    assert "too_fast" in {error["code"] for error in codes}
