"""A checkpoint shows a history that was rewritten or cut short, and `--since` goes on from one."""

import pytest
from msgspec.structs import replace

from tests.support.evidence import rechained
from tests.support.tampering import TAMPERS, alter_what_was_carried, change_who, find, first_bad_event


@pytest.mark.parametrize("tamper", [None, *TAMPERS])
def test_since_a_checkpoint_all_new_tampering_is_caught(casino, tamper):
    first_round = next(entry.id for entry in casino.ledger.entries("round_opened") if entry.round == 2)
    as_of = first_round - (tamper is alter_what_was_carried)
    checkpoint = casino.export("c.zip", "--format", "checkpoint", "--as-of", as_of)
    if tamper:
        bad = tamper(list(casino.ledger.entries()))[1]
        casino.rewrite(lambda stored: tamper(stored)[0])
        assert first_bad_event(casino.cli("verify", "--since", checkpoint)) == bad
    else:
        result = casino.cli("verify", "--since", checkpoint)
        assert result.exit_code == 0
        assert "2 rounds and 1 correction" in result.stdout and "were not read again" in result.stdout


def test_since_a_checkpoint_a_rewrite_is_caught_but_old_events_are_not_read(casino):
    checkpoint = casino.export("c.zip", "--format", "checkpoint")
    casino.rule("correct", target_round=1, reason="paid short again", seats=[{"seat": 1, "paid": 4000}])
    casino.play()
    casino.rewrite(lambda entries: change_who(entries)[0])
    assert (casino.cli("verify", "--since", checkpoint).exit_code, casino.cli("verify").exit_code) == (0, 1)
    casino.rewrite(rechained)
    assert "rewritten" in casino.cli("verify", "--since", checkpoint).stdout
    casino.rewrite(lambda entries: entries[: find(entries, "round_opened") + 1])
    assert "cut short" in casino.cli("verify", "--since", checkpoint).stdout


def test_since_a_checkpoint_what_it_could_not_sign_for_is_checked_in_full(casino):
    casino.send("wager", seat=1, ante=1000)
    checkpoint, unsigned = casino.export("c.zip", "--format", "checkpoint"), casino.ledger.last_id()
    invented = replace(casino.ledger.latest("round_corrected")[0], round=2)
    casino.rewrite(lambda entries: rechained([*entries[:-1], replace(invented, supervisor="")]))
    assert first_bad_event(casino.cli("verify", "--since", checkpoint)) == unsigned


def test_a_history_cut_between_rounds_is_caught_only_by_a_checkpoint(casino):
    bundle, checkpoint = casino.export("b.zip"), casino.export("c.zip", "--format", "checkpoint")
    entries = list(casino.ledger.entries())
    kept = entries[: find(entries, "round_opened", 3) + 1]
    casino.rewrite(lambda _: kept)
    assert casino.cli("verify").exit_code == 0
    assert first_bad_event(casino.cli("verify", "--checkpoint", bundle)) == kept[-1].id + 1
    assert "cut short" in casino.verify(casino.export("later.zip"), "--checkpoint", checkpoint).stdout


def test_a_consistent_rewrite_is_caught_only_by_a_checkpoint(casino):
    bundle, checkpoint = casino.export("b.zip"), casino.export("c.zip", "--format", "checkpoint")
    _, bad = change_who(list(casino.ledger.entries()))
    casino.rewrite(lambda entries: rechained(change_who(entries)[0]))
    later = casino.export("later.zip")
    assert casino.verify(later).exit_code == 0
    assert first_bad_event(casino.verify(later, "--checkpoint", bundle)) == bad
    assert first_bad_event(casino.cli("verify", "--checkpoint", checkpoint)) > bad


def test_a_checkpoint_pins_a_correction_made_after_the_last_round(casino):
    casino.rule("correct", target_round=3, reason="not dealt", void=True)
    checkpoint, correction = casino.export("c.zip", "--format", "checkpoint"), casino.ledger.last_id()
    casino.rewrite(lambda entries: entries[:-1])
    assert first_bad_event(casino.cli("verify", "--checkpoint", checkpoint)) == correction
