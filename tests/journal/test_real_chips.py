"""Every figure of money agrees with real chips, over seeded nights. `tests/support/real_chips/` plays and checks them.

PITWATCH_SEEDS=200 pytest -n 2 tests/journal/test_real_chips.py    # a long run
PITWATCH_SEEDS=200 pytest tests/journal/test_real_chips.py -k seed-017    # one of its nights again
"""

import os
import warnings

import pytest

from tests.support.linked_totals import Served
from tests.support.real_chips.night import STEPS, USUAL_STEPS, play_night, play_night_with_a_restore

SEEDS = range(int(os.environ.get("PITWATCH_SEEDS", "1")))
CHOSEN_SEEDS = (11, 16, 23, 39, 50, 57)  # between them, their nights have every game and every kind of step
SPARE_SEEDS = [seed for seed in range(1, 60) if seed not in CHOSEN_SEEDS]
WITHIN_STEPS = (
    "a seat is mispaid",
    "a corrected round is corrected again",
    "a second supervisor approves",
    "somebody acts before a preview is confirmed",
    "chips move in a later tray",
    "a seat's second tick is undone",
    "a pot is raked",
    "a carried pot is paid between hands",
    "paper is entered after the drop",
    "a session is entered after a later one",
    "a month begins",
    "the clocks change for daylight saving",
    "a day begins in another zone",
    "a reply is lost",
    "a request is sent again after a restart",
)


@pytest.fixture
def night(tmp_path_factory):
    """Plays and checks a seed's night, and gives how often each thing happened in it."""

    def play(seed):
        with pytest.MonkeyPatch.context() as monkeypatch:
            return play_night(seed, tmp_path_factory.mktemp("night"), monkeypatch)

    return play


@pytest.mark.parametrize("seed", SEEDS, ids="seed-{:03}".format)
def test_every_figure_agrees_with_the_chips_after_each_step(night, seed):
    happened = night(seed)
    taken_whole = sum(happened[step.__name__] for step in STEPS)  # a refusal ends some steps early
    assert taken_whole >= USUAL_STEPS // 3


@pytest.mark.parametrize("seed", SEEDS, ids="seed-{:03}".format)
def test_every_figure_agrees_after_a_restore_and_opens_at_its_transfers(seed, tmp_path, monkeypatch):
    casino = play_night_with_a_restore(seed, tmp_path, monkeypatch)
    assert "restored from a backup" in Served(casino.pit.config.path).page("report", at_least=1)


def test_every_kind_of_step_is_taken_and_checked(night):
    """A change to a game can change each seed's night, so this plays as many spare seeds as it then needs."""
    missing = {step.__name__ for step in STEPS} | set(WITHIN_STEPS)
    for seed in CHOSEN_SEEDS:
        missing -= night(seed).keys()
    for seed in SPARE_SEEDS:
        if not missing:
            break
        warnings.warn(f"Playing seed {seed} too, in search of {sorted(missing)}. Choose seeds anew.", stacklevel=1)
        missing -= night(seed).keys()
    assert missing == set()
