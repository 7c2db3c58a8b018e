"""Gives the events for seating and watching. A named seat is on watch exactly while its player is on the watchlist."""

from service.games.alerts import AlertKind, AlertRaised
from service.games.game import Event, Refusal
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


def name_player(current: Round, players: Players, seat: int, player: str, from_round: int | None) -> list[Event]:
    """Names a seat's player. At a seat that had no name, they get its hand and its watch, unless they come next."""
    if from_round is not None:
        _require_can_play_from(current, seat, player, from_round)
    arrangements = current.arrangements
    dealt_in = current.game.dealt_in(current.state)
    sits_at = [int(other) for other, name in arrangements.players.items() if name == player]
    # An answer of "the next player" may arrive just after the hand has ended, when its round is the present one.
    comes_next = from_round == current.number + 1 or (from_round == current.number and seat not in dealt_in)
    was_there = str(seat) not in arrangements.players and not comes_next
    if player and was_there and seat in arrangements.watched and not (sits_at or players.watch_on(player)):
        return [PlayerSeated(seat, player), PlayerWatched(player, watched=True, reason=None)]

    if was_there and from_round:  # so any other seat that has their name has it by mistake
        return seat_player(arrangements, players, seat, player)
    vacated = sits_at if was_there else [seat, *sits_at]
    hands_stay = any(each in dealt_in for each in vacated)
    return seat_player(arrangements, players, seat, player, hands_stay=hands_stay)


def _require_can_play_from(current: Round, seat: int, player: str, from_round: int) -> None:
    """Refuses any round but this and the next, and a hand that is known to be somebody else's."""
    if from_round > current.number + 1:
        raise Refusal("no_such_round", f"A player can be seated from round {current.number} or the one after it.")
    if from_round < current.number:
        raise Refusal(
            "hand_not_free",
            f"Round {from_round} is over. To give its hand to this player, choose Change a player on its page. "
            "You can still seat them now.",
        )
    if from_round > current.number:
        return
    if seat not in current.game.dealt_in(current.state):
        if seat in current.stacks and current.arrangements.players.get(str(seat)) != player:
            raise Refusal(
                "hand_not_free",
                f"The hand is over, and its player's chips are still at seat {seat}. "
                "Seat the next player once those are cashed out.",
            )
        return
    owner = current.dealt_to.get(str(seat), current.arrangements.players.get(str(seat)))
    if owner not in (None, player):
        raise Refusal(
            "hand_not_free",
            f"The hand at seat {seat} now belongs to {owner or 'the player before'}. "
            "You can still seat this player for the next hand.",
        )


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
