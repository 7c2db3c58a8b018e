"""What is listed to be moved must be what the journal says is owed. Each forgery here passes every other check."""

import pytest

from tests.support.evidence import Casino, rechained
from tests.support.tampering import edited, first_bad_event


@pytest.fixture
def casino(tmp_path):
    """Rounds 1 and 2 each owe seat 1 a further 10.00, and nothing has been ticked off."""
    casino = Casino(tmp_path)
    for number in (1, 2):
        casino.play()
        casino.rule("correct", target_round=number, reason="Paid short", seats=[{"seat": 1, "paid": 5000}])
    return casino


def names_of(casino):
    return [entry.data["adjustment"] for entry in casino.ledger.entries("adjustment_made")]


def forge_the_last(casino, kind, old, new):
    (entry,) = casino.ledger.latest(kind)
    casino.rewrite(lambda entries: rechained(edited(entries, entry.id - 1, old, new)))
    return entry.id


def check_found(casino, event, *options):
    for result in (casino.cli("verify", *options), casino.verify(casino.export("forged.zip"))):
        assert first_bad_event(result) == event
        assert "seat 1 of round" in result.stdout


def test_debts_that_are_listed_ticked_off_or_written_off_agree_with_the_journal(casino):
    checkpoint = casino.export("c.zip", "--format", "checkpoint")
    assert "The chips to move in 2 corrected rounds" in casino.cli("verify").stdout
    casino.send("chips_moved", adjustment=names_of(casino)[0], seat=1)
    casino.rule("correct", target_round=2, reason="Gone", seats=[{"seat": 1, "written_off": 1000}])
    assert "The chips to move in 2 corrected rounds" in casino.cli("verify", "--since", checkpoint).stdout
    assert "The chips to move in 2 corrected rounds" in casino.verify(casino.export("b.zip")).stdout


def test_a_tick_that_is_booked_to_another_round_is_found(casino):
    casino.play()
    checkpoint = casino.export("c.zip", "--format", "checkpoint")
    casino.send("chips_moved", adjustment=names_of(casino)[0], seat=1)
    tick = forge_the_last(casino, "chips_moved", '"round":1', '"round":2')
    check_found(casino, tick)
    check_found(casino, tick, "--since", checkpoint)


def test_a_debt_that_is_struck_off_the_list_by_another_rounds_correction_is_found(casino):
    struck_off = f'"replaces":[{{"adjustment":"{names_of(casino)[0]}","seat":1,"move":1000}}]'
    check_found(casino, forge_the_last(casino, "adjustment_made", '"replaces":[]', struck_off))
