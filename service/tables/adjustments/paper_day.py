"""Plans a sheet of paper rounds. All of it is entered or none, and it is harmless to bring it again."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby

from pydantic import ValidationError

from service.basics.clock import Calendar
from service.basics.formatting import counted, day
from service.basics.problems import in_words
from service.games.game import Json, Refusal
from service.ledger.entry import Draft
from service.ledger.events.rounds import RoundClosed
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
from service.tables.adjustments.paper_matching import is_same_moment
from service.tables.adjustments.plan import AdjustmentPlan
from service.tables.commands import EnterPaperRounds
from service.tables.history import TableHistory

_LARGEST_LISTED = 5
_PROBLEMS_LISTED = 10


def plan_sheet(paper: PaperContext, fields: Json) -> AdjustmentPlan:
    """Plans `enter_paper_rounds`. It takes seconds, so it is run by `paper_process.py`."""
    command = EnterPaperRounds.model_validate(fields)
    rounds = _check_rounds(paper, command)
    new, voided = _not_yet_entered(paper, rounds)
    new.sort(key=lambda each: each.played_at_ms)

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
        "days": _gaming_days(new, paper.calendar),
        "on_record": len(rounds) - len(new),
        **_figures(closings),
        "left_out": list(command.left_out),
        "digest": digest,
    }
    total = sum(sum_in(closing.record) for closing in closings)
    shown = paper_summary(paper.round, "paper_day", command.reason, total=total, facts=facts)
    notes = _notes_on_voids(voided) + notes_on(paper, new)
    return AdjustmentPlan(shown, following, drafts, subject=digest, notes=notes)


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


def _not_yet_entered(paper: PaperContext, rounds: list[PaperRound]) -> tuple[list[PaperRound], int]:
    """Gives the rounds that are not on record, and how many of the others are void there.

    Refuses one that was changed since, as it would be booked twice.
    """
    from_paper = [written for written in rounds if not _was_dealt_here(paper, written)]
    matches = already_entered(paper, from_paper) if from_paper else []
    new = []
    problems = []
    for written, match in zip(from_paper, matches, strict=True):
        if match.differing:
            clash = f"{written.row.where}: round {match.differing} was entered for the same time, with other hands."
            advice = "If it is this round, correct it or withdraw its entry. If it is another, give its seconds."
            problems.append(Refusal("differs", f"{clash} {advice}"))
        elif not match.same:
            new.append(written)
    _refuse_if_any(problems)
    voided = sum(match.is_void for match in matches)
    if not new:
        on_record = f"All of this ({counted(len(rounds), 'round')}) is on record already."
        raise Refusal("repeated", " ".join([on_record, *_notes_on_voids(voided)]))
    return new, voided


def _notes_on_voids(voided: int) -> list[str]:
    """Says how to get past rounds that were voided one at a time, as a wrong sheet's may have been."""
    if not voided:
        return []
    left_out = f"{counted(voided, 'round')} of it, voided since, will stay void."
    return [f"{left_out} If the entry was wrong as a whole, withdraw it first, under “What was entered”."]


def _was_dealt_here(paper: PaperContext, written: PaperRound) -> bool:
    """Whether a row of Pitwatch's own export is a round that the table finished itself.

    Its number alone does not show that, since a restore loses rounds and their numbers are used again.
    """
    if not written.row.exported:
        return False
    time_ms = written.played_at_ms
    if written.row.number is None:
        return any(end_ms // 1000 == time_ms // 1000 for end_ms in written.then.ends_ms)
    closings = paper.ledger.round_entries(paper.table, written.row.number, RoundClosed.type)
    return any(
        is_same_moment(time_ms, closing.time_ms) and "played_at_ms" not in closing.read(RoundClosed).record
        for closing in closings
    )


def _gaming_days(rounds: list[PaperRound], calendar: Calendar) -> list[Json]:
    """Gives the gaming days of rounds that are in order of time, each with its first and last time and its count."""
    days = []
    for gaming_day, of_day in groupby((each.played_at_ms for each in rounds), calendar.gaming_day):
        times = list(of_day)
        days.append({"day": day(gaming_day), "from_ms": times[0], "to_ms": times[-1], "rounds": len(times)})
    return days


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
