"""What leaves the service: the hand sheet, the report, the returns and a bundle."""

import csv
import json
from collections import Counter
from decimal import Decimal

from service.evidence.opening import open_history
from service.reports.figures.report import ReportFigures
from service.reports.printing import printed
from service.reports.sections.outline import document_of
from tests.support.real_chips.checks.agreeing import agree


def exported(casino, format_name):
    text = casino.cli("export", casino.config_option, "--format", format_name)
    return list(csv.DictReader(text.splitlines()))


def minor_units(text):
    return int(Decimal(text or 0) * 100)


def check_hand_sheet(casino):
    rows = {(int(row["round"]), int(row["seat"])): row for row in exported(casino, "csv")}
    rounds = casino.house.numbered
    hands = {(number, seat): hand for number, played in rounds.items() for seat, hand in played.hands.items()}
    due = {place: hand.due for place, hand in hands.items()}
    ends_with = {place: hand.due - hand.written_off for place, hand in hands.items()}
    agree("The hand sheet's net", {place: minor_units(row["net"]) for place, row in rows.items()}, due)
    agree("The hand sheet's paid_net", {place: minor_units(row["paid_net"]) for place, row in rows.items()}, ends_with)
    moved = {place: minor_units(row["paid_net"]) - minor_units(row["still_to_move"]) for place, row in rows.items()}
    agree("The chips that the hand sheet has moved", moved, {place: hand.told for place, hand in hands.items()})
    for (number, seat), row in rows.items():
        real = hands[number, seat].player, rounds[number].day.isoformat()
        agree(f"The hand sheet's player and day in round {number}", (row["player"], row["gaming_day"]), real)


def check_report(casino, bundle=None, *, in_print=False):
    """Checks the report of the ledger, or else of a bundle. `in_print` has the whole of it written out too."""
    with open_history(None, [bundle]) if bundle else open_history(casino.pit.config) as history:
        figures = ReportFigures(history)
        win = figures.house_win + sum(each.rake for each in figures.rakes.values())
        win += sum(totals.house_net for _, totals in figures.paper_totals)
        real = sum(table.house_win(played) for table in casino.tables for played in table.rounds)
        agree("The report's win", win, real)

        differences = {session.id: session.difference for _, session in figures.counted_sessions}
        counted_wins = {session.id: session.counted_win for _, session in figures.counted_sessions}
        trays = [(table, tray) for table in casino.tables for tray in table.trays if tray.session and tray.is_dropped]
        agree("The report's differences", differences, {tray.session: at.difference_of(tray) for at, tray in trays})
        agree("The report's counted wins", counted_wins, {tray.session: tray.counted_win for _, tray in trays})
        if in_print:
            assert printed(document_of(figures, casino.clock.now_ms, summary_only=False), "html")


def check_returns(casino):
    """A return that is not filed has each day's win and drop. One that is filed stays so, with today's win beside."""
    wins = Counter()
    drops = Counter()
    for table in casino.tables:
        for played in table.rounds:
            wins[played.day.isoformat(), table.id] += table.house_win(played)
        for tray in table.trays:
            if tray.session and tray.is_dropped:
                drops[tray.day.isoformat(), table.id] += tray.drop_box.chips

    for month in sorted({day[:7] for day, _ in [*wins, *drops]}):
        shown = json.loads(casino.cli("return", month, "--json", casino.config_option))
        agree(f"The win of {month} as it stands", shown["now"]["win"], casino.win_in(month))
        agree(f"The drop of {month} as it stands", shown["now"]["drop"] or 0, sum(_within(month, drops).values()))
        if month in casino.filed:
            agree(f"The win of {month} as filed", shown["win"], casino.filed[month])
            continue
        for figure, real in (("win", wins), ("drop", drops)):
            by_day = Counter()
            for row in shown["table_days"]:
                by_day[row["gaming_day"], row["table"]] += row["day"][figure] or 0
            agree(f"The return's {figure}", by_day, _within(month, real))


def _within(month, by_day_and_table):
    return {(day, table): amount for (day, table), amount in by_day_and_table.items() if day.startswith(month)}


def check_bundle(casino):
    bundle = casino.folder / "night.zip"
    casino.cli("export", casino.config_option, "--output", bundle)
    casino.cli("verify", bundle, "--key", f"{casino.pit.config.signing_key_path}.pub")
    check_report(casino, bundle, in_print=True)
