"""Seating and watching, as events. A named seat is on watch exactly while its player is on the watchlist."""

from service.games.alerts import AlertKind, AlertRaised
from service.games.game import Event
from service.ledger.events.players import PlayerWatched
from service.ledger.events.table import PlayerSeated, WatchSet
from service.ledger.players import Players
from service.tables.arrangements import Arrangements


def seat_player(arrangements: Arrangements, players: Players, seat: int, player: str) -> list[Event]:
    """An empty pseudonym clears the seat."""
    events: list[Event] = [PlayerSeated(seat, player)]
    moved_from = next((int(place) for place, name in arrangements.players.items() if name == player), None)
    watches = {moved_from: False} if moved_from else {}
    watches[seat] = bool(player and players.watch_on(player))
    events += _watches_set(arrangements, watches)
    if watches[seat] and not moved_from:
        message = f"Player {player}, who is on the watchlist, has sat down at seat {seat}."
        events.append(AlertRaised(AlertKind.WATCHED_PLAYER_SEATED, message, player=player, seat=seat))
    return events


def name_player(arrangements: Arrangements, players: Players, seat: int, player: str) -> list[Event]:
    """As `seat_player`, but the watch on a seat that had no pseudonym passes to the person now named there."""
    is_known = player in arrangements.players.values() or players.watch_on(player)
    if player and not is_known and seat in arrangements.watched and str(seat) not in arrangements.players:
        return [PlayerSeated(seat, player), _listed(player, True)]
    return seat_player(arrangements, players, seat, player)


def watch_seat(arrangements: Arrangements, players: Players, seat: int, watched: bool) -> list[Event]:
    events: list[Event] = [WatchSet(seat, watched)]
    player = arrangements.players.get(str(seat))
    return [*events, _listed(player, watched)] if player and watched != bool(players.watch_on(player)) else events


def follow_watchlist(arrangements: Arrangements, players: Players) -> list[Event]:
    """For changes made elsewhere: on a player's page, or at another table."""
    watches = {int(seat): bool(players.watch_on(player)) for seat, player in arrangements.players.items()}
    return _watches_set(arrangements, watches)


def adopt_watches(arrangements: Arrangements) -> list[Event]:
    """For a ledger from before there was a watchlist, in which only seats are watched."""
    return [_listed(player, True) for seat, player in arrangements.players.items() if int(seat) in arrangements.watched]


def _watches_set(arrangements: Arrangements, watches: dict[int, bool]) -> list[Event]:
    changes = {seat: watched for seat, watched in watches.items() if watched != (seat in arrangements.watched)}
    return [WatchSet(seat, watched) for seat, watched in changes.items()]


def _listed(player: str, watched: bool) -> Event:
    return PlayerWatched(player, watched, reason=None)
