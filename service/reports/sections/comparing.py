"""The finding on page one, and the comparison that it rests on."""

from collections.abc import Callable, Iterator, Sequence

from service.basics import formatting
from service.basics.formatting import NOTHING, clipped, counted, listed, money, natural_order, number
from service.odds.intervals import Interval
from service.reports.charts import interval_chart
from service.reports.comparison.estimates import FEWEST_DAYS, Estimate
from service.reports.comparison.groups import ComparedGroup, Comparison, Side
from service.reports.comparison.stints import LONGEST_LULL_MS, Measure, Stint
from service.reports.comparison.verdict import FEWEST_DAYS_TO_DECIDE, HeadToHead, contests
from service.reports.document import Block, ReportTable, Text
from service.reports.figures.report import ReportFigures

_LONGEST_USEFUL_TRIAL_DAYS = 730
_UNLIKE_HOURS = 1.5  # times as many
_SIDES: dict[Side, str] = {
    "trial": "On trial",
    "before": "Same tables before",
    "others": "Other tables",
    "others_before": "Other tables before",
}
_AGAINST = {"before": "the same tables before", "others": "the other tables"}
_BASES = {"expected": "an expected", "win": "an actual"}
# Each with its heading, what it is multiplied by, its decimal places and its unit.
_MEASURES: dict[Measure, tuple[str, float, int, str]] = {
    "expected": ("Expected win an hour", 0.01, 0, ""),
    "win": ("Actual win an hour", 0.01, 0, ""),
    "drop": ("Drop an hour", 0.01, 0, ""),
    "hold": ("Hold", 100, 1, "%"),
    "occupancy": ("Seats played", 1, 1, ""),
    "pace": ("Rounds an hour", 1, 1, ""),
    "take_up": ("Side wager take-up", 100, 1, "%"),
    "returning": ("Returning players", 100, 0, "%"),
}
_MONEY: tuple[Measure, ...] = ("expected", "win", "drop", "hold")
_PLAY: tuple[Measure, ...] = ("occupancy", "pace", "take_up", "returning")


def _cell(estimate: Estimate | None, measure: Measure) -> str:
    if not estimate:
        return NOTHING
    _, scale, places, unit = _MEASURES[measure]
    margin = "" if estimate.margin is None else f"\xa0±{number(estimate.margin * scale, places)}"
    return f"{number(estimate.value * scale, places)}{unit}{margin}"


def _whole(amount: float, currency: str) -> str:
    return money(round(amount / 100) * 100, currency).removesuffix(".00")


def finding(report: ReportFigures, comparison: Comparison) -> Iterator[Block]:
    found = contests(comparison)
    currency = report.history.currency
    if not comparison.by_day["trial"].stints:
        return
    if any(each.is_narrowed for each in report.bundled_selections):
        yield Text(
            "A bundle lacks the tables and days outside its selection, and the venue's daily figures. "
            "For the whole comparison, ask the venue for the report from its ledger.",
            "Compared only with what the bundle holds." if found else "This bundle has nothing to compare it with.",
            warning=True,
        )
        if not found:
            return
    if not found:
        yield Text(
            "There is nothing here to compare it with: no other house table on these days, and no play at these "
            "tables before. Give their daily drop, win and hours on the Trials page, or with pitwatch trial figures.",
            "The data cannot decide whether to keep the game.",
            warning=True,
        )
    else:
        lead, text = _verdict(found)
        yield Text(f"{text}{_unseen(found)} Licence fees and staff costs are not counted.", lead, warning=True)
    titles = list(dict.fromkeys(figures.game.title for figures in report.games))
    if len(titles) > 1:
        text = f"This takes {listed(titles)} together. To judge one alone, report on its own tables or days."
        yield Text(text, "More than one game.", warning=True)
    for contest in found:
        yield Text(_contest(contest, currency), f"Against {_AGAINST[contest.side]}.")
    yield from _unlike_hours(comparison.by_day)
    groups = {side: group for side, group in comparison.by_day.items() if group.stints and side != "others_before"}
    note = f"Amounts are in {currency} for each hour that a table was open, and ± gives the 95% interval."
    if any("drop" not in stint.amounts for group in groups.values() for stint in group.stints):
        note += " Drop and hold leave out days with no counted drop."
    rows = [((_SIDES[side],), group) for side, group in groups.items()]
    yield _table("", "Tables", rows, (*_MONEY, "occupancy"), note)


