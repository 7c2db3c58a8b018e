"""Who is found, under which name, and who is left alone."""

import re
from itertools import islice

import pytest
from msgspec.structs import replace

from service.games.alerts import AlertKind
from service.games.cards import DECK, UNKNOWN
from service.surveillance.detectors import dealer_hand
from service.surveillance.detectors.registry import ALARMS, KINDS
from service.surveillance.watcher import Watcher
from tests.support.house_games import GAME_A, GAME_B, POKER
from tools.benchmarks import bettors
from tools.benchmarks.model_table import (
    ModelTable,
    a_straight,
    an_ace,
    leaving_ten,
    riffling,
    steering,
    voided,
)

MIXED = dict(enumerate(["expert", "sloppy", "random"] * 2 + ["expert"], 1))
CHEAT = {3: "sees_draw_card"}


def rounds(count, players=MIXED, **table):
    return list(islice(ModelTable(1, dict(players), **table).rounds(), count))


def found(played, kinds=ALARMS, **limits):
    findings = [finding for some in Watcher(kinds, **limits).feed(list(played)) for finding in some]
    assert not any(re.search(r"\b[2-9TJQKA][cdhs]\b", each.message + each.evidence) for each in findings)
    return findings


def accused(played, **options):
    return {(finding.kind, finding.player) for finding in found(played, **options)}


def with_hands(played, change):
    return played._replace(hands=tuple(map(change, played.hands)))


@pytest.mark.parametrize("seat", [1, 7])
@pytest.mark.parametrize(
    ("cheat", "kind", "hands", "all_discards"),
    [
        ("sees_draw_card", "knows_draw_card", 50, True),
        ("sees_draw_card", "knows_draw_card", 150, False),
        ("sees_draw_card_for_discard", "knows_draw_card", 80, True),
        ("sees_draw_card_half_the_time", "knows_draw_card", 200, True),
        ("sees_dealer_hand", "knows_dealer_hand", 50, True),
    ],
)
def test_a_cheat_is_found_in_time_and_nobody_else_is(cheat, kind, hands, all_discards, seat):
    assert accused(rounds(hands, MIXED | {seat: cheat}, all_discards=all_discards)) == {(kind, f"p{seat}")}


@pytest.mark.parametrize(
    ("game", "cheat", "kind", "hands"),
    [
        (POKER, "sees_dealer_card", "knows_dealer_card", 150),
        (GAME_A, "sees_dealer_card", "knows_dealer_card", 200),
        (POKER, "sees_dealer_hand", "knows_dealer_hand", 100),
        (GAME_B, "sees_draw_card", "knows_draw_card", 50),
    ],
)
def test_the_detectors_follow_any_games_file(game, cheat, kind, hands):
    suspects = accused(rounds(hands, MIXED | {4: cheat}, game=game))
    assert (kind, "p4") in suspects and {player for _, player in suspects} == {"p4"}


@pytest.mark.parametrize(("bettor", "hands"), [("raises_on_ten_or_better", 50), ("raises_on_aces", 200)])
def test_an_ante_that_follows_the_first_card_is_found_among_honest_systems(bettor, hands):
    played = rounds(hands, bettors=dict(enumerate([*bettors.HONEST, bettor], 1)))
    assert accused(played) == {("knows_first_card", "p6")}


def test_cards_sorted_on_a_sheet_accuse_no_player():
    def tidy(cards):
        return tuple(sorted(cards, key=DECK.index, reverse=True))

    played = rounds(600, game=POKER, bettors=dict(enumerate(bettors.HONEST, 1)))
    played = [with_hands(each, lambda hand: replace(hand, cards=tidy(hand.cards))) for each in played]
    assert accused(each._replace(dealer_cards=tidy(each.dealer_cards)) for each in played) == {("weak_shuffle", None)}


def test_rounds_give_the_same_findings_one_by_one_as_together_when_games_are_mixed():
    tables = (
        rounds(40, MIXED | CHEAT, all_discards=False),
        rounds(40, game=POKER, bettors={2: "raises_on_ten_or_better"}),
    )
    played = [each._replace(table=f"T{n}") for pair in zip(*tables, strict=True) for n, each in enumerate(pair)]
    watcher = Watcher()
    alone = [finding[:5] for each in played for finding in watcher.feed([each])[0]]
    assert alone == [finding[:5] for finding in found(played, KINDS)] != []


def test_tables_that_differ_only_in_their_cap_are_judged_together(monkeypatch):
    """Each game's arrays are slow to make, and only a few games' are kept."""
    games = []
    real_bets = dealer_hand.bets

    def counted_bets(analysis, hands):
        games.append(analysis)
        return real_bets(analysis, hands)

    monkeypatch.setattr(dealer_hand, "bets", counted_bets)
    found(each._replace(table=f"T{each.number}", cap=100_000 * each.number) for each in rounds(20))
    assert len(games) == 1


def test_joined_pseudonyms_are_followed_as_one_person():
    played = [
        with_hands(each, lambda hand, n=each.number: replace(hand, player=f"p{n // 5}")) for each in rounds(50, CHEAT)
    ]
    assert not accused(played)
    assert accused(played, person_of=lambda _venue, _player: "p0")


def test_a_long_honest_past_hides_no_cheat():
    findings = found(rounds(1000, {3: "expert"}) + [each._replace(number=0) for each in rounds(50, CHEAT)])
    assert {(finding.kind, finding.round) for finding in findings} == {("knows_draw_card", 0)}
    hits, hands = re.search(r"in (\d+) of (\d+) ", findings[0].evidence).groups()
    assert int(hands) - 2 <= int(hits) <= int(hands) <= 50


