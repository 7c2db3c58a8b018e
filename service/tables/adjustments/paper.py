"""Plans a round from paper. It has the rules, the dealer and the players of the time at which it was played."""

from hashlib import sha256
from typing import NamedTuple

import orjson
from msgspec.structs import replace
from pydantic import ValidationError

from service.basics.clock import Calendar
from service.basics.formatting import day
from service.basics.problems import in_words
from service.games.common_events import PaperRoundEntered
from service.games.game import Event, Json, Refusal
from service.games.money import Money, to_cash
from service.games.shapes import Record, is_withdrawn
from service.ledger.closed import closed_round
from service.ledger.entry import Draft
from service.ledger.events.adjustments import AdjustmentKind, AdjustmentSummary
from service.ledger.events.paper import PaperCredited, PaperTotalsEntered
from service.ledger.events.rounds import RoundClosed
from service.ledger.ledger import Ledger
from service.ledger.paper import totals_covering
from service.ledger.people import AT_TABLE, People
from service.tables.adjustments.corrections import correct_as_it_ends
from service.tables.adjustments.fields import PaperRoundFields, SheetRowFields, split
from service.tables.adjustments.paper_matching import RoundMatch, is_same_play, match_rounds
from service.tables.adjustments.plan import (
    AdjustmentPlan,
    changed,
    closing_in,
    hands_of,
    summary_in_play,
    supervised_events,
)
from service.tables.commands import ENTER_PAPER_ROUND
from service.tables.context import CommandContext
from service.tables.history import TableAtTime, TableHistory
from service.tables.rounds import Round, advance
from service.tables.setup import TableSetup

_NEAR_MS = 60_000


class PaperContext(NamedTuple):
    """The part of a command's context that paper rounds need. Another process can rebuild it."""

    ledger: Ledger
    table: str
    round: Round
    setup: TableSetup
    now_ms: int
    calendar: Calendar

    @classmethod
    def of(cls, context: CommandContext) -> "PaperContext":
        return cls(
            context.ledger, context.table, context.round, context.setup, context.now_ms, context.allowance.calendar
        )


class PaperRound(NamedTuple):
    """A round from paper that has been checked under the rules of its time."""

    played_at_ms: int
    then: TableAtTime
    terms: Json
    events: list[Event]
    entered: PaperRoundEntered  # one of those
    row: SheetRowFields


class EnteredRound(NamedTuple):
    """What must be stored for one paper round."""

    following: Round
    drafts: list[Draft]
    closing: RoundClosed  # with the record as any mispay leaves it


def plan_paper_round(context: CommandContext, fields: Json) -> AdjustmentPlan:
    """Plans `enter_paper_round`. The round takes the number of the idle round that is open now."""
    current = context.round
    paper = PaperContext.of(context)
    history = TableHistory(context.ledger, context.table, current.number)
    written = check_round(paper, history, fields, SheetRowFields())

    notes = notes_on(paper, [written])
    (match,) = already_entered(paper, [written])
    if match.same:
        raise Refusal("repeated", f"This round is on record already, as round {match.same}. Nothing more was done.")
    if match.differing:
        notes.append(f"Round {match.differing} was entered from paper for the same time, with other hands.")

    entered = enter_round(paper, current, written)
    record = entered.closing.record
    as_played, _ = _reopened_under(current, written.terms)
    gaming_day = day(paper.calendar.gaming_day(written.played_at_ms))
    facts = {"from_ms": written.played_at_ms, "gaming_day": gaming_day, "house_net": record["house_net"]}
    shown = replace(
        paper_summary(current, "paper_round", record["reason"] or "", total=sum_in(record), facts=facts),
        dealer=entered.closing.dealer,
        players=entered.closing.players,
        seats=[changed(seat["seat"], 0, seat["net"]) for seat in record["seats"]],
        after=hands_of(as_played.game, record, context.currency),
    )
    return AdjustmentPlan(shown, entered.following, entered.drafts, digest_of([written]), current.number, notes)


def check_round(paper: PaperContext, history: TableHistory, fields: Json, row: SheetRowFields) -> PaperRound:
    """Has the game of the round's own time check its hands. Raises Refusal or ValidationError."""
    said, own = split(PaperRoundFields, fields)
    then = history.for_paper(said.played_at_ms, paper.now_ms)
    terms = paper.round.terms | then.offer._asdict()
    as_played, _ = _reopened_under(paper.round, terms)
    try:
        events = supervised_events(
            as_played, ENTER_PAPER_ROUND, own | {"played_at_ms": said.played_at_ms}, paper.now_ms
        )
    except ValidationError as error:
        if as_played.game is paper.round.game:
            raise
        played = f"At that time this table played {as_played.game.title}."
        raise Refusal("other_game", f"{played} {in_words(error, own)}") from None
    credited = PaperCredited(dealer_of(paper.ledger, said.dealer, then), _players_of(said.players, then))
    entered = next(event for event in events if isinstance(event, PaperRoundEntered))
    return PaperRound(said.played_at_ms, then, terms, [credited, *events], entered, row)


def enter_round(paper: PaperContext, current: Round, written: PaperRound) -> EnteredRound:
    """Plays a checked round as the table's round `current`, and corrects it at once if it was mispaid."""
    _require_chips_moved(paper, written.row)
    current, opening = _reopened_under(current, written.terms)
    following, played = advance(current, written.events, paper.setup, paper.now_ms)
    drafts = [*opening, *played]
    closing = closing_in(played)
    if mispays := _mispays(written.row, closing.record):
        fields = {"reason": "Mispaid while on paper", "seats": mispays}
        corrected = correct_as_it_ends(current, written.events, closing.record, fields)
        drafts.append(Draft.of(corrected, current.number))
        closing = replace(closing, record=corrected.record)
    return EnteredRound(following, drafts, closing)


