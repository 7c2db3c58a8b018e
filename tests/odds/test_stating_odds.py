"""The odds as people and programs get them: best play in words, a table's check, and `pitwatch edge`."""

import json
import re
from itertools import combinations
from pathlib import Path

import pytest
from click.testing import CliRunner

from service.basics.errors import BadInput
from service.cli import main
from service.config.game_file import file_text, load_game, read_game
from service.games.cards import DECK, RANKS
from service.games.house.paytables import with_paytables
from service.games.house.ranking import category, strength
from service.games.house.rules import rules_for
from service.odds.check import check_edges
from service.odds.pricing import odds_of
from service.odds.strategy import advice, strategy_card, suiting
from service.reports.games.editing import answer
from service.reports.games.rules_card import Offer, rules_card
from service.reports.text import as_whole_text
from tests.support.house_games import DRAW, FILES, GAME_A, GAME_B, GAMES, POKER, edited

FRACTIONAL = ("flush: 3", "flush: 7 to 2"), ("optional", "optional\n    limits: [1.50, 50]")


def edge(*arguments):
    return CliRunner().invoke(main, ["edge", *map(str, arguments)])


@pytest.mark.parametrize("game", [DRAW, with_paytables(DRAW, {"bonus": (3, 10, 100, 1000)})], ids=["usual", "rich"])
def test_following_the_strategy_card_is_best_play_for_every_hand(game):
    odds, card = odds_of(game), {}
    for rule in strategy_card(odds):
        card[rule.hands] = rule.usually
        for play, runs in rule.exceptions.items():
            for high, middle, top, bottom in (re.fullmatch(r"(.)-(.)-\(?(.)(?:\.\.(.)\))?", r).groups() for r in runs):
                for low in RANKS[RANKS.index(bottom or top) : RANKS.index(top) + 1]:
                    card[rule.hands, high + middle + low] = play
    for hand in combinations(DECK[::-1], 3):
        label = category(strength(hand)).label
        name = label if label in card else f"{label}, {suiting(hand)}"
        told = card.get((name, "".join(each[0] for each in hand)), card[name])
        choices = odds.choices(hand)
        plays = zip(odds.moves, choices.plays, strict=True)
        assert {play.value for move, play in plays if advice(game, hand, move) == told} == {choices.best().value}, hand


def test_best_play_is_a_ladder_where_strength_alone_decides():
    assert strategy_card(odds_of(POKER)) == [("Q-6-4 or better", "play", {}), ("Anything less", "fold", {})]
    assert strategy_card(odds_of(GAME_A))[0][:2] == ("Pair or better", "raise 3")


def test_a_game_that_favours_the_player_is_refused_unless_declared():
    assert check_edges("T1", rules_for(DRAW)()) == (
        "Table T1: house edge 1.042% on the main game, 2.208% on the First 3 Bonus"
    )
    generous = {"first3": (1, 4, 6, 30, 60, 100), "bonus": (2, 5, 10, 20)}
    with pytest.raises(BadInput, match=r"T1.*main game favours the player.*\n.*Bonus favours the player by 2.75%"):
        check_edges("T1", rules_for(DRAW)(paytables=generous))
    with pytest.raises(BadInput, match=r"favours the player by 58\.41%"):
        check_edges("T1", rules_for(GAME_B)())
    assert "(favours the player" in check_edges("T1", rules_for(GAME_B)(paytables_favour_player=True))
    assert "The cap can apply from 21.28 on each wager" in check_edges("T1", rules_for(POKER)(cap=100_000))


def test_rounding_up_must_not_hand_the_player_the_edge(tmp_path):
    def rules(wins):
        rounding = "dealer:", f"rounding: {{wins: {wins}, to: 5}}\ndealer:"
        return rules_for(load_game(edited(tmp_path, "three_card_poker", rounding, *FRACTIONAL)))()

    assert "4.796% on the Pair Plus" in check_edges("T1", rules("down"))
    with pytest.raises(BadInput, match="rounding may give the player the edge on the Pair Plus"):
        check_edges("T1", rules("up"))


def test_edge_prints_json_for_the_pays_given():
    figures = json.loads(edge("--json", "--first3", "1,3,6,30,50,200").stdout)
    assert list(figures) == ["main", "first3", "paytables", "best_play", "hands"]
    assert (figures["main"]["exact"], figures["first3"]["exact"]) == ("45735103/4389805875", "132/5525")
    assert figures["main"]["edge"] == pytest.approx(0.0104185, abs=1e-7)


