"""Correcting a finished round, and voiding the round in play. A void after paying is a void and then a correction."""

from service.games.accounts import Paid
from service.games.game import Event, Json, Refusal
from service.games.money import Money
from service.games.shapes import Account, Record, SeatView, is_for_money
from service.ledger.adjustments import SeatChange, Shown
from service.ledger.closed import ROUND_CLOSED, ROUND_CORRECTED, ClosedRound
from service.ledger.entry import Draft
from service.tables.adjustments.commands import AlreadyPaid
from service.tables.adjustments.plan import (
    AdjustmentContext,
    AdjustmentPlan,
    decided,
    hands_of,
    settled,
    shown_at,
    split,
    sum_of,
)
from service.tables.commands import AboutRound
from service.tables.finished_rounds import require_closed
from service.tables.rounds import Round, advance, replay
from service.tables.rulings import results_so_far


def _corrected(ended: Round, record: Record, fields: Json) -> tuple[Record, Draft]:
    game = ended.game
    correction = game.vet_correction(ended.state, record, game.correction.model_validate(fields))
    after = game.correct(game.rules.model_validate(ended.terms["rules"]), record, correction)
    return after, Draft(
        ROUND_CORRECTED, {"correction": correction.model_dump(mode="json"), "record": after}, ended.number
    )


def corrected_as_it_ends(current: Round, ending: list[Event], record: Record, fields: Json) -> tuple[Record, Draft]:
    for event in ending:
        current = current.after(event, 0)
    return _corrected(current, record, fields)


def plan_correction(scene: AdjustmentContext, _kind: str, fields: Json) -> AdjustmentPlan:
    about, own = split(AboutRound, fields)
    closed = require_closed(scene.ledger, scene.table, about.target_round)
    game, ended = closed.played_game, replay(scene.ledger.round_entries(scene.table, closed.number))
    record, draft = _corrected(ended, closed.record, own)
    seats = [settled(account) for account in record["corrections"][-1]["seats"]]
    restated = {seat["seat"] for seat in draft.data["correction"]["seats"] if seat["paid"] is not None}
    replaces = [
        {"adjustment": earlier.id, "seat": seat, "move": move}
        for earlier in scene.open
        for seat, move in earlier.to_move.items()
        if earlier.round == closed.number and seat in restated
    ]
    if not replaces or any(seat["move"] for seat in seats):  # striking chips off the list is news enough
        _require_news(closed, record, seats)
    shown = Shown(
        kind="correction",
        round=closed.number,
        reason=record["corrections"][-1]["reason"],
        mode=closed.mode,
        for_money=is_for_money(record),
        dealer=closed.dealer,
        players=closed.players,
        sum=_corrected_sum(seats, replaces),
        seats=seats,
        before=hands_of(game, closed.record, scene.currency),
        after=hands_of(game, record, scene.currency),
        facts={
            "corrected_before": len(closed.corrections),
            "house": [closed.record["house_net"], record["house_net"]],
            "banked": game.banked,
            "replaces": replaces,
        },
    )
    return AdjustmentPlan(shown, scene.now.round, [draft], f"correction {closed.number}")


def _corrected_sum(seats: list[SeatChange], replaces: list[Json]) -> Money:
    """What a correction moves. Striking chips off the list of those to move counts as moving them."""
    total = 0
    for change in seats:
        struck_off = sum(each["move"] for each in replaces if each["seat"] == change["seat"])
        total += max(sum_of([change]), abs(struck_off))
    return total


