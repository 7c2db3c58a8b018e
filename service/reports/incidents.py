"""The registers, as tables."""

from collections.abc import Iterator, Sequence

from service.basics.formatting import NOTHING, clipped, duration, moment, number
from service.reports.document import Block, Table, Text
from service.reports.registers import Register
from service.reports.survey import Survey

_LONGEST_CELL = 600  # a sheet's cell can be longer than a page


def registers(survey: Survey) -> Iterator[Block]:
    found = survey.registers
    yield _listed(survey, "Voids", found.voids, ("Dealer", "Voided", "Reason"))
    yield _listed(survey, "Corrections", found.corrections, ("By", "Reason", "Effect"))
    if not survey.history.sources:
        yield Text("Hand sheets do not record them.", "Disputes, alerts and device outages.")
        return
    yield _listed(survey, "Disputes", found.disputes, ("Noted by", "Note"))
    if found.alert_kinds:
        rows = [
            (kind.replace("_", " ").capitalize(), number(counts.total()), number(counts[True]))
            for kind, counts in sorted(found.alert_kinds.items())
        ]
        note = "An alert is a reason to look, not a finding."
        yield Table("Alerts by kind", ("Kind", "Raised", "Acknowledged"), rows, note=note)
    yield _listed(survey, "Alerts", found.alerts, ("Message", "Acknowledged"))
    note = f"Those that ended came to {duration(found.offline_ms)}. Outages are listed whoever was dealing."
    yield _listed(survey, "Device outages", found.outages, ("Device", "Offline for"), figures=1, note=note)


def _listed(
    survey: Survey, title: str, register: Register, details: Sequence[str], *, figures: int = 0, note: str = ""
) -> Block:
    if not register.count:
        return Text("None.", f"{title}.")
    rows = [
        (
            moment(item.time_ms, survey.calendar(item.venue)),
            survey.name((item.venue, item.table or NOTHING)),
            str(item.round or NOTHING),
            *(clipped(detail, _LONGEST_CELL) or NOTHING for detail in item.details),
        )
        for item in sorted(register.items, key=lambda item: item.time_ms or 0)
    ]
    if register.count > len(rows):
        note += f" Only {len(rows)} are listed: report on fewer days or tables to see the rest."
    header = ("When", "Table", "Round", *details)
    return Table(f"{title} ({register.count:,})", header, rows, len(header) - figures, note=note.strip())
