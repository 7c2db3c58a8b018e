"""Has a sheet of paper rounds entered or withdrawn by another process.

Settling a day takes seconds, which in the server would hold up every table. So `_plan_elsewhere` asks for the plan in
plain JSON, which `settle` can answer in another process, and gets back entries that are ready to store.
"""

from collections.abc import Callable
from datetime import time
from itertools import takewhile
from typing import cast
from zoneinfo import ZoneInfo

import msgspec
import orjson

from service.basics.clock import DayStart
from service.games.game import Json, Refusal
from service.games.observations import Sources
from service.ledger.entry import Draft
from service.ledger.events.adjustments import ADJUSTMENT_EVENTS, AdjustmentSummary
from service.ledger.events.rounds import RoundOpened
from service.ledger.gaming_days import venue_calendar
from service.ledger.ledger import Ledger
from service.tables.adjustments.paper import PaperContext
from service.tables.adjustments.paper_day import plan_sheet
from service.tables.adjustments.paper_withdrawal import plan_withdrawal, require_standing
from service.tables.adjustments.plan import AdjustmentPlan
from service.tables.commands import EnterPaperRounds, WithdrawPaper
from service.tables.context import CommandContext, SettleSheet
from service.tables.rounds import Round, replay
from service.tables.setup import TableSetup

SLOW_PLANNERS: dict[str, Callable[[PaperContext, Json], AdjustmentPlan]] = {
    "enter_paper_rounds": plan_sheet,
    "withdraw_paper": plan_withdrawal,
}
"""The commands that may be about a whole sheet."""


def plan_paper_day(context: CommandContext, fields: Json) -> AdjustmentPlan:
    """Plans `enter_paper_rounds`."""
    EnterPaperRounds.model_validate(fields)
    return _plan_elsewhere(context, "enter_paper_rounds", fields)


def plan_paper_withdrawal(context: CommandContext, fields: Json) -> AdjustmentPlan:
    """Plans `withdraw_paper`. Only a sheet is worth another process."""
    command = WithdrawPaper.model_validate(fields)
    if require_standing(context.ledger, context.table, command.entry).kind == "sheet":
        return _plan_elsewhere(context, "withdraw_paper", fields)
    return plan_withdrawal(PaperContext.of(context), fields)


def _plan_elsewhere(context: CommandContext, kind: str, fields: Json) -> AdjustmentPlan:
    setup = context.setup
    first_start = context.allowance.calendar.first
    question = {
        "table": context.table,
        "round": context.round.number,
        "seq": context.seq,
        "now_ms": context.now_ms,
        "setup": {
            "game": setup.game.name,
            "rules": setup.rules.model_dump(mode="json"),
            "sources": setup.sources._asdict(),
            "simulated": setup.simulated,
        },
        "first_day_start": [first_start.zone.key, first_start.time_of_day.isoformat()],
        "command": kind,
        "fields": fields,
    }
    answer = context.settle_sheet(question)
    if "refused" in answer:
        raise Refusal(*answer["refused"])

    drafts = []
    last_opening = None
    for event_type, data_json, number, sealed in answer["drafts"]:
        # The ledger writes a fragment as it stands, so these megabytes are never parsed here.
        drafts.append(Draft(event_type, cast(Json, orjson.Fragment(data_json)), number, sealed))
        if event_type == RoundOpened.type:
            last_opening = (number, data_json, sealed)
    following = context.round
    if last_opening:
        number, data_json, sealed = last_opening
        opening = Draft(RoundOpened.type, orjson.loads(data_json), number, sealed).read(RoundOpened)
        following = Round.opened(number, opening)
    shown = msgspec.convert(answer["shown"], AdjustmentSummary)
    parts = msgspec.convert(answer["parts"], list[AdjustmentSummary])
    return AdjustmentPlan(shown, following, drafts, answer["subject"], notes=answer["notes"], parts=parts)


class RememberingSettler:
    """Settles for the tries of one command, which is tried again whenever the table changes meanwhile.

    Play does not change what a withdrawal comes to. So its answer stands until the table has another adjustment or
    tick, and a second try is over before the next card is dealt.
    """

    def __init__(self, ledger: Ledger, settle_sheet: SettleSheet) -> None:
        self._ledger = ledger
        self._settle_sheet = settle_sheet
        self._withdrawal: Json = {}
        self._as_of_seq = 0

    def __call__(self, question: Json) -> Json:
        if question["command"] != "withdraw_paper":
            return self._settle_sheet(question)
        if not self._withdrawal or self._is_adjusted_since(question["table"]):
            self._withdrawal = self._settle_sheet(question)
            self._as_of_seq = question["seq"]
        return self._withdrawal

    def _is_adjusted_since(self, table: str) -> bool:
        since = takewhile(lambda entry: entry.seq > self._as_of_seq, self._ledger.chain_back(table))
        return any(entry.type in ADJUSTMENT_EVENTS for entry in since)


def settle(ledger: Ledger, question: Json) -> Json:
    """Answers `_plan_elsewhere`, for the table as it stood when that asked."""
    table = question["table"]
    given = question["setup"]
    entries = ledger.round_entries(table, question["round"])
    current = replay(entry for entry in entries if entry.seq <= question["seq"])
    setup = TableSetup.as_played(given)._replace(sources=Sources(**given["sources"]), simulated=given["simulated"])
    zone, time_of_day = question["first_day_start"]
    calendar = venue_calendar(ledger, DayStart(ZoneInfo(zone), time.fromisoformat(time_of_day)))
    paper = PaperContext(ledger, table, current, setup, question["now_ms"], calendar)
    try:
        plan = SLOW_PLANNERS[question["command"]](paper, question["fields"])
    except Refusal as refusal:
        return {"refused": [refusal.code, refusal.message]}
    return {
        "shown": msgspec.to_builtins(plan.shown),
        "parts": msgspec.to_builtins(plan.parts),
        "drafts": [[draft.type, orjson.dumps(draft.data).decode(), draft.round, draft.sealed] for draft in plan.drafts],
        "subject": plan.subject,
        "notes": plan.notes,
    }
