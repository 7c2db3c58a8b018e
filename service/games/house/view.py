"""What every role may see, with all that a tablet needs so that it holds no rules.

Cards enter only through `_dealer_shown` and `_hand_shown`, which are reached only after the reveal, and only for hands
that are turned over. Choices are offered as cards, without their payouts.
"""

from functools import partial

from service.games.cards import UNKNOWN
from service.games.custody.state import Cards
from service.games.custody.view import deck_view
from service.games.game import Json
from service.games.house.checks import can_undo
from service.games.house.deal import deal_names
from service.games.house.definition import FOLD
from service.games.house.fitting import PossibleHand, Verdict, known
from service.games.house.layout import label_of, layout_of
from service.games.house.narration import narrate
from service.games.house.ranking import Category, best_three, category, strength
from service.games.house.settlement import Settlement, staked
from service.games.house.showdown import TableShowdown, must_turn_discard, showdown
from service.games.house.spots import wager_checks
from service.games.house.state import HouseRound, deal_progress
from service.games.house.wagers import Wager
from service.games.money import Money
from service.games.observations import Place
from service.games.shapes import SeatView, View, with_own

_HIDDEN_DEALER = dict.fromkeys(("cards", "question", "best", "hand", "qualifies", "confirm", "camera"))
_HIDDEN_SEAT = dict.fromkeys(
    (
        *("cards", "drawn", "discard", "final", "hand"),
        *("question", "prompt", "choices", "any_card", "confirm", "camera"),
        *("outcome", "bets", "standing", "withheld", "owed"),
    )
)
_MISDEAL_ADVICE = "Call the supervisor, who can rule on a hand, repair the readings or void the round."
_PROMPTS = {
    "cards": "Which three cards are face up?",
    "drawn": "Which card lies crosswise?",
    "discard": "Which card is gone?",
}


def phase(state: HouseRound) -> str:
    if state.custody.hold:
        return "held"
    if state.revealed:
        return "showdown"
    if not state.closed:
        return "betting"
    return "dealing" if state.custody.by_shoe and state.custody.in_play < state.deal_size else "deciding"


def _hand_name(hands: list[Cards]) -> str | None:
    names = {None if UNKNOWN in hand else category(strength(hand)).label for hand in hands}
    return names.pop() if len(names) == 1 else None


def _to_confirm(state: HouseRound, place: Place, hands: list[Cards]) -> list[list[str]]:
    """Gives the whole hands that would each answer `cards` in one tap."""
    if all(UNKNOWN not in hand for hand in hands):
        return [list(hand) for hand in hands]
    answers = state.answers
    offers = (() if place in answers.overruled else answers.seen.get(place, ()), answers.earlier.get(place, ()))
    return list({frozenset(hand): list(hand) for hand in offers if len(hand) == len(hands[0])}.values())


def _camera(state: HouseRound, place: Place) -> list[str] | None:
    return list(state.answers.overruled.get(place) or state.answers.seen.get(place, ())) or None


def _dealer_shown(state: HouseRound, table: TableShowdown) -> Json:
    cards = table.dealer.cards
    best = () if UNKNOWN in cards else best_three(cards)
    asked = table.dealer_asked and not state.custody.hold
    return {
        "cards": list(cards),
        "question": "cards" if asked else None,
        "best": list(best) or None,
        "hand": _hand_name([best]) if best else None,
        "qualifies": strength(best) >= state.game.qualifier if best and state.game.dealer.qualifies_with else None,
        "confirm": _to_confirm(state, "dealer", [cards]) if asked else None,
        "camera": _camera(state, "dealer"),
    }


def _question(state: HouseRound, seat: int, verdict: Verdict) -> Json:
    question = verdict.question
    options = verdict.fits[::-1]
    if question == "cards":
        confirm = _to_confirm(state, seat, [fit.final for fit in options])
        return {"question": question, "prompt": _PROMPTS[question], "confirm": confirm}
    if question == "drawn":
        return {"question": question, "prompt": _PROMPTS[question], "choices": [fit.drawn for fit in verdict.fits]}
    choices = [fit.discard for fit in options if fit.discard != UNKNOWN]
    any_card = len(choices) < len(options) or must_turn_discard(state, seat)
    prompt = "Turn the discard over. Which card is it?" if any_card else _PROMPTS["discard"]
    return {"question": question, "prompt": prompt, "choices": choices, "any_card": any_card}


def _judged(side: Wager, verdict: Verdict, hand: PossibleHand) -> str | None:
    """Gives the name of the hand that a side wager is judged on."""
    if side.judged_on == "final_hand":
        return _hand_name([fit.final for fit in verdict.fits])
    if side.judged_on == "first_three" or not hand.drawn:
        return _hand_name([hand.dealt])
    if not hand.final or UNKNOWN in (*hand.final, hand.drawn):
        return None
    ranks = {card[0] for card in hand.final if card != hand.drawn}
    return (Category.PAIR if len(ranks) == 1 else Category.HIGH_CARD).label


