"""Gives the events for seating and watching. A named seat is on watch exactly while its player is on the watchlist."""

from service.games.alerts import AlertKind, AlertRaised
from service.games.game import Event
from service.ledger.events.players import PlayerWatched
from service.ledger.events.table import PlayerSeated, WatchSet
from service.ledger.players import Players
from service.tables.arrangements import Arrangements
from service.tables.rounds import Round


def seat_player(
    arrangements: Arrangements, players: Players, seat: int, player: str, *, hands_stay: bool = False
) -> list[Event]:
    """Seats a player, whose watch comes along. An empty pseudonym clears the seat."""
    moved_from = next((int(other) for other, name in arrangements.players.items() if name == player), None)
    is_watched = bool(player and players.watch_on(player))
    watches = {moved_from: False} if moved_from else {}
    watches[seat] = is_watched

    events = [PlayerSeated(seat, player, hands_stay), *_watch_changes(arrangements, watches)]
    if is_watched and not moved_from:
        message = f"Player {player}, who is on the watchlist, has sat down at seat {seat}."
        events.append(AlertRaised(AlertKind.WATCHED_PLAYER_SEATED, message, player=player, seat=seat))
    return events


def new_player(current: Round, players: Players, seat: int, guest: str) -> list[Event]:
    """Seats somebody who has just sat down. A hand that has been dealt to that seat is not theirs."""
    has_a_hand = seat in current.game.dealt_in(current.state)
    return seat_player(current.arrangements, players, seat, guest, hands_stay=has_a_hand)


def name_player(current: Round, players: Players, seat: int, player: str) -> list[Event]:
    """Names a seat's player. At a seat that had no name, this says who is there: they get its hand, and its watch."""
    arrangements = current.arrangements
    sits_at = [int(other) for other, name in arrangements.players.items() if name == player]
    is_unnamed = str(seat) not in arrangements.players
    if player and is_unnamed and seat in arrangements.watched and not (sits_at or players.watch_on(player)):
        return [PlayerSeated(seat, player), PlayerWatched(player, watched=True, reason=None)]

    vacated = sits_at if is_unnamed else [seat, *sits_at]
    hands_stay = any(each in current.game.dealt_in(current.state) for each in vacated)
    return seat_player(arrangements, players, seat, player, hands_stay=hands_stay)


def watch_seat(arrangements: Arrangements, players: Players, seat: int, watched: bool) -> list[Event]:
    """Puts a seat on watch or takes it off, and does the same for its player on the watchlist."""
    events: list[Event] = [WatchSet(seat, watched)]
    player = arrangements.players.get(str(seat))
    if player and watched != bool(players.watch_on(player)):
        events.append(PlayerWatched(player, watched, reason=None))
    return events


def follow_watchlist(arrangements: Arrangements, players: Players) -> list[Event]:
    """Brings the seats into line with changes that were made on a player's page, or at another table."""
    watches = {int(seat): bool(players.watch_on(player)) for seat, player in arrangements.players.items()}
    return _watch_changes(arrangements, watches)


def adopt_watches(arrangements: Arrangements) -> list[Event]:
    """Puts the players of watched seats on the watchlist, in a ledger from before there was one."""
    return [
        PlayerWatched(player, watched=True, reason=None)
        for seat, player in arrangements.players.items()
        if int(seat) in arrangements.watched
    ]


def _watch_changes(arrangements: Arrangements, watches: dict[int, bool]) -> list[Event]:
    return [WatchSet(seat, watched) for seat, watched in watches.items() if watched != (seat in arrangements.watched)]
