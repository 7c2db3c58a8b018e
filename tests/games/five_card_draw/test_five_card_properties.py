"""Random legal play: what must hold of every hand, and PokerKit's opinion of the betting."""

from contextlib import suppress

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from pokerkit import Automation, BettingStructure, Deck, Mode, Opening, StandardHighHand, State, Street

from service.games.cards import DECK
from service.games.game import Refusal
from service.games.observations import Fault, Tick
from tests.games.five_card_draw.poker_table import PokerTable

STACKS = st.lists(st.sampled_from([3, 10, 11, 25, 47, 60, 133, 400]), min_size=2, max_size=6)
SEEDS = st.randoms(use_true_random=True)
NO_SHRINKING = (Phase.reuse, Phase.generate)  # a smaller seed is no simpler a hand
USUAL = ("deal", "check", "call", "bet", "raise", "all_in", "draw", "show", "finish", "declare_open", "show_openers")
RARE = ("fold", "muck", "undo", "foul", "false_openers", "nobody_opens", "short_hand", "misdeal", "time_out", "void")


def fields_for(kind, view, deck, rng):
    turn, seat = view["turn"] or {}, rng.choice(view["seats"])["seat"]
    if kind in ("bet", "raise"):
        least, most = turn["raise_to"]
        return {"seat": turn["seat"], "to": rng.choice([least, rng.randrange(least, most + 1, 100)])}
    if kind == "draw":
        return {"seat": turn["seat"], "cards": rng.choice(turn["draws"])["cards"], "ace": "A" + rng.choice("cdhs")}
    if kind in ("check", "call", "all_in", "time_out"):
        return {"seat": turn["seat"]}
    return {
        "fold": {"seat": seat, "out_of_turn": True},
        "show": {"seat": seat, "cards": deck[seat * 5 - 5 : seat * 5]},
        "foul": {"seat": seat, "reason": "six cards"},
        "void": {"reason": "fire alarm"},
    }.get(kind, {"seat": seat} if kind in ("muck", "short_hand", "declare_open") else {})


def short_deck(rng):
    """Short of ranks, so that ties and low hands are common."""
    return rng.sample([card for card in DECK if card[0] in "A23457JK"], 30)


def random_hand(table, deck, rng, rare=RARE):
    """Yields after every step."""
    played = len(table.records)
    while len(table.records) == played:
        view, kinds = table.view, [kind for kind in USUAL + rare if table.may(kind, supervised=True)]
        weights = [20 if kind in USUAL else 0.2 if kind == "void" else 2 for kind in kinds]
        for kind in rng.choices(kinds, weights) if kinds else ():
            with suppress(Refusal):
                table.send(kind, supervised=True, **fields_for(kind, view, deck, rng))
        table.now_ms += rng.choice([1000] * 9 + [31_000])
        table.observe(rng.choice([Tick()] * 9 + [Fault("restart", "Out.")]))
        yield


def assert_nobody_won_more_than_they_matched(state, record):
    """A seat could match its own stake, and more only with chips that it still had."""
    seats = state.play.dealt
    dead_money = state.play.dead_money + sum(seat.forfeit for seat in seats)
    for result in record["seats"]:
        seat = state.play.seats[result["seat"]]
        covered = seat.in_pot + (seat.stack if any(other.out for other in seats) and seat.live else 0)
        assert result["won"] <= dead_money + sum(min(other.in_pot, covered) for other in seats)
        assert not (result["won"] and seat.out in ("fouled", "false_openers"))


@pytest.mark.parametrize("variant", ["club", "showdown", "jacks_or_better", "lowball"])
@settings(max_examples=20, phases=NO_SHRINKING)
@given(stacks=STACKS, rng=SEEDS, raked=st.booleans())
def test_chips_are_conserved_nobody_wins_more_than_they_matched_and_replay_is_live(variant, stacks, rng, raked):
    house = {"cash": True, "rake": {"percent": 7.5, "cap": 9}} if raked else {}
    table = PokerTable(stacks, variant=variant, limits={"ante": 10}, **house)
    while len(table.records) < 3 and table.may("deal"):
        states = [table.state]
        for _ in random_hand(table, short_deck(rng), rng):
            states.append(table.state)
            play, rake = table.state.play, sum(record["house_net"] for record in table.records)
            assert sum(seat.stack for seat in play.seats.values()) + play.pot + rake == sum(stacks) * 100
            assert all(seat.stack >= 0 and seat.stack % 100 == 0 for seat in play.seats.values())
            assert rng.random() < 0.8 or table.replayed() == table.state
        record = table.records[-1]
        nets = sum(seat["net"] for seat in record["seats"])
        assert nets + record["house_net"] + record["carried_out"] == record["carried_in"]
        assert_nobody_won_more_than_they_matched(states[-2], record)


def pokerkit_round(stacks, limit):
    street = Street(False, (False,) * 5, 0, False, Opening.POSITION, 20, 4 if limit else None)
    structure = BettingStructure.FIXED_LIMIT if limit else BettingStructure.NO_LIMIT
    automations = (Automation.ANTE_POSTING, Automation.BET_COLLECTION, Automation.HOLE_DEALING)
    hands = (StandardHighHand,)
    return State(
        automations,
        Deck.STANDARD,
        hands,
        (street,),
        structure,
        True,
        10,
        0,
        0,
        stacks,
        len(stacks),
        mode=Mode.TOURNAMENT,
    )


@pytest.mark.parametrize("limit", [False, True], ids=["no limit", "fixed limit"])
@settings(max_examples=100)
@given(stacks=STACKS, rng=SEEDS)
def test_turns_and_amounts_agree_with_pokerkit(limit, stacks, rng):
    """PokerKit takes a short all-in for a full bet when it opens the betting, and counts one towards the limit on
    raises. Once either has happened, a raise is made only where both allow it."""
    oracle, house_rule_applies = pokerkit_round(stacks, limit), False
    table = PokerTable(stacks, variant="lowball" if limit else "club", raise_matches_last=True).play("deal")
    while oracle.actor_index is not None:
        turn = table.view["turn"]
        assert (turn["seat"], turn["call"]) == (oracle.actor_index + 1, oracle.checking_or_calling_amount * 100)
        assert house_rule_applies or bool(turn["raise_to"]) == oracle.can_complete_bet_or_raise_to()
        if turn["raise_to"] and oracle.can_complete_bet_or_raise_to() and rng.random() < 0.5:
            least, most = (amount // 100 for amount in turn["raise_to"])
            assert least == oracle.min_completion_betting_or_raising_to_amount
            assert most == oracle.max_completion_betting_or_raising_to_amount
            to = rng.choice([least, most, rng.randint(least, most)])
            house_rule_applies |= to * 100 < turn["to_match"] + 20_00 and (limit or not turn["to_match"])
            oracle.complete_bet_or_raise_to(to)
            table.play(f"{'raise' if turn['to_match'] else 'bet'} {to}")
        elif turn["call"] and rng.random() < 0.3:
            oracle.fold()
            table.play("fold")
        else:
            oracle.check_or_call()
            table.play("call" if turn["call"] else "check")
    assert table.view["phase"] != "betting"
    if sum(oracle.statuses) > 1:
        assert table.stacks == oracle.stacks
