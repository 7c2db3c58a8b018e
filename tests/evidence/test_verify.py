"""`verify` catches each way of tampering, in a ledger and in a bundle, and names the first bad event."""

import json
import re

import openpyxl
import pytest

from service.evidence.bundles.manifest import EVENTS, HANDS, MANIFEST, RULES, entries_in, line_of
from service.evidence.exports.bundle import write_checkpoint
from service.evidence.verify import checks
from service.ledger.columns import Columns
from service.ledger.entry import VENUE, Draft
from service.ledger.signing import public_key_path, signing_key
from service.tables.commands import Caller
from tests.support.evidence import TABLES, Casino, entries_of, forge, members_of, rechained, run
from tools.harness.venue import pitwatch


@pytest.fixture
def casino(tmp_path):
    casino = Casino(tmp_path, "tables: [{id: T1, game: three_card_draw, devices: [{driver: beetek, port: a}]}]")
    casino.play()
    casino.rule("correct", target_round=1, reason="paid short", seats=[{"seat": 1, "paid": 5000}])
    casino.play()
    casino.play()
    return casino


def find(entries, kind, number=2):
    return next(at for at, entry in enumerate(entries) if (entry.type, entry.round) == (kind, number))


def edited(entries, at, old, new):
    assert old in entries[at].data_json
    return [*entries[:at], entries[at]._replace(data_json=entries[at].data_json.replace(old, new)), *entries[at + 1 :]]


def first_bad_event(result):
    assert result.exit_code == 1, result.output
    assert not re.search(r"\b[2-9TJQKA][cdhs]\b|[0-9a-f]{64}", result.output)
    return int(re.search(r"Event (\d+)", result.stdout)[1])


# Each gives the changed entries, and the id that must be named.
def change_a_card(entries):
    at = find(entries, "card_read")
    return edited(entries, at, "5h", "5c"), entries[at].id


def change_who(entries):
    at = find(entries, "round_finished")
    return [*entries[:at], entries[at]._replace(actor="bob"), *entries[at + 1 :]], entries[at].id


def drop(entries):
    at = find(entries, "card_read")
    return entries[:at] + entries[at + 1 :], entries[at + 1].id


def swap(entries):
    at = find(entries, "card_read")
    one, other = entries[at : at + 2]
    swapped = [other._replace(id=one.id, seq=one.seq), one._replace(id=other.id, seq=other.seq)]
    return entries[:at] + swapped + entries[at + 2 :], one.id


def alter_a_payout(entries):
    at = find(entries, "round_closed")
    return rechained(edited(entries, at, '"net":6000', '"net":600')), entries[at].id


def alter_a_wager(entries):
    forged = edited(entries, find(entries, "wager_set"), "1000", "2000")
    return rechained(forged), entries[find(entries, "round_closed")].id


def alter_a_correction(entries):
    at = find(entries, "round_corrected", 1)
    return rechained(edited(entries, at, '"repaid":1000', '"repaid":9000')), entries[at].id


def alter_what_was_carried(entries):
    at = find(entries, "round_opened")
    return rechained(edited(entries, at, "[1,1000,500]", "[1,5000,500]")), entries[at].id


def drop_a_round(entries):
    return rechained([entry for entry in entries if entry.round != 2]), entries[find(entries, "round_opened")].id


def drop_a_result(entries):
    at = find(entries, "round_closed")
    return rechained(entries[:at] + entries[at + 1 :]), entries[at].id


def invent_an_event(entries):
    at = find(entries, "card_read")
    return rechained([*entries[:at], entries[at]._replace(type="jackpot"), *entries[at:]]), entries[at].id


TAMPERS = [change_a_card, change_who, drop, swap, alter_a_payout, alter_a_wager, alter_a_correction]
TAMPERS += [alter_what_was_carried, drop_a_round, drop_a_result, invent_an_event]


def test_an_untouched_ledger_and_its_bundle_verify(casino):
    bundle, checkpoint = casino.export("b.zip"), casino.export("c.zip", "--format", "checkpoint")
    key = public_key_path(casino.config.signing_key_path)
    casino.play()
    assert casino.cli("verify", "--checkpoint", bundle, "--checkpoint", checkpoint).exit_code == 0
    result = run("verify", casino.export("later.zip"), "--key", key, "--checkpoint", checkpoint)
    assert result.exit_code == 0
    assert "4 rounds and 1 correction were settled again" in result.stdout


