"""What every game promises. Each game that ships is held to it, and so is each game file under `tests/games/`."""

import json
from collections import Counter
from contextlib import suppress
from pathlib import Path
from random import Random
from typing import get_args

import pytest
from msgspec.structs import replace
from pydantic import ValidationError

from service.config.games import GAMES, game_named
from service.games.alerts import AlertRaised
from service.games.banked import CAP
from service.games.cards import DECK, UNKNOWN
from service.games.game import Refusal
from service.games.observations import CardRead, DeckReady, FaceRead, Fault, FaultCode, Sources, Tick
from service.games.shapes import Record, SeatRecord, SeatView, View, is_for_money
from service.ledger.stored_events import from_stored, to_stored
from tests.support.random_player import DECK_COMMANDS, Player, Tap, after, events_of, found, random_rules

SHOE = Sources(shoe=True)
SEEDS, MOVES = range(16), 110
MOST_MOVES_TO_FINISH = 400


@pytest.fixture(
    scope="module",
    params=[*GAMES, *map(str, sorted(Path(__file__).parent.rglob("*.yaml")))],
    ids=lambda named: Path(named).stem,
)
def game(request):
    return game_named(request.param)


def stored(value):
    return json.loads(json.dumps(value))


def cards_in(value):
    words = (word.strip(".,:") for _, each in found(stored(value)) if isinstance(each, str) for word in each.split())
    return {word for word in words if word in DECK}


class Table:
    """Drives a game as the service does, and keeps all that happened."""

    def __init__(self, game, sources=SHOE, rules=None, seed=0, **habits):
        self.game, self.sources, self.rules = game, sources, rules or game.rules()
        self.player = Player(game, sources, seed, **{"slips": 0} | habits)
        self.alerts, self.accepted, self.now_ms = [], Counter(), 0
        self.rounds, self.moments = [], []
        self._open(None)

    def _open(self, carried):
        self.carried, self.events = stored(carried), []
        self.state = self.game.begin(self.rules, self.sources, self.carried, self.game.rules_version)

    def replay(self, carried, events):
        return after(
            self.game,
            self.game.begin(self.rules, self.sources, carried, self.game.rules_version),
            [*map(from_stored, events)],
        )

    def make(self, move):
        events, before = events_of(self.game, self.state, move, self.now_ms), self.state
        self.alerts += [event for event in events if event.type == AlertRaised.type]
        self.events += [to_stored(event) for event in events if event.type != AlertRaised.type]
        self.state = after(self.game, self.state, events)
        self.accepted[getattr(move, "kind", None)] += 1
        if record := self.game.record(self.state):
            self.rounds.append((record, self.carried, self.events, before, move))
            self._open(self.game.carry(self.state))
        return self

    def tap(self, kind, /, **fields):
        return self.make(Tap(kind, fields, supervised=True))

    def pull(self, *cards):
        for card in cards:
            self.make(CardRead(card))
        return self

    def step(self):
        """The refusal, if there was one."""
        self.now_ms += 4000
        try:
            self.make(self.player.move(self.state))
        except Refusal as refusal:
            return refusal.code, refusal.message
        except ValidationError:
            return "invalid"
        return None

    def play_until(self, reached):
        for _ in range(5 * MOST_MOVES_TO_FINISH):
            if reached(self):
                return self
            self.step()
        pytest.fail("Play never got there.")

    def deal_begun(self):
        self.play_until(lambda _: self.game.awaits_first_card(self.state))
        self.alerts.clear()
        return self

    def face_up(self):
        """With every card of the round read, and nothing amiss."""
        self.play_until(
            lambda _: (
                self.game.cards_face_up(self.state)
                and self.view["cards_read"] == self.view["cards_due"]
                and not self.view["unverified"]
            )
        )
        self.alerts.clear()
        return self

    @property
    def view(self):
        return self.game.view(self.state)

    @property
    def noticed(self):
        """The hold, and the alerts."""
        return (self.view["hold"] or {}).get("code"), [alert.kind for alert in self.alerts]


def random_table(game, seed, **habits):
    random, sources = Random(seed), Sources(*(bool(seed >> bit & 1) for bit in range(4)))
    return Table(game, sources, random_rules(game, random), seed, **{"slips": random.choice((0.05, 0.35))} | habits)


