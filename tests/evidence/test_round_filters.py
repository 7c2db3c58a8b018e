import re
import sqlite3
from contextlib import closing
from urllib.parse import parse_qsl

import orjson
import pytest
from click.testing import CliRunner

from service.basics.clock import Calendar, now_ms
from service.cli import main
from service.evidence import listing
from service.evidence.opening import open_history
from service.evidence.selection import selection_from
from service.evidence.snapshot import cards_in
from service.evidence.summaries import ask_summaries, refresh_summaries
from service.evidence.verify.summary_checks import check_summaries
from service.ledger.people import People

LOSES = "2s 3d 8c"
SELECTIONS = {
    "player=o'heron": [1, 2, 6],
    "only=corrected": [2, 3],
    "only=disputed": [1],
    "only=void": [3, 4],
    "only=held": [4],
    "only=paper": [5],
    "least-win=30": [1, 2, 7],
    "least-win=30.01": [],
    "player=guest&least-win=1": [1, 2],
    "dealer=ÉMILE": [7],
}


def pitwatch(*words):
    return CliRunner().invoke(main, [str(word) for word in words])


@pytest.fixture
def played(pit):
    people = People(pit.ledger.store)
    people.save(people.named("dealer")._replace(name="Émile"))
    before_ms = now_ms()
    pit.send("seat_player", who="supervisor", seat=1, player="o'heron")
    pit.play()
    pit.play(cards=LOSES)
    pit.send("seat_player", who="supervisor", seat=1, player="o'heron2")
    pit.play()
    pit.send("wager", seat=1, ante=1000, first3=0)
    pit.send("close_bets")
    pit.send("stop_play", problem="misdeal")
    pit.send("void", who="supervisor", reason="Misdeal")
    pit.paper_round(before_ms - 60_000)
    pit.send("seat_player", who="supervisor", seat=1, player="guest")
    pit.play(cards=LOSES)
    pit.send("new_player", seat=1)
    pit.play(who="Émile")
    pit.send("note_dispute", who="supervisor", target_round=1, note="Short paid")
    pit.send(
        "correct", who="supervisor", target_round=2, seats=[{"seat": 1, "cards": ["5h", "6d", "7c"]}], reason="Misread"
    )
    pit.send("correct", who="supervisor", target_round=3, void=True, reason="Foreign card")
    pit.post("/api/pit/players/join", player="guest", other="o'heron")
    return pit


def listed(pit, query, way="next"):
    """Through every page."""
    numbers = []
    while query:
        page = pit.request("GET", f"/audit?{query}", "auditor").text
        numbers += map(int, re.findall(r'href="/rounds/T1/(\d+)[?"]', page))
        link = re.search(rf'href="/audit\?([^"]*)" rel="{way}"', page)
        query = link and link[1].replace("&amp;", "&")
    return sorted(numbers)


def exported(pit, query):
    options = [f"--{each}" for each in query.split("&")]
    lines = pitwatch("export", "--format=jsonl", "--config", pit.config.path, *options).stdout.splitlines()
    return [orjson.loads(line)["round"] for line in lines]


def refresh_index(pit):
    refresh_summaries(pit.ledger, Calendar(pit.config.day_start), [])


@pytest.mark.parametrize("is_indexed", [False, True])
def test_the_list_and_the_downloads_choose_the_same_rounds(played, monkeypatch, is_indexed):
    monkeypatch.setattr(listing, "PAGE_ROUNDS", 1)
    if is_indexed:
        refresh_index(played)
    for query, wanted in SELECTIONS.items():
        found = listed(played, query), listed(played, f"{query}&after=1", "prev"), exported(played, query)
        assert found == (wanted,) * 3, query


def test_an_answer_does_not_depend_on_when_the_index_was_refreshed(played):
    refresh_index(played)
    then = played.ledger.last_id()
    played.play()
    played.send("note_dispute", who="supervisor", target_round=2, note="Overpaid")
    played.send("correct", who="supervisor", target_round=1, void=True, reason="Foreign card")
    now = {"only=disputed": [1, 2], "only=void": [1, 3, 4], "least-win=30": [2, 7, 8]}
    for _ in range(2):
        for query, wanted in now.items():
            assert listed(played, query) == exported(played, query) == wanted, query
            earlier = f"{query}&as-of={then}"
            assert listed(played, earlier) == exported(played, earlier) == SELECTIONS[query], earlier
        refresh_index(played)
    assert check_summaries(played.ledger, Calendar(played.config.day_start), []) >= 1


def test_a_bundle_is_filtered_as_its_ledger_is(played, tmp_path):
    assert pitwatch("export", "--config", played.config.path, "-o", tmp_path / "all.zip").exit_code == 0
    for query, wanted in SELECTIONS.items():
        selection = selection_from(dict(parse_qsl(query.replace("least-win", "least_win"))))
        with open_history(None, [tmp_path / "all.zip"], selection) as history:
            assert [closed.number for _, closed in history.closed()] == wanted, query


def test_the_index_holds_no_card(played):
    def rows_in(file):
        for place in file.days():
            with file.index(place) as index, closing(sqlite3.connect(":memory:")) as copy:
                copy.deserialize(index.as_bytes())
                yield from [*copy.execute("SELECT * FROM rounds"), *copy.execute("SELECT * FROM hands")]

    refresh_index(played)
    rows = ask_summaries(played.ledger, Calendar(played.config.day_start), lambda file: list(rows_in(file)))
    assert len(rows) > 7 and not cards_in(rows)


def test_a_bundle_or_a_sheet_can_be_narrowed_to_a_player(played, tmp_path):
    def rounds(*words):
        return orjson.loads(pitwatch("report", "--json", *words).stdout)["rounds"]

    for name, options in {"all.zip": [], "all.csv": [], "his.zip": ["--player=guest"]}.items():
        assert pitwatch("export", "--config", played.config.path, "-o", tmp_path / name, *options).exit_code == 0
    assert pitwatch("verify", tmp_path / "his.zip", "--key", f"{played.config.signing_key_path}.pub").exit_code == 0
    assert rounds(tmp_path / "his.zip") == rounds(tmp_path / "all.zip", "--player=guest") == 3
    assert rounds("--config", played.config.path, "--player=guest") == 3
    assert rounds(tmp_path / "all.csv", "--player=guest") == 1  # a sheet does not know who was joined
    assert "needs the ledger or a bundle" in pitwatch("report", tmp_path / "all.csv", "--only=held").stderr


def test_the_real_dealers_are_suggested_and_a_mistyped_name_is_refused(played):
    page = played.request("GET", "/audit", "auditor").text
    assert re.findall(r'<option value="([^"]*)">(?=<option|</datalist)', page) == ["dealer", "Émile"]
    for option, said in (
        ("--dealer=emil", "The dealers are: dealer, Émile."),
        ("--player=heron", "No player heron"),
        ("--least-win=lots", "like 250"),
    ):
        refused = pitwatch("export", "--config", played.config.path, option)
        assert (refused.exit_code, said in refused.stderr) == (2, True)
