"""A bundle's signature, files and lines must be as the venue wrote them."""

import pytest
from msgspec.structs import replace

from service.evidence.bundles.lines import entry_in
from service.evidence.bundles.manifest import EVENTS, HANDS, MANIFEST, PROOF, RULES, Manifest
from service.evidence.bundles.trees import SALT_DIGITS, leaf_digest
from service.ledger.signing import public_key_path, signing_key
from tests.support.evidence import entries_of, forge, lines_of, members_of, run
from tests.support.pdf import text_of
from tests.support.tampering import find, first_bad_event


def test_a_round_cannot_be_hidden_from_reports_by_respacing_its_line(casino):
    bundle = casino.export("bundle.zip")
    events = members_of(bundle)[EVENTS].replace(b'"type":"round_closed"', b'"type": "round_closed"', 1)
    forged = forge(bundle, files={EVENTS: events}, key=casino.config.signing_key_path)
    assert "is not an event" in casino.verify(forged).stdout


def test_events_cannot_be_taken_out_without_their_proof(casino):
    entries = entries_of(bundle := casino.export("bundle.zip"))
    shortened = entries[: find(entries, "round_closed") + 1]
    forged = forge(bundle, entries=shortened, key=casino.config.signing_key_path)
    assert "are not what the manifest signs for" in casino.verify(forged).stdout


def test_a_result_cannot_escape_its_tree(casino):
    entries = entries_of(bundle := casino.export("bundle.zip"))
    heads = Manifest.model_validate_json(members_of(bundle)[MANIFEST]).heads
    heads["T1"] = heads["T1"].model_copy(update={"seq": entries[-1].seq - 1})
    unchained = {entries[-1].id: ("T1", leaf_digest(entries[-1].hash[:SALT_DIGITS], entries[-1].body).hex())}
    forged = forge(bundle, key=casino.config.signing_key_path, heads=heads, unchained=unchained)
    assert first_bad_event(casino.verify(forged)) == entries[-1].id


@pytest.mark.parametrize(
    ("name", "old", "new", "finding"),
    [
        (HANDS, b",60.00,", b",6.00,", "Row 2 of hands.csv"),
        (HANDS, b"table,round,", b"round,table,", "Row 2 of hands.csv"),
        (RULES, b"packets", b"one_at_a_time", "rules.json is not what the events give"),
        (RULES, b'"game":', b'"game": "other", "game":', "rules.json is not what the events give"),
    ],
)
def test_the_hand_sheet_and_rules_must_follow_from_the_events(casino, name, old, new, finding):
    bundle = casino.export("bundle.zip")
    files = {name: members_of(bundle)[name].replace(old, new, 1)}
    assert f"{name} was changed after it was signed" in casino.verify(forge(bundle, files=files)).stdout
    assert finding in casino.verify(forge(bundle, files=files, key=casino.config.signing_key_path)).stdout


def test_a_hand_sheet_with_fewer_columns_still_follows_from_the_events(casino):
    bundle = casino.export("bundle.zip")
    narrower = b"".join(b",".join(line.split(b",")[:9]) + b"\n" for line in members_of(bundle)[HANDS].splitlines())
    assert casino.verify(forge(bundle, files={HANDS: narrower}, key=casino.config.signing_key_path)).exit_code == 0


def test_only_the_venues_key_proves_who_signed(casino, tmp_path):
    bundle, venues = casino.export("bundle.zip"), public_key_path(casino.config.signing_key_path)
    signing_key(thiefs := tmp_path / "other.key")
    forged = forge(bundle, key=thiefs)
    for unkeyed in (bundle, forged):
        result = run("verify", unkeyed)
        assert result.exit_code == 1
        assert "give it as --key" in result.stdout and "in order" not in result.stdout
    for words in ([forged], [bundle, "--checkpoint", forged]):
        result = run("verify", *words, "--key", venues)
        assert result.exit_code == 1
        assert "is signed with the key" in result.stdout


