"""A round from paper. It has the rules, the dealer and the players of the time at which it was played."""

from collections import defaultdict
from hashlib import sha256
from typing import NamedTuple

import orjson
from pydantic import ValidationError

from service.basics.problems import in_words
from service.games.game import Event, Json, Refusal, Untyped
from service.games.money import to_cash
from service.games.shapes import Record, with_own
from service.ledger.adjustments import Shown
from service.ledger.closed import ROUND_CLOSED
from service.ledger.entry import Draft
from service.ledger.events.adjustments import AdjustmentKind
from service.ledger.events.paper import PaperCredited
from service.ledger.ledger import Ledger
from service.ledger.paper import PAPER_ROUND, paper_rounds, standing_totals
from service.ledger.people import AT_TABLE, People
from service.tables.adjustments.commands import PaperRoundFields, SheetRowFields
from service.tables.adjustments.corrections import corrected_as_it_ends
from service.tables.adjustments.plan import (
    AdjustmentContext,
    AdjustmentPlan,
    changed,
    decided,
    hands_of,
    shown_at,
    split,
)
from service.tables.history import TableAtTime, TableHistory
from service.tables.rounds import Round, advance
from service.tables.setup import TableSetup

ENTER_ROUND = "enter_paper_round"
_NEAR_MS = 60_000


class PaperContext(NamedTuple):
    """As much of a scene as paper needs, which another process can rebuild."""

    ledger: Ledger
    table: str
    round: Round
    setup: TableSetup
    now_ms: int

    @classmethod
    def of(cls, scene: AdjustmentContext) -> "PaperContext":
        return cls(scene.ledger, scene.table, scene.now.round, scene.now.setup, scene.now.now_ms)


class PaperRound(NamedTuple):
    """A round that has been checked under the rules of its time."""

    played_at_ms: int
    then: TableAtTime
    terms: Json
    events: list[Event]
    hands: bytes
    sheet: SheetRowFields


def dealer_of(ledger: Ledger, named: str | None, then: TableAtTime) -> str:
    if not named:
        return then.arrangements.on_duty
    person = People(ledger.store).named(named)
    if person is None or person.role not in AT_TABLE:
        raise Refusal("no_such_dealer", f"No dealer has the login “{named}”.")
    return person.name


def _hands_in(data: Json) -> bytes:
    seats = sorted(data["seats"], key=lambda seat: seat["seat"])
    return orjson.dumps([data["dealer_cards"], seats], option=orjson.OPT_SORT_KEYS)


def _under(current: Round, terms: Json) -> tuple[Round, list[Draft]]:
    """An idle round may be opened again, and the round after it goes back to today's rules."""
    if terms == current.terms:
        return current, []
    opening = current.opening_after(terms)
    return Round.opened(current.number, opening), [Draft.of(opening, current.number)]


def read(outset: PaperContext, earlier: TableHistory, fields: Json, sheet: SheetRowFields) -> PaperRound:
    said, own = split(PaperRoundFields, fields)
    then, current = earlier.for_paper(said.played_at_ms, outset.now_ms), outset.round
    terms = current.terms | then.offer._asdict()
    table, _ = _under(current, terms)
    try:
        events = decided(table, ENTER_ROUND, own | {"played_at_ms": said.played_at_ms}, outset.now_ms)
    except ValidationError as error:
        if table.game is current.game:
            raise
        played = f"At that time this table played {table.game.title}."
        raise Refusal("other_game", f"{played} {in_words(error, own)}") from None
    players = {seat: name for seat, name in (then.arrangements.players | said.players).items() if name}
    players = {
        seat: name for seat, name in players.items() if seat in said.players or name not in said.players.values()
    }
    credited = Untyped(PaperCredited.type, {"dealer": dealer_of(outset.ledger, said.dealer, then), "players": players})
    hands = _hands_in(next(event.data for event in events if event.type == PAPER_ROUND))
    return PaperRound(said.played_at_ms, then, terms, [credited, *events], hands, sheet)


