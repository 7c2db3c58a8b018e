"""A seed's casino: its games and its evening, and all the chips in it."""

from collections import defaultdict

from tests.support.house_games import FILES
from tests.support.real_chips.chips import Pile, RealTable
from tests.support.real_chips.clock import EVENINGS, WallClock
from tests.support.real_chips.screens import ServiceScreens

HOUSE_GAMES = list(FILES.values())
POKER_GAMES = (
    "variant: jacks_or_better",
    "variant: club, rake: {percent: 5, cap: 10}",
    "variant: jacks_or_better, rake: {percent: 10, cap: 5, before_draw: true}",
    "variant: club",
    "variant: lowball, rake: {percent: 2.5, cap: 3}",
)
THRESHOLDS = (200, 2000, 5000)
SETTINGS = """
timezone: {zone}
gaming_day_starts: "06:00"
login_hours: 168
tables:
  - {{id: T1, game: {house}, approve_payouts_above: {threshold}}}
  - {{id: P1, game: five_card_draw, cash: true, clock_s: 0, {poker}, approve_payouts_above: {threshold}}}
  - {{id: F1, game: five_card_draw, clock_s: 0, approve_payouts_above: off}}
"""
REGULARS = ("Ann", "Bob", "Cy", "Di", "Ed")


class Casino(ServiceScreens):
    def __init__(self, seed, folder, monkeypatch):
        zone, evening = EVENINGS[(seed + seed // len(HOUSE_GAMES)) % len(EVENINGS)]
        self.settings = SETTINGS.format(
            zone=zone,
            house=HOUSE_GAMES[seed % len(HOUSE_GAMES)],
            poker=POKER_GAMES[seed % len(POKER_GAMES)],
            threshold=THRESHOLDS[seed % len(THRESHOLDS)],
        )
        super().__init__(seed, WallClock(zone, evening, monkeypatch), folder, self.settings, monkeypatch)

        self.house = RealTable("T1", is_banked=True)
        self.poker = RealTable("P1", is_banked=False)
        self.tables = (self.house, self.poker)
        self.for_fun = RealTable("F1", is_banked=False)  # its play chips are no money, so nobody follows them
        self.cage = Pile()
        self.outside = Pile()  # where chips go that are paid out apart from play
        self.pockets = defaultdict(Pile)  # by player
        self.filed = {}  # each month's win, as its return was last filed
        self.confirmed = []  # the requests that confirmed adjustments
        self.interruptions = ()  # the steps that may come between a preview and its confirmation

    def pay(self, tray, hand, amount):
        """Moves chips from a tray to a hand's player, or takes them if the amount is negative."""
        tray.give(self.pockets[hand.player], amount)
        hand.paid += amount

    def hands(self):
        """Gives every hand that is over, after its table, round and seat."""
        for table in self.tables:
            for played in table.rounds:
                yield from ((table, played, seat, hand) for seat, hand in played.hands.items())

    def win_in(self, month):
        """Gives the house's win in a month such as `2026-03`."""
        days = {played.day for table in self.tables for played in table.rounds}
        return sum(table.win_on(day) for table in self.tables for day in days if f"{day:%Y-%m}" == month)

    def end_round(self, table, number):
        """Puts the round in play among those that are over."""
        table.in_play.number = number
        table.in_play.day = self.clock.today
        table.rounds.append(table.in_play)
        table.in_play = None
