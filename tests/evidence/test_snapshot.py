"""Nothing that leaves the ledger depends on a card of a round that is not over, or is within the delay."""

import itertools
import json
from types import SimpleNamespace

import pytest

from service.basics.clock import Calendar
from service.evidence.trials import add_trial
from service.games.cards import DECK
from service.games.observations import DeckReady
from service.ledger.card_delay import is_within_delay
from service.ledger.clock_steps import record_step
from service.ledger.signing import signing_key
from tests.support.evidence import TABLES, Casino, entries_of, members_of, rows_of
from tools.harness.rounds import closed_rounds

FORMATS = ("csv", "xlsx", "jsonl", "history", "journal", "bundle", "checkpoint")
SHUFFLER = "tables: [{id: T1, game: three_card_draw, devices: [{driver: shuffler, port: a, reads_cards: true}]}]"
POKER = "tables: [{id: T1, game: five_card_draw, devices: [{driver: beetek, port: a}]}]"
DELAYED = f"unturned_cards_delay_minutes: 30\n{TABLES}"
START_MS = 1_800_000_000_000


@pytest.fixture
def clock(monkeypatch):
    """`clock[0]` is the time. With it and the venue's id fixed, two venues can be compared byte for byte."""
    now = [START_MS]
    for module in ("ledger.ledger", "tables.table", "ledger.card_delay"):
        monkeypatch.setattr(f"service.{module}.now_ms", lambda: now[0])
    monkeypatch.setattr("secrets.token_hex", lambda _: "0123456789ab")
    marks = map(str, itertools.count())  # the personal file's must differ, and never leave it
    monkeypatch.setattr("service.ledger.personal_merging.secrets", SimpleNamespace(token_hex=lambda _: next(marks)))
    return now


@pytest.fixture
def all_that_leaves(tmp_path, clock):
    """Plays at a new venue with a deck in some order, and gives every export and message."""
    signing_key(key := tmp_path / "signing.key")
    folders = (tmp_path / str(number) for number in itertools.count())

    def leaves(settings, play, deck):
        clock[0] = START_MS
        casino = Casino(next(folders), f"signing_key: {key}\n{settings}")
        play(casino, deck)
        results = [casino.cli("export", "--format", name) for name in FORMATS]
        results += [casino.cli(command) for command in ("verify", "report")]
        assert [result.exit_code for result in results] == [0] * len(results)
        assert casino.verify(casino.export("bundle.zip")).exit_code == 0
        return [(result.stdout_bytes, result.stderr) for result in results]

    return leaves


def corrected_during_a_deal(casino, deck):
    casino.play()
    casino.deal(" ".join(deck[:10]))
    casino.pull(deck[0])  # a hold, and an alert that tells which card once the round is over
    casino.rule("correct", target_round=1, reason="paid short", seats=[{"seat": 1, "paid": 5000}])
    casino.rule("note_dispute", target_round=1, note="asked about the bonus")
    casino.send("call_supervisor")


def pulled_before_the_finish(casino, deck):
    casino.deal()
    casino.send("decide", seat=1, decision="stand")
    casino.send("decide", seat=2, decision="fold")
    casino.send("reveal")
    casino.pull(" ".join(deck[:3]))
    casino.send("finish")


def next_deck_ready(casino, deck):
    casino.tables["T1"].observe(DeckReady(DECK))
    casino.send("wager", seat=1, ante=1000)
    casino.send("close_bets")
    casino.send("decide", seat=1, decision="fold")
    casino.tables["T1"].observe(DeckReady(deck))
    casino.send("reveal")
    casino.send("finish")


def voided_with_its_deck_undealt(casino, deck):
    next_deck_ready(casino, deck)
    for _ in range(2):
        casino.rule("void", reason="opened by mistake")


def entered_from_paper_with_a_deck_waiting(casino, deck):
    next_deck_ready(casino, deck)
    seats = [{"seat": 5, "ante": 500, "decision": "fold"}]
    casino.rule("enter_paper_round", reason="outage", played_at_ms=START_MS, seats=seats)


def voided_within_the_delay(casino, deck):
    casino.deal(" ".join(deck[:10]))
    casino.rule("void", reason="a jam")


def folded_between_players(casino, deck):
    casino.tables["T1"].devices[0].opened()
    for seat in (1, 2):
        casino.send("sit_down", seat=seat)
    casino.send("deal")
    casino.pull(" ".join(deck[:10]))
    casino.send("fold", seat=casino.tables["T1"].shown.play["turn"]["seat"])
    casino.send("finish")
    casino.rule("correct", target_round=1, reason="antes back", seats=[{"seat": 1, "net": 0}, {"seat": 2, "net": 0}])
    casino.send("deal")
    casino.pull(f"{deck[0]} {deck[0]}")
    casino.rule("void", reason="a card twice")