def _mispays(written: PaperRound, record: Record) -> list[Json]:
    sheet, mispays = written.sheet, []
    for seat in record["seats"]:
        number, due = seat["seat"], seat["net"]
        if (net := sheet.nets.get(str(number), due)) != due:
            differs = f"Seat {number}’s net is written as {to_cash(net)}, but {to_cash(due)} was due"
            raise Refusal("net_differs", f"{differs}. Check the cards. If it was paid so, move it to paid_net.")
        if (paid := sheet.paid.get(str(number), due)) != due:
            mispays.append({"seat": number, "paid": paid, "written_off": abs(paid - due)})
    return mispays


def enter(outset: PaperContext, current: Round, written: PaperRound) -> tuple[Round, list[Draft], Json]:
    """Also gives the data of its closing, with the record as any mispay leaves it."""
    current, opening = _under(current, written.terms)
    following, drafts = advance(current, written.events, outset.setup, outset.now_ms)
    closing = next(draft.data for draft in drafts if draft.type == ROUND_CLOSED)
    if mispays := _mispays(written, closing["record"]):
        fields = {"reason": "Mispaid while on paper", "seats": mispays}
        record, correction = corrected_as_it_ends(current, written.events, closing["record"], fields)
        return following, [*opening, *drafts, correction], closing | {"record": record}
    return following, [*opening, *drafts], closing


def already_entered(outset: PaperContext, rounds: list[PaperRound]) -> dict[int, list[tuple[bytes, int | None]]]:
    """By time, the hands and number of each paper round that was entered before."""
    times = [each.played_at_ms for each in rounds]
    during = outset.ledger, outset.table, outset.round.terms["mode"], min(times), max(times)
    for entry in standing_totals(*during):
        if any(entry.data["from_ms"] <= time_ms < entry.data["to_ms"] for time_ms in times):
            raise Refusal("covered", "Totals were entered for that time. Correct them to nothing, or it counts twice.")
    found = defaultdict(list)
    for entry in paper_rounds(*during):
        found[entry.data["played_at_ms"]].append((_hands_in(entry.data), entry.round))
    return found


def notes_on(outset: PaperContext, rounds: list[PaperRound]) -> list[str]:
    notes = []
    if any(each.terms != outset.round.terms for each in rounds):
        notes.append("The rules of that time are used, and they differ from today’s.")
    if any(each.then.offer.odds != rounds[0].then.offer.odds for each in rounds):
        notes.append("The game or its pays changed during this sheet. Each round is paid by those of its own time.")
    if not all(each.then.was_on_record for each in rounds):
        notes.append("This table has no record that early, so its first rules are used.")
    if any(abs(end_ms - each.played_at_ms) < _NEAR_MS for each in rounds for end_ms in each.then.ends_ms):
        notes.append("The table was recording play at that time: check that this is not on record.")
    return notes


def shown_from_paper(current: Round, kind: AdjustmentKind, reason: str, **fields: object) -> Shown:
    return with_own(shown_at(current, kind, reason, []), {"round": None, "dealer": "", "players": {}, **fields})


def sum_in(record: Record) -> int:
    return sum(abs(seat["net"]) + abs(seat["paid_net"] - seat["net"]) for seat in record["seats"])


def digest_of(rounds: list[PaperRound]) -> str:
    return sha256(b"".join(b"%d%b" % (each.played_at_ms, each.hands) for each in rounds)).hexdigest()


def plan_paper_round(scene: AdjustmentContext, _kind: str, fields: Json) -> AdjustmentPlan:
    current, outset = scene.now.round, PaperContext.of(scene)
    written = read(outset, TableHistory(scene.ledger, scene.table, current.number), fields, SheetRowFields())
    notes = notes_on(outset, [written])
    for hands, number in already_entered(outset, [written])[written.played_at_ms]:
        if hands == written.hands:
            raise Refusal("repeated", f"This round is on record already, as round {number}. Nothing more was done.")
        notes.append(f"Round {number} was entered from paper for the same time, with other hands.")
    following, drafts, closing = enter(outset, current, written)
    record = closing["record"]
    shown = shown_from_paper(
        current,
        "paper_round",
        record["reason"],
        dealer=closing["dealer"],
        players=closing["players"],
        sum=sum_in(record),
        seats=[changed(seat["seat"], 0, seat["net"]) for seat in record["seats"]],
        after=hands_of(_under(current, written.terms)[0].game, record, scene.currency),
        facts={"from_ms": written.played_at_ms, "house_net": record["house_net"]},
    )
    return AdjustmentPlan(shown, following, drafts, digest_of([written]), current.number, notes)
