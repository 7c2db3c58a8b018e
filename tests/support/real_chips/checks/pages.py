"""What the running service shows: the tablet, the floor, the trays, each round and each player."""

import re
from collections import Counter

from tests.support.real_chips.checks.agreeing import agree
from tests.support.real_chips.steps.counts import sessions_of


def check_tablet(casino, table):
    view = casino.view(table)
    listed = Counter()
    for adjustment in view["adjustments"]:
        for move in adjustment["to_move"]:
            assert (adjustment["round"], move["seat"]) not in listed, "one seat's chips are listed twice"
            listed[adjustment["round"], move["seat"]] = move["move"]
    owed = {(number, seat): hand.owed for number, each in table.numbered.items() for seat, hand in each.hands.items()}
    agree(f"{table.id}'s chips to move", listed, owed)

    if table.is_banked:
        ticked = {seat: hand.told for seat, hand in table.in_play.hands.items()} if table.in_play else {}
        agree("The seats' ticks", {seat["seat"]: seat["paid_net"] or 0 for seat in view["seats"]}, ticked)
    elif not table.in_play:
        stacks = {seat: stack.on_tablet for seat, stack in table.stacks.items()}
        agree("The stacks", {seat["seat"]: seat["stack"] for seat in view["seats"]}, stacks)
        agree("The pot", view["pot"], table.pot.chips)


def check_floor(casino):
    casino.pit.beat()  # this beat may only turn the day
    tiles = casino.pit.beat()
    for_fun = tiles[casino.for_fun.id]["takings"].get("live", {})
    agree("The play chips on the floor", {name: for_fun.get(name, 0) for name in ("staked", "win", "rake")}, {})
    for table in casino.tables:
        takings = tiles[table.id]["takings"].get("live", {"win": 0, "rake": 0})
        shown = takings["win"] if table.is_banked else takings["rake"]
        agree(f"{table.id}'s win today on the floor", shown, table.win_on(casino.clock.today))


def check_trays(casino, table):
    sessions = sessions_of(casino, table)
    for tray in table.trays:
        if tray.session and tray.is_dropped:
            session = sessions[tray.session]
            agree(f"Tray {tray.session}'s counted win", session["counted_win"], tray.counted_win)
            agree(f"Tray {tray.session}'s difference", session["difference"], table.difference_of(tray))


def _as_if_nothing_was_lost(message):
    found = re.match(r"A restore lost part of this session. The tray has (\S+) (more|less)", message)
    return f"The tray is {found[1]} {'over' if found[2] == 'more' else 'short'}." if found else message


def check_tray_alerts(casino):
    """Nobody acknowledges them, so each tray that is out has one that says by how much, and no other tray has."""
    alerts = [alert for alert in casino.pit.alerts() if alert["kind"] in ("tray_difference", "tray_after_restore")]
    shown = {alert["session"]: alert["message"] for alert in alerts if alert["message"] != "The tray now agrees."}
    shown = {session: _as_if_nothing_was_lost(message) for session, message in shown.items()}
    real = {}
    for table in casino.tables:
        for tray in table.trays:
            if tray.is_dropped and (difference := table.difference_of(tray)):
                real[tray.session] = (
                    f"The tray is £{abs(difference) / 100:,.2f} {'over' if difference > 0 else 'short'}."
                )
    agree("The trays' alerts", shown, real)


def check_recent_rounds(casino, table):
    listed = casino.pit.get(f"/api/pit/tables/{table.id}")["rounds"]
    wins = {each["round"]: each["house_net"] for each in listed if each["mode"] == "live"}
    assert not table.numbered or max(table.numbered) in wins, f"{table.id}'s latest round is not listed"
    agree(f"{table.id}'s recent rounds", wins, {number: table.house_win(table.numbered[number]) for number in wins})


def check_round(casino, table, played):
    page = casino.pit.get(f"/api/tables/{table.id}/rounds/{played.number}")
    what = f"Round {played.number} at {table.id}"
    for figure, ours in (("due", "due"), ("paid", "told"), ("owed", "owed"), ("written_off", "written_off")):
        shown = {seat["seat"]: seat[figure] for seat in page["money"]}
        agree(f"{what}, {figure}", shown, {seat: getattr(hand, ours) for seat, hand in played.hands.items()})
    agree(f"{what}, the house's win", page["house_net"], table.house_win(played))
    for seat in page["seats"]:
        number = seat["seat"]
        agree(f"{what}, who had seat {number}", page["players"].get(str(number), ""), played.hands[number].player)


def wins_by_player(casino):
    """Gives each named player's win, by table and gaming day."""
    wins = {}
    for table, played, _, hand in casino.hands():
        if hand.player:
            for day, win in [(played.day, hand.due), *hand.took_pot.items()]:
                wins.setdefault(hand.player, Counter())[table.id, day.isoformat()] += win
    return wins


def check_player(casino, player, wins):
    play = casino.pit.request("GET", "/api/pit/players", query_string={"player": player}).json["play"]
    shown = Counter()
    for sitting in play["sittings"]:
        shown[sitting["table"], sitting["day"]] += sitting["win"] + sitting["win_from_players"]
    agree(f"{player}'s sittings", shown, wins)
    agree(f"{player}'s win", play["total"]["win"] + play["total"]["win_from_players"], wins.total())
