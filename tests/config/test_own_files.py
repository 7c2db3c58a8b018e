"""No command writes over one of the venue's own files, however the user names it."""

import shutil
from pathlib import Path

import click
import pytest
from PIL import Image

from hardware.decks import write_deck
from hardware.readings import CARDS
from service.cli import main
from service.cli.options import WrittenPath
from service.config.game_file import file_text, load_game
from tests.support.evidence import Casino, run
from tests.test_docs import commands

SETTINGS = """
tables:
  - {id: T1, game: three_card_draw, devices: [{driver: beetek, port: T1.shoe}]}
  - {id: T2, game: ./house.game, devices: [{driver: scanner, port: T2.shoe, deck: deck.csv, capture: shoe.hex}]}
"""
# Any other path that a command takes must be a `WrittenPath`.
ONLY_READ = {"--config", "--key", "--checkpoint", "--since", "--deck", "--chips", "--certificate"}
ONLY_READ_ARGUMENTS = {"backup_file", "bundle", "files", "images", "sheet", "settle path", "device replay file"}
CHECKED_BY_THE_COMMAND = {"device enrol file"}


@pytest.fixture(scope="module")
def casino(tmp_path_factory):
    folder = tmp_path_factory.mktemp("venue")
    (folder / "house.game").write_text(file_text(load_game("three_card_poker")))
    write_deck(folder / "deck.csv", {f"code{number}": card for number, card in enumerate(CARDS)})
    (folder / "shoe.hex").write_text("3C\n")
    (folder / "pitwatch.service").write_text("[Unit]\n")
    casino = Casino(folder, SETTINGS)
    casino.play()
    for words in (["certificate", "pit.example"], ["backup"], ["backup", "--daily"], ["summarise"]):
        assert casino.cli(*words).exit_code == 0
    (folder / "data" / "stills" / "2026-03-14").mkdir(parents=True)
    (folder / "data" / "stills" / "2026-03-14" / "still.jpg").write_bytes(b"a picture")
    return casino


def contents(casino):
    files = (path for path in casino.folder.rglob("*") if path.is_file() and path.name != ".lock")
    return {path: path.read_bytes() for path in files}


def is_refused(result):
    return result.exit_code == 2 and "the venue's own files" in result.stderr


def test_an_export_overwrites_no_file_that_the_venue_keeps(casino, tmp_path):
    before = contents(casino)
    names = {path.name for path in before}
    assert {"pitwatch.db-wal", "pitwatch.db.summaries", "signing.key.pub", "pitwatch-authority.key"} <= names
    not_there_yet = [Path(f"{casino.config.database}{ending}") for ending in ("-journal", ".personal", ".personal-wal")]
    # `restore` would take this for the copy of a personal file.
    not_there_yet.append(casino.config.backup_folder / f"pitwatch-{casino.ledger.venue_id}-0a1b2c3d.personal")
    (linked_folder := tmp_path / "venue").symlink_to(casino.folder)
    for number, path in enumerate([*before, *not_there_yet]):
        (link := tmp_path / f"{number}.csv").symlink_to(path)
        roundabout = linked_folder / "data" / ".." / path.relative_to(casino.folder)
        for spelling in (path, link, roundabout):
            assert is_refused(casino.cli("export", "--format", "csv", "--output", spelling)), spelling
    assert contents(casino) == before


def test_a_hard_link_never_carries_an_export_into_the_venues_files(casino, tmp_path):
    before = contents(casino)
    for number, path in enumerate(before):
        (link := tmp_path / f"{number}.csv").hardlink_to(path)
        if path.name in ("pitwatch.db", "config.yaml", "house.game", "signing.key"):
            assert is_refused(casino.cli("export", "--output", link))
        elif path.name == "pitwatch.db-wal":
            casino.cli("export", "--output", link)
    assert contents(casino) == before


def test_every_other_command_that_writes_is_held_to_the_same_rule(casino, tmp_path):
    before = contents(casino)
    side_file = Path(f"{casino.config.database}-journal")
    (tmp_path / "case.zip").symlink_to(casino.config.signing_key_path)
    port = tmp_path / "no-port"
    results = [
        casino.cli("case", "1", "--output", tmp_path / "case.zip"),
        casino.cli("backup", "--to", side_file / "copies"),
        casino.cli("backup", "--to", casino.folder / "data" / "stills" / "2020-01-01"),
        run("device", "enrol", "scanner", port, side_file),
        run("device", "test", "beetek", port, "--capture", side_file, "--seconds", "0"),
        run("device", "simulate", "beetek", side_file),
        run("simulate", side_file, "--rounds", "1"),
    ]
    assert [result.stderr for result in results if not is_refused(result)] == []
    assert contents(casino) == before


@pytest.mark.parametrize("name", ["data/pitwatch.db", "data/signing.key", "config.yaml", "deck.csv"])
def test_an_annotated_photo_is_not_written_through_a_link(casino, tmp_path, name):
    Image.new("RGB", (64, 64)).save(photo := tmp_path / "felt.jpg")
    (tmp_path / "felt.cards.jpg").symlink_to(casino.folder / name)
    assert is_refused(run("read-cards", photo, "--annotate", tmp_path))


def test_another_venues_ledger_is_safe_too(casino, tmp_path):
    shutil.copy(casino.config.database, tmp_path / "other.db")
    for name in ("other.db", "other.db-wal"):
        assert is_refused(casino.cli("export", "--format", "csv", "--output", tmp_path / name))


@pytest.mark.parametrize(
    "settings",
    [
        "backups: {folder: data/pitwatch.db-wal}",
        "tables: [{id: T1, game: three_card_draw, devices: [{driver: beetek, port: shoe, capture: data/pitwatch.db}]}]",
    ],
)
def test_the_configuration_cannot_send_captures_or_backups_there(tmp_path, settings):
    (path := tmp_path / "config.yaml").write_text(settings)
    assert is_refused(run("config", "check", "--config", path))


def test_other_files_are_written_and_replaced_even_among_the_venues(tmp_path):
    casino = Casino(tmp_path / "venue")
    casino.play()
    assert casino.cli("backup", "--to", casino.config.backups.folder).exit_code == 0
    for name in ("data/pitwatch.csv", "data/pitwatch.csv", "data/backups/march.checkpoint.zip"):
        assert casino.cli("export", "--output", casino.folder / name).exit_code == 0


def test_a_new_command_cannot_take_a_path_to_write_without_the_check():
    known = ONLY_READ | ONLY_READ_ARGUMENTS | CHECKED_BY_THE_COMMAND
    unchecked = [
        f"{name} {parameter.opts[0]}"
        for name, command in commands(main)
        for parameter in command.params
        if isinstance(parameter.type, click.Path | click.File)
        and not isinstance(parameter.type, WrittenPath)
        and known.isdisjoint({parameter.opts[0], f"{name} {parameter.opts[0]}"})
    ]
    assert unchecked == []
