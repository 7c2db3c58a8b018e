import pytest
from click.testing import CliRunner

from service.basics.clock import HOUR_MS, MINUTE_MS, now_ms
from service.basics.errors import BadInput
from service.cli import main
from service.games.alerts import AlertRaised
from service.games.game import Refusal
from service.ledger import staff as staff_module
from service.ledger.ledger import Ledger
from service.ledger.staff import StaffLogins

PASSWORD = "a long password"


@pytest.fixture
def ledger(tmp_path):
    with Ledger(tmp_path / "data/pitwatch.db", create=True) as opened:
        yield opened


@pytest.fixture
def staff(ledger):
    staff = StaffLogins(ledger)
    staff.add("Dealer One", "dealer", PASSWORD)
    return staff


def refusal_code(staff, name, password):
    with pytest.raises(Refusal) as refusal:
        staff.log_in(name, password)
    return refusal.value.code


def test_a_login_lasts_until_logout_or_expiry(staff, monkeypatch):
    first, second = (staff.log_in(" dealer one", PASSWORD)[0] for _ in range(2))
    staff.log_out(first)
    assert (staff.holder_of(first), staff.holder_of(second).name) == (None, "Dealer One")
    monkeypatch.setattr(staff_module, "now_ms", lambda: now_ms() + 12 * HOUR_MS)
    assert staff.holder_of(second) is None


def test_five_wrong_passwords_lock_the_login_for_a_time_and_raise_an_alert(staff, ledger, monkeypatch):
    assert [refusal_code(staff, "Dealer One", "wrong") for _ in range(5)] == ["bad_login"] * 5
    assert refusal_code(staff, "Dealer One", PASSWORD) == "locked_out"
    assert [entry.data["kind"] for entry in ledger.entries(AlertRaised.type)] == ["failed_logins"]
    monkeypatch.setattr(staff_module, "now_ms", lambda: now_ms() + 5 * MINUTE_MS)
    assert staff.log_in("Dealer One", PASSWORD)[1].role == "dealer"


def test_neither_a_password_nor_a_token_is_stored(staff, tmp_path):
    token, _ = staff.log_in("Dealer One", PASSWORD)
    refusal_code(staff, "typed in the wrong box", PASSWORD)
    stored = b"".join(file.read_bytes() for file in (tmp_path / "data").iterdir())
    assert b"Dealer One" in stored
    assert not any(secret.encode() in stored for secret in (PASSWORD, token, "typed in the wrong box"))


@pytest.mark.parametrize(
    ("name", "password", "said"),
    [("DEALER ONE", PASSWORD, "already a login"), ("two", "short", "8 to 200"), ("a\x00b", PASSWORD, "printable")],
)
def test_a_bad_new_login_is_refused(staff, name, password, said):
    with pytest.raises(BadInput, match=said):
        staff.add(name, "dealer", password)
    assert len(staff.people.all()) == 1


def test_the_command_line_changes_a_password_and_disables_a_person(staff, tmp_path):
    (tmp_path / "config.yaml").write_text("tables: []")

    def user(*words, **options):
        return CliRunner().invoke(main, ["user", *words, "--config", tmp_path / "config.yaml"], **options)

    old, _ = staff.log_in("Dealer One", PASSWORD)
    assert user("password", "dealer one", "--password-stdin", input="\ufeffanother one \r\n").exit_code == 0
    assert staff.holder_of(old) is None
    new, _ = staff.log_in("Dealer One", "another one ")
    user("disable", "Dealer One")
    assert (staff.holder_of(new), refusal_code(staff, "Dealer One", "another one ")) == (None, "bad_login")
    assert user("list").stdout == "Dealer One\tdealer\tdisabled\n"
    assert user("enable", "nobody").exit_code == 2


@pytest.mark.parametrize(
    "remove", [lambda staff, name: staff.set_active(name, False), lambda staff, name: staff.set_role(name, "auditor")]
)
def test_the_last_supervisor_can_be_neither_disabled_nor_demoted(staff, remove):
    for name in ("Ann", "Bo"):
        staff.add(name, "supervisor", PASSWORD)
    token, _ = staff.log_in("Ann", PASSWORD)
    remove(staff, "Ann")
    assert staff.holder_of(token) is None
    with pytest.raises(BadInput, match="Bo is the only supervisor"):
        remove(staff, "bo")
    assert staff.log_in("Bo", PASSWORD)[1].role == "supervisor"


def test_the_pit_does_not_touch_a_surveillance_login_unseen(staff, ledger):
    staff.add("Eye", "surveillance", PASSWORD)
    staff.set_active("Dealer One", False, by="Ann")
    staff.set_active("Eye", False, by="Ann")
    staff.set_role("Eye", "dealer", by="Ann")
    assert [(entry.actor, entry.data["message"]) for entry in ledger.entries(AlertRaised.type)] == [
        ("Ann", "Ann disabled the surveillance login Eye."),
        ("Ann", "Ann changed the role of the surveillance login Eye."),
    ]
