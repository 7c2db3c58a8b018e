"""Turns a finished round into transfers: its result, each correction, and the chips that were ticked off."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping

from service.games.banked import WagerLine
from service.games.game import AnyGame
from service.games.money import Money
from service.games.shapes import Account, Record, is_for_money, is_withdrawn
from service.journal.transfers import (
    NO_SESSION,
    OWED,
    PLAYER,
    POT,
    STACK,
    TRAY,
    WRITTEN_OFF,
    ChipAccount,
    SeatMoney,
    Transfer,
    TransferKind,
    TransferOrigin,
)
from service.ledger.closed import ClosedRound
from service.ledger.entry import Entry
from service.ledger.events.adjustments import AdjustmentMade, ChipsMoved
from service.ledger.events.rounds import RoundCorrected

SeatedPlayers = Mapping[str, str]
"""Pseudonyms by seat."""

CLOSING_KINDS: frozenset[TransferKind] = frozenset(["due", "paid", "rake"])
CLOSING_ACCOUNTS: frozenset[ChipAccount] = frozenset([PLAYER, OWED, TRAY, NO_SESSION, STACK, POT])
"""A round that was never corrected has only these, so a reader who wants none of them can pass over it."""

_UNDONE_EARLIER = "The tick was undone before Pitwatch was upgraded"


def round_transfers(closed: ClosedRound, *, even_play_chips: bool = False) -> list[Transfer]:
    """Gives all of a round's transfers, in order. Play chips are not money, so they have none unless asked for."""
    if not (even_play_chips or is_for_money(closed.record)):
        return []
    journal = _RoundJournal(closed, closed.played_game)
    journal.settle()
    for entry in sorted([*closed.corrections, *closed.steps]):
        match event := entry.event:
            case AdjustmentMade():
                journal.sign(event)
            case RoundCorrected():
                journal.correct(entry, event)
            case ChipsMoved():
                journal.tick_off(entry, event)
    return journal.transfers


def round_results(closed: ClosedRound, game: AnyGame) -> list[Transfer]:
    """Gives the transfers that tell who won what. A round that was never corrected is given without its payments."""
    if closed.corrections or closed.steps or not is_for_money(closed.record):
        return round_transfers(closed)
    return _RoundJournal(closed, game).transfers


def money_by_seat(closed: ClosedRound) -> dict[int, SeatMoney]:
    """Gives where each seat stands that has ever been in the round, in play chips too."""
    transfers = round_transfers(closed, even_play_chips=True)
    seats = {seat["seat"] for seat in closed.record["seats"]}
    seats.update(transfer.seat for transfer in transfers if transfer.seat)
    return {seat: SeatMoney.of(transfers, seat) for seat in sorted(seats)}


def origin_of(closed: ClosedRound) -> TransferOrigin:
    """Gives the origin of the transfers that a round's closing makes."""
    paper_ms = closed.record.get("played_at_ms")
    return TransferOrigin(
        entry=closed.closed_id,
        entered_ms=closed.closed_ms,
        by=closed.supervisor or closed.dealer,
        table=closed.table,
        mode=closed.mode,
        booked_ms=closed.played_ms,
        game=closed.game,
        round=closed.number,
        dealer=closed.dealer,
        reason=closed.first_record["reason"] or "",
        paper=(paper_ms, paper_ms) if paper_ms else None,
    )


def as_one_sum(origin: TransferOrigin, house_win: Money) -> list[Transfer]:
    """Gives the transfers of play of which only the house's win is known."""
    return [Transfer(origin, "due", OWED, PLAYER, -house_win), Transfer(origin, "paid", TRAY, OWED, -house_win)]


def _lines_of(game: AnyGame, record: Record) -> list[WagerLine]:
    """Gives what is due at each seat. In a game between players a seat has one line, for its share in the pot."""
    if game.banked:
        return game.lines(record)
    is_void = record["status"] == "void"
    return [WagerLine(seat["seat"], "", 0 if is_void else seat["staked"], seat["net"]) for seat in record["seats"]]


