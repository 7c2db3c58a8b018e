"""A bundle's signature, files and lines must be as the venue wrote them."""

import pytest

from service.evidence.bundles.manifest import EVENTS, HANDS, MANIFEST, RULES, entries_in, line_of
from service.ledger.columns import Columns
from service.ledger.signing import public_key_path, signing_key
from tests.support.evidence import entries_of, forge, members_of, run
from tests.support.tampering import find, first_bad_event


def test_a_round_cannot_be_hidden_from_reports_by_respacing_its_line(casino):
    bundle = casino.export("bundle.zip")
    events = members_of(bundle)[EVENTS].replace(b'"type":"round_closed"', b'"type": "round_closed"', 1)
    forged = forge(bundle, files={EVENTS: events}, key=casino.config.signing_key_path)
    assert "is not an event" in run("verify", forged).stdout


def test_a_bundle_that_was_cut_off_is_caught_by_its_manifest(casino):
    entries = entries_of(bundle := casino.export("bundle.zip"))
    shortened = entries[: find(entries, "round_closed") + 1]
    assert first_bad_event(run("verify", forge(bundle, entries=shortened))) == entries[-1].id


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


@pytest.mark.parametrize("actor", ['a "b" \\ c', "tab\there\0\x1f\x7f", "Zoë\u2028 🂡", ',"type":"x","data":'])
def test_a_line_is_read_back_whatever_was_typed(casino, actor):
    entries = [entry._replace(actor=actor, sealed_json=None) for entry in casino.ledger.entries()][:3]
    lines = b"".join(map(line_of, entries))
    casino.rewrite(lambda _: entries)
    found, is_all = entries_in(lines)
    for read in (found, Columns.between(casino.ledger, 0, 3)):
        assert is_all and [*read.entries()] == entries and [*read.bodies] == [each.body.decode() for each in entries]
    numbers = (b"03", b"3.0", b" 3", b"3\xff", b"3\n", b"true", b"null", b'"3"', b"[3]", b"3" * 19, b"3" * 30, b"")
    spoilt = [line_of(entries[2]).replace(b'"id":3', b'"id":' + number) for number in numbers]
    for usual, odd in [(b'"id"', b'"di"'), (b'"hash":"', b'"hash":"\n'), (b'"type":"', b'"type":"\\u0061')]:
        spoilt.append(line_of(entries[2]).replace(usual, odd, 1))
    for line in spoilt:
        found, is_all = entries_in(b"".join(map(line_of, entries[:2])) + line + lines, lines)
        assert (found.ids, is_all) == ([1, 2], False)
