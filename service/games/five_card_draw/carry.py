"""What one hand leaves to the next: the stacks, the button, any pot that stays, and cards that are not yet in play."""

from collections.abc import Mapping, Sequence

from service.games.custody import state as deck
from service.games.five_card_draw.deck import stub_size
from service.games.five_card_draw.rules import SEATS, FiveCardRules
from service.games.five_card_draw.settlement import HandSettlement, settle
from service.games.five_card_draw.stacks import with_move
from service.games.five_card_draw.state import FiveCardState, HandPlay, PokerSeat
from service.games.game import Json
from service.games.money import Money
from service.games.observations import Sources
from service.games.stacks import StackMove

_KEPT = ("number", "stack", "sitting_out", "claim", "carried")


def begin(rules: FiveCardRules, sources: Sources, carried: Json | None, rules_version: int) -> FiveCardState:
    if carried is None:
        return FiveCardState(rules, rules_version, deck.begin(sources, None), HandPlay({}))
    play = HandPlay(
        seats={seat["number"]: PokerSeat(**seat) for seat in carried["seats"]},
        button=carried["button"],
        dead_money=carried["dead_money"],
        under_way=carried["under_way"],
        chip_moves=tuple(carried["chip_moves"]),
    )
    waits = bool(play.seats) and carried["cash"] != rules.cash  # play chips must never turn into money, nor the reverse
    return FiveCardState(
        rules.model_copy(update={"cash": carried["cash"], "rake": None}) if waits else rules,
        rules_version,
        deck.begin(sources, carried),
        play,
        rules_once_empty=rules if waits else None,
        leaving=frozenset(carried.get("leaving", ())),
    )


def _paid_out(settlement: HandSettlement) -> HandPlay:
    """Antes that stay remain each seat's own, so that a short stack's share of the next pot is right."""
    play = settlement.play
    seats = {
        seat.number: PokerSeat(
            seat.number,
            seat.stack + settlement.won(seat) + settlement.returned(seat),
            seat.sitting_out,
            claim=seat.dealt_in and settlement.carried > 0,
            carried=seat.in_pot if play.unopened else 0,
        )
        for seat in play.seats.values()
    }
    dead_money = settlement.carried - sum(seat.carried for seat in seats.values())
    return HandPlay(seats, (play.button or 0) % SEATS + 1, dead_money, play.under_way)


def _left_on_the_table(state: FiveCardState) -> HandPlay:
    if state.status == "void" and state.before_deal:
        return state.before_deal._replace(chip_moves=())
    settlement = settle(state) if state.status else None
    return _paid_out(settlement) if settlement else state.play


def carry(state: FiveCardState) -> Json:
    play = _left_on_the_table(state)
    return {
        "seats": [{key: getattr(seat, key) for key in _KEPT} for seat in play.seats.values()],
        "cash": state.rules.cash,
        "button": play.button,
        "dead_money": play.dead_money,
        "under_way": play.under_way,
        "chip_moves": list(play.chip_moves),
        **({"leaving": sorted(state.leaving)} if state.leaving else {}),
        **state.custody.carry(stub_size(state)),
    }


def carry_stacks(state: FiveCardState, stacks: Mapping[int, Money], later: Sequence[StackMove]) -> Json:
    """Gives what a fresh round takes over. A pot that was carried stays, with the antes of any player who has left."""
    play = state.play
    for move in later:
        play = with_move(play, move)

    pot = play.dead_money + sum(seat.carried for seat in play.seats.values())
    pot -= sum(move.amount for move in later if move.kind == "carried_pot")
    arrived = {move.seat for move in later if move.kind == "buy_in"}
    staying = {number: seat for number, seat in play.seats.items() if number not in arrived}
    if not pot:
        staying = {number: seat._replace(claim=False, carried=0) for number, seat in staying.items()}
    seats = {
        seat: staying.get(seat, PokerSeat(seat, 0))._replace(stack=stack) for seat, stack in sorted(stacks.items())
    }
    dead_money = pot - sum(seat.carried for seat in seats.values())

    empty = begin(state.rules, state.custody.sources, None, state.rules_version)
    return carry(empty._replace(play=play._replace(seats=seats, dead_money=dead_money)))
