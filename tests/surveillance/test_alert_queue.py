import pytest

from service.basics.clock import now_ms
from service.games.alerts import AlertRaised
from service.ledger.entry import VENUE, Draft
from service.ledger.events.notes import AlertAcknowledged
from service.ledger.ledger import Ledger
from tools.harness.venue import PASSWORD

ACKNOWLEDGE = "/api/pit/acknowledgements"


def raise_at(pit, table, kind, **more):
    pit.service.parts.floor.table(table).note(AlertRaised(kind, f"Something about {kind}.", **more))


def detect(pit, kind="knows_draw_card", number=1, player="guest-1"):
    """As the detectors do, through a connection of their own."""
    finding = {"kind": kind, "table": "T1", "round": number, "seat": 3, "player": player}
    with Ledger(pit.config.database) as ledger:
        ledger.append(
            VENUE, [Draft(AlertRaised.type, finding | {"message": "Odd.", "evidence": f"Up to round {number}."})]
        )


def acknowledge(pit, which, who="supervisor", note="Looked into it.", **more):
    return pit.post(ACKNOWLEDGE, who, alert=which["id"], note=note, **more)


def test_the_gravest_comes_first_and_practice_last(pit):
    pit.send("set_status", "T2", "supervisor", status="practice")
    raise_at(pit, "T2", "card_mismatch")
    for kind in ("device_silent", "card_mismatch", "backup_failed", "late_wager"):
        raise_at(pit, "T1", kind)
    assert [(each["kind"], each["mode"]) for each in pit.alerts()] == [
        *((kind, "live") for kind in ("card_mismatch", "late_wager", "backup_failed", "device_silent")),
        ("card_mismatch", "practice"),
    ]
    narrowed = pit.get("/api/alerts?table=T1&limit=1")
    assert (narrowed["open"], len(narrowed["alerts"])) == (4, 1)
    assert pit.get("/api/alerts?limit=many")["error"]["code"] == "bad_field"


def test_repeats_are_grouped_by_player_with_the_latest_on_top(pit):
    for number in range(1, 16):
        pit.paper_round(now_ms() - number * 60_000)
        detect(pit, number=number)
    detect(pit, player="guest-2")
    repeated, other = pit.alerts()
    assert [repeated[key] for key in ("table", "round", "count", "evidence")] == ["T1", 15, 15, "Up to round 15."]
    assert [each["round"] for each in repeated["earlier"]] == list(range(14, 5, -1))
    assert (other["player"], other["count"]) == ("guest-2", 1)


def test_an_alert_stays_over_restarts_until_it_is_acknowledged_with_a_note(pit):
    raise_at(pit, "T1", "device_silent")
    detect(pit)
    grave, routine = pit.alerts()
    assert acknowledge(pit, grave, note="  ") == "bad_field"
    assert acknowledge(pit, grave) is None
    pit.restart()
    assert pit.alerts() == [routine]
    assert acknowledge(pit, grave, "supervisor2") == "not_open"
    assert acknowledge(pit, routine, "supervisor2", "Cable pushed in.") is None
    pit.restart()
    assert pit.alerts() == []
    (entry,) = pit.ledger.latest(AlertAcknowledged.type)
    assert (entry.actor, entry.data["open_from"]) == ("supervisor2", entry.id)
    assert pit.get(ACKNOWLEDGE)["acknowledgements"][0]["answer"]["note"] == "Cable pushed in."


def test_a_repeat_that_the_supervisor_had_not_seen_stays_open(pit):
    pit.play()
    detect(pit, number=1)
    (seen,) = pit.alerts()
    detect(pit, number=2)
    assert [each["count"] for each in pit.alerts()] == [2]
    assert acknowledge(pit, seen) is None
    for _ in range(2):
        assert [(each["round"], each["count"]) for each in pit.alerts()] == [(2, 1)]
        pit.restart()


def test_an_acknowledgement_sent_twice_is_recorded_once(pit):
    detect(pit)
    (seen,) = pit.alerts()
    assert acknowledge(pit, seen, id="a") is None
    pit.restart()
    assert acknowledge(pit, seen, id="a") is None
    assert acknowledge(pit, seen, id="a", note="Another note.") == "id_reused"
    assert len(pit.get(ACKNOWLEDGE)["acknowledgements"]) == 1


