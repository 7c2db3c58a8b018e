"""Entering play from paper at T1, and finding it again."""

from datetime import datetime
from zoneinfo import ZoneInfo

from service.basics.clock import DAY_MS, HOUR_MS, now_ms

PAPER = "/api/pit/tables/T1/paper"


def in_london(text):
    return int(datetime.fromisoformat(text).replace(tzinfo=ZoneInfo("Europe/London")).timestamp() * 1000)


def in_one_day(hours_ago):
    """A time in a gaming day that is over. Totals cannot cross 06:00, which times counted from now sometimes would."""
    today_ms = now_ms() - now_ms() % DAY_MS
    return today_ms - DAY_MS - int(hours_ago * HOUR_MS)


def straight(played_at_ms, **more):
    """One round of a sheet, in which seat 1 wins 30.00."""
    seats = [{"seat": 1, "ante": 1000, "decision": "stand", "cards": ["5h", "6d", "7c"]}]
    return {"played_at_ms": played_at_ms, "dealer_cards": ["Kd", "9s", "4c", "2h"], "seats": seats, **more}


def folded(played_at_ms, **more):
    """One round of a sheet with no card written down, in which seat 1 loses 10.00."""
    return {"played_at_ms": played_at_ms, "seats": [{"seat": 1, "ante": 1000, "decision": "fold"}], **more}


def enter_sheet(pit, rounds):
    return pit.send("enter_paper_rounds", who="supervisor", reason="Outage", rounds=rounds)


def entries(pit):
    """The latest first."""
    return pit.get(f"{PAPER}/entries")["entries"]


def withdraw_latest(pit, who="supervisor"):
    return pit.send("withdraw_paper", who=who, entry=entries(pit)[0]["entry"], reason="Wrong table")


def preview(pit, kind, **fields):
    return pit.request("POST", "/api/tables/T1/previews", json={"type": kind, "reason": "Outage", **fields}).json


def preview_file(pit, data, name="night.csv", night_date=""):
    """Gives the command that a file comes to, and its preview or refusal."""
    path = f"{PAPER}/sheet?dates=day-first&night_date={night_date}"
    read = pit.request("POST", path, data=data, headers={"X-File-Name": name}).json
    return read, read if "error" in read else preview(pit, "enter_paper_rounds", **read)
