"""`verify` catches each way of tampering, in a ledger and in a bundle, and names the first bad event."""

import pytest

from service.ledger.signing import public_key_path
from tests.support.evidence import entries_of, forge, rechained, run
from tests.support.tampering import (
    TAMPERS,
    alter_a_correction,
    alter_a_payout,
    alter_a_wager,
    alter_what_was_carried,
    change_a_card,
    change_who,
    drop,
    edited,
    find,
    first_bad_event,
    swap,
)


def test_an_untouched_ledger_and_its_bundle_verify(casino):
    bundle, checkpoint = casino.export("b.zip"), casino.export("c.zip", "--format", "checkpoint")
    key = public_key_path(casino.config.signing_key_path)
    casino.play()
    assert casino.cli("verify", "--checkpoint", bundle, "--checkpoint", checkpoint).exit_code == 0
    result = run("verify", casino.export("later.zip"), "--key", key, "--checkpoint", checkpoint)
    assert result.exit_code == 0
    assert "4 rounds and 1 correction were settled again" in result.stdout


@pytest.mark.parametrize("tamper", TAMPERS)
def test_tampering_with_a_ledger_is_caught_at_its_event(casino, tamper):
    _, bad = tamper(list(casino.ledger.entries()))
    casino.rewrite(lambda stored: tamper(stored)[0])
    assert first_bad_event(casino.cli("verify")) == bad


@pytest.mark.parametrize("tamper", [alter_a_payout, alter_a_wager, alter_a_correction, alter_what_was_carried])
def test_a_bundle_of_a_rewritten_ledger_names_the_same_event(casino, tamper):
    _, bad = tamper(list(casino.ledger.entries()))
    casino.rewrite(lambda stored: tamper(stored)[0])
    assert first_bad_event(casino.verify(casino.export("bundle.zip"))) == bad


@pytest.mark.parametrize("tamper", [change_a_card, change_who, drop, swap])
def test_a_ledger_with_a_broken_chain_gives_no_bundle_that_verifies(casino, tamper):
    casino.rewrite(lambda stored: tamper(stored)[0])
    assert casino.verify(casino.export("bundle.zip")).exit_code == 1


@pytest.mark.parametrize("tamper", [change_a_card, change_who, swap])
def test_a_line_that_was_changed_is_named_even_when_the_venue_signs_it(casino, tamper):
    entries, bad = tamper(entries_of(bundle := casino.export("bundle.zip")))
    for key in (None, casino.config.signing_key_path):
        assert first_bad_event(casino.verify(forge(bundle, entries=entries, key=key))) == bad


def test_a_ledger_cut_off_within_one_write_is_caught(casino):
    casino.rewrite(lambda entries: entries[:-2])
    assert first_bad_event(casino.cli("verify")) == casino.ledger.last_id()


@pytest.mark.parametrize("field", ["seq", "epoch", "round", "type", "time_ms", "actor", "data_json", "hash"])
def test_a_field_of_another_kind_is_a_finding(casino, field):
    entries = list(casino.ledger.entries())
    at = find(entries, "card_read")
    changed = entries[at]._replace(**{field: str(getattr(entries[at], field)).encode()})
    casino.rewrite(lambda _: [*entries[:at], changed, *entries[at + 1 :]])
    assert first_bad_event(casino.cli("verify")) == changed.id


@pytest.mark.parametrize(
    ("event_type", "number", "old", "new"),
    [
        ("round_closed", 2, '"started_ms":', '"bonus":500,"started_ms":'),
        ("round_corrected", 1, '{"correction":', '{"bonus":500,"correction":'),
        ("round_opened", 2, '"rules_version":1', '"rules_version":0'),
        ("round_opened", 2, '"rules_version":1', '"rules_version":2'),
    ],
)
def test_an_added_field_or_an_unused_version_of_the_rules_is_caught(casino, event_type, number, old, new):
    entries = list(casino.ledger.entries())
    at = find(entries, event_type, number)
    casino.rewrite(lambda stored: rechained(edited(stored, at, old, new)))
    assert first_bad_event(casino.cli("verify")) == entries[at].id


@pytest.mark.parametrize("change", [{"seq": "x"}, {"hash": b"x"}])
def test_a_value_of_the_wrong_kind_in_a_tables_first_opening_is_a_finding(casino, change):
    entries = list(casino.ledger.entries())
    at = find(entries, "round_opened", 1)
    entries[at] = entries[at]._replace(**change)
    casino.rewrite(lambda _: entries)
    assert first_bad_event(casino.cli("verify")) == entries[at].id
