"""Rounds settled from what a supervisor writes down: one played on paper, or a correction to a finished one.

A correction leaves each seat's `net` as what was due, so that statistics see the game as it was dealt, and keeps what
the player really ended with in `paid_net`. It checks cards only against face-up ones: folded hands may still be secret.
"""

from typing import cast

from service.games.accounts import account_of, ends_with
from service.games.cards import UNKNOWN
from service.games.common_events import PaperRoundEntered
from service.games.custody.state import repeats
from service.games.game import Command, Context, Event, Json, Refusal
from service.games.house import commands
from service.games.house.definition import FOLD, Definition
from service.games.house.fitting import DealerHand, HandEvidence, PossibleHand, dealer_with, fits, judge, known
from service.games.house.record import from_source, result_fields, round_record, seat_record, totals
from service.games.house.rules import HouseRules
from service.games.house.settlement import settle_fold
from service.games.house.state import HAND, HouseRound
from service.games.shapes import Fields, Record

_PLAY_FIELDS = ("decision", "cards", "discard", "drawn", "final")
_NEEDED = {"cards": "its cards", "drawn": "its drawn card", "discard": "its discard"}
_UNSEEN = [UNKNOWN] * HAND


def _fitting(game: Definition, written: Json) -> list[PossibleHand]:
    dealt = tuple(written["cards"] or _UNSEEN)
    final = tuple(written["final"] or ())
    drawn = (written["drawn"] or UNKNOWN) if written["decision"] in game.swapping else None
    if drawn != UNKNOWN and drawn in dealt:
        return []
    return fits(HandEvidence(dealt, drawn, () if UNKNOWN in final else final, None, written["discard"]))


def _settle(rules: HouseRules, written: Json, dealer: DealerHand) -> Json:
    game = rules.game
    seat = written["seat"]
    decision = written["decision"]
    stakes = game.stakes(written)
    dealt = tuple(written["cards"] or _UNSEEN)
    drawn = written["drawn"]
    discard = written["discard"]
    if decision not in game.swapping and (drawn or discard):
        raise Refusal("no_draw", f"Seat {seat} did not draw, so it has no discard or drawn card.")
    if decision == FOLD:
        return seat_record(game, seat, stakes, decision, PossibleHand(dealt, None, None, ()), settle_fold(game, stakes))
    options = _fitting(game, written)
    if not options:
        raise Refusal("cards_disagree", f"Seat {seat}'s first three, discard, drawn card and final hand do not agree.")
    verdict = judge(game, stakes, decision, options, dealer, rules.cap)
    if verdict.settlement is None:
        needed = _NEEDED[verdict.question] if verdict.question else "the dealer's cards"
        raise Refusal("question_open", f"Seat {seat}'s pay depends on {needed}, which must be entered too.")
    result = seat_record(game, seat, stakes, decision, known(options), verdict.settlement, verdict.standing)
    return result | {"discard_asked": "for_pay" if result["discard"] else ""}


def _cards_of(seat: Json) -> tuple[str, ...]:
    return (*seat["cards"], *(seat["final"] or ()), seat["drawn"], seat["discard"])


def _require_one_deck(dealer: DealerHand, seats: list[Json]) -> None:
    hands = [dealer.cards, *(_cards_of(seat) for seat in seats)]
    cards = tuple(card for hand in hands for card in from_source("", hand))
    if twice := repeats(cards):
        raise Refusal("duplicate_card", f"In two hands: {' '.join(twice)}.")


def paper_record(rules: HouseRules, entered: PaperRoundEntered) -> Record:
    dealer = dealer_with(rules.game, tuple(entered.dealer_cards or [UNKNOWN] * rules.game.dealer.cards))
    seats = [_settle(rules, written, dealer) for written in sorted(entered.seats, key=lambda hand: hand["seat"])]
    _require_one_deck(dealer, seats)
    seats = [seat | {"sources": from_source("paper", _cards_of(seat))} for seat in seats]
    record = round_record(rules, "paper", dealer.cards, seats) | {
        "reason": entered.reason,
        "played_at_ms": entered.played_at_ms,
        "dealer_sources": from_source("paper", dealer.cards),
    }
    return cast(Record, record)


def enter_paper_round(state: HouseRound, command: commands.EnterPaperRound, context: Context) -> list[Event]:
    if command.played_at_ms > context.now_ms:
        raise Refusal("in_the_future", "The time at which the round was played is in the future.")
    for hand in command.seats:
        state.rules.enforce_limits(hand.seat, state.game.stakes(dict(hand)))
    entered = PaperRoundEntered(**command.model_dump(mode="json"))
    paper_record(state.rules, entered)  # refuses a round that cannot be settled
    return [entered]