def _hand_shown(state: HouseRound, seat: int, verdict: Verdict) -> Json:
    hand = known(verdict.fits)
    down = state.game.by_name(state.wagers[seat])
    shown = {
        "cards": list(hand.dealt),
        "drawn": hand.drawn,
        "discard": None if hand.discard == UNKNOWN else hand.discard,
        "final": list(hand.final) or None,
        "hand": _hand_name([fit.final for fit in verdict.fits]),
        **{f"{side.name}_hand": _judged(side, verdict, hand) for side in state.game.side_wagers if down[side.name]},
        "camera": _camera(state, seat),
    }
    return shown | _question(state, seat, verdict) if verdict.question and not state.custody.hold else shown


def _bet(state: HouseRound, seat: int, decision: str | None) -> Money:
    return staked(state.game, state.wagers[seat], decision) - sum(state.wagers[seat])


def _action(net: Money) -> str:
    if net > 0:
        return "pay"
    return "take" if net else "push"


def _bets(state: HouseRound, seat: int, settlement: Settlement, standing: str) -> list[Json]:
    """Gives each bet on the felt, with what to do. A push's amount is the stake that stays with the player."""
    game = state.game
    decision = state.decisions[seat]
    down = game.by_name(state.wagers[seat]) | {game.bet.name: _bet(state, seat, standing)}
    bets = [
        (payout.name, label_of(game, payout, decision), down.get(payout.name, 0), net)
        for payout, net in zip(game.payouts, settlement.nets, strict=True)
    ]
    bets.append(("returned", "More than the hand allows", _bet(state, seat, decision) - down[game.bet.name], 0))
    return [
        {
            "bet": bet,
            "label": label,
            "action": _action(net),
            "amount": abs(net) or stake,
        }
        for bet, label, stake, net in bets
        if stake or net
    ]


def _seat(state: HouseRound, seat: int, table: TableShowdown | None) -> SeatView:
    game = state.game
    decision = state.decisions.get(seat)
    ruling = state.rulings.get(seat)
    paid = state.answers.paid(seat)
    shown: Json = {
        **game.by_name(state.wagers[seat]),
        game.bet.name: _bet(state, seat, decision),
        "decision": FOLD if ruling else decision,
        "seen_decision": state.spots.decisions.get(seat),
        "ruling": ruling,
        **_HIDDEN_SEAT,
        **{f"{side.name}_hand": None for side in game.side_wagers},
        "paid": False,
        "paid_net": paid,
    }
    verdict = table.verdicts.get(seat) if table else None
    if verdict:
        shown |= _hand_shown(state, seat, verdict)
    settlement = table.settlements[seat] if table and not state.custody.hold else None
    if settlement:
        standing = verdict.standing if verdict else state.decisions[seat]
        shown |= {"outcome": settlement.outcome, "bets": _bets(state, seat, settlement, standing)}
        shown |= {"standing": None if standing == decision else standing, "withheld": settlement.withheld}
        shown |= {"paid": paid == settlement.net, "owed": settlement.net - (paid or 0)}
    net = settlement.net if settlement else None
    return with_own(SeatView(seat=seat, net=net, staked=staked(game, state.wagers[seat], decision)), shown)


def _to_pay(state: HouseRound, table: TableShowdown | None) -> dict[str, Money]:
    """Gives what each seat's winning bets pay or, once it has been ticked off, what it is still short."""
    if not table or state.custody.hold:
        return {}
    to_pay = {}
    for seat, settlement in table.settlements.items():
        paid = state.answers.paid(seat)
        if settlement and paid is None:
            to_pay[str(seat)] = sum(net for net in settlement.nets if net > 0) - settlement.withheld
        elif settlement and paid is not None:
            to_pay[str(seat)] = max(settlement.net - paid, 0)
    return to_pay


def _next(state: HouseRound, table: TableShowdown | None) -> str | None:
    """Gives the one obvious next command, where there is one."""
    if state.custody.hold:
        return "resume"
    if state.custody.stub is not None:
        return "count_stub"
    if table:
        return "finish" if table.settled else None
    if state.closed:
        ready = phase(state) == "deciding" and (state.custody.by_shoe or len(state.decisions) == len(state.wagers))
        return "reveal" if ready else None
    if not state.wagers:
        return "repeat_wagers" if state.last_wagers else None
    return "close_bets"


def view(state: HouseRound) -> View:
    game = state.game
    table = showdown(state) if state.revealed else None
    deck = deck_view(deal_progress(state), state.rules.count_stub_every, partial(deal_names, state), _MISDEAL_ADVICE)
    seats = [_seat(state, seat, table) for seat in state.wagers]
    common = View(
        **deck,
        phase=phase(state),
        undo=narrate(game, state.steps[-1].event) if can_undo(state) else None,
        staked=sum(seat["staked"] for seat in seats),
        seats=seats,
        to_pay=_to_pay(state, table),
    )
    own = {
        "next": _next(state, table),
        "revealed": state.revealed,
        "default_decision": game.usual_decision.name if state.custody.by_shoe else None,
        "wager_checks": list(wager_checks(state)),
        "deal_size": state.deal_size if state.wagers else 0,
        "layout": layout_of(game),
        "limits": {wager: list(limits) for wager, limits in state.rules.limits},
        "cap": state.rules.cap,
        "last_wagers": [{"seat": seat, **game.by_name(stakes)} for seat, stakes in state.last_wagers.items()],
        "dealer": _dealer_shown(state, table) if table else dict(_HIDDEN_DEALER),
    }
    return with_own(common, own)
