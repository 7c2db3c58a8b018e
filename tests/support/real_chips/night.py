"""One seed's night: random steps, with the checks after each."""

from contextlib import contextmanager, suppress
from copy import deepcopy

from tests.support.real_chips.casino import Casino
from tests.support.real_chips.checks import files, journal_export, pages
from tests.support.real_chips.clock import HOUR_MS
from tests.support.real_chips.steps import (
    corrections,
    counts,
    house_play,
    outages,
    paper,
    poker_play,
    poker_stacks,
    time_passing,
)
from tests.support.real_chips.story import NotNow
from tests.support.restoring import restore

THEMES = (
    poker_play.STEPS | poker_stacks.STEPS,
    corrections.STEPS,
    outages.STEPS | paper.STEPS,
    counts.STEPS,
    house_play.STEPS | time_passing.STEPS,
)
"""Every night mixes all the steps, and dwells on one of these groups."""

STEPS = {step: weight for theme in THEMES for step, weight in theme.items()}
"""Each step, and how often it is tried. One that is seldom possible is tried often."""

USUAL_STEPS = 36
_MOST_STEPS = 48  # for a night that has not yet taken every step of its theme
_STEPS_OF_A_PART = 14  # before a backup, between that and the restore, and after it
_LOST_IN_A_RESTORE = ("house", "poker", "for_fun", "tables", "cage", "outside", "pockets", "filed", "confirmed")


def play_night(seed, folder, monkeypatch):
    """Gives how often each thing happened. A failure carries the seed and the story of the night."""
    with _night(seed, folder, monkeypatch) as (casino, theme):
        seen = {}
        for taken in range(_MOST_STEPS):
            if taken >= USUAL_STEPS and all(casino.happened[step.__name__] for step in theme):
                break
            _take_a_step(casino, theme)
            _check_all(casino, seen)
    return casino.happened


def play_night_with_a_restore(seed, folder, monkeypatch):
    """Gives the casino after a night in which a restore lost some steps. Their chips are taken to have gone back."""
    with _night(seed, folder, monkeypatch) as (casino, theme):
        for _ in range(_STEPS_OF_A_PART):
            _take_a_step(casino, theme)
        while any(table.pending for table in casino.tables):  # what follows an approval cannot be copied
            _take_a_step(casino, theme)
        backup = casino.cli("backup", "--daily", casino.config_option).splitlines()[0]
        chips = deepcopy({name: getattr(casino, name) for name in _LOST_IN_A_RESTORE})

        casino.story.append("A backup is made")
        for _ in range(_STEPS_OF_A_PART):
            _take_a_step(casino, theme)
        time_passing.summarise(casino)
        casino.story.append("The backup is restored")
        restore(casino.pit, backup, "gone")
        vars(casino).update(chips)
        casino.log_in()
        _say_that_nothing_moved(casino)

        seen = {}
        _check_all(casino, seen)
        for _ in range(_STEPS_OF_A_PART):
            _take_a_step(casino, theme)
            _say_that_nothing_moved(casino)
            _check_all(casino, seen)
    return casino


def _say_that_nothing_moved(casino):
    """The night's chips have gone back to the backup too."""
    for table in casino.pit.config.tables:
        view = casino.pit.get(f"/api/tables/{table.id}")
        if view["restored"] and view["restored"]["round"]:
            view = casino.pit.send("check_round", table.id, "supervisor", answer="not_paid")
        if view["restored"]:
            casino.pit.send("check_stacks", table.id, "supervisor")
        for adjustment in view["adjustments"]:
            if adjustment["before_restore"]:
                casino.pit.send("check_chips", table.id, "supervisor", adjustment=adjustment["id"])


@contextmanager
def _night(seed, folder, monkeypatch):
    """Opens the casino, gives it with the night's theme, and closes it down."""
    casino = Casino(seed, folder, monkeypatch)
    try:
        _open_up(casino)
        yield casino, THEMES[(seed + seed // len(THEMES)) % len(THEMES)]
        _close_down(casino)
    except Exception as failure:
        failure.add_note("\n".join([f"Seed {seed}:", casino.settings, *casino.story]))
        raise
    finally:
        casino.pit.service.close()


def _open_up(casino):
    for table in casino.tables:
        casino.send(table, "take_table")
        if casino.chance(0.8):
            counts.open_a_tray(casino, table)
    casino.interruptions = (corrections.move_chips_that_are_listed, corrections.correct_a_wager, time_passing.restart)
    for seat in (1, 2, 3):
        house_play.seat_somebody(casino, casino.house, seat)


def _weight(casino, step, theme):
    if step not in theme:
        return STEPS[step]
    return STEPS[step] * (2.5 if casino.happened[step.__name__] else 25)


def _take_a_step(casino, theme):
    """Tries steps until one can be taken, at least in part."""
    clock = casino.clock
    weights = [_weight(casino, step, theme) for step in STEPS]
    while True:
        (step,) = casino.random.choices(list(STEPS), weights)
        casino.story.append(f"{clock.local(clock.now_ms):%d %b %H:%M:%S %Z}  {step.__name__}")
        lines = len(casino.story)
        try:
            step(casino)
        except NotNow:
            if len(casino.story) > lines:
                return
            casino.story.pop()
        else:
            casino.happened[step.__name__] += 1
            return


def _check_all(casino, seen):
    """Checks every figure. The page of a round or a player is opened only if it differs from what was last `seen`."""

    def has_changed(subject, real):
        was = seen.get(subject)
        seen[subject] = repr(real)
        return was != seen[subject]

    pages.check_floor(casino)
    pages.check_tray_alerts(casino)
    for table in casino.tables:
        pages.check_tablet(casino, table)
        pages.check_trays(casino, table)
        pages.check_recent_rounds(casino, table)
        for played in table.numbered.values():
            if has_changed(played, played.hands):
                pages.check_round(casino, table, played)
    for player, wins in pages.wins_by_player(casino).items():
        if has_changed(player, dict(wins)):
            pages.check_player(casino, player, wins)
    files.check_hand_sheet(casino)
    journal_export.check_journal(casino)
    files.check_report(casino)
    files.check_returns(casino)


def _close_down(casino):
    """Checks everything afresh: as the night left it, with no summaries, with whole ones, and from a bundle."""
    casino.story.append("The night ends")
    casino.clock.wait(9 * HOUR_MS)  # a bundle holds back the last hands between players
    for step in (time_passing.restart, time_passing.throw_the_summaries_away, time_passing.summarise):
        casino.story.append(step.__name__)
        with suppress(NotNow):
            step(casino)
        _check_all(casino, seen={})
    casino.cli("verify", casino.config_option)
    files.check_bundle(casino)