def _require_news(closed: ClosedRound, record: Record, seats: list[SeatChange]) -> None:
    """Judged on the concealed records, or the refusal would confirm a guess at a folded hand."""
    if _facts(closed, closed.record) != _facts(closed, record):
        return
    *earlier, latest = record["corrections"]
    if any(seat["move"] or seat["written_off"] for seat in seats):
        # A write-off that changes no net is on record already. An earlier correction may have moved other seats too.
        is_repeat = any(_moves(latest["seats"]) <= _moves(each["seats"]) for each in earlier)
    else:
        with_cards = record["seats"] if record["status"] != "void" else []
        unturned = {seat["seat"] for seat in with_cards if seat["outcome"] in ("fold", "void")}
        if not earlier and not any(seat["seat"] in unturned for seat in seats):
            raise Refusal("no_change", f"That is what round {closed.number} already says, so nothing would change.")
        is_repeat = not any(seat["seat"] in unturned for seat in seats) or any(
            each["reason"] == latest["reason"] for each in earlier
        )
    if is_repeat:
        last = closed.corrections[-1]
        said = f"{last.supervisor} has corrected it ({last.data['correction']['reason']})"
        raise Refusal("repeated", f"Round {closed.number} already says this: {said}. Nothing more was done.")


def _facts(closed: ClosedRound, record: Record) -> object:
    return _in_any_order({**closed.played_game.conceal(record), "corrections": None})


def _in_any_order(value: object) -> object:
    """Settling a hand again may list the same cards in another order."""
    if isinstance(value, dict):
        return {key: _in_any_order(each) for key, each in value.items()}
    if isinstance(value, list):
        return sorted(value) if all(isinstance(each, str) for each in value) else [*map(_in_any_order, value)]
    return value


def _moves(accounts: list[Account]) -> set[tuple[Money, ...]]:
    moving = (each for each in accounts if each["repaid"] or each["recovered"])
    return {(each["seat"], each["due"], each["paid"], each["written_off"]) for each in moving}


def plan_void(scene: AdjustmentContext, kind: str, fields: Json) -> AdjustmentPlan:
    current, now_ms = scene.now.round, scene.now.now_ms
    said, own = split(AlreadyPaid, fields)
    events = decided(current, kind, own, now_ms)
    on_felt = current.game.view(current.state)["seats"]
    paid = _already_paid(current, on_felt, said)
    following, drafts = advance(current, events, scene.now.setup, now_ms)
    record: Record = next(draft.data["record"] for draft in drafts if draft.type == ROUND_CLOSED)
    reason, seats = record["reason"] or "", []
    if paid:
        record, correction = corrected_as_it_ends(current, events, record, {"reason": reason, "seats": paid})
        drafts.append(correction)
        seats = [settled(each | {"was": each["paid"]}) for each in record["corrections"][-1]["seats"]]
    shown = shown_at(current, "void", reason, seats)
    settled_seats = {seat["seat"] for seat in seats}
    returned = [
        [seat["seat"], seat["staked"]] for seat in on_felt if seat["staked"] and seat["seat"] not in settled_seats
    ]
    shown["facts"] = {"returned": returned}
    shown["sum"] = _voided_sum(scene, seats)
    return AdjustmentPlan(shown, following, drafts, f"void {current.number}")


def _voided_sum(scene: AdjustmentContext, paid: list[SeatChange]) -> Money:
    """What a void takes away, paid or not: each seat's result, or its stakes if the result is not yet known."""
    sums = {seat: abs(net) for seat, net in results_so_far(scene.round_entries()).items()}
    # Neither a ruling just before the void, nor saying what was paid, can make it smaller.
    for seat, net in scene.rulings.before.items():
        sums[seat] = max(sums.get(seat, 0), abs(net))
    for change in paid:
        seat = str(change["seat"])
        sums[seat] = max(sums[seat], sum_of([change]))
    return sum(sums.values())


def _already_paid(current: Round, on_felt: list[SeatView], said: AlreadyPaid) -> list[Json]:
    ticked = {seat["seat"]: seat.get("paid_net") or 0 for seat in on_felt}
    named = {each.seat: each for each in said.seats}
    if named and not current.game.banked:
        raise Refusal("no_payouts", "A void puts every stack back as it was before the deal.")
    if len(named) < len(said.seats) or not named.keys() <= ticked.keys():
        raise Refusal("no_such_seat", "A seat that is named is not in this round, or is named twice.")
    accounts = []
    for seat, net in ticked.items():
        each = named.get(seat, Paid(seat=seat))
        paid = net if each.paid is None else each.paid
        if paid or each.written_off:
            accounts.append({"seat": seat, "paid": paid, "written_off": each.written_off})
    return accounts
