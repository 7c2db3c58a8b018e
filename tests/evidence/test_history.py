"""What a history says that it left out."""

from service.evidence.opening import open_history
from service.evidence.selection import Selection
from tests.support.evidence import Casino


def practise(folder, rounds):
    """Gives a sheet and a bundle of a venue that has played nothing but practice rounds."""
    casino = Casino(folder)
    casino.rule("set_status", status="practice")
    for _ in range(rounds):
        casino.play()
    files = folder / "hands.csv", folder / "bundle.zip"
    for file in files:
        assert casino.cli("export", "--mode=practice", "-o", file).exit_code == 0
    return files


def left_out(*files):
    with open_history(None, files, Selection(mode="live")) as history:
        for _ in range(2):
            assert not list(history.rounds())
        return [note for note in history.notes if note.startswith("Left out")]


def test_the_rounds_left_out_of_several_files_add_up_and_none_counts_twice(tmp_path):
    sheet_of_3, bundle_of_3 = practise(tmp_path / "one", 3)
    sheet_of_5, bundle_of_5 = practise(tmp_path / "other", 5)
    assert left_out(sheet_of_3, sheet_of_5) == ["Left out: 8 practice rounds."]
    assert left_out(sheet_of_3, bundle_of_5) == ["Left out: 8 practice rounds."]
    assert left_out(bundle_of_3, bundle_of_5) == ["Left out: 8 practice rounds."]
    assert left_out(sheet_of_3, bundle_of_3) == ["Left out: 3 practice rounds."]
