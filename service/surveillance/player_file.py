"""A person's play under all of their pseudonyms, as far as the delay on unturned cards lets it be told."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from math import sqrt

from service.evidence.concealed import ConcealedSnapshot
from service.evidence.sittings import NO_HANDS, SITTINGS, PlayerFigures, Point, Sitting, thinned
from service.evidence.snapshot import Snapshot
from service.evidence.summaries import Summary, read_summaries
from service.games.game import Json
from service.journal.stacks import stacks_before

MOST_LISTED = 100
_MOST_POINTS = 200


def play_of(snapshot: Snapshot, pseudonyms: Sequence[str]) -> Json:
    """Gives a person's live play, or simulated play for someone who has no other. A visit is a gaming day."""
    snapshot = ConcealedSnapshot(snapshot)
    for mode in ("live", "simulated"):
        sittings = list(read_summaries(snapshot, SITTINGS, mode, keys=pseudonyms))
        found = [each for each in _with_carried_pots(snapshot, sittings) if each.value.by_dealer]
        if found:
            break
    found.sort(key=lambda each: each.value.started_ms)
    sums = [PlayerFigures.total(each.value.by_dealer.values()) for each in found]
    visits = _grouped((each.day.isoformat(), figures) for each, figures in zip(found, sums, strict=True))
    latest = list(zip(found, sums, strict=True))[::-1][:MOST_LISTED]
    return {
        "mode": mode if found else None,
        "held_back": snapshot.is_held_back,
        "total": asdict(PlayerFigures.total(sums)) | {"visits": len(visits), "sittings": len(found)},
        "first_ms": found[0].value.started_ms if found else None,
        "visits": sorted(visits, key=lambda visit: visit["name"])[-MOST_LISTED:],
        "tables": _grouped((each.table, figures) for each, figures in zip(found, sums, strict=True)),
        "dealers": _grouped(pair for each in found for pair in each.value.by_dealer.items())[:MOST_LISTED],
        "sittings": [_sitting_view(each, figures) for each, figures in latest],
        "running_win": _running_win(each.value for each in found),
    }


def _with_carried_pots(snapshot: Snapshot, sittings: Sequence[Summary[Sitting]]) -> list[Summary[Sitting]]:
    """Adds the pots that these sittings left, and that were paid between hands. Each is won on the day it was paid."""
    by_place = {(each.day, each.table, each.key): each.value for each in sittings}
    for _, table, player, sitting in sittings:
        following = [(table, number + 1) for number in sitting.pots_left]
        for transfer in stacks_before(snapshot.ledger, following, snapshot.as_of):
            if transfer.player != player or not transfer.player_win:
                continue
            paid_ms = transfer.origin.booked_ms
            place = snapshot.venue.calendar.gaming_day(paid_ms), table, player
            if place not in by_place:
                number = sitting.last_round
                by_place[place] = Sitting(sitting.game, number, number, paid_ms, paid_ms, [transfer.seat or 0])
            figures = by_place[place].by_dealer.setdefault(transfer.origin.dealer, PlayerFigures())
            figures.win_from_players += transfer.player_win
    return [Summary(*place, sitting) for place, sitting in by_place.items()]


def _grouped(named: Iterable[tuple[str, PlayerFigures]]) -> list[Json]:
    """Adds up the figures under each name, the most played first."""
    groups: dict[str, PlayerFigures] = defaultdict(PlayerFigures)
    for name, figures in named:
        groups[name].add(figures)
    return sorted((asdict(each) | {"name": name} for name, each in groups.items()), key=lambda row: -row["hands"])


def _sitting_view(summary: Summary[Sitting], figures: PlayerFigures) -> Json:
    sitting = summary.value
    kept = {name: getattr(sitting, name) for name in ("game", "first_round", "last_round", "started_ms", "ended_ms")}
    place = {"table": summary.table, "day": summary.day.isoformat(), "seats": sitting.seats, "player": summary.key}
    return asdict(figures) | kept | place | {"dealers": list(sitting.by_dealer)}


def _running_win(sittings: Iterable[Sitting]) -> list[tuple[int, ...]]:
    """Gives points of hands so far, the time, the win, the expected win and its standard deviation."""
    points: list[Point] = []
    for sitting in sittings:
        hands_before, _, win_before, expected_before, variance_before = points[-1] if points else NO_HANDS
        points += [
            (hands_before + hands, at_ms, win_before + win, expected_before + expected, variance_before + variance)
            for hands, at_ms, win, expected, variance in sitting.points
        ]
    return [
        (hands, at_ms, win, round(expected), round(sqrt(variance)))
        for hands, at_ms, win, expected, variance in thinned(points, _MOST_POINTS)
    ]
