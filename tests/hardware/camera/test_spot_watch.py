"""The real worker and table on rendered frames: what raises nothing, and what may leave before the reveal."""

import base64
import re

import cv2
import numpy as np
import pytest

from hardware.camera.spots import ChipsOnSpot, SpotReader
from tests.support.overhead import DEAL, FACE_DOWN, two_seats
from tools.harness.felt import filmed
from tools.harness.watched_table import WatchedTable


def wagered():
    film = two_seats()
    film.place("1.ante", 500, 1000), film.place("2.ante", 1000)
    return film


def show(see, film, frames=3, **things):
    scene = film.scene(**things)
    return [see(filmed(scene, film.rng)) for _ in range(frames)][-1]


def dealt(folder, film, cards=DEAL):
    folder.mkdir(exist_ok=True)
    table = WatchedTable(folder, "three_card_draw", lambda _: [])
    table.set_up(film.layout)
    for seat in (1, 2):
        table.command("wager", seat=seat, ante=1000)
    show(table.see, film)
    assert table.sent == [], "nothing is watched while bets are open"
    table.pull(cards.split())
    show(table.see, film)
    return table


def test_a_spot_is_read_in_shadow_and_another_light_and_keeps_silent_under_a_hand_or_a_card():
    film = wagered()
    spots, (x, y) = SpotReader(film.layout), film.top.spots["1.ante"]

    def reading(**things):
        return show(spots.see, film, **things).get("1.ante", [None])[0]

    film.set_light(0.6, 0.1)
    assert reading(shadows=[(x + 40, y + 60, 0)]) == reading(loose=[("Kd", x, y - 95, 90)]) == ChipsOnSpot((1000,), ())
    assert (reading(arms=[(x, y + 150, 0)]), reading(loose=[("Kd", x, y - 70, 90)])) == (None, None)
    del film.stacks["1.ante"]
    assert (reading(arms=[(x, y, 0)]), reading()) == (None, ChipsOnSpot((), ()))


def test_a_still_table_is_not_read_again(monkeypatch):
    film = wagered()
    spots = SpotReader(film.layout)
    show(spots.see, film)
    monkeypatch.setattr(SpotReader, "_read", lambda *_: pytest.fail("it was read"))
    assert len(show(spots.see, film, 5)) == 8


def test_a_picture_without_a_chip_is_reported_and_the_rest_still_work():
    film = wagered()
    cloth = base64.b64encode(cv2.imencode(".jpg", film.top.cloth[:60, :60])[1]).decode()
    film.layout["chips"].append({"value": 7, "picture": cloth, "width": 0.1})
    spots = SpotReader(film.layout)
    assert (spots.unusable, show(spots.see, film)["2.ante"][0].tops) == ([7], (1000,))


def test_a_nudge_and_a_resting_hand_raise_nothing(tmp_path):
    film = wagered()
    with dealt(tmp_path, film) as table:
        show(table.see, film, arms=[(*film.top.spots["2.ante"], 20)])
        film.stacks["1.ante"] = [film.stacks["1.ante"][0]._replace(offset=(0.5, -0.4), turn_degrees=9, lean=(0.2, 0))]
        show(table.see, film)
        assert [seat["decision"] for seat in table.view["seats"]] == [None, None]
        assert table.entries(1, "alert_raised") == []


def test_pictures_are_still_asked_for_after_a_restart_and_only_once(tmp_path):
    film = wagered()
    with dealt(tmp_path, film) as table:
        film.place("2.ante", 1000, 2500)
        show(table.see, film)
    for restarts in range(2):
        with WatchedTable(tmp_path, "three_card_draw", lambda _: []) as again:
            if again.view["hold"]:
                again.command("resume")
                again.pull(["Qc", "8d"])
                again.command("reveal")
            assert len(again.watch.wanted) == (0 if restarts else 2)
            again.see(film.scene())
            assert [kept["after"] for kept in again.entries(1, "spot_pictures_kept")] == [None], "a new worker has none"


def what_leaves(folder, cards):
    """Seat 1 waves a card over and beside its spots, and seat 2 caps its Ante with a card lying next to it."""
    film, first = wagered(), cards.split()[0]
    (x, y), (other_x, other_y) = film.top.spots["1.ante"], film.top.spots["2.ante"]
    with dealt(folder, film, cards) as table:
        film.hands = FACE_DOWN | {"1": cards.split()[:3]}
        for step in ((0, 0, 0), (50, 50, 30), (-20, -75, 70)):
            show(table.see, film, loose=[(first, x + step[0], y + step[1], step[2])])
        film.place("2.ante", 1000, 2500), film.place("1.bet", 1000), film.place("2.bet", 1000)
        show(table.see, film, loose=[(first, other_x - 75, other_y - 75, 45)])
        face_down = re.sub(r"'[0-9a-f]{16}'|[0-9a-f]{6}(?=-\d)", "", str((table.sent, table.view)))
        assert (len(table.entries(1, "alert_raised")), "pictures" in face_down) == (1, False)
        table.command("reveal")
        table.see(film.scene())
        return face_down, list(table.sent[-1][1]["pictures"].values())


def test_rounds_with_different_cards_send_the_same_and_even_their_pictures_of_spots_are_the_same(tmp_path):
    others = ("As Ks Qs 2d 3d 4d 5d 6d 7d 8d", "Th Tc Td 2s 3s 4s 5s 6s 7s 8s")
    first, *rest = (what_leaves(tmp_path / str(at), cards) for at, cards in enumerate((DEAL, *others)))
    assert rest == [first, first]
    before, after = (cv2.imdecode(np.frombuffer(base64.b64decode(each), np.uint8), 1) for each in first[1])
    assert cv2.absdiff(before, after).max() > 100


def test_the_worker_keeps_a_picture_back_from_a_service_that_asks_too_soon_and_gives_it_after_a_void(
    tmp_path, monkeypatch
):
    film = wagered()
    with dealt(tmp_path, film) as table:
        film.place("2.ante", 1000, 2500)
        show(table.see, film)
        (changed,) = table.entries(1, "spot_changed")
        with monkeypatch.context() as patch:
            patch.setattr(WatchedTable, "watch", table.watch._replace(id="too soon", wanted=[changed["after"]]))
            table.see(film.scene())
        assert table.sent[-1][1]["pictures"] == {changed["after"]: None}
        table.command("void", reason="A late wager")
        table.see(film.scene())
        (kept,) = table.entries(2, "spot_pictures_kept")
        assert (kept["round"], kept["before"] != kept["after"], table.watch) == (1, True, None)