@pytest.fixture
def in_stretches(monkeypatch):
    """Cuts a small history into stretches of so many events. They are checked in this process, to save time."""

    def cut(events):
        monkeypatch.setattr("service.basics.cores._MOST_WORKERS", 1)
        monkeypatch.setattr(checks, "STRETCH_EVENTS", events)
        monkeypatch.setattr(checks, "STRETCH_BLOCKS", events)
        monkeypatch.setattr("service.evidence.bundles.reader._BLOCK_BYTES", 300)

    return cut


@pytest.mark.parametrize("tamper", TAMPERS)
def test_where_the_stretches_end_makes_no_difference(casino, tamper, in_stretches):
    bundle = casino.export("bundle.zip")
    entries, bad = tamper(entries_of(bundle))
    forged = forge(bundle, entries=entries, key=casino.config.signing_key_path)
    casino.rewrite(lambda stored: tamper(stored)[0])
    whole = [run("verify", each).stdout for each in (bundle, forged)], casino.cli("verify").stdout
    assert f"Event {bad} " in whole[1]
    for events in (1, 7, 20, 23):
        in_stretches(events)
        assert ([run("verify", each).stdout for each in (bundle, forged)], casino.cli("verify").stdout) == whole


def test_a_finding_comes_back_from_another_process(casino, monkeypatch):
    monkeypatch.setattr(checks, "STRETCH_EVENTS", 30)
    _, bad = alter_a_payout(list(casino.ledger.entries()))
    casino.rewrite(lambda stored: alter_a_payout(stored)[0])
    assert first_bad_event(casino.cli("verify")) == bad


def test_the_command_checks_a_long_history_on_every_core(tmp_path):
    assert run("simulate", tmp_path / "venue", "--full", "--rounds=420", "--tables=3", "--days=2").exit_code == 0
    config, bundle = ["--config", tmp_path / "venue" / "config.yaml"], tmp_path / "bundle.zip"
    assert run("export", "-o", bundle, *config).exit_code == 0
    assert len(entries_of(bundle)) > checks.STRETCH_EVENTS
    for words, also in ((config, "The summaries of 6 table days follow"), ([bundle], "Its hand sheet")):
        said = pitwatch("verify", *words, check=True).stdout
        assert "420 rounds and" in said and also in said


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
    invented = casino.ledger.latest("round_corrected")[0]._replace(round=2)
    casino.rewrite(lambda entries: rechained([*entries[:-1], invented._replace(supervisor="")]))
    assert first_bad_event(casino.cli("verify", "--since", checkpoint)) == unsigned


def test_a_round_cannot_be_hidden_from_reports_by_respacing_its_line(casino):
    bundle = casino.export("bundle.zip")
    events = members_of(bundle)[EVENTS].replace(b'"type":"round_closed"', b'"type": "round_closed"', 1)
    forged = forge(bundle, files={EVENTS: events}, key=casino.config.signing_key_path)
    assert "is not an event" in run("verify", forged).stdout


@pytest.mark.parametrize("tamper", TAMPERS)
def test_tampering_is_caught_at_its_event_even_when_the_venue_signs_it(casino, tamper):
    bundle = casino.export("bundle.zip")
    entries, bad = tamper(entries_of(bundle))
    assert first_bad_event(run("verify", forge(bundle, entries=entries))) == bad
    assert first_bad_event(run("verify", forge(bundle, entries=entries, key=casino.config.signing_key_path))) == bad
    casino.rewrite(lambda stored: tamper(stored)[0])
    assert first_bad_event(casino.cli("verify")) == bad


def test_a_bundle_that_was_cut_off_is_caught_by_its_manifest(casino):
    entries = entries_of(bundle := casino.export("bundle.zip"))
    shortened = entries[: find(entries, "round_closed") + 1]
    assert first_bad_event(run("verify", forge(bundle, entries=shortened))) == entries[-1].id


