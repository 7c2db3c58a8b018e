import re
from html import unescape

from service.basics.clock import now_ms
from service.evidence import venue_log
from service.ledger.entry import VENUE, Draft
from service.ledger.events.logins import PersonEnabled
from tools.harness.venue import PASSWORD


def log(pit, query=""):
    """Each line's author, table and sentence, and the link to older ones."""
    page = pit.request("GET", f"/audit/log?{query}", "auditor").text
    rows = (re.findall(r"<td.*?>(.*?)</td>", row) for row in page.split("<tr>")[2:])
    older = re.search(r'href="/audit/log\?([^"]*)" rel="next"', page)
    return [tuple(unescape(re.sub("<.*?>", "", cell)) for cell in row[2:5]) for row in rows], older and unescape(
        older[1]
    )


def test_the_log_tells_who_changed_logins_limits_and_counts(pit):
    pit.post("/api/pit/people", name="Émile <b>{x}", role="supervisor", password=PASSWORD)
    pit.post("/api/pit/people/role", name="dealer2", role="auditor")
    pit.send("set_limits", "T2", "supervisor2", limits={"ante": [1000, 20_000]})
    pit.post(
        "/api/pit/chips/T1",
        count={"kind": "opener", "chips": [[500, 20]]},
        witness={"user": "dealer", "password": PASSWORD},
    )
    pit.ledger.append(VENUE, [Draft("undeclared", {"secret": "As"})])
    assert log(pit, "topic=People")[0] == [
        ("supervisor", "", "Changed the role of dealer2 from dealer to auditor."),
        ("supervisor", "", "Added the supervisor login Émile <b>{x}."),
    ]
    assert log(pit, "search=LOGIN émile")[0] == log(pit, "topic=People")[0][1:]
    assert log(pit, "search=t2 ante")[0] == [
        ("supervisor2", "T2", "Set the limits: Ante £10.00 to £200.00, First 3 £1.00 to £100.00.")
    ]
    assert log(pit, "topic=Counts")[0] == [("supervisor", "T1", "Opener of £100.00, confirmed by dealer.")]
    everything = [text for _, _, text in log(pit)[0]]
    assert ("Undeclared." in everything, everything[-1]) == (False, "The ledger was created.")
    assert log(pit, "to=2020-01-01") == ([], None)
    assert pit.request("GET", "/audit/log?from=soon").status_code == 400


def test_paging_and_a_search_that_gives_up_miss_no_line(pit, monkeypatch):
    monkeypatch.setattr(venue_log, "PAGE_LINES", 3)
    monkeypatch.setattr(venue_log, "_MOST_READ", 5)
    names = [f"wanted-{number}" if number % 7 < 4 and number < 20 else "other" for number in range(40)]
    pit.ledger.append(VENUE, [PersonEnabled(name) for name in names])
    found, query = [], "search=wanted"
    while query:
        lines, query = log(pit, query)
        found += [text.split()[-1].rstrip(".") for _, _, text in lines]
    assert found == [name for name in reversed(names) if name != "other"]


def test_the_log_shows_no_gap_where_a_case_is_kept_from_its_reader(make_pit, monkeypatch):
    now = now_ms()
    monkeypatch.setattr("service.ledger.ledger.now_ms", lambda: now)

    def log_read_by_the_named(with_case):
        pit = make_pit()
        pit.get("/api/pit/cases", "surveillance")
        if with_case:
            assert pit.post("/api/pit/cases", "surveillance", note="Suspect", details={"staff": ["supervisor"]}) is None
        pit.post("/api/pit/watchlist", player="heron", watched=True, reason="Peeks")
        pit.post("/api/pit/notes/erasures", item=pit.ledger.latest("player_watched")[0].id)
        page = pit.request("GET", "/audit/log").text
        assert "Erased the note" in page
        return page

    assert log_read_by_the_named(with_case=True) == log_read_by_the_named(with_case=False)
