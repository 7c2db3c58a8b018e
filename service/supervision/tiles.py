"""A table as the floor page shows it. A tile names no card, face up or down, whatever the game."""

from service.games.game import Json
from service.odds.analysis import analysis_of
from service.supervision.takings import RunningTotals
from service.tables.large_payouts import chips_to_pay
from service.tables.table import Table

TIMED = ("fault", "hold", "approval")  # a tile says how long each of these has waited
_WAITING = (*TIMED, "stacks_in_doubt", "call", "watched", "alerts", "adjustments")


def tile_of(
    table: Table, totals: dict[str, RunningTotals], alerts: Json | None, dealer_away: bool, now_ms: int
) -> Json:
    """Gives a table's tile. `totals` are its running totals today, by mode."""
    shown = table.shown
    view = shown.for_role("auditor")
    current = shown.round
    rules = current.terms["rules"]
    totals_in_mode = totals.get(view["mode"])
    kept = ("table", "title", "round", "mode", "status", "call", "devices", "fault", "phase", "staked")
    return {key: view[key] for key in kept} | {
        "out_of_service": view["out_of_service"],
        "settings_at_fault": view["settings_at_fault"],
        "on_duty": "" if dealer_away else view["on_duty"],
        "dealer_left": view["on_duty"] if dealer_away else "",
        "hold": view["hold"] and view["hold"]["message"],
        "stacks_in_doubt": bool(view["restored"] and view["restored"]["stacks"] and not view["restored"]["round"]),
        "approval": chips_to_pay(shown.play, shown.unapproved),
        "adjustments": [each | {"before": [], "after": []} for each in view["adjustments"]],
        "in_play": not current.game.is_idle(current.state),
        "places": current.game.seats,
        "seats": [seat["seat"] for seat in view["seats"]],
        "watched": current.arrangements.watched,
        "limits": rules["limits"] if current.game.wagers and not table.closure else None,
        "next_limits": view["next_limits"] if current.game.wagers else None,
        "wagers": dict(current.game.wagers),
        "banked": current.game.banked,
        "has_odds": analysis_of(current.terms["rules"]) is not None,
        "for_money": current.game.for_money(current.state),
        "pace": totals_in_mode and totals_in_mode.pace(now_ms),
        "takings": {mode: each.figures() for mode, each in totals.items()},
        "alerts": alerts,
        "changed_ms": shown.changed_ms,
    }


def outstanding(tiles: list[Json]) -> dict[str, list[str]]:
    """Gives the tables at which something waits for a supervisor, by what it is."""
    waiting = {what: [tile["table"] for tile in tiles if tile[what]] for what in _WAITING}
    in_use = [tile for tile in tiles if tile["status"] != "closed"]
    offline = [tile["table"] for tile in in_use if any(device["status"] != "online" for device in tile["devices"])]
    return waiting | {"offline": offline}