def _verdict(found: Sequence[HeadToHead]) -> tuple[str, str]:
    def sides_with(sign: int) -> str:
        return " and ".join(_AGAINST[contest.side] for contest in found if contest.sign == sign)

    ahead = sides_with(1)
    behind = sides_with(-1)
    level = sides_with(0)
    undecided = f" Against {level}, the data cannot decide." if level else ""
    if ahead and behind:
        return (
            "The figures point both ways.",
            f"In an open hour the game earns more than {ahead}, but less than {behind}.",
        )
    if ahead:
        return "The figures favour keeping the game.", f"In an open hour it earns more than {ahead}.{undecided}"
    if behind:
        return "The figures are against keeping the game.", f"In an open hour it earns less than {behind}.{undecided}"
    either = " or ".join(_AGAINST[contest.side] for contest in found)
    return "The data cannot decide whether to keep the game.", f"It may earn more or less than {either}."


def _unseen(found: Sequence[HeadToHead]) -> str:
    if not any(contest.is_understated for contest in found):
        return ""
    return " Mistakes in cards that nobody saw may close the gap in expected win: recording every discard would tell."


def _contest(contest: HeadToHead, currency: str) -> str:
    lead = contest.lead
    ours = _whole(contest.ours.value, currency)
    theirs = _whole(contest.theirs.value, currency)
    text = (
        f"The trial has {_BASES[contest.our_basis]} win of {ours} an open hour, against {_BASES[contest.their_basis]} "
        f"{theirs}: {_whole(abs(lead.value), currency)} {'more' if lead.value >= 0 else 'less'}"
    )
    if contest.is_too_short or lead.margin is None:
        return (
            f"{text}. But one side has only {counted(lead.days, 'day')}, and a finding needs {FEWEST_DAYS_TO_DECIDE}."
        )
    text += f", give or take {_whole(lead.margin, currency)}."
    if contest.is_understated:
        text += " But the lower figure leaves out those unseen mistakes."
    elif not contest.sign:
        needed = contest.days_needed
        if needed and needed <= _LONGEST_USEFUL_TRIAL_DAYS:
            text += (
                f" A difference of that size takes about {number(float(f'{needed:.2g}'))} days on each side to show."
            )
        else:
            text += " A difference of that size would not show in two years."
    if contest.our_basis == "win":
        text += " Actual wins are used, since one side's is further from its expected win than luck explains."
    return text


def _unlike_hours(groups: dict[Side, ComparedGroup]) -> Iterator[Text]:
    hours = {side: group.hours / len(group.stints) for side, group in groups.items() if group.stints}
    ours = hours["trial"]
    unlike = [
        f"{number(theirs, 1)} for {_AGAINST[side]}"
        for side, theirs in hours.items()
        if side in _AGAINST and max(ours, theirs) >= _UNLIKE_HOURS * min(ours, theirs)
    ]
    if unlike:
        text = f"A table on trial opens {number(ours, 1)} hours a day, against {listed(unlike)}."
        yield Text(f"{text} Short hours tend to be the busy ones.", "Unlike hours.")


def _table(
    title: str,
    names: str,
    groups: Sequence[tuple[Sequence[str], ComparedGroup]],
    measures: Sequence[Measure],
    note: str = "",
) -> ReportTable:
    rows = [
        (*words, number(len(group.days)), number(group.hours), *(_cell(group.rate(each), each) for each in measures))
        for words, group in groups
    ]
    header = (*names.split(), "Days", "Open hours", *(_MEASURES[each][0] for each in measures))
    return ReportTable(title, header, rows, len(names.split()), note=note)


def _two_tables(
    by: str, names: str, groups: Sequence[tuple[Sequence[str], ComparedGroup]], of_money: str = "", of_play: str = ""
) -> Iterator[ReportTable]:
    """Gives a table of money and one of play. Sheets tell only of money."""
    if groups:
        yield _table(f"Money by {by}", names, groups, _MONEY, of_money)
    if played := [(words, group) for words, group in groups if group.rate("occupancy")]:
        yield _table(f"Play by {by}", names, played, _PLAY, of_play)


def _split(groups: dict[Side, ComparedGroup], key: Callable[[Stint], str]) -> list[tuple[Sequence[str], ComparedGroup]]:
    """Splits each side's stints by a key, in the order in which the keys first come."""
    rows: dict[tuple[str, str], ComparedGroup] = {}
    for side, group in groups.items():
        for stint in group.stints:
            row = side.replace("_", "\xa0").capitalize(), key(stint)
            rows.setdefault(row, ComparedGroup([])).stints.append(stint)
    return list(rows.items())


