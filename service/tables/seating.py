"""Gives the events for seating and watching. A named seat is on watch exactly while its player is on the watchlist."""

from service.games.alerts import AlertKind, AlertRaised
from service.games.game import Event
from service.ledger.events.players import PlayerWatched
from service.ledger.events.table import PlayerSeated, WatchSet
from service.ledger.players import Players
from service.tables.arrangements import Arrangements


def seat_player(arrangements: Arrangements, players: Players, seat: int, player: str) -> list[Event]:
    """Seats a player, whose watch comes along. An empty pseudonym clears the seat."""
    moved_from = next((int(other) for other, name in arrangements.players.items() if name == player), None)
    is_watched = bool(player and players.watch_on(player))
    watches = {moved_from: False} if moved_from else {}
    watches[seat] = is_watched

    events = [PlayerSeated(seat, player), *_watch_changes(arrangements, watches)]
    if is_watched and not moved_from:
        message = f"Player {player}, who is on the watchlist, has sat down at seat {seat}."
        events.append(AlertRaised(AlertKind.WATCHED_PLAYER_SEATED, message, player=player, seat=seat))
    return events


def name_player(arrangements: Arrangements, players: Players, seat: int, player: str) -> list[Event]:
    """Seats a player as `seat_player` does, but the watch on a seat that had no name passes to the one now given."""
    is_known = player in arrangements.players.values() or players.watch_on(player)
    is_watched_and_unnamed = seat in arrangements.watched and str(seat) not in arrangements.players
    if player and not is_known and is_watched_and_unnamed:
        return [PlayerSeated(seat, player), PlayerWatched(player, watched=True, reason=None)]
    return seat_player(arrangements, players, seat, player)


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
