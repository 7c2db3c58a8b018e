from tools.harness.venue import PASSWORD

HANDOVERS, PEOPLE = "/api/pit/handovers", "/api/pit/people"


def hand_over(pit, to, **more):
    return pit.post(HANDOVERS, note="Watch seat 3.", incoming={"user": to, "password": PASSWORD}, **more)


def test_a_handover_needs_another_supervisor_and_records_what_is_outstanding(pit):
    pit.send("call_supervisor", "T2")
    pit.send("watch_seat", who="supervisor", seat=3)
    pit.beat()
    assert [hand_over(pit, to) for to in ("supervisor", "dealer")] == ["own_action", "wrong_role"]
    assert [hand_over(pit, "supervisor2", id="h") for _ in range(2)] == [None, None]
    (handover,) = pit.get(HANDOVERS, "auditor")["handovers"]
    assert [handover[key] for key in ("by", "to", "note")] == ["supervisor", "supervisor2", "Watch seat 3."]
    assert {what: tables for what, tables in handover["outstanding"].items() if tables} == {
        "call": ["T2"],
        "watched": ["T1"],
    }


def test_a_person_is_added_once_and_no_hash_is_shown(pit):
    new = {"name": "relief", "role": "dealer", "password": PASSWORD}
    assert [pit.post(PEOPLE, id="p", **new) for _ in range(2)] == [None, None]
    assert pit.post(PEOPLE, **new | {"name": "short", "password": "abc"}) == "bad_input"
    assert {"name": "relief", "role": "dealer", "active": True, "locked": False} in pit.get(PEOPLE)["people"]
    assert [entry.actor for entry in pit.ledger.latest("person_added", 5)] == ["supervisor"]
    assert pit.get("/api/tables/T1", "relief")["table"] == "T1"


def test_disabling_ends_a_login_but_never_your_own(pit):
    assert pit.get("/api/tables/T1", "dealer")["table"] == "T1"
    assert pit.post(f"{PEOPLE}/active", name="Supervisor ", active=False) == "own_action"
    assert pit.post(f"{PEOPLE}/active", name="nobody", active=False) == "bad_input"
    assert pit.post(f"{PEOPLE}/active", name="dealer", active=False) is None
    assert pit.get("/api/tables/T1", "dealer")["error"]["code"] == "login_needed"


def test_a_new_password_replaces_the_old(pit):
    assert pit.post(f"{PEOPLE}/password", name="supervisor2", password="a different one") is None
    assert hand_over(pit, "supervisor2") == "bad_credentials"
    assert pit.post(HANDOVERS, note="Quiet.", incoming={"user": "supervisor2", "password": "a different one"}) is None
