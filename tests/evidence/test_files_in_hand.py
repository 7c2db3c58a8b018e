"""Keys and bundles as they reach an auditor, and files or options given to the wrong command."""

import zipfile

import pytest

from service.evidence.bundles.manifest import EVENTS, HANDS
from service.ledger.signing import public_key_path
from tests.support.evidence import Casino, members_of, run


@pytest.fixture(scope="module")
def casino(tmp_path_factory):
    casino = Casino(tmp_path_factory.mktemp("casino"))
    casino.play()
    return casino


@pytest.fixture(scope="module")
def bundle(casino):
    return casino.export("spring.zip")


def zipped(path, members):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


@pytest.mark.parametrize(
    "saved",
    [
        lambda pem: pem.encode("utf-16"),
        lambda pem: pem.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda pem: pem.replace("\n", " ").encode(),
        lambda pem: ("Our key:\n> " + pem.replace("\n", "\n>\xa0") + "Regards").encode(),
    ],
)
def test_a_key_reads_however_it_was_passed_on(casino, bundle, tmp_path, saved):
    (key := tmp_path / "key.txt").write_bytes(saved(public_key_path(casino.config.signing_key_path).read_text()))
    assert "which you gave" in run("verify", bundle, "--key", key).stdout


def test_the_private_key_is_named_as_such(casino, bundle):
    result = run("verify", bundle, "--key", casino.config.signing_key_path)
    assert (result.exit_code, "is a private key" in result.stderr) == (2, True)


def test_a_bundle_zipped_again_as_a_folder_verifies_unless_it_was_changed(casino, bundle, tmp_path):
    members = {f"spring/{name}": content for name, content in members_of(bundle).items()}
    members |= {"spring/": b"", "spring/.DS_Store": b"x", "__MACOSX/spring/._hands.csv": b"x"}
    again = zipped(tmp_path / "again.zip", members)
    assert casino.verify(again).exit_code == 0
    assert run("report", "--json", again).stdout == run("report", "--json", bundle).stdout
    for name in (f"spring/{HANDS}", "spring/notes.txt", f"__MACOSX/{HANDS}", HANDS):
        assert casino.verify(zipped(tmp_path / "changed.zip", members | {name: b"x"})).exit_code in (1, 2)


def test_other_zip_files_are_told_from_workbooks(bundle, tmp_path):
    for path, said in ((bundle, "is a bundle"), (zipped(tmp_path / "a.ods", {"content.xml": ""}), "OpenDocument")):
        result = run("settle", path)
        assert (result.exit_code, said in result.stderr) == (2, True)


def test_an_export_is_what_its_name_says_or_is_refused(casino):
    assert EVENTS not in members_of(casino.export("today.checkpoint.zip"))
    for name in ("spring.pdf", "spring.json", "spring.xls"):
        result = casino.cli("export", "-o", casino.folder / name)
        assert (result.exit_code, (casino.folder / name).exists()) == (2, False)
    assert casino.export("spring.dat", "--format", "csv").exists()


def test_an_option_that_cannot_apply_is_not_passed_over_in_silence(casino, bundle):
    key = public_key_path(casino.config.signing_key_path)
    assert "--key checks only bundles" in run("scan", casino.export("hands.csv"), "--key", key).stderr
    assert "--key checks only bundles" not in run("scan", bundle, "--key", key).stderr
    assert "only to hand sheets" in run("scan", bundle, "--bonus", "1,4,10,20").stderr


def test_a_trial_takes_tables_with_commas_as_a_report_does(casino):
    terms = ("--proprietor", "P", "--licence", "L", "--from", "2026-01-01", "--to", "2026-01-02")
    assert "at T1, T2;" in casino.cli("trial", "add", "Spring", *terms, "--table", "T1, t2").stdout


def test_the_summary_counts_five_card_hands(tmp_path):
    casino = Casino(tmp_path)
    casino.play_poker()
    assert "Five-card draw. 1 hand between players" in casino.cli("report").stdout
