"""Outages, in which chips move as ever and people write it down. `paper.py` enters what they wrote."""

from dataclasses import dataclass, field
from typing import NamedTuple

from tests.support.real_chips.chips import RealHand, RealRound, Tray
from tests.support.real_chips.clock import MINUTE_MS
from tests.support.real_chips.steps import counts, dealing
from tests.support.real_chips.steps.corrections import shuffled, written_hand
from tests.support.real_chips.steps.house_play import SEATS, clear_house_table
from tests.support.real_chips.steps.time_passing import wait
from tests.support.real_chips.story import need


class WrittenRound(NamedTuple):
    played: RealRound
    fields: dict  # of `enter_paper_round`
    nets: dict  # what was due, by seat


@dataclass(eq=False)
class PaperOfRounds:
    rounds: list[WrittenRound]
    is_entered: bool = False
    wrong_entry: list[WrittenRound] = field(default_factory=list)  # what is on record in its place

    @property
    def awaits_entry(self):
        return not self.is_entered and not self.wrong_entry


@dataclass(eq=False)
class PaperOfTotals:
    played: RealRound
    from_ms: int
    to_ms: int


class PaperOfCounts(NamedTuple):
    tray: Tray
    opened_ms: int
    closed_ms: int


def written_round(casino, like, played_at_ms):
    """Deals a round with the tray, day and players of another. A preview gives its pay, and stores nothing."""
    deck = shuffled(casino)
    seats = [written_hand(casino, seat, deck) for seat in sorted(casino.random.sample(range(1, 5), 2))]
    dealers = deck[: casino.round_now(casino.house).game.written.dealer_cards]
    fields = {"played_at_ms": played_at_ms, "dealer_cards": dealers, "seats": seats}
    shown = casino.preview(casino.house, "enter_paper_round", fields | {"reason": "Outage"})
    hands = {seat: RealHand(hand.player) for seat, hand in like.hands.items()}
    played = RealRound(like.tray, hands, day=like.day)
    return WrittenRound(played, fields, {seat["seat"]: seat["now"] for seat in shown["seats"]})


def _play_rounds(casino, table, how_many):
    rounds = []
    for _ in range(how_many):
        wait(casino, casino.random.randint(10, 25) * MINUTE_MS)
        hands = {seat: RealHand(table.seated.get(seat, "")) for seat in SEATS}
        written = written_round(casino, RealRound(table.tray, hands, day=casino.clock.today), casino.clock.now_ms)
        for seat, net in written.nets.items():
            mispay = casino.amount() if casino.chance(0.15) else 0
            casino.pay(table.tray, written.played.hands[seat], net + mispay)
        table.rounds.append(written.played)
        rounds.append(written)
    table.papers.append(PaperOfRounds(rounds))


def _play_for_totals(casino, table, from_ms):
    """Nobody writes down the hands of these strangers. The table's win is totted up within each gaming day."""
    clock = casino.clock
    from_ms = max(from_ms, clock.start_of(clock.today))
    played = RealRound(table.tray, {None: RealHand("")}, day=clock.today)
    wait(casino, min(casino.random.randint(20, 90) * MINUTE_MS, clock.until_next_day_ms()))
    house_win = casino.amount(400) - (150_50 if table.is_banked else 0)
    casino.pay(table.tray, played.hands[None], -house_win)
    table.rounds.append(played)
    table.papers.append(PaperOfTotals(played, from_ms, casino.clock.now_ms))


def _play(casino, table, written_start_ms=None):
    if table.is_banked and casino.chance(0.7):
        _play_rounds(casino, table, casino.random.choice((1, 3)))
    else:
        _play_for_totals(casino, table, written_start_ms or casino.clock.now_ms)
    wait(casino, MINUTE_MS)


def _any_table(casino):
    """Gives a table that is between rounds, and has room on its Chips page for another tray."""
    table = casino.random.choices(casino.tables, (4, 1))[0]
    need(len(table.trays) < counts.MOST_TRAYS)
    return clear_house_table(casino) if table.is_banked else dealing.between_rounds(casino, table)


def _go_down(casino):
    """A time on paper means nothing if the clock has shown it twice, so the outage begins after any that it has."""
    clock = casino.clock
    casino.story.append("      The service goes down.")
    wait(casino, clock.latest_ms - clock.now_ms + 5 * MINUTE_MS)
    if casino.chance(0.5):
        wait(casino, max(0, min(clock.until_midnight_ms(), clock.until_next_day_ms()) - 30 * MINUTE_MS))


def _come_up(casino):
    wait(casino, 5 * MINUTE_MS)
    casino.clock.last_outage_ms = casino.clock.now_ms
    casino.restart()


def play_a_round_on_paper(casino, how_many=1):
    table = clear_house_table(casino)
    _go_down(casino)
    _play_rounds(casino, table, how_many)
    _come_up(casino)


def play_a_sheet_on_paper(casino):
    play_a_round_on_paper(casino, how_many=3)


def play_for_totals_on_paper(casino):
    table = _any_table(casino)
    _go_down(casino)
    _play_for_totals(casino, table, casino.clock.now_ms)
    _come_up(casino)


def change_shift_on_paper(casino):
    """The counts are entered with their own times, as soon as the service is back."""
    table = _any_table(casino)
    need(table.tray.session)
    _go_down(casino)
    old = table.tray
    _play(casino, table)
    changed_ms = casino.clock.now_ms
    old.is_closed = True
    new = counts.bring_a_tray(casino, table)
    wait(casino, 5 * MINUTE_MS)
    _play(casino, table, written_start_ms=changed_ms)
    _come_up(casino)
    counts.enter_count(casino, table, old, "closer", old.chips, counted_at_ms=changed_ms)
    counts.enter_count(casino, table, new, "opener", counts.OPENER, counted_at_ms=changed_ms)
    counts.count_drop(casino, table, old)


def play_a_shift_on_paper(casino):
    """A tray is opened and closed within the outage. Its counts wait, perhaps until later trays have been entered."""
    table = _any_table(casino)
    if table.tray.session:
        counts.close_a_tray(casino, table)
    _go_down(casino)
    tray = counts.bring_a_tray(casino, table)
    opened_ms = casino.clock.now_ms
    wait(casino, MINUTE_MS)
    _play(casino, table, written_start_ms=opened_ms - 2 * MINUTE_MS)
    tray.is_closed = True
    table.papers.append(PaperOfCounts(tray, opened_ms, casino.clock.now_ms))
    _come_up(casino)
    if casino.chance(0.9):
        counts.open_a_tray(casino, table)


STEPS = {
    play_a_shift_on_paper: 0.6,
    play_a_round_on_paper: 0.5,
    play_a_sheet_on_paper: 0.6,
    play_for_totals_on_paper: 0.4,
    change_shift_on_paper: 0.8,
}
