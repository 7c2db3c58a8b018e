"""Play from paper: one round, a sheet of them, or totals alone. Each belongs to the time at which it was played."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from typing import NamedTuple

import orjson
from pydantic import ValidationError

from service.basics.formatting import counted
from service.basics.problems import in_words
from service.games.game import Event, Json, Refusal
from service.games.money import to_cash
from service.games.shapes import Record, with_own
from service.ledger.adjustments import Kind, Shown
from service.ledger.closed import ROUND_CLOSED, ROUND_OPENED
from service.ledger.entry import Draft
from service.ledger.paper import PAPER_CREDITED, PAPER_ROUND, PAPER_TOTALS, paper_rounds, standing_totals
from service.ledger.people import AT_TABLE, People
from service.tables.adjustments.commands import AtTheTime, EnterPaperRounds, EnterPaperTotals, InSheet
from service.tables.adjustments.corrections import corrected_as_it_ends
from service.tables.adjustments.plan import Plan, Scene, changed, decided, hands_of, shown_at, split
from service.tables.earlier import Earlier, Then, require_past
from service.tables.rounds import Round, advance

ENTER_ROUND = "enter_paper_round"
_LONGEST_TOTALS_MS = 24 * 3_600_000
_NEAR_MS = 60_000
_LARGEST_LISTED = 5
_PROBLEMS_LISTED = 10


class _Written(NamedTuple):
    """A round that has been checked under the rules of its time."""

    played_at_ms: int
    then: Then
    terms: Json
    events: list[Event]
    hands: bytes
    sheet: InSheet


def _dealer(scene: Scene, named: str | None, then: Then) -> str:
    if not named:
        return then.arrangements.on_duty
    person = People(scene.ledger.store).named(named)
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
    return Round.opened(current.number, opening), [Draft(ROUND_OPENED, opening, current.number)]


def _read(scene: Scene, earlier: Earlier, fields: Json, sheet: InSheet) -> _Written:
    said, own = split(AtTheTime, fields)
    require_past(said.played_at_ms, scene.now.now_ms)
    then, current = earlier.at(said.played_at_ms), scene.now.round
    terms = current.terms | {"game": then.terms["game"], "rules": then.terms["rules"]}
    table, _ = _under(current, terms)
    if ENTER_ROUND not in table.game.commands:
        raise Refusal("other_game", f"At that time this table played {table.game.title}, which has no paper rounds.")
    events = decided(table, ENTER_ROUND, own | {"played_at_ms": said.played_at_ms}, scene.now.now_ms)
    players = {seat: name for seat, name in (then.arrangements.players | said.players).items() if name}
    players = {
        seat: name for seat, name in players.items() if seat in said.players or name not in said.players.values()
    }
    credited = Event(PAPER_CREDITED, {"dealer": _dealer(scene, said.dealer, then), "players": players})
    hands = _hands_in(next(event.data for event in events if event.type == PAPER_ROUND))
    return _Written(said.played_at_ms, then, terms, [credited, *events], hands, sheet)


def _mispays(written: _Written, record: Record) -> list[Json]:
    sheet, mispays = written.sheet, []
    for seat in record["seats"]:
        number, due = seat["seat"], seat["net"]
        if (net := sheet.nets.get(str(number), due)) != due:
            differs = f"Seat {number}’s net is written as {to_cash(net)}, but {to_cash(due)} was due"
            raise Refusal("net_differs", f"{differs}. Check the cards. If it was paid so, move it to paid_net.")
        if (paid := sheet.paid.get(str(number), due)) != due:
            mispays.append({"seat": number, "paid": paid, "written_off": abs(paid - due)})
    return mispays


def _enter(scene: Scene, current: Round, written: _Written) -> tuple[Round, list[Draft], Json]:
    """Also gives the data of its closing, with the record as any mispay leaves it."""
    current, opening = _under(current, written.terms)
    following, drafts = advance(current, written.events, scene.now.setup, scene.now.now_ms)
    closing = next(draft.data for draft in drafts if draft.type == ROUND_CLOSED)
    if mispays := _mispays(written, closing["record"]):
        fields = {"reason": "Mispaid while on paper", "seats": mispays}
        record, correction = corrected_as_it_ends(current, written.events, closing["record"], fields)
        return following, [*opening, *drafts, correction], closing | {"record": record}
    return following, [*opening, *drafts], closing


def _on_record(scene: Scene, rounds: list[_Written]) -> dict[int, list[tuple[bytes, int | None]]]:
    """By time, the hands and number of each paper round that was entered before."""
    times = [each.played_at_ms for each in rounds]
    for entry in standing_totals(scene.ledger, scene.table, min(times), max(times)):
        if any(entry.data["from_ms"] <= time_ms < entry.data["to_ms"] for time_ms in times):
            raise Refusal("covered", "Totals were entered for that time. Correct them to nothing, or it counts twice.")
    found = defaultdict(list)
    for entry in paper_rounds(scene.ledger, scene.table, min(times), max(times)):
        found[entry.data["played_at_ms"]].append((_hands_in(entry.data), entry.round))
    return found


def _notes(scene: Scene, rounds: list[_Written]) -> list[str]:
    said = {
        "The rules of that time are used, and they differ from today’s.": lambda each: (
            each.terms != scene.now.round.terms
        ),
        "This table has no record that early, so its first rules are used.": lambda each: not each.then.was_on_record,
        "The table was recording play at that time: check that this is not on record.": lambda each: any(
            abs(end_ms - each.played_at_ms) < _NEAR_MS for end_ms in each.then.ends_ms
        ),
    }
    return [note for note, applies in said.items() if any(map(applies, rounds))]


def _shown(scene: Scene, kind: Kind, reason: str, **fields: object) -> Shown:
    return with_own(shown_at(scene.now.round, kind, reason, []), {"round": None, "dealer": "", "players": {}, **fields})


def _sum(record: Record) -> int:
    return sum(abs(seat["net"]) + abs(seat["paid_net"] - seat["net"]) for seat in record["seats"])


def _digest(rounds: list[_Written]) -> str:
    return sha256(b"".join(b"%d%b" % (each.played_at_ms, each.hands) for each in rounds)).hexdigest()


def plan_paper_round(scene: Scene, _kind: str, fields: Json) -> Plan:
    current = scene.now.round
    written = _read(scene, Earlier(scene.ledger, scene.table, current.number), fields, InSheet())
    notes = _notes(scene, [written])
    for hands, number in _on_record(scene, [written])[written.played_at_ms]:
        if hands == written.hands:
            raise Refusal("repeated", f"This round is on record already, as round {number}. Nothing more was done.")
        notes.append(f"Round {number} was entered from paper for the same time, with other hands.")
    following, drafts, closing = _enter(scene, current, written)
    record = closing["record"]
    shown = _shown(
        scene,
        "paper_round",
        record["reason"],
        dealer=closing["dealer"],
        players=closing["players"],
        sum=_sum(record),
        seats=[changed(seat["seat"], 0, seat["net"]) for seat in record["seats"]],
        after=hands_of(_under(current, written.terms)[0].game, record),
        facts={"from_ms": written.played_at_ms, "house_net": record["house_net"]},
    )
    return Plan(shown, following, drafts, _digest([written]), current.number, notes)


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


def _not_yet_entered(scene: Scene, rounds: list[_Written]) -> list[_Written]:
    """A sheet may be brought again with more rows, but a row that was changed would be booked twice."""
    on_record, new = _on_record(scene, rounds), []
    for each in rounds:
        same_time = on_record[each.played_at_ms]
        if any(end_ms // 1000 * 1000 == each.played_at_ms for end_ms in each.then.ends_ms):
            continue  # an export's row, which gives the second in which its round was finished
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
            rounds.append(_read(scene, earlier, own | {"reason": command.reason}, sheet))
    _raise_any(problems)
    new = sorted(_not_yet_entered(scene, rounds), key=lambda each: each.played_at_ms)
    following, drafts, closings = current, list[Draft](), []
    for each in new:
        with _noting(problems, each.sheet.where, {}):
            following, stored, closing = _enter(scene, following, each)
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
        "digest": _digest(new),
    }
    shown = _shown(scene, "paper_day", command.reason, sum=sum(map(_sum, records)), facts=facts)
    return Plan(shown, following, drafts, _digest(new), notes=_notes(scene, new))


def plan_paper_totals(scene: Scene, _kind: str, fields: Json) -> Plan:
    command, current = EnterPaperTotals.model_validate(fields), scene.now.round
    period = {"from_ms": command.from_ms, "to_ms": command.to_ms}
    for time_ms in period.values():
        require_past(time_ms, scene.now.now_ms)
    if not 0 < command.to_ms - command.from_ms <= _LONGEST_TOTALS_MS:
        raise Refusal("bad_period", "The period must end after it begins, and last a day at most.")
    if not current.game.for_money(current.state):
        raise Refusal("not_cash", "This table plays for play chips, so it has no win to enter.")
    then = Earlier(scene.ledger, scene.table, current.number).at(command.from_ms)
    figures = {"house_net": command.house_net, "rounds": command.rounds}
    dealer = _dealer(scene, command.dealer, then)
    data = period | figures | {"game": then.terms["game"], "mode": current.terms["mode"], "dealer": dealer}
    data |= {"reason": command.reason, "reversal": False}
    drafts, was = [Draft(PAPER_TOTALS, data)], None
    for old in (each.data for each in standing_totals(scene.ledger, scene.table, command.from_ms, command.to_ms - 1)):
        if not period.items() <= old.items():
            raise Refusal("covered", "Totals were entered for part of that time. To correct them, give their period.")
        if figures.items() <= old.items():
            raise Refusal("repeated", "These totals are on record already. Nothing more was done.")
        was = old["house_net"]
        undone = {"house_net": -was, "rounds": old["rounds"] and -old["rounds"], "reversal": True}
        drafts.insert(0, Draft(PAPER_TOTALS, old | undone | {"reason": command.reason}))
    if was is None and not any(figures.values()):
        raise Refusal("no_change", "Give the house’s win, or the number of rounds.")
    if inside := paper_rounds(scene.ledger, scene.table, command.from_ms, command.to_ms - 1):
        raise Refusal(
            "covered", f"Round {inside[0].round} was entered from paper for that time, and would count twice."
        )
    facts = period | figures | {"was": was}
    shown = _shown(
        scene, "paper_totals", command.reason, dealer=dealer, sum=abs(command.house_net - (was or 0)), facts=facts
    )
    return Plan(shown, current, drafts, f"totals {command.from_ms}")
