"""Each round's rules must be on record: configured, approved, or limits that a supervisor set."""

import shutil
from pathlib import Path

import pytest
from msgspec.structs import replace

from service.basics.clock import HOUR_MS, now_ms
from service.ledger.entry import VENUE, Draft
from service.ledger.events.rules import RuleChangeApplied, RuleChangeApproved, RuleChangeProposed, RulesConfigured
from service.tables.rule_changes import GameRules
from tests.support.evidence import Casino, entries_of, rechained
from tests.support.tampering import first_bad_event

NOT_ON_RECORD = "under rules that nobody approved or recorded"


def both(casino, *selection):
    return casino.cli("verify"), casino.verify(casino.export("bundle.zip", *selection))


def assert_fails(casino, why=NOT_ON_RECORD):
    for result in both(casino):
        assert first_bad_event(result) and why in result.stdout


def assert_holds(casino, *selection):
    for result in both(casino, *selection):
        assert result.exit_code == 0 and "before this ledger recorded" not in result.stdout, result.output


def take_up(casino, **rules):
    """Has T1 play other rules from now on, with nothing on record. Gives them as an offer."""
    table = casino.tables["T1"]
    offer = GameRules("three_card_draw", GameRules.of(table.config).rules | rules)
    table.setup = table.setup.offering(offer)
    table.note()
    return offer


def approve(casino, offer, time_ms):
    terms = {"edges": "", "reason": "Trade", "reference": "R1", "effective_ms": None}
    data = {"offer": tuple(offer), "was": {"T1": tuple(GameRules.of(casino.tables["T1"].config))}, **terms}
    (proposal,) = casino.ledger.append(VENUE, [Draft(RuleChangeProposed.type, data)], "sam", time_ms=time_ms)
    for step, by in ((RuleChangeApproved.type, "sue"), (RuleChangeApplied.type, "")):
        casino.ledger.append(VENUE, [Draft(step, {"change": proposal.id})], by, time_ms=time_ms)


@pytest.mark.parametrize("rules", [{"cap": 100_000}, {"limits": {"ante": [100, 9_000_000], "first3": [100, 10_000]}}])
def test_rules_that_nobody_recorded_fail(casino, rules):
    take_up(casino, **rules)
    casino.play()
    assert_fails(casino)


def test_a_change_holds_once_it_is_approved_and_the_old_rules_then_do_not(casino):
    approve(
        casino,
        GameRules("three_card_draw", GameRules.of(casino.tables["T1"].config).rules | {"cap": 100_000}),
        now_ms() - HOUR_MS,
    )
    take_up(casino, cap=100_000)
    casino.play()
    assert_holds(casino)
    take_up(casino)
    casino.play()
    assert_fails(casino)


def test_limits_hold_if_a_supervisor_set_them_however_long_before_the_selection(casino):
    casino.rule("set_limits", limits={"ante": [200, 20_000]})
    casino.rule("set_limits", limits={"ante": [100, 90_000]})
    casino.play()
    casino.play()
    casino.rule("note_dispute", target_round=5, note="Asked")
    assert_holds(casino, "--only=disputed")
    assert [entry.type for entry in entries_of(casino.folder / "bundle.zip")].count("limits_set") == 1
    casino.rewrite(lambda all: rechained([replace(e, supervisor="") if e.type == "limits_set" else e for e in all]))
    assert_fails(casino, "is not a supervisor's")


def test_a_paper_round_must_have_the_pays_of_its_time(casino):
    def enter(hours_ago):
        seats = [{"seat": 1, "ante": 700, "decision": "fold"}]
        casino.rule("enter_paper_round", reason="Outage", played_at_ms=now_ms() - hours_ago * HOUR_MS, seats=seats)

    enter(hours_ago=3)
    assert_holds(casino)
    # A change that had stood since before that round, and so should have paid it.
    capped = GameRules("three_card_draw", GameRules.of(casino.tables["T1"].config).rules | {"cap": 100_000})
    paper = casino.ledger.latest("adjustment_made")[0].id
    approve(casino, capped, now_ms() - 5 * HOUR_MS)

    def move_the_change_before_the_paper(entries):
        change = [
            replace(each, data_json=each.data_json.replace(f":{entries[-3].id}}}", f":{paper}}}"))
            for each in entries[-3:]
        ]
        return rechained([*entries[: paper - 1], *change, *entries[paper - 1 : -3]])

    casino.rewrite(move_the_change_before_the_paper)
    assert_fails(casino, "rules that the table did not have at that time")


def test_a_new_ledger_cannot_pass_for_one_that_recorded_no_rules(casino):
    casino.rewrite(lambda entries: rechained([entry for entry in entries if entry.type != RulesConfigured.type]))
    assert_fails(casino)


def test_a_ledger_of_format_1_verifies_and_says_what_it_lacks_until_it_records_its_rules(tmp_path):
    stored = Path(__file__).parents[2] / "formats" / "v1"
    shutil.copyfile(stored / "ledger.db", tmp_path / "ledger.db")
    casino = Casino(tmp_path, f"database: ledger.db\n{(stored / 'config.yaml').read_text()}")
    casino.send("finish")
    for result in both(casino):
        assert result.exit_code == 0 and "before this ledger recorded its rules" in result.stdout
    take_up(casino, cap=100_000)
    casino.play()
    assert_fails(casino)
