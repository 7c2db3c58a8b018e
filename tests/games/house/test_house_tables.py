"""What a game's file decides at the table, and what the ledger keeps of the file."""

import json
from contextlib import suppress

import pytest
from pydantic import ValidationError

from service.basics.errors import BadInput
from service.config.game_file import load_game
from service.config.settings import load_config
from service.games.house.definition import definition_from
from service.games.house.game import house_game
from service.games.observations import Sources
from service.ledger.older_shapes import upgraded_rules
from tests.games.house.felt import GAME, SHOE, Table, dealt, revealed
from tests.support.evidence import Casino, run
from tests.support.house_games import FILES, GAME_A, POKER, edited


def showdown(game, hand, dealer, decision=None, cap=None, **sides):
    table = Table(SHOE, house_game(game), cap=cap)
    table.send("wager", seat=1, ante=1000, **sides)
    table.pull(f"{hand} {dealer}")
    if decision:
        table.send("decide", seat=1, decision=decision)
    table.send("reveal")
    return table


def bets(table):
    return [(bet["label"], bet["action"], bet["amount"]) for bet in table.seat(1)["bets"]]


def test_a_dealer_who_does_not_qualify_still_pays_the_ante_its_bonus_and_pair_plus():
    table = showdown(POKER, "2h 3d 4c", "Jh 9d 5c", pair_plus=500)
    assert (table.view["dealer"]["qualifies"], table.seat(1)["pair_plus_hand"]) == (False, "Straight")
    assert bets(table) == [
        ("Ante", "pay", 1000),
        ("Play", "push", 1000),
        ("Ante Bonus", "pay", 1000),
        ("Pair Plus", "pay", 3000),
    ]
    seat = table.finish()["seats"][0]
    assert [seat[f"{name}_net"] for name in ("ante", "play", "ante_bonus", "pair_plus")] == [1000, 0, 1000, 3000]


@pytest.mark.parametrize(("dealer", "asked"), [("Kh Qd ??", False), ("Jh 9d ??", True)])
def test_an_unread_dealers_card_is_asked_for_if_it_could_decide_whether_the_dealer_qualifies(dealer, asked):
    assert bool(showdown(POKER, "As Ks Qs", dealer).view["dealer"]["question"]) == asked


def test_an_extra_card_holds_a_game_with_no_draw():
    assert showdown(POKER, "2h 3d 4c", "Jh 9d 5c 6s").hold == "draw_count"


def test_a_wager_equal_to_the_ante_follows_it():
    table = Table(SHOE, house_game(GAME_A))
    assert table.send("wager", seat=1, ante=1000)["seats"][0]["blind"] == 1000
    assert table.send("wager", seat=1, ante=2000, blind=2000)["staked"] == 4000
    with pytest.raises(ValidationError, match="Blind must equal the Ante"):
        table.send("wager", seat=1, ante=1000, blind=500)


def test_a_bet_that_the_hand_did_not_allow_is_cut_at_the_showdown_and_the_rest_goes_back():
    table = showdown(GAME_A, "Ah 9d 4c", "Qh 9s 5c", "raise_3")
    assert bets(table)[2:] == [("Raise", "pay", 1000), ("More than the hand allows", "push", 2000)]
    seat = table.finish()["seats"][0]
    assert (seat["decision"], seat["standing"], seat["staked"], seat["net"]) == ("raise_3", "raise", 3000, 2000)
    assert showdown(GAME_A, "9h 9d 4c", "Qh 9s 5c", "raise_3").seat(1)["net"] == 4000


def test_a_hand_that_allowed_no_such_bet_is_folded_and_its_round_can_still_be_corrected(tmp_path):
    game = load_game(edited(tmp_path, "game_b", ("swap: true}", "swap: true, needs: pair}")))
    table = showdown(game, "Ah 9d 4c", "Qh 9s 5c Ad", "draw")
    record = table.finish()
    assert [record["seats"][0][key] for key in ("outcome", "standing", "staked")] == ["fold", "fold", 1000]
    correction = table.game.correction(reason="It was a larger Ante.", seats=[{"seat": 1, "ante": 2000}])
    assert table.game.correct(table.rules, record, correction)["house_net"] == 2000


def test_the_cap_is_on_a_seats_whole_win_and_shows_only_where_it_applied():
    capped, under = (showdown(POKER, "As Ks Qs", "Qh 9s 5c", cap=cap, pair_plus=500) for cap in (10_000, 27_000))
    assert [(table.seat(1)["net"], table.seat(1)["withheld"]) for table in (capped, under)] == [
        (10_000, 17_000),
        (27_000, 0),
    ]
    record = capped.finish()
    assert (record["house_net"], record["seats"][0]["withheld"]) == (-10_000, 17_000)
    assert "withheld by the cap" in capped.game.hands(record)[1].text
    assert "withheld" not in under.finish()["seats"][0]


def test_a_correction_is_capped_too_and_a_void_forgets_the_cap():
    table = showdown(POKER, "2s 5d 9c", "Qh 9s 5c", cap=10_000, pair_plus=500)

    def corrected(record, **fields):
        return table.game.correct(table.rules, record, table.game.correction(reason="CCTV", **fields))

    royal = corrected(table.finish(), seats=[{"seat": 1, "cards": ["As", "Ks", "Qs"]}])
    assert royal["corrections"][0]["seats"][0]["repaid"] == 10_000 + 2500
    assert corrected(royal, void=True)["seats"][0].keys() == table.records[0]["seats"][0].keys()


