"""A sheet of paper rounds: all of it or none, and harmless if it is brought again.

Settling a day takes seconds, which in the server would hold up every table. So the table asks for it in plain JSON,
which another process can answer, and gets back entries that are ready to store.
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
from service.ledger.closed import ROUND_OPENED, RoundOpened
from service.ledger.entry import Draft
from service.ledger.ledger import Ledger
from service.tables.adjustments.commands import EnterPaperRounds, SheetRowFields
from service.tables.adjustments.paper import (
    PaperContext,
    PaperRound,
    already_entered,
    digest_of,
    enter,
    notes_on,
    read,
    shown_from_paper,
    sum_in,
)
from service.tables.adjustments.plan import AdjustmentContext, AdjustmentPlan, split
from service.tables.history import TableHistory
from service.tables.rounds import Round, replay
from service.tables.setup import TableSetup

_LARGEST_LISTED = 5
_PROBLEMS_LISTED = 10


@contextmanager
def _noting(problems: list[Refusal], where: str, given: Json) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        problems.append(Refusal("bad_field", f"{where}: {in_words(error, given)}"))
    except Refusal as refusal:
        problems.append(Refusal(refusal.code, f"{where}: {refusal.message}"))


def _raise_any(problems: list[Refusal]) -> None:
    if problems:
        lines = [each.message for each in problems[:_PROBLEMS_LISTED]]
        more = [f"And {len(problems) - len(lines)} more."] * (len(problems) > len(lines))
        raise Refusal(problems[0].code, "\n".join([*lines, *more, "Nothing was stored."]))


def _not_yet_entered(outset: PaperContext, rounds: list[PaperRound]) -> list[PaperRound]:
    """A sheet may be brought again with more rows, but a row that was changed would be booked twice."""
    on_record, new = already_entered(outset, rounds), []
    for each in rounds:
        same_time = on_record[each.played_at_ms]
        if each.sheet.exported and any(end_ms // 1000 == each.played_at_ms // 1000 for end_ms in each.then.ends_ms):
            continue
        if same := next((found for found in same_time if found[0] == each.hands), None):
            same_time.remove(same)
        else:
            new.append(each)
    advice = (
        "was entered for the same time, with other hands. If it is this round, correct it and leave these rows out."
    )
    clashes = [(each.sheet.where, others[0][1]) for each in new if (others := on_record[each.played_at_ms])]
    _raise_any([Refusal("differs", f"{where}: round {number} {advice}") for where, number in clashes])
    if not new:
        raise Refusal("repeated", f"All of this ({counted(len(rounds), 'round')}) is on record already.")
    return new


def _plan(outset: PaperContext, command: EnterPaperRounds) -> AdjustmentPlan:
    current = outset.round
    earlier, rounds, problems = TableHistory(outset.ledger, outset.table, current.number), [], list[Refusal]()
    for place, given in enumerate(command.rounds, 1):
        with _noting(problems, str(given.get("where") or f"Round {place} of the sheet")[:100], given):
            sheet, own = split(SheetRowFields, {"where": f"Round {place} of the sheet"} | given)
            rounds.append(read(outset, earlier, own | {"reason": command.reason}, sheet))
    _raise_any(problems)
    new = sorted(_not_yet_entered(outset, rounds), key=lambda each: each.played_at_ms)
    following, drafts, closings = current, list[Draft](), []
    for each in new:
        with _noting(problems, each.sheet.where, {}):
            following, stored, closing = enter(outset, following, each)
            drafts += stored
            closings.append(closing)
    _raise_any(problems)
    records = [closing["record"] for closing in closings]
    payouts = [(seat["net"], record["played_at_ms"], seat["seat"]) for record in records for seat in record["seats"]]
    facts = {
        "from_ms": new[0].played_at_ms,
        "to_ms": new[-1].played_at_ms,
        "rounds": len(new),
        "hands": len(payouts),
        "on_record": len(rounds) - len(new),
        "staked": sum(record["staked"] for record in records),
        "house_net": sum(record["house_net"] for record in records),
        "dealers": dict(Counter(closing["dealer"] for closing in closings)),
        "largest": [list(each) for each in sorted(payouts, reverse=True)[:_LARGEST_LISTED] if each[0] > 0],
        "mispays": [
            [seat["paid_net"] - seat["net"], record["played_at_ms"], seat["seat"]]
            for record in records
            for seat in record["seats"]
            if seat["paid_net"] != seat["net"]
        ],
        "left_out": list(command.left_out),
        "digest": digest_of(new),
    }
    shown = shown_from_paper(current, "paper_day", command.reason, sum=sum(map(sum_in, records)), facts=facts)
    return AdjustmentPlan(shown, following, drafts, digest_of(new), notes=notes_on(outset, new))


def plan_paper_day(scene: AdjustmentContext, _kind: str, fields: Json) -> AdjustmentPlan:
    EnterPaperRounds.model_validate(fields)
    now = scene.now
    setup: Json = {"game": now.setup.game.name, "rules": now.setup.rules.model_dump(mode="json")}
    setup |= {"sources": now.setup.sources._asdict(), "simulated": now.setup.simulated}
    at = {"table": scene.table, "round": now.round.number, "seq": now.seq, "now_ms": now.now_ms}
    answer = scene.settle_sheet(at | {"setup": setup, "fields": fields})
    if "refused" in answer:
        raise Refusal(*answer["refused"])
    # The ledger writes a fragment as it stands, so these megabytes are never parsed here.
    drafts = [
        Draft(kind, cast(Json, orjson.Fragment(data)), number, sealed)
        for kind, data, number, sealed in answer["drafts"]
    ]
    _, opening, number, _ = next(each for each in reversed(answer["drafts"]) if each[0] == ROUND_OPENED)
    following = Round.opened(number, msgspec.json.decode(opening, type=RoundOpened))
    return AdjustmentPlan(answer["shown"], following, drafts, answer["subject"], notes=answer["notes"])


def settle(ledger: Ledger, question: Json) -> Json:
    """Answers `plan_paper_day`, for the table as it stood when it asked."""
    table, given = question["table"], question["setup"]
    current = replay(entry for entry in ledger.round_entries(table, question["round"]) if entry.seq <= question["seq"])
    setup = TableSetup.as_played(given)._replace(sources=Sources(**given["sources"]), simulated=given["simulated"])
    command = EnterPaperRounds.model_validate(question["fields"])
    try:
        plan = _plan(PaperContext(ledger, table, current, setup, question["now_ms"]), command)
    except Refusal as refusal:
        return {"refused": [refusal.code, refusal.message]}
    drafts = [[kind, orjson.dumps(data).decode(), number, sealed] for kind, data, number, sealed in plan.drafts]
    return {"shown": plan.shown, "drafts": drafts, "subject": plan.subject, "notes": plan.notes}
