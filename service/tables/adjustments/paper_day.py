"""A sheet of paper rounds: all of it or none, and harmless if it is brought again."""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from pydantic import ValidationError

from service.basics.formatting import counted
from service.basics.problems import in_words
from service.games.game import Json, Refusal
from service.ledger.entry import Draft
from service.tables.adjustments.commands import EnterPaperRounds, InSheet
from service.tables.adjustments.paper import (
    PaperRound,
    already_entered,
    digest_of,
    enter,
    notes_on,
    read,
    shown_from_paper,
    sum_in,
)
from service.tables.adjustments.plan import Plan, Scene, split
from service.tables.earlier import Earlier

_LARGEST_LISTED = 5
_PROBLEMS_LISTED = 10


@contextmanager
def _noting(problems: list[Refusal], where: str, given: Json) -> Iterator[None]:
    time.sleep(0)  # a long sheet lets the other tables' threads in between its rounds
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


def _not_yet_entered(scene: Scene, rounds: list[PaperRound]) -> list[PaperRound]:
    """A sheet may be brought again with more rows, but a row that was changed would be booked twice."""
    on_record, new = already_entered(scene, rounds), []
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


def plan_paper_day(scene: Scene, _kind: str, fields: Json) -> Plan:
    command, current = EnterPaperRounds.model_validate(fields), scene.now.round
    earlier, rounds, problems = Earlier(scene.ledger, scene.table, current.number), [], list[Refusal]()
    for place, given in enumerate(command.rounds, 1):
        with _noting(problems, str(given.get("where") or f"Round {place} of the sheet")[:100], given):
            sheet, own = split(InSheet, {"where": f"Round {place} of the sheet"} | given)
            rounds.append(read(scene, earlier, own | {"reason": command.reason}, sheet))
    _raise_any(problems)
    new = sorted(_not_yet_entered(scene, rounds), key=lambda each: each.played_at_ms)
    following, drafts, closings = current, list[Draft](), []
    for each in new:
        with _noting(problems, each.sheet.where, {}):
            following, stored, closing = enter(scene, following, each)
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
    shown = shown_from_paper(scene, "paper_day", command.reason, sum=sum(map(sum_in, records)), facts=facts)
    return Plan(shown, following, drafts, digest_of(new), notes=notes_on(scene, new))
