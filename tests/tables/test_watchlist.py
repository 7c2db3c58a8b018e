from service.ledger.events.table import WatchSet


def seat(pit, table, number, player):
    pit.send("seat_player", table, "supervisor", seat=number, player=player)


def watched(pit):
    pit.service.parts.floor.beat(0)
    return {table: tile["watched"] for table, tile in pit.beat().items() if tile["watched"]}


def sightings(pit):
    return [(each["table"], each["seat"], each["player"]) for each in pit.alerts()]


def test_a_watch_stays_with_the_suspect_and_not_with_the_seat(pit):
    seat(pit, "T1", 3, "heron")
    pit.send("watch_seat", who="supervisor", seat=3)
    seat(pit, "T1", 5, "heron")
    assert (watched(pit), sightings(pit)) == ({"T1": [5]}, [])
    seat(pit, "T1", 5, "newcomer")
    assert watched(pit) == {}
    pit.restart()
    seat(pit, "P1", 2, "heron")
    assert (watched(pit), sightings(pit)) == ({"P1": [2]}, [("P1", 2, "heron")])
    assert pit.post("/api/pit/acknowledgements", alert=pit.alerts()[0]["id"], note="I seated him.") is None
    pit.send("set_status", "P1", "supervisor", status="closed")
    seat(pit, "T2", 1, "heron")
    seat(pit, "T1", 1, "heron")
    assert watched(pit) == {"T1": [1], "T2": [1]}
    pit.send("watch_seat", who="supervisor", seat=1, watched=False)
    assert watched(pit) == {}


def test_the_watch_on_a_seat_with_no_pseudonym_passes_to_whoever_is_named_there(pit):
    for number in (3, 4):
        pit.send("watch_seat", who="supervisor", seat=number)
    seat(pit, "T1", 3, "heron")
    pit.send("new_player", seat=4)
    assert (watched(pit), pit.service.parts.floor.players.watchlist()) == ({"T1": [3]}, ["heron"])


def test_a_seat_watched_before_there_was_a_watchlist_puts_its_player_on_it(pit):
    seat(pit, "T1", 3, "heron")
    pit.service.parts.floor.table("T1").note(WatchSet(seat=3, watched=True))
    pit.restart()
    assert (watched(pit), pit.service.parts.floor.players.watchlist()) == ({"T1": [3]}, ["heron"])
