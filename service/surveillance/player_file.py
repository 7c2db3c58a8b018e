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
        for each in sittings:
            _add_carried_pots(snapshot, each)
        found = [each for each in sittings if each.value.by_dealer]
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


def _add_carried_pots(snapshot: Snapshot, summary: Summary[Sitting]) -> None:
    """Adds to a sitting's win the pots that its hands left, and that were paid to its player between hands."""
    sitting = summary.value
    for number, dealer in sitting.pots_left.items():
        transfers = stacks_before(snapshot.ledger, [(summary.table, number + 1)], snapshot.as_of)
        win = sum(transfer.player_win for transfer in transfers if transfer.player == summary.key)
        if win:
            sitting.by_dealer.setdefault(dealer, PlayerFigures()).win_from_players += win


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