@pytest.fixture(scope="module")
def played(game):
    """A table with each set of devices, after random play with slips and faults."""
    tables = [random_table(game, seed) for seed in SEEDS]
    for table in tables:
        for _ in range(MOVES):
            table.step()
            table.moments.append((table.state, table.carried, table.events[:]))
    return tables


def test_the_random_play_is_worth_the_name(game, played):
    rounds = [each for table in played for each in table.rounds]
    accepted = sum((table.accepted for table in played), Counter())
    assert sum(game.cards_face_up(before) for record, _, _, before, _ in rounds if record["status"] == "finished") > 5
    assert {record["status"] for record, *_ in rounds} == {"finished", "void"}
    assert game.commands.keys() >= DECK_COMMANDS and len(DECK_COMMANDS - accepted.keys()) <= 3


def test_replay_equals_the_live_state(game, played):
    for table in played:
        for state, carried, events in table.moments[::4]:
            assert table.replay(carried, events) == state
        for record, carried, events, *_ in table.rounds:
            unsealed = [event._replace(sealed=None) for event in events]
            assert stored(record) == record == game.record(table.replay(carried, unsealed))
            assert all(game.narrate(from_stored(event)) for event in unsealed)


def test_views_and_records_are_as_declared(game, played):
    for table in played:
        for state, *_ in table.moments[::4]:
            view = game.view(state)
            assert stored(view) == view and view.keys() >= View.__required_keys__
            assert all(seat.keys() >= SeatView.__required_keys__ for seat in view["seats"])
        for record, _, _, before, move in table.rounds:
            assert record.keys() >= Record.__required_keys__ and is_for_money(record) == game.for_money(before)
            assert all(seat.keys() >= SeatRecord.__required_keys__ for seat in record["seats"])
            assert record["status"] == "void" or move.kind in game.paying
            assert len(game.hands(game.conceal(record))) == len(game.hands(record)) >= len(record["seats"])


def test_money_is_conserved_and_is_what_the_screen_said(game, played):
    for table in played:
        pot = 0
        for record, _, _, before, _ in table.rounds:
            nets = {seat["seat"]: seat["net"] for seat in record["seats"]}
            left = record.get("carried_out", 0) - record.get("carried_in", 0)
            assert sum(nets.values()) + record["house_net"] + left == 0
            assert record.get("carried_in", 0) <= pot and (game.banked or record["house_net"] >= 0)
            assert all(seat["paid_net"] == seat["net"] >= -seat["staked"] for seat in record["seats"])
            shown = {seat["seat"]: seat["net"] for seat in game.view(before)["seats"] if seat["net"] is not None}
            assert nets == (shown if record["status"] == "finished" else dict.fromkeys(nets, 0))
            pot = record.get("carried_out", 0)


def test_a_banked_games_lines_add_up_to_each_seats_stake_and_net(game, played):
    titled = {wager.name for wager in game.wager_titles} | {CAP}
    records = [record for table in played for record, *_ in table.rounds] if game.banked else []
    for record in records:
        lines = game.lines(record)
        assert {line.wager for line in lines} <= titled
        for seat in record["seats"]:
            own = [line for line in lines if line.seat == seat["seat"]]
            assert sum(line.stake for line in own) == seat["staked"]
            assert sum(line.net for line in own) == seat["net"]


def test_a_correction_that_changes_no_fact_changes_no_pay(game, played):
    for table in played:
        for record, *_ in table.rounds:
            if seats := [{"seat": seat["seat"], "paid": seat["net"]} for seat in record["seats"][:1]]:
                corrected = game.correct(table.rules, record, game.correction(reason="A second look.", seats=seats))
                assert [seat["net"] for seat in corrected["seats"]] == [seat["net"] for seat in record["seats"]]


def test_a_held_table_pays_nothing(game, played):
    held = [state for table in played for state, *_ in table.moments if game.view(state)["hold"]]
    assert len(held) > 10
    for state in held:
        assert all(game.check(state, kind, True) for kind in game.paying)
        assert {seat["net"] for seat in game.view(state)["seats"]} <= {None}


