"""`verify` catches each way of tampering, in a ledger and in a bundle, and names the first bad event."""

import pytest
from msgspec.structs import replace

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
    changed = replace(entries[at], **{field: str(getattr(entries[at], field)).encode()})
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
    entries[at] = replace(entries[at], **change)
    casino.rewrite(lambda _: entries)
    assert first_bad_event(casino.cli("verify")) == entries[at].id


@pytest.mark.parametrize(
    ("event_type", "old", "new"),
    [
        ("round_opened", '"version":2', '"version":3'),
        ("round_closed", '"version":2', '"version":3'),
        ("round_closed", '"version":2', '"version":{"bonus":500}'),
        ("card_read", '{"card"', '{"version":2,"card"'),
    ],
)
def test_an_event_in_an_unknown_version_is_not_read_as_todays(casino, event_type, old, new):
    entries = list(casino.ledger.entries())
    at = find(entries, event_type)
    casino.rewrite(lambda stored: rechained(edited(stored, at, old, new)))
    result = casino.cli("verify")
    assert first_bad_event(result) == entries[at].id
    assert "needs a newer one" in result.stdout


def test_an_opening_in_todays_version_must_name_the_version_of_its_rules(casino):
    entries = list(casino.ledger.entries())
    at = find(entries, "round_opened")
    casino.rewrite(lambda stored: rechained(edited(stored, at, '"rules_version":1,', "")))
    assert first_bad_event(casino.cli("verify")) == entries[at].id


def test_the_sealed_column_which_no_hash_covers_cannot_stand_in_for_a_result(casino):
    entries = list(casino.ledger.entries())
    at = find(entries, "round_closed")
    honest = entries[at]
    forged = edited(entries, at, '"net":6000', '"net":600')
    assert replace(honest, sealed_json=forged[at].data_json).event == honest.event
    forged[at] = replace(forged[at], sealed_json=honest.data_json)
    casino.rewrite(lambda _: rechained(forged))
    assert first_bad_event(casino.cli("verify")) == honest.id


@pytest.mark.parametrize(
    ("event_type", "data_json"),
    [
        ("held", '{"code":"restart","message":"Check the felt."}'),
        ("table_held", '{"code":"restart","message":"Check the felt.","needs_supervisor":false,"keeps_readings":true}'),
        ("order_dropped", "{}"),
        ("reading_repaired", '{"kind":"read_twice","position":99,"renumbers":true}'),
    ],
)
def test_a_house_game_has_none_of_five_card_draws_older_events(casino, event_type, data_json):
    entries = list(casino.ledger.entries())
    at = find(entries, "round_finished")
    entries.insert(at, replace(entries[at], type=event_type, data_json=data_json))
    casino.rewrite(lambda _: rechained(entries))
    assert first_bad_event(casino.cli("verify")) == entries[at].id