def compared(report: ReportFigures, comparison: Comparison) -> Iterator[Block]:
    groups = {side: group for side, group in comparison.by_day.items() if group.stints}
    if not groups:
        return
    yield _sides(report, groups)
    if len(groups) > 1:
        yield _differences(groups)
        yield from _chart(groups, report.history.currency)
    months = _split(groups, lambda stint: f"{stint.day:%b\xa0%Y}")
    note = "The share of returning players rises by itself at first, since visits before the period are not counted."
    yield from _two_tables("month", "Group Month", months, of_play=note)
    shifts = sorted(_split(comparison.by_shift, lambda stint: stint.shift), key=lambda row: row[0][1])
    note = (
        "A shift has a drop only where the chips were counted within it. Sheets give whole days, so they are left out."
    )
    yield from _two_tables("shift", "Shift Group", [(words[::-1], group) for words, group in shifts], note)
    if max(len(group.tables) for group in groups.values()) > 1:
        ordered = {
            side: ComparedGroup(sorted(g.stints, key=lambda s: natural_order(s.table))) for side, g in groups.items()
        }
        yield from _two_tables("table", "Group Table", _split(ordered, lambda stint: report.name(stint.table)))
    yield Text(
        "It is each stake times its exact edge, plus what the mistakes that were seen are worth. It has no luck in "
        "it, but it leaves out mistakes in cards that nobody saw. A sheet's is as the venue gave it.",
        "Expected win.",
    )
    yield Text(
        "A table is open from its opener to its closer, and while rounds follow one another within "
        f"{formatting.duration(LONGEST_LULL_MS)}. Actual win includes totals from paper. Hold is that win over the "
        "drop, and both drop and hold are taken over the days with a counted drop. A returning player is a "
        "named one who was at the same group of tables on an earlier day of the period. The intervals come from how "
        f"the days differ, and need {FEWEST_DAYS} days. Novelty, the season and a table's place in the room all move "
        "these figures, and players may only have come from another table.",
        "Method.",
    )
    if comparison.overruled:
        yield Text(f"{counted(comparison.overruled, 'day')} of the sheets that the ledger has itself.", "Left out:")


def _sides(report: ReportFigures, groups: dict[Side, ComparedGroup]) -> ReportTable:
    def tables(group: ComparedGroup) -> str:
        given = group.where(lambda stint: stint.is_given).tables
        ordered = sorted(group.tables, key=natural_order)
        names = [f"{report.name(each)} (sheet)" if each in given else report.name(each) for each in ordered]
        return clipped(", ".join(names), 300)

    rows = [(_SIDES[side], formatting.days(g.days[0], g.days[-1]), tables(g)) for side, g in groups.items()]
    note = ""
    if any(stint.is_given for group in groups.values() for stint in group.stints):
        note = "Figures from a sheet are as the venue gave them: Pitwatch has not checked them."
    return ReportTable("What is compared", ("Tables", "Gaming days", "Which"), rows, 3, note=note)


def _differences(groups: dict[Side, ComparedGroup]) -> ReportTable:
    baselines = [side for side in groups if side in _AGAINST]
    rows = []
    for measure, (title, *_) in _MEASURES.items():
        rates = {side: group.rate(measure) for side, group in groups.items()}
        ours = rates["trial"]
        others = [rates[side] for side in baselines]
        leads = [ours.less(theirs) if ours and theirs else None for theirs in others]
        rows.append((title, *(_cell(each, measure) for each in (*rates.values(), *leads))))
    header = ("Measure", *(_SIDES[side] for side in groups), *(f"Trial less {side}" for side in baselines))
    note = (
        "A difference smaller than its ± could be chance. One between percentages is in points. Seats, pace, "
        "take-up and returning players are known only where Pitwatch ran the table."
    )
    return ReportTable("The whole period", header, rows, note=note)


def _chart(groups: dict[Side, ComparedGroup], currency: str) -> Iterator[Block]:
    measures: dict[Measure, str] = {"expected": "expected", "win": "actual"}
    rows = []
    for side, group in groups.items():
        for measure, word in measures.items():
            rate = group.rate(measure)
            if rate and rate.margin is not None:
                ends = (rate.value - rate.margin) / 100, (rate.value + rate.margin) / 100
                rows.append((f"{_SIDES[side]}: {word}", Interval(rate.value / 100, *ends), None))
    if rows:
        note = "Actual win is mostly luck, which is why its lines are long."
        yield interval_chart(f"Win for each open hour, in {currency}: 95% intervals", rows, note, as_percent=False)