def _rewritten(game: Definition, old: Json, given: Json) -> Json:
    """Lays the new facts over a seat's old ones, and drops whatever followed from a fact that has changed."""
    written = old | given
    drew = written["decision"] in game.swapping
    if not drew or "final" in given or ("cards" in given and old["discard"] not in given["cards"]):
        written["discard"] = given.get("discard")
    if not drew:
        written["drawn"] = given.get("drawn")
    # A refusal must not depend on a hand that was never turned over, so its cards are given afresh.
    brought_back = (old["decision"] == FOLD or old["outcome"] == "void") and written["decision"] in game.decision_named
    if "cards" not in given and (brought_back or ("final" in given and not drew)):
        written["cards"] = _UNSEEN
    if UNKNOWN not in (*written["cards"], written["drawn"]):
        written["final"] = given.get("final")
    if drew and "final" in given and not _fitting(game, written):  # any of the cards on record may be the wrong one
        written |= {"cards": given.get("cards"), "drawn": given.get("drawn")}
    return written


def _voided(game: Definition, seat: Json) -> Json:
    kept = {key: value for key, value in seat.items() if key not in ("withheld", "standing")}
    return kept | result_fields(game, game.stakes(seat), None, None)


def _empty_seat(game: Definition, number: int) -> Json:
    return seat_record(game, number, game.stakes({}), None, PossibleHand((UNKNOWN,) * HAND, None, None, ()), None)


def _corrected_seat(rules: HouseRules, old: Json | None, given: Json, dealer: DealerHand | None) -> Json:
    """Gives a seat's record as corrected. `dealer` is None in a void."""
    game = rules.game
    if old is None:
        if dealer is None or not (given.get("ante") and "decision" in given):
            raise Refusal("no_such_seat", f"Seat {given['seat']} was not in the round: give its Ante and decision.")
        old = _empty_seat(game, given["seat"])
    if given.get("ante") == 0:
        return _voided(game, old) | {"decision": None}
    if dealer is None or not given.get("decision", old["decision"]):
        return _voided(game, old) | game.by_name(game.stakes(old | given))
    new = _settle(rules, _rewritten(game, old, given), dealer)
    kept = {key: old[key] for key in ("paid_net", "answers_changed", "camera_overruled")}
    if new["discard"] == old["discard"]:
        kept["discard_asked"] = old["discard_asked"]
    sources = {card: old["sources"].get(card, "corrected") for card in from_source("", _cards_of(new))}
    return new | kept | {"sources": sources, "ruling": None if "decision" in given else old["ruling"]}


def _require_a_change(record: Fields, command: commands.Correct) -> None:
    was_void = record["status"] == "void"
    replayed = any(getattr(hand, field) for hand in command.seats for field in _PLAY_FIELDS)
    if (command.void or was_void) and (command.dealer_cards or replayed):
        raise Refusal("void", "A void round has no cards or decisions to correct.")
    if not (command.seats or command.dealer_cards or (command.void and not was_void)):
        raise Refusal("no_change", "Say what is to be corrected: a seat, the dealer's cards, or a void.")


def vet(state: HouseRound, record: Fields, command: Command) -> Command:
    assert isinstance(command, commands.Correct)
    before = {seat["seat"]: seat for seat in record["seats"]}
    for hand in command.seats:
        given = hand.model_dump(include={*state.game.wager_names}, exclude_none=True)
        if given and hand.ante != 0:
            written = before.get(hand.seat, {}) | given
            state.rules.enforce_limits(hand.seat, state.game.stakes(written))
    return command


def correct(rules: HouseRules, record: Fields, command: Command) -> Record:
    assert isinstance(command, commands.Correct)
    _require_a_change(record, command)
    void = command.void or record["status"] == "void"
    dealer = dealer_with(rules.game, command.dealer_cards or tuple(record["dealer_cards"]))
    before = {seat["seat"]: seat for seat in record["seats"]}
    named = {hand.seat: hand for hand in command.seats}
    taken_out = {each["seat"] for earlier in record["corrections"] for each in earlier["seats"]} - before.keys()
    seats = []
    accounts = []
    for number in sorted(before.keys() | named.keys()):
        hand = named.get(number) or commands.CorrectedHand.model_construct(seat=number)
        given = hand.model_dump(mode="json", exclude_none=True, exclude={"paid", "written_off"})
        old = before.get(number)
        if number in taken_out and given.keys() == {"seat"}:  # only its account is left to settle
            old = _empty_seat(rules.game, number)
            given["ante"] = 0
        seat = _corrected_seat(rules, old, given, None if void else dealer)
        was = before[number]["net"] if number in before else 0
        if number in named or seat["net"] != was:
            # An old write-off stands unless the seat is looked at again.
            accounts.append(account_of(hand, was=was, due=seat["net"], on_record=seat["paid_net"]))
            seat["paid_net"] = ends_with(accounts[-1])
        if given.get("ante") != 0 or seat["paid_net"]:  # a seat that is taken out stays, as void, for a write-off
            seats.append(seat)
    if before and not seats:
        raise Refusal("last_seat", "That would leave no seat: void the round instead.")
    _require_one_deck(dealer, [seat for seat in seats if seat["outcome"] not in ("fold", "void")])
    sources = {card: record["dealer_sources"].get(card, "corrected") for card in from_source("", dealer.cards)}
    corrected = {
        **record,
        **totals(seats),
        "status": "void" if void else "finished",
        "dealer_cards": list(dealer.cards),
        "dealer_sources": sources,
        "corrections": [*record["corrections"], {"reason": command.reason, "void": command.void, "seats": accounts}],
    }
    return cast(Record, corrected)
