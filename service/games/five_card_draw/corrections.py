"""Correcting a finished hand, from the cards that were really shown or from the nets that were due.

`vet` works out the nets, the rake and the pots, and they are stored with the correction. Earlier releases stored
some without pots, and those change the nets alone.
"""

from collections import Counter
from typing import cast

from msgspec.structs import replace

from service.games.accounts import account_of, ends_with
from service.games.custody.state import repeats
from service.games.five_card_draw.commands import CorrectHand, SeatDue
from service.games.five_card_draw.pots_by_nets import awards_for
from service.games.five_card_draw.ranking import arranged, hand_name, has_openers
from service.games.five_card_draw.rules import FiveCardRules
from service.games.five_card_draw.seating import require_whole_chips
from service.games.five_card_draw.settlement import settle, winning_opener
from service.games.five_card_draw.state import FiveCardState
from service.games.five_card_draw.view import award_json
from service.games.game import Command, Json, Refusal
from service.games.money import Money
from service.games.shapes import Fields, Record

Nets = dict[int, Money]


def _named(record: Fields, correction: CorrectHand) -> dict[int, SeatDue]:
    seats = {seat["seat"] for seat in record["seats"]}
    for number, count in Counter(due.seat for due in correction.seats).items():
        if number not in seats or count > 1:
            raise Refusal("no_such_seat", f"Seat {number} was not in this hand, or is named twice.")
    return {due.seat: due for due in correction.seats}


def _shares(pots: list[Json], how: str) -> Counter[int]:
    shares: Counter[int] = Counter()
    for pot in pots:
        for share in pot[how]:
            shares[share["seat"]] += share["amount"]
    return shares


def _by_the_cards(state: FiveCardState, record: Fields, named: dict[int, SeatDue]) -> tuple[Nets, list[Json]]:
    if record["status"] == "void":
        raise Refusal("void", "This hand was void, so its cards decide nothing. Give the net that each seat was due.")
    shown = {seat["seat"]: tuple(seat["shown"]) for seat in record["seats"] if seat["shown"]}
    for number, due in named.items():
        if due.net is not None:
            raise Refusal("cards_or_nets", "Give either the cards or the nets: the nets follow from the cards.")
        if due.cards and number not in shown:
            raise Refusal("not_shown", f"Seat {number} showed no hand. Give the net that each seat was due instead.")
        if due.cards:
            shown[number] = due.cards
    twice = repeats(tuple(card for hand in shown.values() for card in hand))
    if twice:
        raise Refusal("duplicate_card", f"Entered twice: {' '.join(twice)}.")
    play = state.play.with_seats(state.play.seats[number]._replace(shown=hand) for number, hand in shown.items())
    if not (state.custody.by_hand or winning_opener(state)):
        # Play never judged the opener, and a preview must not tell what it threw away.
        state = state._replace(custody=replace(state.custody, set_aside=True), status=None)
    elif play.opener in shown and has_openers(shown[play.opener]):
        play = play._replace(openers_shown=True)  # it is too late to ask for them
    settlement = settle(state._replace(play=play))
    if settlement is None or settlement.carried != record["carried_out"]:
        raise Refusal("question_open", "These cards do not settle the hand. Give the net that each seat was due.")
    return {seat.number: settlement.net(seat) for seat in play.dealt}, [award_json(each) for each in settlement.awards]


def _pots_for(state: FiveCardState, record: Fields, nets: Nets, rake: Money) -> list[Json]:
    """Gives the pots that fit these nets. Those on record stay if they do."""
    collected = _shares(record["pots"], "won") + _shares(record["pots"], "returned")
    unchanged = all(nets[each["seat"]] == collected[each["seat"]] - each["staked"] for each in record["seats"])
    played = settle(state) if record["status"] == "finished" else None
    if played is None or unchanged:
        return list(record["pots"])
    return [award_json(award) for award in awards_for(played, nets, rake, state.rules.smallest_chip)]


