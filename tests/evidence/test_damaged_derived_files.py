"""No damage to the summaries, the index of rounds or the digests changes an answer, and the files come back."""

from functools import partial
from random import Random

import orjson
import pytest

from service.basics.clock import DAY_MS, Calendar, now_ms
from service.evidence.snapshot import Snapshot
from service.ledger import digest_file, summary_file
from service.runtime.summarising import Summarising
from service.surveillance.player_file import play_of
from tests.support.damage import SCALE, flipped, lay, spoilt
from tests.support.evidence import Casino

FILTERS = ("--player=zoë", "--only=corrected", "--least-win=30", "--table=T2", "--dealer=ann")


@pytest.fixture
def casino(tmp_path, monkeypatch):
    """Three days of play in an earlier month. `older` has the derived files as they were before the third."""
    monkeypatch.setattr("service.evidence.bundles.ledger_trees._BLOCK_LEVEL", 3)
    casino = Casino(tmp_path)
    start_ms = (now_ms() // DAY_MS - 70) * DAY_MS + DAY_MS // 2  # at noon, so that no clock change joins two days
    casino.paths = [each.path_of(casino.config.database) for each in (summary_file, digest_file)]
    for day in range(3):
        monkeypatch.setattr("service.tables.table.now_ms", lambda day=day: start_ms + day * DAY_MS)
        casino.older = [path.read_bytes() for path in casino.paths if day]
        casino.rule("seat_player", seat=1, player="bo" if day == 1 else "zoë")
        casino.play()
        casino.play_by_hand()
        if day == 2:
            casino.rule("correct", target_round=1, reason="Ante was 20", seats=[{"seat": 1, "ante": 2000}])
        printed(casino, "summarise")
        casino.export("checkpoint.checkpoint.zip")
    casino.day = Calendar(casino.config.day_start).gaming_day(start_ms + DAY_MS)
    return casino


def printed(casino, *words):
    result = casino.cli(*words)
    assert result.exit_code == 0, result.output
    return result.stdout


def questions(casino):
    day = casino.day
    return [
        lambda: orjson.loads(printed(casino, "report", "--json")),
        partial(printed, casino, "return", f"{day:%Y-%m}", "--json"),
        *(partial(printed, casino, "export", "--format=jsonl", each) for each in FILTERS),
        lambda: play_of(Snapshot(casino.ledger, casino.config), ["zoë"]),
        lambda: casino.export("day.zip", f"--from={day}", f"--to={day}").read_bytes(),
        lambda: casino.export("next.checkpoint.zip").read_bytes(),
    ]


def answers_with(casino, contents):
    """Lays the files anew for each question, since the first to meet damage throws them away."""
    answers = []
    for ask in questions(casino):
        for path, content in zip(casino.paths, contents, strict=True):
            lay(path, content)
        answers.append(ask())
    return answers


def test_no_damage_changes_an_answer(casino, tmp_path):
    whole = [path.read_bytes() for path in casino.paths]
    right = answers_with(casino, [b"", b""])
    assert all(right) and answers_with(casino, whole) == right and answers_with(casino, casino.older) == right

    other = Casino(tmp_path / "other")
    other.play()
    printed(other, "summarise")
    other.export("its.checkpoint.zip")
    theirs = [each.path_of(other.config.database).read_bytes() for each in (summary_file, digest_file)]
    assert answers_with(casino, theirs) == right

    random = Random(1)
    for trial in range(6 * SCALE):
        damaged = [spoilt(content, older, random) for content, older in zip(whole, casino.older, strict=True)]
        assert answers_with(casino, damaged) == right, trial


def test_a_flipped_figure_is_no_finding_and_the_service_makes_the_file_again(casino):
    path = casino.paths[0]
    whole = path.read_bytes()
    damaged = whole.replace(b"2000", flipped(b"2000", 0))
    assert damaged != whole
    for words in (["verify"], ["report", "--json"]):
        lay(path, damaged)
        assert "summar" not in printed(casino, *words) and not path.exists()

    Summarising(casino.config, casino.ledger).look(1)
    assert "The summaries of 6 table days follow from the events" in printed(casino, "verify")


def test_a_refresh_that_meets_damage_makes_every_day_again(casino):
    lay(casino.paths[0], casino.older[0].replace(b"zo\xc3\xab", b"zo\xc3\xaa"))
    assert printed(casino, "summarise") == "Summarised 6 table days.\n"
