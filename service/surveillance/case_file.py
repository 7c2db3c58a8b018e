"""A case in one ZIP file: its story as a PDF, its stills and attachments, and its rounds in a signed bundle."""

import re
import tempfile
from collections.abc import Callable, Iterator
from io import BytesIO
from typing import IO, NamedTuple

from PIL import Image

from service.basics.clock import Calendar, now_ms, utc_text
from service.basics.formatting import NOTHING, counted, money
from service.config.settings import Config
from service.evidence.exports.formats import FORMATS, Export
from service.evidence.exports.output import add_member, new_archive
from service.evidence.opening import history_of
from service.evidence.selection import Selection
from service.evidence.snapshot import Snapshot
from service.games.game import Json, Refusal
from service.ledger.audience import OFFICE_STAFF
from service.ledger.closed import ClosedRound, closed_round
from service.ledger.events.cameras import StillKept
from service.ledger.events.cases import CaseAttached
from service.ledger.ledger import Ledger
from service.ledger.personal import PersonalFile
from service.reports.document import BANNERS, Block, Document, Facts, Picture, ReportTable, Section, Text
from service.reports.pdf import as_pdf
from service.surveillance.alert_history import AlertHistory
from service.surveillance.alerts import AlertQueue
from service.surveillance.case_story import CaseStories
from service.surveillance.cases import Cases

STORY = "case.pdf"
ROUNDS = "rounds.zip"
_MOST_PICTURES = 20  # in the PDF; the ZIP has them all
_BLOCK_BYTES = 1 << 20


class _Enclosures(NamedTuple):
    """What the PDF says of the files beside it."""

    digests: dict[str, str]
    pictures: list[Picture]
    lacks: list[str]


def write_case(
    file: IO[bytes], ledger: Ledger, config: Config, number: int, still: Callable[[StillKept], bytes]
) -> list[str]:
    """Writes a case's ZIP file, and gives a sentence for each thing that it lacks. Its PDF has those too.

    `still` gives a kept still's JPEG, or raises Refusal.
    """
    snapshot = Snapshot(ledger, config)
    cases = Cases(ledger, PersonalFile(config.database))
    alerts = AlertHistory(ledger, AlertQueue(ledger, lambda _: None, config.card_delay))
    case = cases.numbered(number, OFFICE_STAFF)
    story = CaseStories(ledger, cases, alerts, snapshot.venue.currency).whole(case)
    rounds = [closed_round(ledger, table, round_number) for table, round_number in case.details.rounds]
    over = [closed for closed in rounds if closed]
    disclosable = [closed for closed in over if _is_disclosable(snapshot, closed)]
    enclosed = _Enclosures({}, [], [])
    if waiting := len(case.details.rounds) - len(disclosable):
        why = "still in play, or within the delay on unturned cards"
        enclosed.lacks.append(f"The signed rounds and the stills lack {counted(waiting, 'round')}, {why}.")
    with new_archive(file) as archive:
        for name, content in _stills(ledger, disclosable, still, snapshot.venue.calendar, enclosed):
            enclosed.digests[name] = add_member(archive, name, [content])
        for item in case.items(CaseAttached):
            if attachment := cases.attachment(case, item):
                name = f"attachments/{item}-{_file_name(attachment.name)}"
                enclosed.digests[name] = add_member(archive, name, [attachment.content])
        if disclosable:
            enclosed.digests[ROUNDS] = add_member(archive, ROUNDS, _bundle(snapshot, config, disclosable), huge=True)
        banner = BANNERS[over[0].mode] if over else ""
        add_member(archive, STORY, [as_pdf(_document(story, snapshot, banner, enclosed))])
    return enclosed.lacks


def _is_disclosable(snapshot: Snapshot, closed: ClosedRound) -> bool:
    last = snapshot.last_closings.get(closed.table)
    return last is not None and closed.closed_id <= last.id


def _file_name(name: str) -> str:
    """Gives a name that is safe to unpack on any system, with its ending kept."""
    return re.sub(r"[^\w.-]+", "_", name)[-60:].rstrip(".")


def _stills(
    ledger: Ledger,
    rounds: list[ClosedRound],
    still: Callable[[StillKept], bytes],
    calendar: Calendar,
    enclosed: _Enclosures,
) -> Iterator[tuple[str, bytes]]:
    """Gives each still's name and JPEG. It notes in `enclosed` those for the PDF, and those that are missing."""
    for closed in rounds:
        for entry in ledger.round_entries(closed.table, closed.number, StillKept.type):
            where = f"{closed.table} round {closed.number}, {_time(entry.time_ms, calendar)}"
            try:
                jpeg = still(entry.read(StillKept))
            except Refusal as refusal:
                enclosed.lacks.append(f"{where}: {refusal.message} Its SHA-256 was {entry.read(StillKept).sha256}.")
                continue
            if len(enclosed.pictures) < _MOST_PICTURES and _is_picture(jpeg):
                enclosed.pictures.append(Picture(jpeg, where))
            yield f"stills/{_file_name(closed.table)}-{closed.number}-{entry.id}.jpg", jpeg


def _is_picture(jpeg: bytes) -> bool:
    try:
        Image.open(BytesIO(jpeg), formats=["JPEG"]).load()
    except (OSError, Image.DecompressionBombError):
        return False
    return True