def test_a_ledger_cut_off_within_one_write_is_caught(casino):
    casino.rewrite(lambda entries: entries[:-2])
    assert first_bad_event(casino.cli("verify")) == casino.ledger.last_id()


def test_a_history_cut_between_rounds_is_caught_only_by_a_checkpoint(casino):
    bundle, checkpoint = casino.export("b.zip"), casino.export("c.zip", "--format", "checkpoint")
    entries = list(casino.ledger.entries())
    kept = entries[: find(entries, "round_opened", 3) + 1]
    casino.rewrite(lambda _: kept)
    assert casino.cli("verify").exit_code == 0
    assert first_bad_event(casino.cli("verify", "--checkpoint", bundle)) == kept[-1].id + 1
    assert "cut short" in run("verify", casino.export("later.zip"), "--checkpoint", checkpoint).stdout


def test_a_consistent_rewrite_is_caught_only_by_a_checkpoint(casino):
    bundle, checkpoint = casino.export("b.zip"), casino.export("c.zip", "--format", "checkpoint")
    _, bad = change_who(list(casino.ledger.entries()))
    casino.rewrite(lambda entries: rechained(change_who(entries)[0]))
    later = casino.export("later.zip")
    assert run("verify", later).exit_code == 0
    assert first_bad_event(run("verify", later, "--checkpoint", bundle)) == bad
    assert first_bad_event(casino.cli("verify", "--checkpoint", checkpoint)) > bad


def test_a_checkpoint_pins_a_correction_made_after_the_last_round(casino):
    casino.rule("correct", target_round=3, reason="not dealt", void=True)
    checkpoint, correction = casino.export("c.zip", "--format", "checkpoint"), casino.ledger.last_id()
    casino.rewrite(lambda entries: entries[:-1])
    assert first_bad_event(casino.cli("verify", "--checkpoint", checkpoint)) == correction


def test_a_result_cannot_escape_replay_by_losing_its_hash(casino):
    *entries, last = entries_of(bundle := casino.export("bundle.zip"))
    forged = forge(bundle, entries=[*entries, last._replace(hash="")], key=casino.config.signing_key_path)
    assert first_bad_event(run("verify", forged)) == last.id


@pytest.mark.parametrize(
    ("name", "old", "new", "finding"),
    [
        (HANDS, b",60.00,", b",6.00,", "Row 2 of hands.csv"),
        (HANDS, b"table,round,", b"round,table,", "Row 2 of hands.csv"),
        (RULES, b"packets", b"one_at_a_time", "rules.json is not what the events give"),
    ],
)
def test_the_hand_sheet_and_rules_must_follow_from_the_events(casino, name, old, new, finding):
    bundle = casino.export("bundle.zip")
    files = {name: members_of(bundle)[name].replace(old, new, 1)}
    assert f"{name} was changed after it was signed" in run("verify", forge(bundle, files=files)).stdout
    assert finding in run("verify", forge(bundle, files=files, key=casino.config.signing_key_path)).stdout


def test_a_hand_sheet_with_fewer_columns_still_follows_from_the_events(casino):
    bundle = casino.export("bundle.zip")
    narrower = b"".join(b",".join(line.split(b",")[:9]) + b"\n" for line in members_of(bundle)[HANDS].splitlines())
    assert run("verify", forge(bundle, files={HANDS: narrower}, key=casino.config.signing_key_path)).exit_code == 0


def test_only_the_venues_key_proves_who_signed(casino, tmp_path):
    bundle, venues = casino.export("bundle.zip"), public_key_path(casino.config.signing_key_path)
    signing_key(thiefs := tmp_path / "other.key")
    forged = forge(bundle, key=thiefs)
    assert "Give the venue's own as --key" in run("verify", forged).stdout
    for words in ([forged, "--key", venues], [forged, "--checkpoint", bundle], [bundle, "--checkpoint", forged]):
        result = run("verify", *words)
        assert result.exit_code == 1
        assert "is signed with the key" in result.stdout


