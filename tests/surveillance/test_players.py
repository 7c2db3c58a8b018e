import pytest

from service.basics.clock import Calendar
from service.evidence.sittings import SITTINGS
from service.evidence.summaries import refresh_summaries
from service.games.house.rules import definition_of
from service.ledger.closed import closed_round
from service.odds.pricing import odds_of

PLAYERS = "/api/pit/players"
MAIN_EDGE = 45735103 / 4389805875
LOSES = "2s 3d 8c"
CARD = "6012 3456 7890"


def seat(pit, player, table="T1"):
    pit.send("seat_player", table, "supervisor", seat=1, player=player)


def file_of(pit, player):
    return pit.get(f"{PLAYERS}?player={player}", "surveillance")


def search(pit, text):
    found = pit.request("POST", f"{PLAYERS}/search", "surveillance", json={"text": text}).json
    return found["exact"], [each["player"] for each in found["players"]]


def test_a_player_who_has_left_is_found_with_or_without_the_summaries(pit, monkeypatch):
    monkeypatch.setattr("service.web.pit.players._LATELY_SEATED", 1)
    seat(pit, "heron")
    pit.play()
    seat(pit, "wren")
    pit.play()
    pit.send("correct", who="supervisor", target_round=2, reason="Wrong name", players={"1": "herring"})
    assert search(pit, "HER") == (None, ["heron", "herring"])
    refresh_summaries(pit.ledger, Calendar(pit.config.day_start), [SITTINGS])
    assert search(pit, "HER") == (None, ["heron", "herring"])


def test_a_players_file_adds_up_their_own_hands_as_last_corrected(pit):
    pit.play()  # before anybody is named
    seat(pit, "heron")
    pit.play()
    pit.play(who="dealer2", cards=LOSES)
    pit.play(cards=LOSES)
    pit.send("correct", who="supervisor", target_round=4, void=True, reason="Foreign card")
    seat(pit, "other")
    pit.play()
    seat(pit, "heron", "T2")
    pit.play("T2")
    play = file_of(pit, "heron")["play"]
    total = play["total"]
    assert [total[key] for key in ("visits", "hands", "wagered", "win")] == [1, 3, 3000, 3000 - 2000 + 3000]
    assert total["expected"] == pytest.approx(-3000 * MAIN_EDGE)
    assert [(each["name"], each["hands"], each["win"]) for each in play["dealers"]] == [
        ("dealer", 2, 6000),
        ("dealer2", 1, -2000),
    ]
    assert [(each["table"], each["first_round"], each["last_round"]) for each in play["sittings"]] == [
        ("T2", 1, 1),
        ("T1", 2, 3),
    ]
    assert [(hands, win) for hands, _, win, _, _ in play["running_win"]] == [(1, 3000), (2, 1000), (3, 4000)]

    choices = odds_of(definition_of(closed_round(pit.ledger, "T1", 1).rules)).choices(LOSES.split())
    given_up = 1000 * (choices.best().value - next(play.value for play in choices.plays if play.decision == "stand"))
    assert (total["judged"], total["best"], total["given_up"]) == (3, 2, pytest.approx(given_up))
    assert refresh_summaries(pit.ledger, Calendar(pit.config.day_start), [SITTINGS]) == 2
    assert file_of(pit, "heron")["play"] == play


def test_play_within_the_delay_is_left_out_since_its_quality_tells_of_unturned_cards(make_pit):
    pit = make_pit("unturned_cards_delay_minutes: 30")
    seat(pit, "heron")
    pit.play()
    play = file_of(pit, "heron")["play"]
    assert (play["held_back"], play["total"]["hands"]) == (True, 0)


def test_joined_pseudonyms_share_their_play_and_their_watch_until_they_are_parted(pit):
    for player, table in (("heron", "T1"), ("guest-9", "T2")):
        seat(pit, player, table)
        pit.play(table)
    assert pit.post("/api/pit/watchlist", "surveillance", player="heron", watched=True, reason="Peeks") is None
    joining = [pit.post(f"{PLAYERS}/join", "surveillance", id=each, player="guest-9", other="heron") for each in "aab"]
    assert joining == [None, None, "joined_already"]
    pit.restart()
    joined = file_of(pit, "guest-9")
    assert (joined["play"]["total"]["hands"], joined["watch"]["reason"], len(joined["seats"])) == (2, "Peeks", 2)
    assert (pit.beat()["T2"]["watched"], search(pit, "")[1]) == ([1], ["heron"])

    assert pit.post(f"{PLAYERS}/part", "surveillance", player="heron") is None
    parted = file_of(pit, "guest-9")
    assert (parted["play"]["total"]["hands"], parted["watch"]) == (1, None)
    assert [pit.beat()[table]["watched"] for table in ("T1", "T2")] == [[1], []]


def test_a_name_and_a_card_find_their_player_and_never_reach_the_ledger(pit):
    enrol = {"id": "enrol", "name": "Émile Dupont", "card": CARD}
    (player,) = {pit.request("POST", f"{PLAYERS}/identity", json=enrol).json["player"] for _ in range(2)}
    seat(pit, player)
    pit.post("/api/pit/watchlist", player=player, watched=True, reason="Dupont peeks")
    pit.restart()
    assert [search(pit, text) for text in (";601234567890?", "dupont émile", "6012")] == [
        (player, [player]),
        (None, [player]),
        (None, []),
    ]
    assert pit.post(f"{PLAYERS}/identity", player="heron", card=CARD) == "card_taken"
    assert (pit.files_holding(b"Dupont"), pit.files_holding(b"601234567890")) == (["pitwatch.db.personal"], [])

    assert pit.post(f"{PLAYERS}/forget", "surveillance", player=player) is None
    assert (pit.files_holding(b"upont"), search(pit, CARD)) == ([], (None, []))
    assert file_of(pit, player)["watch"]["reason"] is None


def test_surveillance_can_watch_a_seat_that_names_nobody(pit):
    assert pit.post("/api/pit/watchlist/T1", "surveillance", seat=4, watched=True) is None
    assert pit.beat()["T1"]["watched"] == [4]
