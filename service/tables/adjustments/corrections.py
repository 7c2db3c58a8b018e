"""Plans the correction of a finished round."""

from collections.abc import Collection, Iterable

from msgspec.structs import replace

from service.games.game import Event, Json, Refusal
from service.games.money import Money
from service.games.shapes import Account, Record, is_for_money, is_withdrawn
from service.journal.rounds import money_by_seat
from service.ledger.closed import ClosedRound
from service.ledger.entry import Draft
from service.ledger.events.adjustments import AdjustmentSummary, SeatAdjustment
from service.ledger.events.rounds import RoundCorrected
from service.tables.adjustments.fields import CorrectionFields, split
from service.tables.adjustments.plan import AdjustmentPlan, hands_of, settled, size_of
from service.tables.context import CommandContext
from service.tables.finished_rounds import require_closed
from service.tables.rounds import Round, replay


def plan_correction(context: CommandContext, fields: Json) -> AdjustmentPlan:
    """Plans `correct`: the round's record before and after, and the chips to move at each seat."""
    about, own = split(CorrectionFields, fields)
    closed = require_closed(context.ledger, context.table, about.target_round)
    ended = replay(context.ledger.round_entries(context.table, closed.number))
    if is_withdrawn(closed.record):
        _require_only_write_offs(closed, about, own)
    moved_hands = _moved_hands(closed, about.players)
    listed = {seat for each in context.outstanding.open if each.round == closed.number for seat in each.to_move}
    corrected = _correct_as_paid(ended, closed, _naming_seats(own, closed, moved_hands), listed)
    players = {seat: player for seat, player in (closed.players | moved_hands).items() if player}
    if moved_hands:
        corrected = replace(corrected, players=players)
    record = corrected.record
    latest = record["corrections"][-1]
    seats = [settled(account) for account in latest["seats"]]

    replaces = _moves_replaced(context, closed.number, corrected)
    only_strikes_off = replaces and not any(change.move for change in seats)
    if not only_strikes_off and not moved_hands:
        _require_a_change(closed, record, seats)

    game = closed.played_game
    facts: Json = {
        "corrected_before": len(closed.corrections),
        "house": [closed.record["house_net"], record["house_net"]],
        "banked": game.banked,
        "replaces": replaces,
    }
    if moved_hands:
        facts["players_were"] = {seat: closed.players.get(seat, "") for seat in moved_hands}
    shown = AdjustmentSummary(
        kind="correction",
        round=closed.number,
        reason=latest["reason"],
        mode=closed.mode,
        for_money=is_for_money(record),
        dealer=closed.dealer,
        players=players,
        sum=_corrected_sum(seats, replaces, moved_hands),
        seats=seats,
        before=hands_of(game, closed.record, context.currency),
        after=hands_of(game, record, context.currency),
        facts=facts,
    )
    return AdjustmentPlan(shown, context.round, [Draft.of(corrected, closed.number)], f"correction {closed.number}")


def correct_as_it_ends(current: Round, ending: list[Event], record: Record, fields: Json) -> RoundCorrected:
    """Gives the correction of a round that the events `ending` are about to close with this record."""
    for event in ending:
        current = current.after(event, 0)
    return _correct(current, record, fields)


def _require_only_write_offs(closed: ClosedRound, about: CorrectionFields, fields: Json) -> None:
    """Refuses any other change to a withdrawn round. It was never played, so nothing can have been paid in it."""
    given = closed.played_game.correction.model_validate(fields).model_dump(exclude_none=True)
    if about.players or any(seat.keys() - {"seat", "written_off"} for seat in given["seats"]):
        why = f"Round {closed.number} was withdrawn, so it cannot be corrected."
        raise Refusal("withdrawn", f"{why} Chips that are listed for it can still be written off.")


def _moved_hands(closed: ClosedRound, named: dict[str, str]) -> dict[str, str]:
    """Gives, by seat, the players who are named and are not those on record."""
    moved = {seat: player for seat, player in named.items() if player != closed.players.get(seat, "")}
    if named and not moved:
        raise Refusal("no_change", f"Round {closed.number} already says that, so nothing would change.")
    return moved


def _naming_seats(fields: Json, closed: ClosedRound, seats: Collection[str]) -> Json:
    """Gives a correction that names these seats too, so that any debt goes with the hand. A write-off stands."""
    given = fields.get("seats", [])
    if not seats or not isinstance(given, list):  # the game will say what is wrong with it
        return fields
    named = [each.get("seat") for each in given if isinstance(each, dict)]
    written_off = {seat: abs(money.written_off) for seat, money in money_by_seat(closed).items()}
    more = [{"seat": seat, "written_off": written_off.get(seat, 0)} for seat in map(int, seats) if seat not in named]
    return fields | {"seats": [*given, *more]}


