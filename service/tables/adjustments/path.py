"""The one path for every adjustment: preview, confirm, a second person, and ticking the chips off.

Nothing is kept between a preview and its confirmation. The confirmation is planned afresh and must come to what was
shown, and so must a second person's approval.
"""

from collections.abc import Callable, Sequence
from hashlib import sha256
from typing import NamedTuple

import orjson

from service.games.game import NEEDS_SUPERVISOR, Json, Refusal
from service.ledger.adjustments import Adjustment, adjustments_since
from service.ledger.entry import Draft
from service.ledger.events.adjustments import AdjustmentDeclined, AdjustmentMade, AdjustmentProposed, ChipsMoved
from service.ledger.signatures import nonce_of, preview_name, require_as_shown
from service.tables.adjustments import corrections, in_play, paper, paper_day, paper_totals
from service.tables.adjustments.approvers import Participants
from service.tables.adjustments.commands import (
    FOLLOW_UPS,
    FROM_PAPER,
    ApproveAdjustment,
    DeclineAdjustment,
    PreviewField,
    TickOffChips,
)
from service.tables.adjustments.plan import AdjustmentContext, AdjustmentPlan, split
from service.tables.allowance import AllowanceCharge
from service.tables.commands import Caller
from service.tables.gate import refusal_of
from service.tables.rounds import Round, advance

Planner = Callable[[AdjustmentContext, str, Json], AdjustmentPlan]

_PLANNERS: dict[str, Planner] = {
    "correct": corrections.plan_correction,
    "void": corrections.plan_void,
    "approve_payout": in_play.plan_payout,
    "enter_paper_round": paper.plan_paper_round,
    "enter_paper_rounds": paper_day.plan_paper_day,
    "enter_paper_totals": paper_totals.plan_paper_totals,
}


class TableWrite(NamedTuple):
    following: Round
    drafts: list[Draft]
    caller: Caller
    is_outdated: Callable[[], bool] = lambda: False  # asked as it is stored, since other tables write meanwhile


def is_adjustment(current: Round, kind: str) -> bool:
    return kind in _PLANNERS or (kind in current.game.commands and current.game.corrects_stack(current.state, kind))


def settles_a_sheet(open_ones: Sequence[Adjustment], kind: str, fields: Json) -> bool:
    sheets = [each.id for each in open_ones if (each.kind, each.status) == ("paper_day", "pending")]
    return kind == "enter_paper_rounds" or (kind == "approve_adjustment" and fields.get("adjustment") in sheets)


def _require_allowed(scene: AdjustmentContext, kind: str, supervised: bool = True) -> None:
    now = scene.now
    if kind in FROM_PAPER and not supervised:
        raise Refusal(NEEDS_SUPERVISOR, "That needs a supervisor.")
    like = paper.ENTER_ROUND if kind == "enter_paper_rounds" else kind
    if like not in FROM_PAPER and (refusal := refusal_of(now.round, like, supervised, bool(now.unapproved))):
        raise refusal
    if not is_adjustment(now.round, kind):
        raise Refusal("no_preview", "That command adjusts nothing now, so it has no preview.")


def _planned(scene: AdjustmentContext, kind: str, fields: Json) -> AdjustmentPlan:
    return _PLANNERS.get(kind, in_play.plan_stack)(scene, kind, fields)


def _new(scene: AdjustmentContext, kind: str, fields: Json) -> AdjustmentPlan:
    plan = _planned(scene, kind, fields)
    for other in scene.open:
        if other.status == "pending" and other.first.data["subject"] == plan.subject:
            why = f" ({other.reason})" if other.reason else ""
            asked = f"{other.by} has asked for this already{why}"
            raise Refusal("already_pending", f"{asked}. It must be approved by a second supervisor, or declined.")
    return plan


def _signed(scene: AdjustmentContext, plan: AdjustmentPlan) -> object:
    return [scene.table, plan.shown]


def _participants(scene: AdjustmentContext) -> Participants:
    return Participants(scene.ledger, scene.round_entries())


def _needs_second(scene: AdjustmentContext, plan: AdjustmentPlan) -> bool:
    """Whether the signer may not do this alone. With no signer yet, a sum is judged by itself."""
    shown, signer = plan.shown, scene.now.caller.supervisor
    if shown["kind"] == "payout":
        return _participants(scene).needs_second(signer)
    people = scene.allowance.holders.people_behind(signer) if signer else frozenset()
    movement = AllowanceCharge(people, shown["sum"], shown["mode"], shown["for_money"])
    return not scene.allowance.covers(movement, scene.config.approval_threshold(movement.for_money), scene.now.now_ms)


def preview(scene: AdjustmentContext, kind: str, fields: Json) -> Json:
    """Needs no supervisor, so that every refusal comes before a password is typed."""
    _require_allowed(scene, kind)
    plan = _new(scene, kind, fields)
    return {
        "preview": preview_name(scene.now.seq, _signed(scene, plan)),
        "table": scene.table,
        **plan.shown,
        "notes": plan.notes,
        "needs_second": _needs_second(scene, plan),
        "not_by": _participants(scene).barred(scene.now.caller.supervisor) if plan.shown["kind"] == "payout" else [],
    }


def _request(kind: str, fields: Json) -> str:
    return sha256(orjson.dumps([kind, fields], option=orjson.OPT_SORT_KEYS)).hexdigest()[:20]


def _begun(scene: AdjustmentContext, name: str) -> Adjustment | None:
    since = adjustments_since(scene.ledger, scene.table, nonce_of(name))
    return next((each for each in since if each.id == name), None)