def change_a_wager(pit):
    pit.send("wager", seat=1, ante=1000, first3=0)
    pit.send("close_bets")
    pit.send("change_wager", who="supervisor", seat=1, ante=2000, first3=0, reason="Misread the stack")


def deal_a_round_in_play(pit):
    pit.send("wager", who="supervisor", seat=1, ante=1000, first3=0)
    raise_at(pit, "T1", "card_out_of_turn")


def make_a_favourable_correction(pit):
    pit.play()
    pit.send("correct", who="supervisor", target_round=1, void=True, reason="Complaint")
    detect(pit, "dealer_favours_player")


@pytest.mark.parametrize("act", [change_a_wager, deal_a_round_in_play, make_a_favourable_correction])
def test_nobody_acknowledges_an_alert_about_their_own_action(pit, act):
    act(pit)
    (own,) = pit.alerts()
    assert acknowledge(pit, own) == "own_action"
    assert acknowledge(pit, own, "supervisor2") is None


def test_nor_through_a_login_that_they_made(pit):
    change_a_wager(pit)
    assert pit.post("/api/pit/people", name="made up", role="surveillance", password=PASSWORD) is None
    assert {each["kind"]: acknowledge(pit, each, "made up") for each in pit.alerts()} == {
        "late_wager": "own_action",
        "surveillance_login": "own_action",
    }


def test_nor_one_set_off_through_a_login_that_they_reset_after_its_first_repeat(pit):
    def set_off_as_dealer():
        with Ledger(pit.config.database) as ledger:
            ledger.append(
                VENUE, [Draft(AlertRaised.type, {"kind": "late_wager", "table": "T1", "message": "Late."})], "dealer"
            )

    set_off_as_dealer()
    pit.service.parts.staff.set_password("dealer", "plum anvil tide", by="supervisor")
    set_off_as_dealer()
    (both,) = pit.alerts()
    assert (both["count"], acknowledge(pit, both)) == (2, "own_action")
    assert acknowledge(pit, both, "supervisor2") is None


@pytest.mark.parametrize(("delay", "told"), [(0, "The As was dealt to seat 2."), (30, None)])
def test_what_names_an_unturned_card_waits_for_the_round_and_the_delay(make_pit, delay, told):
    pit = make_pit(f"unturned_cards_delay_minutes: {delay}")
    raise_at(pit, "T1", "card_mismatch", after_round="The As was dealt to seat 2.")
    raise_at(pit, "T2", "card_mismatch")
    apart = {"table": None, "id": None, "time_ms": None, "first_ms": None}
    without, secret = pit.alerts()
    assert secret | apart == without | apart
    pit.play()
    assert [(each["round_over"], each["evidence"]) for each in pit.alerts()] == [(False, None), (True, told)]
    acknowledge(pit, secret)
    assert pit.get(ACKNOWLEDGE)["acknowledgements"][0]["evidence"] == told


def test_failed_logins_are_grouped_by_login(pit):
    for name in ("dealer", "dealer2"):
        for _ in range(5):
            pit.post("/api/pit/handovers", note="x", incoming={"user": name, "password": "wrong"})
    assert [(each["kind"], each["table"], each["count"]) for each in pit.alerts()] == [("failed_logins", None, 1)] * 2


def test_a_tables_history_keeps_its_evidence_whatever_is_acknowledged_elsewhere(pit):
    pit.play()
    for number in (1, 2):
        detect(pit, number=number)
    acknowledge(pit, pit.alerts()[0], note="Seen on CCTV.")
    for _ in range(31):
        raise_at(pit, "T2", "jam")
        acknowledge(pit, pit.alerts()[0])
    (kept,) = pit.get(f"{ACKNOWLEDGE}?table=T1")["acknowledgements"]
    assert [each["evidence"] for each in (kept, *kept["earlier"])] == ["Up to round 2.", "Up to round 1."]
    assert (kept["answer"]["by"], kept["answer"]["note"]) == ("supervisor", "Seen on CCTV.")
    first = pit.get(ACKNOWLEDGE)
    rest = pit.get(f"{ACKNOWLEDGE}?before={first['older']}")
    assert (len(first["acknowledgements"]), rest["older"]) == (30, None)
    assert [each["table"] for each in rest["acknowledgements"]] == ["T2", "T1"]