def test_no_table_is_left_without_a_way_out_that_is_not_a_void(game, played):
    for seed, table in enumerate(played):
        in_play = [moment for moment in table.moments if not game.is_idle(moment[0])]
        for state, *_ in [*[moment for moment in in_play if game.view(moment[0])["hold"]][::6], *in_play[-1:]]:
            rest = Table(game, table.sources, table.rules, seed, leave_out=("void", "undo"))
            rest.state = state
            for _ in range(MOST_MOVES_TO_FINISH):
                if rest.rounds or game.is_idle(rest.state):
                    break
                rest.step()
            else:
                pytest.fail(f"Stuck at {rest.view}")


def test_until_cards_are_face_up_rounds_with_other_cards_look_the_same(game):
    def outside(table, refusal):
        checks = [game.check(table.state, kind, supervised) for kind in game.commands for supervised in (False, True)]
        return (
            refusal,
            table.view,
            [check and (check.code, check.message) for check in checks],
            [event[0] for event in table.events],
            [replace(alert, after_round=None) for alert in table.alerts],
            [game.conceal(record) for record, *_ in table.rounds],
            game.deadline_ms(table.state),
        )

    for seed in SEEDS[1:]:
        one, other = random_table(game, seed), random_table(game, seed, faces=Random(seed).sample(DECK, len(DECK)))
        for _ in range(45):
            refusals = one.step(), other.step()
            assert game.cards_face_up(one.state) == game.cards_face_up(other.state)
            if game.cards_face_up(one.state):
                break
            assert outside(one, refusals[0]) == outside(other, refusals[1])


def test_cards_that_were_never_turned_over_stay_secret_to_the_end(game):
    table, secrets = Table(game, seed=1, leave_out=("undo",)), 0
    for record, carried, events, *_ in table.play_until(lambda _: len(table.rounds) == 24).rounds:
        if any(kind in ("table_held", "went_by_hand") for kind, *_ in events):  # its record may have other cards
            continue
        views = [game.view(table.replay(carried, events[:count])) for count in range(len(events))]
        typed = cards_in([data for kind, data, _ in events if kind != "card_read"])
        shown = cards_in(game.conceal(record))
        turned_up = {data["seat"] for kind, data, _ in events if kind == "turned_up"}
        face_up = cards_in([seat for seat in record["seats"] if seat["seat"] in turned_up])
        assert cards_in(views) <= shown | typed | face_up
        for line, seat in zip(game.hands(record)[-len(record["seats"]) :], record["seats"], strict=True):
            if seat["outcome"] in ("fold", "muck"):
                assert not ({card.card for card in line.cards} - typed) & shown
                secrets += 1
    assert secrets


def test_a_card_read_twice_is_noticed_and_can_be_struck_out(game):
    table = Table(game).deal_begun().pull("As", "As")
    assert table.noticed == ("duplicate_card", ["duplicate_card"]) and table.view["hold"]["position"] == 2
    assert game.check(table.state, "resume", False).code == "needs_supervisor"
    view = table.tap("repair", kind="read_twice").tap("resume").view
    assert (view["cards_read"], view["unverified"], view["hold"]) == (1, True, None)


@pytest.mark.parametrize("cards_since", [0, 1])
def test_a_duplicate_whose_face_comes_late_is_noticed(game, cards_since):
    table = Table(game).deal_begun().pull(*[UNKNOWN, "As"][:: 1 if cards_since else -1])
    assert table.make(FaceRead("As", cards_since)).noticed == ("duplicate_card", ["duplicate_card"])


def test_a_card_against_the_shufflers_order_is_noticed(game):
    table = Table(game, Sources(shoe=True, order=True)).deal_begun()
    assert table.pull(table.player.deck[1]).noticed == ("card_mismatch", ["card_mismatch"])


def test_a_shuffler_whose_deck_is_not_the_52_cards_is_noticed(game):
    table = Table(game, Sources(order=True)).make(DeckReady(("3c", *DECK[1:])))
    assert table.noticed == ("foreign_card", ["foreign_card"])


def test_a_card_out_of_turn_is_noticed(game):
    assert Table(game).pull("As", "Ks").noticed == (None, ["card_out_of_turn"])
    assert Table(game).face_up().pull("As").noticed == (None, ["card_out_of_turn"])