def was_confirmed(scene: AdjustmentContext, kind: str, fields: Json) -> bool:
    """Whether this names a preview that has been confirmed before, from any screen and under any id."""
    named, own = split(PreviewField, fields)
    if not (named.preview and (earlier := _begun(scene, named.preview))):
        return False
    if earlier.first.data["request"] != _request(kind, own):
        raise Refusal("preview_stale", "That preview was confirmed already, with other fields. Nothing was done.")
    if earlier.status == "declined":
        raise Refusal("declined", f"{earlier.resolved_by} has declined this.")
    return True


def _draft(scene: AdjustmentContext, event_type: str, name: str, number: int | None, data: Json) -> Draft:
    open_after_seq = min([scene.now.seq, *(each.first.seq - 1 for each in scene.open)])
    return Draft(event_type, {"adjustment": name, "round": number, "open_after_seq": open_after_seq, **data})


def _made(scene: AdjustmentContext, plan: AdjustmentPlan, name: str, request: str, approved_by: str) -> list[Draft]:
    number = plan.number or plan.shown["round"]
    data = {"request": request, "shown": plan.shown | {"round": number}, "approved_by": approved_by}
    return [_draft(scene, AdjustmentMade.type, name, number, data), *plan.drafts]


def confirm(scene: AdjustmentContext, kind: str, fields: Json) -> TableWrite:
    named, own = split(PreviewField, fields)
    caller, name, request = scene.now.caller, named.preview, _request(kind, own)
    _require_allowed(scene, kind, bool(caller.supervisor))
    if not name:
        raise Refusal("needs_preview", "Look at this command's preview first, and send it with that `preview`.")
    plan = _new(scene, kind, own)
    require_as_shown(name, _signed(scene, plan))
    if nonce_of(name) not in range(1, scene.now.seq + 1):
        raise Refusal("preview_stale", "That preview is from a record that has since been restored. Look at it again.")
    if plan.shown["kind"] == "payout":
        _participants(scene).require_right_to_sign(caller.supervisor)
    if not _needs_second(scene, plan):
        drafts = _made(scene, plan, name, request, "")
        return TableWrite(plan.following, drafts, caller, is_outdated=lambda: _needs_second(scene, plan))
    data = {"request": request, "shown": plan.shown, "subject": plan.subject, "type": kind, "fields": own}
    return TableWrite(
        scene.now.round, [_draft(scene, AdjustmentProposed.type, name, plan.shown["round"], data)], caller
    )


def follow_up(scene: AdjustmentContext, kind: str, fields: Json) -> TableWrite:
    now, model = scene.now, FOLLOW_UPS[kind]
    if model.supervisors_only and not now.caller.supervisor:
        raise Refusal(NEEDS_SUPERVISOR, "That needs a supervisor.")
    match model.model_validate(fields):
        case ApproveAdjustment(adjustment=name):
            return _approve(scene, _pending(scene, name))
        case DeclineAdjustment(adjustment=name, reason=reason):
            declined = _draft(scene, AdjustmentDeclined.type, name, _pending(scene, name).round, {"reason": reason})
            return TableWrite(now.round, [declined], now.caller)
        case command:
            assert isinstance(command, TickOffChips)
            return _tick_off(scene, command)


def _known(scene: AdjustmentContext, name: str) -> Adjustment:
    if found := next((each for each in scene.open if each.id == name), None) or _begun(scene, name):
        return found
    raise Refusal("no_such_adjustment", "This table has no such adjustment.")


def _pending(scene: AdjustmentContext, name: str) -> Adjustment:
    found = _known(scene, name)
    if found.status != "pending":
        done = "declined" if found.status == "declined" else "approved"
        raise Refusal("resolved", f"{found.resolved_by or found.by} has {done} this already.")
    return found


def void_waits(open_ones: Sequence[Adjustment], current: Round) -> bool:
    return any((each.kind, each.status, each.round) == ("void", "pending", current.number) for each in open_ones)


def has_lapsed(pending: Adjustment, current: Round) -> bool:
    return pending.kind in ("stack", "payout") and pending.round != current.number


def _approve(scene: AdjustmentContext, pending: Adjustment) -> TableWrite:
    second, asked = scene.now.caller.supervisor, pending.first.data
    scene.allowance.holders.require_another(second, pending.by, pending.first.id)
    if has_lapsed(pending, scene.now.round):
        raise Refusal("preview_stale", f"Round {pending.round} is over, so this can only be declined.")
    _require_allowed(scene, asked["type"])
    plan = _planned(scene, asked["type"], asked["fields"])
    if pending.id != preview_name(nonce_of(pending.id), _signed(scene, plan)):
        raise Refusal("preview_stale", "This no longer comes to what was asked for. Decline it, and enter it again.")
    drafts = _made(scene, plan, pending.id, asked["request"], second)
    return TableWrite(plan.following, drafts, Caller(pending.by, "supervisor", second))


def _tick_off(scene: AdjustmentContext, command: TickOffChips) -> TableWrite:
    now, found = scene.now, _known(scene, command.adjustment)
    if (amount := found.to_move.get(command.seat)) is None:
        why = "This is not approved" if found.status != "made" else f"Seat {command.seat} has no chips left to move"
        raise Refusal("nothing_to_move", f"{why}: move none, and check that nobody else has.")
    following, drafts = now.round, list[Draft]()
    if command.stack:
        if (found.mode, found.for_money) != (following.terms["mode"], following.game.for_money(following.state)):
            raise Refusal("other_chips", "The stacks on the table are not the kind of chips that this is about.")
        events = in_play.into_stack(following, command.seat, amount, f"Round {found.round} was corrected", now.now_ms)
        following, drafts = advance(following, events, now.setup, now.now_ms)
    moved = _draft(scene, ChipsMoved.type, found.id, found.round, {"seat": command.seat, "amount": amount})
    return TableWrite(following, [*drafts, moved], now.caller)