def test_three_card_draw_keeps_its_labels_and_its_stored_rules():
    table = revealed(dealt(first3=500))
    assert [label for label, *_ in bets(table)] == ["Ante", "In To Win", "In To Win bonus", "First 3"]
    today = GAME.rules().model_dump(mode="json")
    as_first_stored = {key: value for key, value in today.items() if key != "definition"}
    assert list(as_first_stored) == [
        *("limits", "deal", "ask_discard", "paytables", "paytables_favour_player", "count_stub_every")
    ]
    assert upgraded_rules(as_first_stored) == today  # or every venue's upgrade would look like a change of game


def test_without_a_shoe_every_decision_is_entered():
    table = Table(Sources(), house_game(POKER))
    table.send("wager", seat=1, ante=1000)
    assert table.send("close_bets")["default_decision"] is None and table.refused("reveal") == "undecided"


OWN_GAME = "tables: [{id: T1, game: game.yaml, cap: 500, devices: [{driver: beetek, port: a}]}]"


def play(casino, **sides):
    casino.send("wager", seat=1, ante=1000, **sides)
    casino.pull("9h 9d 4c Qh 9s 5c")
    casino.send("reveal")
    casino.send("finish")
    return casino.tables["T1"].shown.for_role("dealer")


def test_editing_or_losing_a_games_file_changes_no_past_round(tmp_path):
    path = edited(tmp_path, "three_card_poker")
    first = Casino(tmp_path, OWN_GAME)
    assert play(first, pair_plus=500)["last_round"]["house_net"] == -2500
    export = ("export", "--format", "jsonl", f"--as-of={first.ledger.last_id()}")
    before = first.cli(*export).stdout
    edited(tmp_path, "three_card_poker", ("  pair_plus:", "  side:"), ("pair: 1", "pair: 2"))
    second = Casino(tmp_path, OWN_GAME)
    assert second.tables["T1"].shown.for_role("dealer")["last_wagers"] == []
    assert play(second, side=500)["last_round"]["house_net"] == -3000
    path.unlink()
    assert second.cli(*export).stdout == before and '"net":2500' in before
    for result in (second.cli("verify"), second.verify(second.export("bundle.zip"))):
        assert result.exit_code == 0, result.output
    refused = second.cli("config", "check")
    assert refused.exit_code == 2 and "line 1: tables[0].game: game.yaml is neither" in refused.stderr


def test_a_round_in_play_is_finished_by_the_file_that_it_began_with(tmp_path):
    edited(tmp_path, "three_card_poker")
    Casino(tmp_path, OWN_GAME).send("wager", seat=1, ante=1000, pair_plus=500)
    edited(tmp_path, "three_card_poker", ("pair: 1", "pair: 2"))
    assert play(Casino(tmp_path, OWN_GAME), pair_plus=500)["last_round"]["house_net"] == -2500


def checked(folder, keys):
    (path := folder / "config.yaml").write_text(f"tables:\n  - {{id: T1, {keys}}}")
    return run("config", "check", "--config", path)


def test_a_game_that_favours_the_player_is_refused_unless_that_is_declared(tmp_path):
    refused = checked(tmp_path, f"game: {FILES['game_b']}")
    assert refused.exit_code == 2 and "favours the player by 58.41%" in refused.stderr
    assert checked(tmp_path, f"game: {FILES['game_b']}, paytables_favour_player: true").exit_code == 0


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ("game: three_card_poker, limits: {pairplus: [1, 5]}", "did you mean pair_plus?"),
        ("game: three_card_poker, paytables: {pair_plus: [1, 4]}", "paytables.pair_plus: takes 5 pays"),
        ("game: three_card_poker, cap: 0", "line 2: tables[0].cap"),
        ("game: three_card_poker, definition: {name: mine}", "tables[0].definition"),
        ("game: three_card_pokr", "choose from three_card_draw, three_card_poker, five_card_draw, or give"),
        ("game: game.yaml", "game.yaml, line 6: dealer.qualifies_with: must be a hand"),
    ],
)
def test_a_mistake_in_a_house_tables_settings_is_named(tmp_path, keys, said):
    edited(tmp_path, "three_card_poker", ("queen high", "queen hi"))
    refused = checked(tmp_path, keys)
    assert refused.exit_code == 2 and said in refused.stderr


def test_a_game_file_cannot_pass_for_five_card_draw(tmp_path):
    edited(tmp_path, "game_a", ("name: game_a", "name: five_card_draw"))
    (path := tmp_path / "config.yaml").write_text("tables: [{id: T1, game: game.yaml}]")
    with pytest.raises(BadInput, match="choose another `name`"):
        load_config(path).require_no_mistakes()


def test_no_wager_can_be_named_like_a_field_that_stands_beside_it():
    table = showdown(GAME_A, "Ah 9d 4c", "Qh 9s 5c", "raise_3", cap=100)
    beside = {*table.seat(1), *table.finish()["seats"][0], *dir(table.game.commands["change_wager"])}
    beside |= {"id", "type", "round", "supervisor", "preview", "reason", "paid", "written_off"}
    accepted = []
    for name in sorted(name for name in beside - {"ante", "blind", "raise"} if not name.startswith("_")):
        with suppress(ValidationError):
            definition_from(json.loads(json.dumps(POKER.to_json()).replace("pair_plus", name)))
            accepted.append(name)
    assert accepted == []


def test_a_raise_on_a_hand_with_an_unread_card_that_cannot_matter_is_paid_and_reported(tmp_path):
    casino = Casino(tmp_path, OWN_GAME.replace("game.yaml", str(FILES["game_a"])))
    casino.send("wager", seat=1, ante=1000)
    casino.pull("2h 2d ?? Qh Qs Qc")
    casino.send("decide", seat=1, decision="raise_3")
    casino.send("reveal")
    casino.send("finish")
    assert casino.tables["T1"].shown.for_role("dealer")["last_round"]["house_net"] == 5000
    assert json.loads(casino.cli("report", "--json").stdout)["hands"] == 1