def test_a_missed_card_can_be_put_in_its_place(game):
    table = Table(game).deal_begun().pull("As", "Ks").tap("repair", kind="missed", position=2)
    assert (table.view["cards_read"], table.view["unverified"]) == (3, True)
    assert table.tap("void", reason="to see").rounds[-1][0]["deck"] == ["As", UNKNOWN, "Ks"]


def test_no_hand_is_shown_from_a_count_that_is_wrong(game, played):
    for table in played:
        for record, _, _, before, _ in table.rounds:
            view = game.view(before)
            if record["status"] == "finished" and view["by_shoe"] and any(seat.get("hand") for seat in view["seats"]):
                assert view["cards_read"] == view["cards_due"]


def test_a_deck_with_four_threes_for_its_aces_is_noticed_in_the_count(game):
    table = Table(game).tap("start_stub_count").pull(*DECK[:-4], *["3c"] * 4).tap("count_stub")
    assert table.noticed == ("duplicate_card", ["duplicate_card"])


@pytest.mark.parametrize("fault", [None, "short_deck", "long_deck", "duplicate_card"])
def test_a_stub_is_checked_against_the_cards_that_were_dealt(game, fault):
    table = Table(game).face_up()
    deck = table.player.deck
    stub = deck[table.view["cards_read"] :]
    faulty = {"short_deck": stub[1:], "long_deck": [*stub, UNKNOWN], "duplicate_card": [deck[0], *stub[1:]]}
    table.tap("start_stub_count").pull(*faulty.get(fault, stub)).tap("count_stub")
    assert table.noticed == (fault, [fault] if fault else [])


def test_a_count_of_the_stub_that_is_left_open_swallows_no_deal(game):
    table = Table(game).tap("start_stub_count").pull("As")
    assert table.tap("cancel_stub_count").view["out_of_turn"] == 1
    view = table.tap("start_stub_count").deal_begun().pull("As").view
    assert (view["stub_read"], view["cards_read"]) == (None, 1)


@pytest.mark.parametrize("code", get_args(FaultCode))
def test_every_fault_in_a_deal_holds_the_table(game, code):
    table = Table(game).deal_begun().pull("As").make(Fault(code, "A fault."))
    grave = code in ("jam", "foreign_card", "short_deck", "long_deck")
    assert table.noticed == (code, [code] * grave)
    assert bool(game.check(table.state, "resume", False)) == (grave or code == "restored")


def test_a_restore_holds_a_round_at_its_showdown_too_but_not_an_empty_table(game):
    restored = Fault("restored", "From a backup.")
    assert Table(game).face_up().make(restored).view["hold"]["needs_supervisor"]
    assert Table(game).make(restored).view["hold"] is None


def test_a_shoe_that_reads_no_first_card_is_noticed_but_not_because_the_clock_was_set(game):
    table = Table(game).deal_begun()
    table.now_ms += 3_600_000
    table.make(Tick(clock_was_set=True)).make(Tick())
    assert table.view["reminders"] == [] and game.deadline_ms(table.state) == table.now_ms + 20_000
    table.now_ms += 20_000
    assert [reminder["code"] for reminder in table.make(Tick()).view["reminders"]] == ["shoe_silent"]


@pytest.mark.parametrize("problem", ["exposed_card", "misdeal", "foreign_card", "jam"])
def test_what_the_dealer_reports_reaches_the_pit(game, problem):
    assert Table(game).deal_begun().tap("stop_play", problem=problem).noticed == (problem, [problem])


def test_a_burned_card_reaches_the_pit(game):
    assert Table(game).deal_begun().pull("As").tap("repair", kind="burned").noticed == (None, ["exposed_card"])


def test_cards_taken_into_a_deal_are_checked_too(game):
    table = Table(game).pull("As", "As")
    for _ in range(MOST_MOVES_TO_FINISH):
        with suppress(Refusal):
            assert table.tap("take_cards").noticed[0] == "duplicate_card"
            return
        table.step()
    pytest.fail("The cards could never be taken in.")


def test_cards_pulled_for_a_stub_count_that_is_given_up_raise_an_alert(game):
    assert Table(game).tap("start_stub_count").tap("cancel_stub_count").noticed == (None, [])
    assert Table(game).tap("start_stub_count").pull("As").tap("cancel_stub_count").noticed == (
        None,
        ["card_out_of_turn"],
    )
