"""What devices mean for a round. With wagers down, the shoe's first card closes the bets."""

from collections.abc import Callable
from typing import Any

from service.games.custody import devices as deck
from service.games.game import Context, Event
from service.games.house.answers import seen
from service.games.house.apply import apply
from service.games.house.play import closing
from service.games.house.spots import spots_seen
from service.games.house.state import HouseRound, deal_progress
from service.games.observations import CardRead, Observation, Seen, SpotsSeen

Observer = Callable[[HouseRound, Any, Context], list[Event]]


def _for_the_deck(state: HouseRound, observation: Observation, context: Context) -> list[Event]:
    return deck.observe(deal_progress(state), observation, context)


def _card_read(state: HouseRound, reading: CardRead, context: Context) -> list[Event]:
    if state.closed or not state.wagers or state.custody.stub is not None:
        return _for_the_deck(state, reading, context)
    closed = closing(state)
    return [closed, *_for_the_deck(apply(state, closed), reading, context)]


_OBSERVERS: dict[type, Observer] = {CardRead: _card_read, Seen: seen, SpotsSeen: spots_seen}


def observe(state: HouseRound, observation: Observation, context: Context) -> list[Event]:
    observer: Observer = _OBSERVERS.get(type(observation), _for_the_deck)
    return [] if state.ending else observer(state, observation, context)
