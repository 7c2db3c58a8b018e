"""A house game's results as the lines of seat, wager, stake and net that every banked game gives."""

from functools import lru_cache

from service.games.banked import CAP, WagerLine, WagerTitle
from service.games.house.definition import Definition, Stakes
from service.games.house.settlement import Settlement
from service.games.house.shapes import result_reader
from service.games.money import Money
from service.games.shapes import Record


def wager_titles(game: Definition) -> tuple[WagerTitle, ...]:
    """Gives the titles of the game's wagers and bonuses, in the order of `Definition.payouts`."""
    titles = []
    for payout in game.payouts:
        title = WagerTitle(payout.name, payout.title, payout.called, has_paytable=bool(payout.paytable))
        if payout in game.side_wagers:
            title = title._replace(kind="side")
        elif payout in game.bonuses:
            title = title._replace(kind="bonus")
        titles.append(title)
    return tuple(titles)


def lines_of(game: Definition, record: Record) -> list[WagerLine]:
    """Gives the lines of a finished round. A void round and a dead hand have none."""
    if record["status"] == "void":
        return []
    lines: list[WagerLine] = []
    read_result = result_reader(game)
    for seat in record["seats"]:
        if seat["outcome"] != "void":
            stakes, settlement = read_result(seat)
            lines += seat_lines(game, seat["seat"], stakes, seat["staked"], settlement)
    return lines


@lru_cache(maxsize=8192)
def seat_lines(
    game: Definition, seat: int, stakes: Stakes, staked: Money, settlement: Settlement
) -> tuple[WagerLine, ...]:
    """Gives one seat's lines. `staked` is all that it had on the felt, with the bet that its decision made."""
    stake_on = game.by_name(stakes)
    stake_on[game.bet.name] = staked - sum(stakes)
    lines = []
    for payout, net in zip(game.payouts, settlement.nets, strict=True):
        stake = stake_on.get(payout.name, 0)
        if stake or net:
            lines.append(WagerLine(seat, payout.name, stake, net))
    if settlement.withheld:
        lines.append(WagerLine(seat, CAP, 0, -settlement.withheld))
    return tuple(lines)