def test_edge_takes_any_game_with_its_cap_and_leaks():
    options = "--game", "three_card_poker", "--pays", "pair_plus=1/4/6/30/40", "--cap", 1000, "--leaks"
    figures = json.loads(edge("--json", *options).stdout)
    assert (figures["main"]["exact"], figures["pair_plus"]["exact"]) == ("686689/20358520", "128/5525")
    assert figures["cap"]["applies_from"] == {"main": 14286, "pair_plus": 2413, "each": 2128}
    assert round(figures["leaks"]["dealer_card"]["edge"], 4) == -0.0348
    assert json.loads(edge("--json", "--game", FILES["game_a"]).stdout)["main"]["exact"] == "109549/7270900"


def test_the_readmes_game_prints_what_the_readme_shows(tmp_path):
    readme = (Path(__file__).parents[2] / "README.md").read_text()
    text, shown = re.search(r"```yaml\n(name: .*?)```\s*```console\n.*?\n(.*?)```", readme, re.DOTALL).groups()
    (tmp_path / "game.yaml").write_text(text)
    printed = edge("--game", tmp_path / "game.yaml").stdout
    assert "%" in shown and all(part in printed for part in shown.split("...\n"))


def test_edge_prints_a_sheet_that_fits_a_terminal():
    sheet = edge("--first3", "1,4,6,30,60,100", "--first3-on", "kept_cards", "--cap", "5000").stdout
    for figure in ("1.04185%", "THE PLAYER IS AHEAD by 2.75%", "1,584 / 1,916 / 18,600", "±1.53", "Can apply from"):
        assert figure in sheet
    assert max(map(len, sheet.splitlines())) <= 80


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        *((["--bonus", pays], "takes 4 pays, from straight up") for pays in ("1,5,10", "")),
        *((["--bonus", f"1,5,10,{pay}"], "each pay must be odds") for pay in ("x", "-20", "2.5", "9" * 20)),
        (["--game", "three_card_poker", "--first3", "1"], "is not a paytable of Three Card Poker"),
        (["--game", "five_card_draw"], "neither a game file nor a house game"),
        (["--cap", "0"], "above 0"),
    ],
)
def test_edge_refuses_what_it_cannot_use(arguments, said):
    result = edge(*arguments)
    assert result.exit_code == 2 and said in result.stderr


@pytest.mark.parametrize("kind", ["rules", "mathematics"])
def test_edge_prints_pdfs(kind):
    assert edge("--game", FILES["game_a"], "--pdf", kind).stdout_bytes.startswith(b"%PDF")


def test_the_rules_card_says_what_the_file_does():
    card = " ".join(as_whole_text(rules_card(Offer(GAME_A, 500_000, "GBP"))).split())
    for rule in (
        "Place the Ante, and the same amount on the Blind.",
        "Place the Raise bet: 3 Antes. Only with pair or better.",
        "The dealer qualifies with queen high or better.",
        "If the dealer does not qualify, it is returned.",
        "Mini Royal A-K-Q of one suit 100 to 1",
        "on all its wagers together, is £5,000.00.",
    ):
        assert rule in card


def test_the_rules_card_lists_three_side_wagers_with_a_comma():
    widest = load_game(str(Path(__file__).parents[1] / "browser/house/widest.yaml"))
    card = " ".join(as_whole_text(rules_card(Offer(widest))).split())
    assert "You may add the Colour Match, Three Of Them and Royal Progressive wagers." in card


def test_a_definition_can_be_written_as_a_file_again(tmp_path):
    rounding = "dealer:", "rounding: {wins: down, to: 0.50}\ndealer:"
    for game in (*GAMES.values(), load_game(edited(tmp_path, "three_card_poker", rounding, *FRACTIONAL))):
        assert read_game("written", file_text(game)) == game


@pytest.mark.parametrize("name", FILES)
def test_the_pieces_of_a_file_join_up_again_around_its_pays(name):
    text = FILES[name].read_text()
    pieces = answer({"want": "figures", "text": text, "cap": None, "currency": ""})["pieces"]
    assert "".join(piece["text"] for piece in pieces) == text
    pays = [piece["text"] for piece in pieces if "wager" in piece]
    assert len(pays) == sum(len(payout.paytable) or 1 for payout in GAMES[name].payouts)
    assert all(re.fullmatch(r"\d+( to 1)?", pay) for pay in pays)


def test_a_file_pasted_with_its_code_fence_is_refused_rather_than_cut_at_the_wrong_place():
    text = f"```yaml\n{next(iter(FILES.values())).read_text()}```\n"
    with pytest.raises(BadInput, match=r"line 1: .*remove the lines of backticks"):
        answer({"want": "figures", "text": text, "cap": None, "currency": ""})