class _RoundJournal:
    """One round's transfers so far. It starts with what the closing made due."""

    def __init__(self, closed: ClosedRound, game: AnyGame) -> None:
        self._game = game
        self._origin = origin_of(closed)
        self._players = closed.first_players
        self._signed_for: AdjustmentMade | None = None
        self._is_withdrawn = False
        self._lines = _lines_of(self._game, closed.first_record)
        if self._game.banked:
            self.transfers = self._due(OWED, PLAYER)
        else:  # Pitwatch keeps the stacks, so what is due there is also what moved
            rake = Transfer(self._origin, "rake", POT, TRAY, closed.first_record["house_net"])
            self.transfers = [*self._due(POT, STACK), rake] if rake.amount else self._due(POT, STACK)

    def _due(self, source: ChipAccount, target: ChipAccount) -> list[Transfer]:
        return [
            Transfer(
                origin=self._origin,
                kind="due",
                source=source,
                target=target,
                amount=line.net,
                seat=line.seat,
                player=self._player_at(line.seat),
                wager=line.wager,
                stake=line.stake,
            )
            for line in self._lines
            if line.stake or line.net
        ]

    def settle(self) -> None:
        """Adds the chips that moved between the tray and each seat as a round against the house ended."""
        if not self._game.banked:
            return
        nets: dict[int, Money] = defaultdict(int)
        for line in self._lines:
            nets[line.seat] += line.net
        self.transfers += [
            Transfer(self._origin, "paid", TRAY, OWED, net, seat, self._player_at(seat))
            for seat, net in nets.items()
            if net
        ]

    def _player_at(self, seat: int) -> str:
        return self._players.get(str(seat), "")

    def sign(self, made: AdjustmentMade) -> None:
        """Notes the adjustment for which the next correction is made."""
        self._signed_for = made

    def correct(self, entry: Entry, corrected: RoundCorrected) -> None:
        """Adds a correction's transfers. It changes what is due, and moves no chips."""
        correction = corrected.record["corrections"][-1]
        origin = self._about_this_round(entry)._replace(reason=correction["reason"])
        if is_withdrawn(corrected.record) and not self._is_withdrawn:
            self._is_withdrawn = True
            origin = origin._replace(is_withdrawal=True)
        before = {account["seat"]: SeatMoney.of(self.transfers, account["seat"]) for account in correction["seats"]}

        lines = _lines_of(self._game, corrected.record)
        players = self._players if corrected.players is None else corrected.players
        self.transfers += _changes_in_due(origin, self._lines, self._players, lines, players)
        for seat, money in before.items():
            self.transfers += _handed_over(origin, seat, money, self._player_at(seat), players.get(str(seat), ""))
        self._lines = lines
        self._players = players
        for account in correction["seats"]:
            restated = self._restated(origin, account, before[account["seat"]])
            self.transfers += [transfer for transfer in restated if transfer.amount]
        self._signed_for = None

    def _restated(self, origin: TransferOrigin, account: Account, before: SeatMoney) -> Iterator[Transfer]:
        """Gives what a correction says of one seat's chips: what was really paid, and what will never be."""
        seat = account["seat"]
        player = self._player_at(seat)

        # A stored `paid` counts chips that are still listed as if they had moved, unless they were struck off the list.
        is_struck_off = self._signed_for and self._signed_for.shown.struck_off(seat)
        still_listed = 0 if is_struck_off else before.owed
        mispaid = account["paid"] - still_listed - before.paid
        # A withdrawal takes back a payment that never happened, which is nobody's mispay.
        yield Transfer(origin, "paid" if origin.is_withdrawal else "mispaid", TRAY, OWED, mispaid, seat, player)

        moves = account["repaid"] - account["recovered"]
        written_off = account["due"] - account["paid"] - moves
        yield Transfer(origin, "written_off", WRITTEN_OFF, OWED, written_off - before.written_off, seat, player)

        if not self._signed_for:  # the first release had no ticks: its chips moved as the correction was entered
            yield Transfer(_at_its_own_time(origin), "made_good", TRAY, OWED, moves, seat, player)

    def tick_off(self, entry: Entry, moved: ChipsMoved) -> None:
        """Adds the transfer of chips that were owed, and have now moved."""
        origin = _at_its_own_time(self._about_this_round(entry))
        if moved.moved_ms:
            origin = origin._replace(booked_ms=moved.moved_ms)
        if undo := moved.earlier_undo:
            origin = origin._replace(booked_ms=undo.time_ms, moved_at=undo.event, by=undo.by, reason=_UNDONE_EARLIER)
        player = self._player_at(moved.seat)
        self.transfers.append(Transfer(origin, "made_good", TRAY, OWED, moved.amount, moved.seat, player))

    def _about_this_round(self, entry: Entry) -> TransferOrigin:
        by = entry.supervisor or entry.actor
        return self._origin._replace(entry=entry.id, entered_ms=entry.time_ms, by=by, reason="")


def _at_its_own_time(origin: TransferOrigin) -> TransferOrigin:
    return origin._replace(booked_ms=origin.entered_ms, paper=None)


def _handed_over(origin: TransferOrigin, seat: int, money: SeatMoney, was_of: str, is_of: str) -> list[Transfer]:
    """Gives the transfers that put what a hand was paid, and its write-off, under the person who really played it."""
    if was_of == is_of:
        return []
    transfers = []
    for sign, player in ((-1, was_of), (1, is_of)):
        transfers.append(Transfer(origin, "paid", TRAY, OWED, sign * money.paid, seat, player))
        transfers.append(Transfer(origin, "written_off", WRITTEN_OFF, OWED, sign * money.written_off, seat, player))
    return [transfer for transfer in transfers if transfer.amount]


def _changes_in_due(
    origin: TransferOrigin,
    was: Iterable[WagerLine],
    were_of: SeatedPlayers,
    now: Iterable[WagerLine],
    are_of: SeatedPlayers,
) -> list[Transfer]:
    """Gives the transfers that turn one version of a round's lines and players into the next."""
    nets = Counter[tuple[int, str, str]]()  # by seat, player and wager
    stakes = Counter[tuple[int, str, str]]()
    for sign, lines, players in ((-1, was, were_of), (1, now, are_of)):
        for line in lines:
            place = line.seat, players.get(str(line.seat), ""), line.wager
            nets[place] += sign * line.net
            stakes[place] += sign * line.stake
    return [
        Transfer(origin, "due", OWED, PLAYER, net, *place, stake=stakes[place])
        for place, net in nets.items()
        if net or stakes[place]
    ]
