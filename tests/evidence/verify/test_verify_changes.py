"""Adjustments and changes of rules must be what was signed for, and by whom."""

import json

import openpyxl
import pytest
from msgspec.structs import replace

from service.evidence.exports.bundle import write_checkpoint
from service.ledger.entry import VENUE, Draft
from service.tables.commands import Caller
from tests.support.bad_night import POKER, poker_steps
from tests.support.evidence import TABLES, Casino, rechained
from tests.support.tampering import (
    edited,
    find,
)


@pytest.fixture(scope="module")
def approved(tmp_path_factory):
    """The entries of a correction that a second supervisor approved and a dealer paid, and of totals from paper."""
    casino = Casino(
        tmp_path_factory.mktemp("approved"), TABLES.replace("id: T1,", "id: T1, approve_payouts_above: 70,")
    )
    casino.play()
    casino.rule("correct", target_round=1, reason="CCTV", seats=[{"seat": 1, "ante": 5000}])
    name = casino.ledger.latest("adjustment_proposed")[0].data["adjustment"]
    checkpoint = casino.export("c.zip", "--format", "checkpoint")
    casino.send("approve_adjustment", by=Caller("sue", "supervisor", "sue"), adjustment=name)
    casino.send("chips_moved", adjustment=name, seat=1)
    casino.rule("enter_paper_totals", reason="outage", from_ms=10**12, to_ms=10**12 + 60_000, house_net=4200)
    assert "2 adjustments" in casino.cli("verify").stdout
    assert casino.verify(casino.export("b.zip")).exit_code == casino.cli("verify", "--since", checkpoint).exit_code == 0
    return casino, list(casino.ledger.entries())


def approve_alone(entries):
    at = find(entries, "adjustment_made", None)
    entries = edited(entries, at, '"approved_by":"sue"', '"approved_by":"sam"')
    return [*entries[:at], replace(entries[at], supervisor="sam"), *entries[at + 1 :]], "second person"


def approve_more_than_was_asked(entries):
    return edited(entries, find(entries, "adjustment_proposed", None), '"move":12000', '"move":1000'), "was proposed"


def book_more_than_was_signed_for(entries):
    for kind in ("adjustment_proposed", "adjustment_made"):
        entries = edited(entries, find(entries, kind, None), '"move":12000', '"move":1000')
    return entries, "not what was signed for"


def pay_twice(entries):
    at = find(entries, "chips_moved", None)
    return [*entries[: at + 1], *entries[at:]], "were not to be moved"


def alter_the_totals(entries):
    return edited(entries, find(entries, "paper_totals_entered", None), "4200", "42"), "not what was signed for"


def drop_the_correction(entries):
    return [entry for entry in entries if entry.type != "round_corrected"], "is missing"


@pytest.mark.parametrize(
    "tamper",
    [
        approve_alone,
        approve_more_than_was_asked,
        book_more_than_was_signed_for,
        pay_twice,
        alter_the_totals,
        drop_the_correction,
    ],
)
def test_an_adjustment_must_be_what_was_signed_for(approved, tamper):
    casino, entries = approved
    forged, finding = tamper(entries)
    casino.rewrite(lambda _: rechained(forged))
    assert finding in casino.cli("verify").stdout


@pytest.fixture(scope="module")
def undone(tmp_path_factory):
    """The entries of a correction whose chips were ticked into a stack, and of the undoing of that."""
    casino = Casino(tmp_path_factory.mktemp("undone"), f"tables: [{{id: T1, {POKER}}}]")
    for kind, fields in poker_steps():
        casino.send(kind, **fields)
    casino.rule("correct", target_round=1, reason="CCTV", seats=[{"seat": 1, "net": 0}, {"seat": 6, "net": 0}])
    name = casino.ledger.latest("adjustment_made")[0].data["adjustment"]
    casino.send("chips_moved", adjustment=name, seat=6, stack=True)
    checkpoint = casino.export("c.zip", "--format", "checkpoint")
    casino.rule("undo")
    assert casino.cli("verify").exit_code == casino.cli("verify", "--since", checkpoint).exit_code == 0
    assert casino.verify(casino.export("b.zip")).exit_code == 0
    return casino, list(casino.ledger.entries())


def lose_the_debt(entries):
    return entries[:-1], "is missing"


def undo_twice(entries):
    return [*entries, entries[-1]], "undoing of a tick"


def undo_unsigned(entries):
    at = max(at for at, entry in enumerate(entries) if entry.type == "adjustment_made")
    return edited(entries, at, "listed_again", "other"), "for no adjustment"


def book_another_change_to_the_stack(entries):
    return edited(entries, find(entries, "stack_moved"), "7000", "700"), "books a change to a stack"


@pytest.mark.parametrize("tamper", [lose_the_debt, undo_twice, undo_unsigned, book_another_change_to_the_stack])
def test_a_stack_and_its_debt_change_together(undone, tamper):
    casino, entries = undone
    forged, finding = tamper(entries)
    casino.rewrite(lambda _: rechained(forged))
    assert finding in casino.cli("verify").stdout


@pytest.mark.parametrize(
    ("steps", "finding"),
    [
        ("approved:sue applied:", ""),
        ("approved:sue withdrawn:sam", ""),
        ("approved:Sam applied:", "second person"),
        ("applied:", "out of turn"),
        ("approved:sue withdrawn:sam applied:", "out of turn"),
    ],
)
def test_a_change_of_rules_must_have_had_its_second_person(casino, steps, finding):
    (proposal,) = casino.ledger.append(VENUE, [Draft("rule_change_proposed", {})], "sam")
    checkpoint = casino.folder / "c.zip"
    write_checkpoint(casino.ledger, casino.config, checkpoint)
    for step, by in (each.split(":") for each in steps.split()):
        casino.ledger.append(VENUE, [Draft(f"rule_change_{step}", {"change": proposal.id})], by)
    for result in (casino.cli("verify"), casino.cli("verify", "--since", checkpoint)):
        assert result.exit_code == bool(finding) and finding in result.stdout


def test_exports_carry_the_adjustments(approved):
    casino, entries = approved
    casino.rewrite(lambda _: entries)
    (correction,) = json.loads(casino.cli("export", "--format", "jsonl").stdout)["adjustments"]
    assert [correction[name] for name in ("status", "by", "resolved_by", "to_move")] == ["made", "sam", "sue", []]
    assert "approved by sue. Pay £120.00 at seat 1: dealt with." in casino.cli("export", "--format", "history").stdout
    _, corrected, totals = openpyxl.load_workbook(casino.export("all.xlsx"))["Adjustments"].values
    assert (corrected[8:12], totals[3], totals[-1]) == ((1, 60, 180, 120), "paper_totals", 42)
    assert "Totals from paper belong to no round" in casino.cli("export").stderr