@pytest.mark.parametrize(
    ("table", "within"),
    [
        ({"shuffle": leaving_ten(0)}, 10),
        ({"shuffle": leaving_ten(42)}, 10),
        ({"shuffle": leaving_ten(moved=True)}, 10),
        ({"shuffle": leaving_ten(0), "decks": 2}, 10),
        ({"shuffle": lambda deck, rng: leaving_ten(21)(deck, rng)[::-1], "deck_read": True}, 10),
        ({"shuffle": riffling(3)}, 20),
        ({"shuffle": steering(an_ace, 1)}, 100),
    ],
)
def test_a_weak_shuffle_is_found(table, within):
    assert ("weak_shuffle", None) in accused(rounds(within, **table))


def test_a_row_copied_on_a_sheet_is_no_weak_shuffle_but_a_lone_hand_that_keeps_coming_is():
    played = rounds(20, {1: "expert"})
    assert not accused(played[:10] + played[9:])
    assert accused(rounds(10, {1: "expert"}, shuffle=leaving_ten(0))) == {("weak_shuffle", None)}


def test_cards_typed_in_order_of_rank_are_no_weak_shuffle():
    tidy = [each._replace(dealer_cards=tuple(sorted(each.dealer_cards, key=DECK.index))) for each in rounds(150)]
    assert accused(tidy) == {("weak_shuffle", None)}
    assert not accused(each._replace(source="typed") for each in tidy)


def test_a_stacked_deck_shows_in_the_winnings():
    assert ("improbable_win", "p1") in accused(rounds(30, shuffle=steering(a_straight, 1)))


def test_draw_cards_that_are_recorded_only_when_they_help_accuse_nobody():
    def unless_it_pairs(hand):
        pairs = hand.drawn and hand.drawn[0] in [card[0] for card in hand.cards if card != hand.discard]
        return hand if pairs or not hand.drawn else replace(hand, drawn=UNKNOWN)

    played = [with_hands(each, unless_it_pairs)._replace(source="typed") for each in rounds(1000, {1: "random"})]
    assert not accused(played)


def test_a_dealer_who_enters_the_best_discard_is_found():
    [first, *_] = found(rounds(400, {4: "expert"}, all_discards=False, lies_for=4))
    assert (first.kind, first.player) == ("dealer_favours_player", "p4")
    assert "dana" in first.message


def test_voids_are_suspect_only_when_they_follow_the_cards():
    played = rounds(150, {2: "expert", 4: "expert"})
    assert not accused(voided(each) if each.number % 2 else each for each in played)
    rescued = [voided(each) if each.hands[1].settlement.outcome == "lose" else each for each in played]
    assert ("dealer_favours_player", "p4") in accused(rescued)


@pytest.mark.parametrize(("gains", "is_found"), [((500, 500), True), ((500, -500), False), ((0, 0), False)])
def test_corrections_are_suspect_only_when_they_go_one_way(gains, is_found):
    watcher, findings = Watcher(), []
    for played in rounds(40, {4: "expert"}):
        findings += watcher.feed([played])[0] + watcher.feed_correction(played, {4: gains[played.number % 2]})
    assert {finding.kind for finding in findings} == ({"dealer_favours_player"} if is_found else set())


def test_a_watch_is_suggested_first_and_only_where_discards_are_missing():
    kinds = [finding.kind for finding in found(rounds(100, CHEAT, all_discards=False), KINDS)]
    assert kinds[:2] == [AlertKind.WORTH_WATCHING, "knows_draw_card"]
    assert AlertKind.WORTH_WATCHING not in [finding.kind for finding in found(rounds(100, CHEAT), KINDS)]


def test_a_pseudonym_is_followed_from_table_to_table_and_a_bare_seat_is_not():
    played = rounds(60, CHEAT)
    nameless = [with_hands(each, lambda hand: replace(hand, player="")) for each in played]
    assert accused(each._replace(table=f"T{each.number}") for each in played) == {("knows_draw_card", "p3")}
    assert not accused(each._replace(table=f"T{each.number}") for each in nameless)
    assert {(finding.player, finding.seat) for finding in found(nameless)} == {(None, 3)}


@pytest.mark.parametrize("field", ["mode", "venue"])
def test_modes_and_venues_never_add_up(field):
    assert not accused(each._replace(**{field: str(each.number // 5)}) for each in rounds(60, CHEAT))


def test_one_player_on_many_seats_does_not_count_the_dealers_hand_many_times():
    played = rounds(12, dict.fromkeys(range(1, 8), "sees_dealer_hand"))
    assert not accused(with_hands(each, lambda hand: replace(hand, player="p")) for each in played)


def test_the_player_seen_longest_ago_is_forgotten():
    played = rounds(50, MIXED | CHEAT)
    for most, is_found in ((7, True), (6, False)):
        watcher = Watcher(ALARMS, most_players=most)
        assert any(any(watcher.feed(played[start : start + 5])) for start in range(0, 50, 5)) == is_found


def test_rounds_with_missing_or_repeated_cards_are_taken_in_their_stride():
    [played] = rounds(1)
    blank = with_hands(played, lambda hand: replace(hand, cards=(), decision=None, drawn=None, discard=None))
    odd = [
        played._replace(hands=()),
        played._replace(dealer_cards=()),
        played._replace(dealer_cards=played.hands[0].cards + played.dealer_cards[:1]),
        played._replace(deck=DECK + DECK),
        played._replace(deck=(UNKNOWN,) * 32),
        with_hands(played, lambda hand: replace(hand, stakes=(0, 0))),
        voided(blank),
        voided(with_hands(played, lambda hand: replace(hand, decision=None))),
    ]
    assert not any(accused([each]) for each in odd)


def test_a_deck_left_unused_by_a_void_round_may_be_dealt_in_the_next():
    assert not accused(twice for each in rounds(5, deck_read=True) for twice in (voided(each), each))
