"""The house's win over a time for which no hands were written down."""

from collections.abc import Iterator

from service.basics.clock import DAY_MS
from service.basics.formatting import counted, day, money
from service.games.game import Json, Refusal
from service.ledger.entry import Draft
from service.ledger.events.paper import PaperTotalsEntered
from service.ledger.paper import paper_rounds, standing_totals
from service.tables.adjustments.commands import EnterPaperTotals
from service.tables.adjustments.paper import dealer_of, shown_from_paper
from service.tables.adjustments.plan import AdjustmentContext, AdjustmentPlan
from service.tables.history import TableHistory, require_past


def plan_paper_totals(scene: AdjustmentContext, _kind: str, fields: Json) -> AdjustmentPlan:
    command, current = EnterPaperTotals.model_validate(fields), scene.now.round
    period = {"from_ms": command.from_ms, "to_ms": command.to_ms}
    for time_ms in period.values():
        require_past(time_ms, scene.now.now_ms)
    if not 0 < command.to_ms - command.from_ms <= DAY_MS:
        raise Refusal("bad_period", "The period must end after it begins, and last a day at most.")
    mode = current.terms["mode"]
    if mode == "practice" or not current.game.for_money(current.state):
        raise Refusal("not_cash", "This table is not playing for money, so it has no win to enter.")
    earlier = TableHistory(scene.ledger, scene.table, current.number)
    then = earlier.at(command.from_ms)
    figures = {"house_net": command.house_net, "rounds": command.rounds}
    dealer = dealer_of(scene.ledger, command.dealer, then)
    data = period | figures | {"game": then.offer.game, "mode": mode, "dealer": dealer}
    data |= {"reason": command.reason, "reversal": False}
    drafts, was = [Draft(PaperTotalsEntered.type, data)], None
    during = scene.ledger, scene.table, mode, command.from_ms, command.to_ms - 1
    for old in (each.data for each in standing_totals(*during)):
        if not period.items() <= old.items():
            raise Refusal("covered", "Totals were entered for part of that time. To correct them, give their period.")
        if figures.items() <= old.items():
            raise Refusal("repeated", "These totals are on record already. Nothing more was done.")
        was = old["house_net"]
        undone = {"house_net": -was, "rounds": old["rounds"] and -old["rounds"], "reversal": True}
        drafts.insert(0, Draft(PaperTotalsEntered.type, old | undone | {"reason": command.reason}))
    if was is None and not any(figures.values()):
        raise Refusal("no_change", "Give the house’s win, or the number of rounds.")
    if inside := paper_rounds(*during):
        raise Refusal(
            "covered", f"Round {inside[0].round} was entered from paper for that time, and would count twice."
        )
    facts = period | figures | {"was": was}
    shown = shown_from_paper(
        current, "paper_totals", command.reason, dealer=dealer, sum=abs(command.house_net - (was or 0)), facts=facts
    )
    return AdjustmentPlan(shown, current, drafts, f"totals {command.from_ms}", notes=[*_notes(scene, earlier, command)])


def _notes(scene: AdjustmentContext, earlier: TableHistory, command: EnterPaperTotals) -> Iterator[str]:
    mode, dealt = scene.now.round.terms["mode"], earlier.dealt_between(command.from_ms, command.to_ms)
    if records := [closed.record for closed in dealt if closed.mode == mode]:
        win = sum(record["house_net"] for record in records)
        result = f"{'lost' if win < 0 else 'won'} {money(abs(win), scene.currency)}"
        yield (
            f"The table recorded {counted(len(records), 'round')} in that time, in which the house {result}. "
            "Leave that out of these totals, or it counts twice."
        )
    calendar = scene.allowance.calendar
    first, last = map(calendar.gaming_day, (command.from_ms, command.to_ms - 1))
    if first != last:
        yield (
            f"This runs into another gaming day, but reports and returns put it all on {day(first)}. "
            f"To share it out, enter one period up to {calendar.day_starts:%H:%M} and one from then."
        )