def _bundle(snapshot: Snapshot, config: Config, rounds: list[ClosedRound]) -> Iterator[bytes]:
    """Gives a signed bundle of just these rounds, a block at a time."""
    days = [snapshot.venue.calendar.gaming_day(closed.played_ms) for closed in rounds]
    chosen = {"tables": sorted({closed.table for closed in rounds}), "first_day": min(days), "last_day": max(days)}
    places = sorted((closed.table, closed.number) for closed in rounds)
    history = history_of(snapshot, Selection.model_validate(chosen | {"mode": rounds[0].mode, "rounds": places}))
    with tempfile.TemporaryFile(dir=config.database.parent) as bundle:
        FORMATS["bundle"](Export(history, snapshot, config.signing_key_path), bundle)
        bundle.seek(0)
        yield from iter(lambda: bundle.read(_BLOCK_BYTES), b"")


def _time(time_ms: int, calendar: Calendar) -> str:
    return f"{calendar.local(time_ms):%Y-%m-%d %H:%M:%S %Z}"


def _document(case: Json, snapshot: Snapshot, banner: str, enclosed: _Enclosures) -> Document:
    venue = snapshot.venue
    calendar = venue.calendar
    facts = {
        "Status": f"Closed: {case['outcome_text'].lower()}" if case["outcome"] else "Open",
        "Opened": f"{_time(case['opened_ms'], calendar)} by {case['opened_by']}",
        "Owner": case["owner"],
        "Players": ", ".join(case["players"]),
        "Staff": ", ".join(case["staff"]),
        "Seat": str(case["seat"] or ""),
        "Amount": "" if case["amount"] is None else money(case["amount"], venue.currency),
    }
    warnings = [Text(lack, warning=True) for lack in enclosed.lacks]
    parts: dict[str, list[Block]] = {
        "The case": [Facts([(name, value) for name, value in facts.items() if value]), *warnings],
        "Story": [block for item in case["story"] for block in _story_step(item, calendar)],
        "Alerts": [block for alert in case["raised"] for block in _alert(alert, calendar)],
        "Rounds, with their times for CCTV": [*_rounds(case["played"], calendar)],
        "Stills": list(enclosed.pictures),
        "Files beside this one": [*_files(enclosed.digests)],
    }
    return Document(
        title=f"Case {case['number']}: {case['title']}",
        subtitle=venue.name,
        banner=banner,
        footer=f"{venue.name} · case {case['number']} · made {_time(now_ms(), calendar)}",
        sections=[Section(title, blocks) for title, blocks in parts.items() if blocks],
    )


def _story_step(item: Json, calendar: Calendar) -> Iterator[Text]:
    lead = f"{_time(item['time_ms'], calendar)}, {item['by']}:"
    text = item["text"]
    what = "An attachment" if item["type"] == "attached" else "A note"
    if erased := item.get("erased"):
        when = _time(erased["time_ms"], calendar)
        text = f"{what}, erased by {erased['by']} at {when}. Its SHA-256 was {item['sha256']}."
    elif text is None:
        text = f"{what} that is missing from the venue's personal file. Its SHA-256 was {item['sha256']}."
    elif item["type"] == "attached":
        text = f"Attached {text}."
    first, *rest = [line for line in text.splitlines() if line.strip()] or [""]
    yield Text(first, lead)
    yield from map(Text, rest)


def _alert(alert: Json, calendar: Calendar) -> Iterator[Text]:
    lead = f"{_time(alert['time_ms'], calendar)}, {alert['title']}:"
    yield Text(f"{alert['message']} {alert['evidence'] or ''}", lead)
    if answer := alert["answer"]:
        yield Text(answer["note"], f"{_time(answer['time_ms'], calendar)}, acknowledged by {answer['by']}:")


def _rounds(played: list[Json], calendar: Calendar) -> Iterator[Block]:
    def row(each: Json) -> list[str]:
        if not each["over"]:
            return [each["table"], str(each["round"]), "In play", *[NOTHING] * 4]
        times = [_time(each["started_ms"], calendar), f"{calendar.local(each['ended_ms']):%H:%M:%S}"]
        result = "; ".join([*each["results"], *each["marks"]])
        return [each["table"], str(each["round"]), *times, utc_text(each["started_ms"]), each["dealer"], result]

    if played:
        header = ["Table", "Round", "Began", "Ended", "Began, in UTC", "Dealer", "Result for the player"]
        note = "Times are by the server's clock. Check how far the CCTV recorder's differs."
        yield ReportTable(counted(len(played), "round"), header, [*map(row, played)], words=len(header), note=note)
    for each in played:
        for dispute in each.get("disputes", ()):
            yield Text(dispute["text"], f"Dispute at {each['table']}, round {each['round']}:")


def _files(digests: dict[str, str]) -> Iterator[Block]:
    if ROUNDS in digests:
        yield Text(
            f"{ROUNDS} is a signed bundle of this case's rounds, and of no others. To check it, run "
            f"`pitwatch verify {ROUNDS} --key signing.key.pub` with the venue's public key."
        )
    if digests:
        yield ReportTable("Hashes", ["File", "SHA-256"], [*digests.items()], words=2)