@pytest.mark.parametrize("option", ["--checkpoint", "--since"])
def test_a_checkpoint_counts_for_nothing_without_a_trusted_key(casino, tmp_path, option):
    checkpoint = casino.export("c.checkpoint.zip")
    key = public_key_path(casino.config.signing_key_path).rename(tmp_path / "kept.pub")
    result = casino.cli("verify", option, checkpoint)
    assert result.exit_code == 1 and "nothing shows who signed" in result.stdout
    assert casino.cli("verify", option, checkpoint, "--key", key).exit_code == 0


@pytest.mark.parametrize(
    "words", [["report"], ["report", "--html"], ["report", "--pdf"], ["report", "--json"], ["scan"]]
)
def test_what_comes_from_an_unchecked_bundle_says_so_first(casino, words):
    def beginning(*options):
        result = run(*words, bundle, *options)
        text = text_of(result.stdout_bytes) if "--pdf" in words else result.stdout
        return " ".join(text.split("</nav>")[-1].split())[:700]

    bundle = casino.export("bundle.zip")
    assert "not checked against a trusted key" in beginning()
    assert "not checked" not in beginning("--key", public_key_path(casino.config.signing_key_path))
    assert "not checked against a trusted key" in run("scan", "--json", bundle).stderr


def test_a_damaged_bundle_fails_with_the_cause(casino):
    bundle = casino.export("bundle.zip")
    members = members_of(bundle)
    for files, finding in [
        ({MANIFEST: members[MANIFEST].replace(b"Pitwatch", b"Elsewhere")}, "signature does not match"),
        ({MANIFEST: b"[]"}, "manifest is damaged"),
        ({EVENTS: members[EVENTS] + b"[1]"}, "is not an event"),
        ({EVENTS: members[EVENTS].replace(b'"proof":', b'"proof": ')}, "events.jsonl was changed"),
        ({PROOF: b'{"T1": ["00"]}'}, "proof.json is damaged"),
        ({"extra.txt": b""}, "files were added"),
    ]:
        result = casino.verify(forge(bundle, files=files))
        assert result.exit_code == 1
        assert finding in result.stdout
    bundle.write_bytes(bundle.read_bytes()[:-100])
    assert "cut short" in casino.verify(bundle).stdout


def test_what_is_no_bundle_or_key_is_bad_input(casino):
    sheet, checkpoint = casino.export("hands.csv"), casino.export("c.zip", "--format", "checkpoint")
    for words in ([], [sheet], [checkpoint], [casino.folder / "none.zip"], [casino.export("b.zip"), "--key", sheet]):
        assert run("verify", *words).exit_code == 2


@pytest.mark.parametrize("actor", ['a "b" \\ c', "tab\there\0\x1f\x7f", "Zoë\u2028 🂡", ',"type":"x","data":'])
def test_a_line_is_read_back_whatever_was_typed(casino, actor):
    entry = replace(casino.ledger.entry(3), actor=actor, sealed_json=None)
    assert entry_in(lines_of([entry])) == entry


def test_a_line_is_read_only_as_pitwatch_spells_it(casino):
    line = lines_of([casino.ledger.entry(3)])
    numbers = (b"03", b"3.0", b" 3", b"3\xff", b"3\n", b"true", b"null", b'"3"', b"[3]", b"3" * 19, b"3" * 30, b"")
    changes = [(b'"id":3', b'"id":' + number) for number in numbers]
    changes += [
        (b'"id"', b'"di"'),
        (b'"id":3', b'"id":4,"id":3'),
        (b'"proof":"', b'"proof":"\n'),
        (b'"proof":"', b'"hash":"","proof":"'),
        (b'"type":"', b'"type":"\\u0061'),
        (b'"data":{', b'"data":{},"data":{'),
        (b'"data":{', b'"data":{"\xff":1,'),
        (b'"data":{', b'"data":' + b"[" * 100_000),
        (b"}}\n", b',"type":"card_read"}}\n'),
        (b"}\n", b"}\r\n"),
        (b"}\n", b"}"),
    ]
    assert entry_in(line)
    for usual, odd in changes:
        assert entry_in(line.replace(usual, odd, 1)) is None, odd