def test_a_damaged_bundle_fails_with_the_cause(casino):
    bundle = casino.export("bundle.zip")
    members = members_of(bundle)
    for files, finding in [
        ({MANIFEST: members[MANIFEST].replace(b"Pitwatch", b"Elsewhere")}, "signature does not match"),
        ({MANIFEST: b"[]"}, "manifest is damaged"),
        ({EVENTS: members[EVENTS] + b"[1]"}, "is not an event"),
        ({EVENTS: members[EVENTS].replace(b'"hash":', b'"hash": ')}, "events.jsonl was changed"),
        ({"extra.txt": b""}, "files were added"),
    ]:
        result = run("verify", forge(bundle, files=files))
        assert result.exit_code == 1
        assert finding in result.stdout
    bundle.write_bytes(bundle.read_bytes()[:-100])
    assert "cut short" in run("verify", bundle).stdout


def test_what_is_no_bundle_or_key_is_bad_input(casino):
    sheet, checkpoint = casino.export("hands.csv"), casino.export("c.zip", "--format", "checkpoint")
    for words in ([], [sheet], [checkpoint], [casino.folder / "none.zip"], [casino.export("b.zip"), "--key", sheet]):
        assert run("verify", *words).exit_code == 2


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
    assert run("verify", casino.export("b.zip")).exit_code == casino.cli("verify", "--since", checkpoint).exit_code == 0
    return casino, list(casino.ledger.entries())


def approve_alone(entries):
    at = find(entries, "adjustment_made", None)
    entries = edited(entries, at, '"approved_by":"sue"', '"approved_by":"sam"')
    return [*entries[:at], entries[at]._replace(supervisor="sam"), *entries[at + 1 :]], "second person"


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


@pytest.mark.parametrize("field", ["seq", "epoch", "round", "type", "time_ms", "actor", "data_json", "hash"])
def test_a_field_of_another_kind_is_a_finding(casino, field):
    entries = list(casino.ledger.entries())
    at = find(entries, "card_read")
    changed = entries[at]._replace(**{field: str(getattr(entries[at], field)).encode()})
    casino.rewrite(lambda _: [*entries[:at], changed, *entries[at + 1 :]])
    assert first_bad_event(casino.cli("verify")) == changed.id


@pytest.mark.parametrize("actor", ['a "b" \\ c', "tab\there\0\x1f\x7f", "Zoë\u2028 🂡", ',"type":"x","data":'])
def test_a_line_is_read_back_whatever_was_typed(casino, actor):
    entries = [entry._replace(actor=actor, sealed_json=None) for entry in casino.ledger.entries()][:3]
    lines = b"".join(map(line_of, entries))
    casino.rewrite(lambda _: entries)
    found, is_all = entries_in(lines)
    for read in (found, Columns.between(casino.ledger, 0, 3)):
        assert is_all and [*read.entries()] == entries and [*read.bodies] == [each.body.decode() for each in entries]
    numbers = (b"03", b"3.0", b" 3", b"3\xff", b"3\n", b"true", b"null", b'"3"', b"[3]", b"3" * 30, b"")
    spoilt = [line_of(entries[2]).replace(b'"id":3', b'"id":' + number) for number in numbers]
    for usual, odd in [(b'"id"', b'"di"'), (b'"hash":"', b'"hash":"\n'), (b'"type":"', b'"type":"\\u0061')]:
        spoilt.append(line_of(entries[2]).replace(usual, odd, 1))
    for line in spoilt:
        found, is_all = entries_in(b"".join(map(line_of, entries[:2])) + line + lines, lines)
        assert (found.ids, is_all) == ([1, 2], False)


def test_exports_carry_the_adjustments(approved):
    casino, entries = approved
    casino.rewrite(lambda _: entries)
    (correction,) = json.loads(casino.cli("export", "--format", "jsonl").stdout)["adjustments"]
    assert [correction[name] for name in ("status", "by", "resolved_by", "to_move")] == ["made", "sam", "sue", []]
    assert "approved by sue. Pay £120.00 at seat 1: dealt with." in casino.cli("export", "--format", "history").stdout
    _, corrected, totals = openpyxl.load_workbook(casino.export("all.xlsx"))["Adjustments"].values
    assert (corrected[8:12], totals[3], totals[-1]) == ((1, 60, 180, 120), "paper_totals", 42)
    assert "Totals from paper belong to no round" in casino.cli("export").stderr
