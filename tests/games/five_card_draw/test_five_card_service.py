"""Five-card draw behind the real service, which has no special case for it."""

from tests.games.five_card_draw.poker_table import WORKED_DEAL

TABLE = "tables: [{id: T1, game: five_card_draw, clock_s: 3600, devices: [{driver: beetek, port: T1.shoe}]}]"


def test_a_hand_survives_a_power_cut_and_is_then_verified_and_exported(make_venue):
    venue = make_venue(f"unturned_cards_delay_minutes: 0\n{TABLE}").start()
    for seat in (1, 2):
        venue.send("sit_down", seat=seat)
    venue.send("set_limits", who="supervisor", limits={"bet": 40_00})
    venue.send("deal")
    venue.pull(WORKED_DEAL)
    venue.send("bet", seat=1)
    venue.kill()
    assert venue.start().view()["hold"]["code"] == "restart"
    assert venue.send("resume")["turn"]["call"] == 40_00
    for kind, seat, fields in [("call", 2, {}), ("draw", 1, {"cards": 0}), ("draw", 2, {"cards": 0})]:
        venue.send(kind, seat=seat, **fields)
    for kind, seat in [("check", 1), ("check", 2), ("muck", 1)]:
        venue.send(kind, seat=seat)
    assert [seat["stack"] for seat in venue.send("finish")["seats"]] == [950_00, 1050_00]

    assert "Jd" not in venue.get("/api/tables/T1/rounds/1", "dealer").text
    assert venue.get("/api/tables/T1/rounds/1", "auditor").json()["seats"][0]["dealt"] == WORKED_DEAL.split()[::2]
    assert venue.cli("verify").returncode == 0
    assert (
        "Seat 1: Jd Js 9c 6h 2s; Bets 40; stands pat; checks; mucks"
        in venue.cli("export", "--format", "history").stdout
    )