def dealer_of(ledger: Ledger, named: str | None, then: TableAtTime) -> str:
    """Gives the login of the dealer who is named, or else of the one who was on duty."""
    if not named:
        return then.arrangements.on_duty
    person = People(ledger.store).named(named)
    if person is None or person.role not in AT_TABLE:
        raise Refusal("no_such_dealer", f"No dealer has the login “{named}”.")
    return person.name


def _players_of(named: dict[str, str], then: TableAtTime) -> dict[str, str]:
    """Gives the players by seat: those who are named, and those on record who are not named at another seat."""
    players = {}
    for seat, name in (then.arrangements.players | named).items():
        is_named_elsewhere = seat not in named and name in named.values()
        if name and not is_named_elsewhere:
            players[seat] = name
    return players


def _hands_in(entered: PaperRoundEntered) -> bytes:
    seats = sorted(entered.seats, key=lambda seat: seat["seat"])
    return orjson.dumps([entered.dealer_cards, seats], option=orjson.OPT_SORT_KEYS)


def _reopened_under(current: Round, terms: Json) -> tuple[Round, list[Draft]]:
    """Opens an idle round again, if these terms are not its own. The round after it goes back to today's."""
    if terms == current.terms:
        return current, []
    opening = current.opening_after(terms)
    return Round.opened(current.number, opening), [Draft.of(opening, current.number)]


def _require_chips_moved(paper: PaperContext, row: SheetRowFields) -> None:
    """Refuses an exported round whose chips were still listed, unless a withdrawal has struck them off since."""
    listed = [seat for seat, amount in row.still_to_move.items() if amount]
    if not listed:
        return
    closed = closed_round(paper.ledger, paper.table, row.number) if row.number else None
    if closed and is_withdrawn(closed.record):
        return
    seat = listed[0]
    if seat not in row.paid:
        advice = "Move them first, and then empty that cell."
        raise Refusal("chips_to_move", f"Seat {seat} has no pay to enter, but has chips under still_to_move. {advice}")
    advice = "Empty that cell. If they never moved, also put what was really paid in paid_net."
    raise Refusal("chips_to_move", f"Seat {seat} has chips under still_to_move. {advice}")


def _mispays(row: SheetRowFields, record: Record) -> list[Json]:
    """Gives the seats that were not paid what was due. Refuses a sheet that has what was due wrong."""
    mispays = []
    for seat in record["seats"]:
        number = seat["seat"]
        due = seat["net"]
        written = row.nets.get(str(number), due)
        if written != due:
            differs = f"Seat {number}’s net is written as {to_cash(written)}, but {to_cash(due)} was due"
            raise Refusal("net_differs", f"{differs}. Check the cards. If it was paid so, move it to paid_net.")
        paid = row.paid.get(str(number), due)
        if paid != due:
            mispays.append({"seat": number, "paid": paid, "written_off": abs(paid - due)})
    return mispays


def already_entered(paper: PaperContext, rounds: list[PaperRound]) -> list[RoundMatch]:
    """Gives what is on record for each of these rounds. Refuses if totals were entered for any of them."""
    times = [each.played_at_ms for each in rounds]
    mode = paper.round.terms["mode"]
    for entry in totals_covering(paper.ledger, paper.table, mode, min(times), max(times)):
        totals = entry.read(PaperTotalsEntered)
        if any(totals.from_ms <= time_ms < totals.to_ms for time_ms in times):
            raise Refusal("covered", "Totals were entered for that time. Withdraw them first, or it counts twice.")
    matches = match_rounds(paper.ledger, paper.table, mode, [each.entered for each in rounds])
    for number in {each.then.number for each in rounds if each.then.is_cut_short}:
        # It was paid by hand, or its end was lost in a restore. The table may have finished it since.
        closed = closed_round(paper.ledger, paper.table, number)
        for place, each in enumerate(rounds):
            if closed and is_same_play(each.entered, closed, has_its_number=each.row.number == number):
                matches[place] = RoundMatch(same=number)
                break
    return matches


def notes_on(paper: PaperContext, rounds: list[PaperRound]) -> list[str]:
    """Gives what a supervisor should know before signing for these rounds."""
    notes = []
    if any(each.terms != paper.round.terms for each in rounds):
        notes.append("The rules of that time are used, and they differ from today’s.")
    if any(each.then.offer.odds != rounds[0].then.offer.odds for each in rounds):
        notes.append("The game or its pays changed during this sheet. Each round is paid by those of its own time.")
    if not all(each.then.was_on_record for each in rounds):
        notes.append("This table has no record that early, so its first rules are used.")
    if any(abs(end_ms - each.played_at_ms) < _NEAR_MS for each in rounds for end_ms in each.then.ends_ms):
        notes.append("The table was recording play at that time: check that this is not on record.")
    return notes


def paper_summary(current: Round, kind: AdjustmentKind, reason: str, *, total: Money, facts: Json) -> AdjustmentSummary:
    """Gives what is shown for play from paper, which has nothing to do with the round, dealer and players of now."""
    in_play = summary_in_play(current, kind, reason, [], total=total, facts=facts)
    return replace(in_play, round=None, dealer="", players={})


def sum_in(record: Record) -> Money:
    """Gives what a paper round counts for against the threshold: every seat's result, and every mispay."""
    return sum(abs(seat["net"]) + abs(seat["paid_net"] - seat["net"]) for seat in record["seats"])


def digest_of(rounds: list[PaperRound]) -> str:
    """Gives a digest of the rounds' times and hands."""
    return sha256(b"".join(b"%d%b" % (each.played_at_ms, _hands_in(each.entered)) for each in rounds)).hexdigest()