def _require_balance(rules: FiveCardRules, record: Fields, nets: Nets, rake: Money) -> None:
    if rake and record["status"] == "void":
        raise Refusal("unbalanced", "This hand was void, so it has no rake.")
    most = rules.rake.cap if rules.rake else 0
    if rake > most:
        raise Refusal("unbalanced", f"The rake of this hand is {rules.in_words(most)} at most.")
    over = sum(nets.values()) + rake + record["carried_out"] - record["carried_in"]
    if over:
        how = f"{rules.in_words(abs(over))} too {'much' if over > 0 else 'little'}"
        raise Refusal("unbalanced", f"What one seat gains another must lose: these nets come to {how}.")


def _was_in_whole_chips(rules: FiveCardRules, record: Fields) -> bool:
    """Whether all that went into the pot was whole chips. A stack from before `smallest_chip` was raised may not be."""
    amounts = [record["carried_in"], *(seat["staked"] for seat in record["seats"])]
    return not any(amount % rules.smallest_chip for amount in amounts)


def vet(state: FiveCardState, record: Fields, correction: Command) -> CorrectHand:
    assert isinstance(correction, CorrectHand)
    named = _named(record, correction)
    if any(due.cards for due in named.values()):
        nets, pots = _by_the_cards(state, record, named)
        rake = sum(pot["rake"] for pot in pots)
    else:
        nets = {seat["seat"]: seat["net"] for seat in record["seats"]}
        nets |= {number: due.net for number, due in named.items() if due.net is not None}
        rake = record["house_net"] if correction.rake is None else correction.rake
        pots = _pots_for(state, record, nets, rake)
    _require_balance(state.rules, record, nets, rake)
    seats = []
    for seat in record["seats"]:
        number = seat["seat"]
        had = state.play.seats[number].stack + state.play.seats[number].staked
        if -nets[number] > had:
            message = f"Seat {number} had {state.rules.in_words(had)} on the table, and cannot lose more."
            raise Refusal("outside_limits", message)
        if nets[number] != seat["net"] and _was_in_whole_chips(state.rules, record):
            require_whole_chips(state.rules, nets[number])  # or no chips could pay it
        if number in named or nets[number] != seat["net"]:
            seats.append(named.get(number, SeatDue(seat=number)).model_copy(update={"net": nets[number]}))
    return correction.model_copy(update={"seats": tuple(seats), "rake": rake, "pots": pots})


def _restated(rules: FiveCardRules, seat: Json, due: SeatDue | None, won: Counter[int]) -> Json:
    outcome = seat["outcome"]
    if seat["seat"] in won:
        outcome = "win"
    elif outcome == "win":
        outcome = "lose"
    restated = seat | {"outcome": outcome, "won": won[seat["seat"]]}
    if due and due.cards:
        return restated | {
            "shown": arranged(due.cards, rules.low),
            "shown_by": "typed",
            "hand": hand_name(due.cards, rules.low),
        }
    return restated


def correct(rules: FiveCardRules, record: Fields, correction: Command) -> Record:
    """Gives the corrected record. `net` is what was due and `paid_net` what the seat ended with; `stack` stays."""
    assert isinstance(correction, CorrectHand)
    named = _named(record, correction)
    seats = {seat["seat"]: seat for seat in record["seats"]}
    accounts = []
    for number, due in named.items():
        was = seats[number]["net"]
        account = account_of(due, was=was, due=was if due.net is None else due.net, on_record=seats[number]["paid_net"])
        seats[number] = seats[number] | {"net": account["due"], "paid_net": ends_with(account)}
        accounts.append(account)
    rake = record["house_net"] + sum(account["was"] - account["due"] for account in accounts)
    if not 0 <= rake <= (rules.rake.cap if rules.rake else 0):
        raise Refusal("unbalanced", "What one seat gains another must lose: these nets do not add up to the pot.")
    corrected = {
        **record,
        "house_net": rake,
        "seats": list(seats.values()),
        "corrections": [*record["corrections"], {"reason": correction.reason, "seats": accounts}],
    }
    if correction.pots is not None:
        won = _shares(correction.pots, "won")
        corrected["pots"] = correction.pots
        corrected["seats"] = [_restated(rules, seat, named.get(number), won) for number, seat in seats.items()]
    return cast(Record, corrected)
