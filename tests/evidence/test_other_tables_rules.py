"""An event that holds several tables' rules shows a bundle's reader only those of the bundle's own tables."""

import json
from hashlib import sha256

import pytest
from msgspec.structs import replace

from service.basics.clock import HOUR_MS, now_ms
from service.evidence.bundles.reader import open_bundle
from service.ledger.entry import VENUE, Draft
from service.ledger.events.rules import (
    RuleChangeApplied,
    RuleChangeApproved,
    RuleChangeProposed,
    RulesConfigured,
    RulesLostInRestore,
    RulesPeriod,
)
from service.tables.rule_changes import GameRules
from tests.support.evidence import Casino, forge, members_of, rechained

CAP_AT_T2 = 987_654


@pytest.fixture
def casino(tmp_path):
    casino = Casino(tmp_path)
    usual = GameRules.of(casino.tables["T1"].config)
    offers = {"T1": usual, "T2": GameRules(usual.game, usual.rules | {"cap": CAP_AT_T2})}
    stored = {table: tuple(offer) for table, offer in offers.items()}
    terms = {"offer": tuple(usual), "edges": "", "reason": "Trade", "reference": "R1", "effective_ms": None}
    spells = [RulesPeriod(table, now_ms() - HOUR_MS, now_ms(), *offer) for table, offer in offers.items()]
    casino.ledger.append(VENUE, [Draft(RulesConfigured.type, {"tables": stored}), Draft.of(RulesLostInRestore(spells))])
    (proposal,) = casino.ledger.append(VENUE, [Draft(RuleChangeProposed.type, terms | {"was": stored})], "sam")
    for step, by in ((RuleChangeApproved.type, "sue"), (RuleChangeApplied.type, "")):
        casino.ledger.append(VENUE, [Draft(step, {"change": proposal.id})], by)
    casino.play()
    return casino


def test_a_tables_bundle_has_its_own_part_of_each_event_and_nothing_of_the_other_table(casino):
    bundle = casino.export("T1.zip", "--table=T1")
    everything = b"".join(members_of(bundle).values())
    assert b'"T2' not in everything and b"%d," % CAP_AT_T2 not in everything
    with open_bundle(bundle) as opened:
        *_, configured, lost, proposed = (
            entry.data
            for entry in opened.entries(RulesConfigured.type, RulesLostInRestore.type, RuleChangeProposed.type)
        )
    assert [*configured["tables"], *proposed["was"], *(each["table"] for each in lost["spells"])] == ["T1"] * 3
    assert casino.verify(bundle).exit_code == 0


def test_the_whole_venues_bundle_reads_as_the_ledger_does_and_agrees_with_a_tables(casino):
    one, whole = casino.export("T1.zip", "--table=T1"), casino.export("whole.zip")
    with open_bundle(whole) as opened:
        read = [
            entry.data
            for entry in opened.entries(RulesConfigured.type, RulesLostInRestore.type, RuleChangeProposed.type)
        ]
    assert read == [
        entry.data
        for entry in casino.ledger.entries(RulesConfigured.type, RulesLostInRestore.type, RuleChangeProposed.type)
    ]
    for result in (casino.verify(whole, "--checkpoint", one), casino.cli("verify", "--checkpoint", one)):
        assert result.exit_code == 0, result.output


def test_each_part_is_proved_by_its_digest_and_a_changed_one_counts_for_nothing(casino):
    bundle = casino.export("T1.zip", "--table=T1")
    members = members_of(bundle)
    parts = json.loads(members["manifest.json"])["table_parts"]
    assert len(parts) == 3
    assert all(sha256(part.encode()).hexdigest().encode() in members["events.jsonl"] for part in parts)
    changed = tuple(part.replace("[500,50000]", "[500,90000]") for part in parts)
    assert set(changed).isdisjoint(parts)
    with open_bundle(forge(bundle, key=casino.config.signing_key_path, table_parts=changed)) as opened:
        assert [entry.data["was"] for entry in opened.entries(RuleChangeProposed.type)] == [{}]


def test_a_checkpoint_exposes_a_rewrite_of_the_part_that_a_bundle_does_not_show(casino):
    checkpoint = casino.export("checkpoint.zip", "--format=checkpoint")

    def with_another_cap(entry):
        return replace(entry, data_json=entry.data_json.replace(f'"cap":{CAP_AT_T2}', '"cap":1'))

    casino.rewrite(lambda entries: rechained(map(with_another_cap, entries)))
    assert casino.verify(casino.export("T1.zip", "--table=T1"), "--checkpoint", checkpoint).exit_code == 1
