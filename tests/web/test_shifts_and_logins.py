import pytest

from tests.support.evidence import run
from tools.harness.venue import PASSWORD

HANDOVERS, PEOPLE = "/api/pit/handovers", "/api/pit/people"


def hand_over(pit, to, **more):
    return pit.post(HANDOVERS, note="Watch seat 3.", incoming={"user": to, "password": PASSWORD}, **more)


def listed(pit, name, who="supervisor"):
    return next(person for person in pit.get(PEOPLE, who)["people"] if person["name"] == name)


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


def test_a_shift_is_handed_over_once_until_it_has_been_handed_back(pit):
    assert [hand_over(pit, "supervisor2") for _ in range(2)] == [None, "repeated"]
    assert hand_over(pit, "supervisor", who="supervisor2") is None
    assert hand_over(pit, "supervisor2") is None
    assert len(pit.get(HANDOVERS)["handovers"]) == 3


def test_a_person_is_added_once_and_no_hash_is_shown(pit):
    new = {"name": "relief", "role": "dealer", "password": PASSWORD}
    assert [pit.post(PEOPLE, id="p", **new) for _ in range(2)] == [None, None]
    assert pit.post(PEOPLE, **new | {"name": "short", "password": "abc"}) == "bad_input"
    assert {*listed(pit, "relief")} == {"name", "role", "active", "locked", "unconfirmed", "may_confirm"}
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
    login = pit.request("POST", "/api/login", json={"user": "supervisor2", "password": "a different one"})
    assert login.json["role"] == "supervisor"


def test_your_own_password_is_changed_only_with_the_old_one(pit):
    change = {"name": "Supervisor", "password": "a different one"}
    assert pit.post(f"{PEOPLE}/password", **change) == "bad_credentials"
    assert pit.post(f"{PEOPLE}/password", old_password="not the old one", **change) == "bad_credentials"
    assert pit.post(f"{PEOPLE}/password", old_password=PASSWORD, **change) is None
    assert pit.get(PEOPLE, "supervisor")["error"]["code"] == "login_needed"
    assert listed(pit, "supervisor", "supervisor2")["unconfirmed"] == []


@pytest.mark.parametrize("password", ["password", "Password1!", "12345678", "qwertyuiop", "pitwatch1", "Ada Okafor1"])
def test_a_common_password_is_refused(pit, password):
    assert pit.post(PEOPLE, name="Ada Okafor", role="dealer", password=password) == "bad_input"
    assert pit.post(PEOPLE, name="Ada Okafor", role="dealer", password=PASSWORD) is None
    assert pit.post(f"{PEOPLE}/password", name="Ada Okafor", password=password) == "bad_input"


def confirm(pit, name, who):
    return pit.post(f"{PEOPLE}/confirm", who, name=name, change=listed(pit, name)["unconfirmed"][-1]["id"])


def test_a_new_login_is_a_second_person_once_an_unconnected_supervisor_confirms_it(pit):
    for name in ("new", "newer"):
        assert pit.post(PEOPLE, name=name, role="supervisor", password=PASSWORD) is None
    assert hand_over(pit, "new") == "own_action"
    assert [confirm(pit, "new", who) for who in ("supervisor", "new", "newer")] == ["own_action"] * 3
    assert [listed(pit, "new", who)["may_confirm"] for who in ("newer", "supervisor2")] == [False, True]
    assert confirm(pit, "new", "supervisor2") is None
    pit.restart()
    assert (hand_over(pit, "new"), hand_over(pit, "newer")) == (None, "own_action")


def test_a_confirmation_is_for_the_changes_that_were_shown_and_acts_once(pit):
    assert pit.post(f"{PEOPLE}/password", name="dealer", password=PASSWORD) is None
    (seen,) = listed(pit, "dealer")["unconfirmed"]
    assert pit.post(f"{PEOPLE}/role", name="dealer", role="supervisor") is None
    assert pit.post(f"{PEOPLE}/confirm", "supervisor2", name="dealer", change=seen["id"]) == "preview_stale"
    latest = {"name": "dealer", "change": listed(pit, "dealer")["unconfirmed"][-1]["id"]}
    assert [pit.post(f"{PEOPLE}/confirm", "supervisor2", id="c", **latest) for _ in range(2)] == [None, None]
    assert pit.post(f"{PEOPLE}/confirm", "supervisor2", **latest) == "nothing_to_confirm"


def test_lifting_a_lockout_needs_no_confirmation_but_bringing_a_login_back_does(pit):
    assert pit.post(f"{PEOPLE}/active", name="supervisor2", active=True) is None
    assert hand_over(pit, "supervisor2") is None
    for active in (False, True):
        assert pit.post(f"{PEOPLE}/active", name="supervisor2", active=active) is None
    assert hand_over(pit, "supervisor2") == "own_action"


def test_the_command_line_makes_and_confirms_logins_for_a_venue_with_one_supervisor(pit):
    def user(*words):
        return run("user", *words, "--config", pit.config.path, input=PASSWORD)

    assert user("add", "second", "--role", "supervisor", "--password-stdin").exit_code == 0
    assert hand_over(pit, "second") is None
    assert pit.post(f"{PEOPLE}/password", name="second", password=PASSWORD) is None
    assert "second\tsupervisor\tactive\tunconfirmed" in user("list").stdout
    assert [user("confirm", "second").exit_code for _ in range(2)] == [0, 2]
    assert hand_over(pit, "supervisor", who="second") is None