def _correct_as_paid(ended: Round, closed: ClosedRound, fields: Json, listed: Collection[int]) -> RoundCorrected:
    """Gives a correction that starts from the chips that have really moved, at every seat that it touches.

    A record counts chips that are still to move as if they had. So at the seats where some are `listed`, the
    correction states what was paid. It then takes over that seat's debt, and two corrections that cancel leave
    nothing to move.
    """
    really_paid = {seat: money.paid for seat, money in money_by_seat(closed).items() if seat in listed}
    given = ended.game.correction.model_validate(fields).model_dump(mode="json", exclude_none=True)
    named = {seat["seat"] for seat in given["seats"]}
    seats = [_with_paid(seat, really_paid) for seat in given["seats"]]
    corrected = _correct(ended, closed.record, given | {"seats": seats})

    changed = {account["seat"] for account in corrected.record["corrections"][-1]["seats"]}
    if also_in_debt := sorted((changed - named) & really_paid.keys()):
        seats += [_with_paid({"seat": seat}, really_paid) for seat in also_in_debt]
        corrected = _correct(ended, closed.record, given | {"seats": seats})
    return corrected


def _with_paid(given: Json, really_paid: dict[int, Money]) -> Json:
    """Gives a seat's part of a correction with what was paid, unless the supervisor has said."""
    return {"paid": really_paid.get(given["seat"]), **given}


def _correct(ended: Round, record: Record, fields: Json) -> RoundCorrected:
    game = ended.game
    rules = game.rules.model_validate(ended.terms["rules"])
    correction = game.vet_correction(ended.state, record, game.correction.model_validate(fields))
    return RoundCorrected(correction.model_dump(mode="json"), game.correct(rules, record, correction))


def _moves_replaced(context: CommandContext, number: int, corrected: RoundCorrected) -> list[Json]:
    """Gives the chips still to move for this round that are struck off, since what the seat was paid is restated."""
    restated = {seat["seat"] for seat in corrected.correction["seats"] if seat["paid"] is not None}
    return [
        {"adjustment": earlier.id, "seat": seat, "move": move}
        for earlier in context.outstanding.open
        for seat, move in earlier.to_move.items()
        if earlier.round == number and seat in restated
    ]


def _corrected_sum(seats: list[SeatAdjustment], replaces: list[Json], moved_hands: Collection[str]) -> Money:
    """Gives what a correction moves. Chips that it strikes off the list count.

    Those that it lists again do not, unless they are now owed to or by another person.
    """
    total = 0
    for change in seats:
        listed = sum(each["move"] for each in replaces if each["seat"] == change.seat)
        is_same_debt = listed * change.move > 0 and str(change.seat) not in moved_hands
        listed_again = min(listed, change.move, key=abs) if is_same_debt else 0
        new = replace(change, move=change.move - listed_again)
        total += max(size_of(new), abs(listed - listed_again))
    return total


def _require_a_change(closed: ClosedRound, record: Record, seats: list[SeatAdjustment]) -> None:
    """Refuses a correction that says nothing new.

    It goes by the concealed records, or the refusal would confirm a guess at a folded hand.
    """
    if _visible_facts(closed, closed.record) != _visible_facts(closed, record):
        return
    *earlier, latest = record["corrections"]
    if any(change.move or change.written_off for change in seats):
        # A write-off that changes no net is on record already. An earlier correction may have moved other seats too.
        standing = {account["seat"]: account for each in earlier for account in each["seats"]}
        is_repeat = bool(earlier) and _moves(latest["seats"]) <= _moves(standing.values())
    elif _names_an_unturned_hand(record, seats):
        is_repeat = any(each["reason"] == latest["reason"] for each in earlier)
    elif earlier:
        is_repeat = True
    else:
        raise Refusal("no_change", f"That is what round {closed.number} already says, so nothing would change.")
    if is_repeat:
        last = closed.corrections[-1]
        said = f"{last.supervisor} has corrected it ({last.read(RoundCorrected).correction['reason']})"
        raise Refusal("repeated", f"Round {closed.number} already says this: {said}. Nothing more was done.")


def _names_an_unturned_hand(record: Record, seats: list[SeatAdjustment]) -> bool:
    if record["status"] == "void":
        return False
    unturned = {seat["seat"] for seat in record["seats"] if seat["outcome"] in ("fold", "void")}
    return any(change.seat in unturned for change in seats)


def _visible_facts(closed: ClosedRound, record: Record) -> object:
    return _with_cards_sorted({**closed.played_game.conceal(record), "corrections": None})


def _with_cards_sorted(value: object) -> object:
    """Sorts every list of strings, since settling a hand again may list the same cards in another order."""
    if isinstance(value, dict):
        return {key: _with_cards_sorted(each) for key, each in value.items()}
    if not isinstance(value, list):
        return value
    if all(isinstance(each, str) for each in value):
        return sorted(value)
    return [_with_cards_sorted(each) for each in value]


def _moves(accounts: Iterable[Account]) -> set[tuple[Money, ...]]:
    moving = [each for each in accounts if each["repaid"] or each["recovered"]]
    return {(each["seat"], each["due"], each["paid"], each["written_off"]) for each in moving}
