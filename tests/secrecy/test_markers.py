"""A marker is planted in each kind of restricted fact, and all that each reader can get is searched for it.

The routes come from the app's URL map and the socket events from their registry, so new ones are searched too. A new
kind of restricted fact needs a marker in tests/support/markers.py.
"""

import json
import re
from typing import NamedTuple

import pytest

from service.basics.clock import MINUTE_MS, now_ms
from service.ledger.audience import ON_VENUE_CHAIN, Secrecy
from service.ledger.entry import VENUE, Draft
from service.web.sockets import EVENTS
from tests.support.crawler import Crawler, Finding, texts_in
from tests.support.jobs import jobs_in_this_process
from tests.support.markers import NAMED, OUTSIDER, READERS, PlantedVenue
from tools.harness.venue import wait_for


class Search(NamedTuple):
    planted: PlantedVenue
    found: dict  # each reader's findings
    after_the_delay: list  # what an auditor finds once the rounds in play are voided and the delay has passed


@pytest.fixture(scope="module", autouse=True)
def quick_jobs():
    with jobs_in_this_process():
        yield


@pytest.fixture
def planted(tmp_path):
    venue = PlantedVenue(tmp_path)
    yield venue
    venue.close()


@pytest.fixture(scope="module")
def search(tmp_path_factory):
    planted = PlantedVenue(tmp_path_factory.mktemp("markers"))
    crawler = Crawler(planted)
    found = {who: crawler.read(who) for who in READERS}
    for who in READERS:  # only now, since these change things
        found[who] += crawler.write(who)
    for table in ("T1", "P1"):
        planted.adjust("void", table, reason="Last round")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("service.ledger.card_delay.now_ms", lambda: now_ms() + 31 * MINUTE_MS)
        after_the_delay = crawler.read("auditor")
    yield Search(planted, found, after_the_delay)
    planted.close()


def where(marker, findings):
    return sorted({f"{each.request} ({each.part})" for each in findings if marker.pattern.search(each.text)})


def leaks(markers, who, findings):
    """The first few places of each marker that this reader may not see."""
    places = {marker.fact: where(marker, findings)[:3] for marker in markers if who not in marker.readers}
    return {fact: found for fact, found in places.items() if found}


def signed(findings):
    return [each for each in findings if each.is_signed]


def bundles_of_t1(search):
    findings = signed(search.found["auditor"])
    return [each for each in findings if each.route.startswith("GET /audit/export") and "table=T1" in each.request]


@pytest.mark.parametrize("who", READERS, ids=str)
def test_no_page_reply_refusal_or_download_holds_what_its_reader_may_not_see(search, who):
    unsigned = [each for each in search.found[who] if not each.is_signed]
    assert leaks(search.planted.markers, who, unsigned) == {}


def test_no_bundle_holds_a_card_that_is_still_secret(search):
    cards = [marker for marker in search.planted.markers if "card" in marker.fact]
    for who in READERS:
        assert leaks(cards, who, signed(search.found[who])) == {}


def test_no_bundle_holds_what_its_reader_or_an_outsider_may_not_see(search):
    markers = search.planted.markers
    for who in READERS:
        assert leaks(markers, who, signed(search.found[who])) == {}, who
    assert leaks(markers, OUTSIDER, bundles_of_t1(search)) == {}


def test_no_bundle_holds_a_type_of_event_that_is_kept_from_outsiders(planted):
    kept = [name for name, secrecy in ON_VENUE_CHAIN.items() if secrecy in (Secrecy.INTERNAL, Secrecy.CASE)]
    data = {"table": "T1", "round": 1, "player": "heron", "watched": False, "reason": None}
    drafts = [Draft(name, data | {"marker": f"marker-in-{name}"}) for name in [*kept, "undeclared"]]
    planted.ledger.append(VENUE, drafts)
    bundle = planted.request("GET", "/audit/export/bundle", "auditor").data
    text = "\n".join(text for _, text, _ in texts_in(bundle))
    assert "round_closed" in text
    assert [draft.type for draft in drafts if draft.data["marker"] in text] == []


def test_each_marker_is_found_by_all_who_may_see_it(search):
    for marker in search.planted.markers:
        for who in marker.readers:
            findings = bundles_of_t1(search) if who == OUTSIDER else search.found[who]
            assert where(marker, findings), f"{who} did not find {marker.fact}"


def test_the_secret_cards_are_found_in_every_form_once_they_are_released(search):
    for fact in ("live cards of a house game", "live cards between players", "an alert's card within the delay"):
        assert where(search.planted.marker(fact), search.after_the_delay), fact
    places = " ".join(where(search.planted.marker("folded cards within the delay"), search.after_the_delay))
    for place in ("/api/tables/P1/rounds/1", "/rounds/P1/1", "/jsonl", "/history", "/xlsx", "/bundle", "rounds.zip"):
        assert place in places


def test_pdfs_are_searched_as_text(search):
    places = where(search.planted.marker("a case's note"), search.found["auditor"])
    assert any("case.pdf" in place for place in places)


def test_every_page_was_reached_and_no_request_broke(search):
    findings = [each for found in search.found.values() for each in found]
    routes = {f"GET {rule}" for rule in search.planted.app.url_map.iter_rules() if "GET" in rule.methods}
    answered = {each.route for each in findings if each.status < 400}
    assert routes - answered == set(), "Plant what the route needs, or give the crawler a query for it."
    assert {each.request for each in findings if each.status >= 500} == set()


def test_every_type_of_event_about_a_case_was_planted(search):
    about_cases = {name for name, secrecy in ON_VENUE_CHAIN.items() if secrecy is Secrecy.CASE}
    assert about_cases <= {entry.type for entry in search.planted.ledger.entries()}


def test_no_page_changes_for_the_named_when_a_case_about_them_is_opened(planted):
    """A marker cannot be planted in a count, so the pages are compared whole. Files state the ledger's last event."""

    def pages():
        findings = Crawler(planted).read(NAMED)
        made_by_jobs = ("GET /audit/export", "GET /audit/report", "GET /audit/returns", "GET /metrics")
        return {
            each.request: without_times_and_form_ids(each.text)
            for each in findings
            if each.part == "body" and not each.route.startswith(made_by_jobs) and "as-of" not in each.request
        }

    def without_times_and_form_ids(text):
        return re.sub(r'"now_ms": ?\d+|name="id" value="[^"]*"', "", text)

    before = pages()
    details = {"rounds": [["T1", 1]], "players": ["heron"], "staff": [NAMED]}
    planted.post("/api/pit/cases", "surveillance", note="A third", details=details)
    after = pages()
    assert [request for request in before if before[request] != after[request]] == []


def test_no_socket_event_or_line_of_the_servers_log_holds_what_its_reader_may_not_see(planted):
    planted.service.close()
    venue = planted.venue.start()
    for who in filter(None, READERS):
        client = venue.connect(who)
        replies = []
        for event in EVENTS:
            for table in planted.config.tables:
                pushed = len(client.received)
                replies.append(client.call(event, {"table": table.id}))
                if "error" not in replies[-1]:
                    wait_for(lambda: len(client.received) > pushed, f"a message after {event}")  # noqa: B023
        text = json.dumps([replies, client.received])
        assert "heron" in text
        assert leaks(planted.markers, who, [Finding("socket", "socket", 200, "messages", text)]) == {}, who
    log = Finding("log", "log", 200, "lines", venue.log_path.read_text())
    assert leaks(planted.markers, OUTSIDER, [log]) == {}
