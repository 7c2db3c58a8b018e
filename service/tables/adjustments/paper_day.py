"""Plans a sheet of paper rounds. All of it is entered or none, and it is harmless to bring it again.

Settling a day takes seconds, which in the server would hold up every table. So `plan_paper_day` asks for it in plain
JSON, which `settle` can answer in another process, and gets back entries that are ready to store.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import cast

import msgspec
import orjson
from pydantic import ValidationError

from service.basics.formatting import counted
from service.basics.problems import in_words
from service.games.game import Json, Refusal
from service.games.observations import Sources
from service.ledger.entry import Draft
from service.ledger.events.adjustments import AdjustmentSummary
from service.ledger.events.rounds import RoundClosed, RoundOpened
from service.ledger.ledger import Ledger
from service.tables.adjustments.fields import SheetRowFields, split
from service.tables.adjustments.paper import (
    PaperContext,
    PaperRound,
    already_entered,
    check_round,
    digest_of,
    enter_round,
    notes_on,
    paper_summary,
    sum_in,
)
from service.tables.adjustments.plan import AdjustmentPlan
from service.tables.commands import EnterPaperRounds
from service.tables.context import CommandContext
from service.tables.history import TableHistory
from service.tables.rounds import Round, replay
from service.tables.setup import TableSetup

_LARGEST_LISTED = 5
_PROBLEMS_LISTED = 10


def plan_paper_day(context: CommandContext, fields: Json) -> AdjustmentPlan:
    """Plans `enter_paper_rounds`, by asking `settle`."""
    EnterPaperRounds.model_validate(fields)
    setup = context.setup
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
        "fields": fields,
    }
    answer = context.settle_sheet(question)
    if "refused" in answer:
        raise Refusal(*answer["refused"])

    drafts = []
    for event_type, data_json, number, sealed in answer["drafts"]:
        # The ledger writes a fragment as it stands, so these megabytes are never parsed here.
        drafts.append(Draft(event_type, cast(Json, orjson.Fragment(data_json)), number, sealed))
        if event_type == RoundOpened.type:
            last_opening = (number, data_json, sealed)
    number, data_json, sealed = last_opening
    opening = Draft(RoundOpened.type, orjson.loads(data_json), number, sealed).read(RoundOpened)
    following = Round.opened(number, opening)
    shown = msgspec.convert(answer["shown"], AdjustmentSummary)
    return AdjustmentPlan(shown, following, drafts, answer["subject"], notes=answer["notes"])


def settle(ledger: Ledger, question: Json) -> Json:
    """Answers `plan_paper_day`, for the table as it stood when that asked."""
    table = question["table"]
    given = question["setup"]
    entries = ledger.round_entries(table, question["round"])
    current = replay(entry for entry in entries if entry.seq <= question["seq"])
    setup = TableSetup.as_played(given)._replace(sources=Sources(**given["sources"]), simulated=given["simulated"])
    paper = PaperContext(ledger, table, current, setup, question["now_ms"])
    try:
        plan = _plan(paper, EnterPaperRounds.model_validate(question["fields"]))
    except Refusal as refusal:
        return {"refused": [refusal.code, refusal.message]}
    drafts = [[draft.type, orjson.dumps(draft.data).decode(), draft.round, draft.sealed] for draft in plan.drafts]
    return {"shown": msgspec.to_builtins(plan.shown), "drafts": drafts, "subject": plan.subject, "notes": plan.notes}


def _plan(paper: PaperContext, command: EnterPaperRounds) -> AdjustmentPlan:
    rounds = _check_rounds(paper, command)
    new = sorted(_not_yet_entered(paper, rounds), key=lambda each: each.played_at_ms)

    following = paper.round
    drafts: list[Draft] = []
    closings: list[RoundClosed] = []
    problems: list[Refusal] = []
    for written in new:
        with _gathering(problems, written.row.where, {}):
            entered = enter_round(paper, following, written)
            following = entered.following
            drafts += entered.drafts
            closings.append(entered.closing)
    _refuse_if_any(problems)

    digest = digest_of(new)
    facts = {
        "from_ms": new[0].played_at_ms,
        "to_ms": new[-1].played_at_ms,
        "rounds": len(new),
        "on_record": len(rounds) - len(new),
        **_figures(closings),
        "left_out": list(command.left_out),
        "digest": digest,
    }
    total = sum(sum_in(closing.record) for closing in closings)
    shown = paper_summary(paper.round, "paper_day", command.reason, total=total, facts=facts)
    return AdjustmentPlan(shown, following, drafts, subject=digest, notes=notes_on(paper, new))


def _check_rounds(paper: PaperContext, command: EnterPaperRounds) -> list[PaperRound]:
    """Checks every round of the sheet, so that one refusal can list all that is wrong with it."""
    history = TableHistory(paper.ledger, paper.table, paper.round.number)
    rounds = []
    problems: list[Refusal] = []
    for place, given in enumerate(command.rounds, 1):
        by_place = f"Round {place} of the sheet"
        where = str(given.get("where") or by_place)[:100]
        with _gathering(problems, where, given):
            row, own = split(SheetRowFields, {"where": by_place} | given)
            rounds.append(check_round(paper, history, own | {"reason": command.reason}, row))
    _refuse_if_any(problems)
    return rounds


def _not_yet_entered(paper: PaperContext, rounds: list[PaperRound]) -> list[PaperRound]:
    """Leaves out the rounds that are on record. Refuses one that was changed since, as it would be booked twice."""
    on_record = already_entered(paper, rounds)
    new = []
    for written in rounds:
        if _was_dealt_here(written):
            continue
        same_time = on_record[written.played_at_ms]
        same = next((other for other in same_time if other.hands == written.hands), None)
        if same:
            same_time.remove(same)
        else:
            new.append(written)

    problems = []
    for written in new:
        if others := on_record[written.played_at_ms]:
            clash = f"{written.row.where}: round {others[0].number} was entered for the same time, with other hands."
            problems.append(Refusal("differs", f"{clash} If it is this round, correct it and leave these rows out."))
    _refuse_if_any(problems)
    if not new:
        raise Refusal("repeated", f"All of this ({counted(len(rounds), 'round')}) is on record already.")
    return new


def _was_dealt_here(written: PaperRound) -> bool:
    """Whether a row of Pitwatch's own export is a round that the table finished in that very second."""
    second = written.played_at_ms // 1000
    return written.row.exported and any(end_ms // 1000 == second for end_ms in written.then.ends_ms)


def _figures(closings: list[RoundClosed]) -> Json:
    """Gives the sheet's totals, with its largest payouts and its mispays, each as an amount, a time and a seat."""
    nets = []
    mispays = []
    for closing in closings:
        time_ms = closing.record["played_at_ms"]
        for seat in closing.record["seats"]:
            nets.append([seat["net"], time_ms, seat["seat"]])
            if seat["paid_net"] != seat["net"]:
                mispays.append([seat["paid_net"] - seat["net"], time_ms, seat["seat"]])
    largest = sorted(nets, reverse=True)[:_LARGEST_LISTED]
    return {
        "hands": len(nets),
        "staked": sum(closing.record["staked"] for closing in closings),
        "house_net": sum(closing.record["house_net"] for closing in closings),
        "dealers": dict(Counter(closing.dealer for closing in closings)),
        "largest": [[net, time_ms, seat] for net, time_ms, seat in largest if net > 0],
        "mispays": mispays,
    }


@contextmanager
def _gathering(problems: list[Refusal], where: str, given: Json) -> Iterator[None]:
    """Adds whatever the block refuses to `problems`, with the place in the sheet."""
    try:
        yield
    except ValidationError as error:
        problems.append(Refusal("bad_field", f"{where}: {in_words(error, given)}"))
    except Refusal as refusal:
        problems.append(Refusal(refusal.code, f"{where}: {refusal.message}"))


def _refuse_if_any(problems: list[Refusal]) -> None:
    if not problems:
        return
    lines = [each.message for each in problems[:_PROBLEMS_LISTED]]
    if len(problems) > _PROBLEMS_LISTED:
        lines.append(f"And {len(problems) - _PROBLEMS_LISTED} more.")
    raise Refusal(problems[0].code, "\n".join([*lines, "Nothing was stored."]))