@pytest.mark.parametrize(
    ("settings", "play"),
    [
        (TABLES, corrected_during_a_deal),
        (TABLES, pulled_before_the_finish),
        (SHUFFLER, next_deck_ready),
        (SHUFFLER, voided_with_its_deck_undealt),
        (SHUFFLER, entered_from_paper_with_a_deck_waiting),
        (DELAYED, voided_within_the_delay),
        (POKER, folded_between_players),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_other_secret_cards_give_the_same_bytes(all_that_leaves, settings, play):
    assert all_that_leaves(settings, play, DECK[::-1]) == all_that_leaves(settings, play, DECK[7:] + DECK[:7])


def test_cards_that_are_no_longer_secret_do_change_the_bytes(all_that_leaves):
    play = voided_within_the_delay
    assert all_that_leaves(TABLES, play, DECK) != all_that_leaves(TABLES, play, DECK[::-1])


def test_a_correction_made_during_a_deal_is_released_outside_the_tree_and_later_in_it(tmp_path):
    casino = Casino(tmp_path)
    corrected_during_a_deal(casino, DECK)
    early = casino.export("early.zip")
    listed = json.loads(members_of(early)["manifest.json"])["unchained"]
    unchained = [entry.type for entry in entries_of(early) if str(entry.id) in listed]
    assert unchained == ["adjustment_made", "round_corrected", "dispute_noted"]
    casino.rule("void", reason="a card twice")
    late = casino.export("late.zip")
    assert not json.loads(members_of(late)["manifest.json"])["unchained"]
    assert casino.verify(late, "--checkpoint", early).exit_code == 0


def test_a_round_is_exported_once_its_delay_has_passed(tmp_path, clock):
    casino = Casino(tmp_path, DELAYED)
    casino.play()
    clock[0] += 20 * 60_000
    casino.play()
    clock[0] += 10 * 60_000
    result = casino.cli("export")
    assert {row["round"] for row in rows_of(result.stdout)} == {"1"}
    assert "left out until the delay" in result.stderr
    assert "within the delay" in casino.cli("export", "--as-of", casino.ledger.last_id()).stderr
    clock[0] += 20 * 60_000
    assert {row["round"] for row in rows_of(casino.cli("export").stdout)} == {"1", "2"}
    assert casino.cli("export", "--as-of", rows_of(result.stdout)[0]["as_of"]).stdout == result.stdout


HOUR, YEARS = 60, 60 * 24 * 3650


@pytest.mark.parametrize(
    ("errors", "noticed"),
    [
        ([0, 0, -HOUR, 0], False),
        ([0, 0, -HOUR, -HOUR], False),
        ([0, 0, -HOUR, 0], True),
        ([0, 0, -YEARS, 0], False),
        ([0, 0, YEARS, 0], True),
        ([0, YEARS, 0, 0], False),
        ([0, 0, YEARS, YEARS], True),
    ],
)
def test_a_wrong_clock_neither_shortens_the_delay_nor_holds_rounds_for_good(tmp_path, clock, errors, noticed):
    """`errors` is how many minutes the clock is out for each of three rounds, and afterwards."""
    casino, error = Casino(tmp_path, DELAYED), 0

    def set_clock(minute, new_error):
        nonlocal error
        clock[0] = START_MS + (minute + new_error) * 60_000
        if noticed and new_error != error:
            record_step(
                casino.ledger, START_MS + (minute + error) * 60_000, clock[0], Calendar(casino.config.day_start)
            )
        error = new_error

    def released():
        exported = {int(row["round"]) for row in rows_of(casino.cli("export").stdout)}
        rounds = closed_rounds(casino.ledger)
        assert exported == {
            each.number for each in rounds if not is_within_delay(casino.ledger, casino.config.card_delay, each)
        }
        return exported

    for minute, out_by in zip((0, 100, 105), errors, strict=False):
        set_clock(minute, out_by)
        casino.play()
    set_clock(110, errors[-1])
    assert released() == {1}
    set_clock(200, errors[-1])
    assert released() == {1, 2, 3}


def test_during_the_delay_a_new_trial_is_reported_and_what_is_lacking_is_named(tmp_path, clock):
    casino = Casino(tmp_path, DELAYED)
    casino.play()
    clock[0] += 60 * 60_000
    casino.play()
    casino.rule("correct", target_round=1, reason="CCTV", seats=[{"seat": 1, "ante": 2000}])
    terms = {"name": "Spring", "proprietor": "P", "licence": "L", "first_day": "2027-01-01", "last_day": "2027-01-31"}
    add_trial(casino.ledger, casino.config, terms)
    report = casino.cli("report", "--json", "--trial", "spring")
    assert json.loads(report.stdout)["rounds"] == 1
    for said in (report.stderr, casino.cli("export", "--trial", "spring").stderr):
        assert "with 1 round of this selection" in said and "without that correction: T1 round 1." in said
    assert (
        "before the trial 'Spring' was added" in casino.cli("export", "--format", "bundle", "--trial", "spring").stderr
    )


def test_a_round_that_waits_for_its_deck_to_be_dealt_is_named(tmp_path):
    voided_with_its_deck_undealt(casino := Casino(tmp_path, SHUFFLER), DECK)
    assert "in the shuffler is dealt: T1 round" in casino.cli("export").stderr
