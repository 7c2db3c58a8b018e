"""The three ways to play with a camera, each through the real worker and service, on rendered video."""

import base64
from hashlib import sha256

import cv2
import numpy as np
import pytest

from service.ledger.ledger import Ledger
from tests.support.overhead import DEAL, HANDS, SHOE, LiveTable, film_showdown, play_a_late_wager
from tools.harness.felt import window_frames, write_video


def one_table(*keys):
    return f"tables: [{{id: T1, game: three_card_draw, {', '.join(keys)}}}]"


def wager(venue):
    venue.send("wager", seat=1, ante=1000, first3=500)
    venue.send("wager", seat=2, ante=1000, first3=0)


def mark(venue, zones):
    assert venue.post("/api/pit/cameras/T1/zones", {"zones": zones}).ok


def nets(view):
    return [seat["net"] for seat in view["seats"]]


def camera_read_all(view):
    return all(len(hand["camera"] or ()) >= 3 for hand in view["seats"]) and len(view["dealer"]["camera"] or ()) == 4


def camera_is_online(view):
    return view["devices"][-1]["status"] == "online"


def test_with_a_camera_alone_the_dealer_confirms_the_cards_and_may_overrule_them(make_venue):
    venue = make_venue(one_table("cameras: [{source: table.avi}]"))
    zones = film_showdown(venue.folder / "table.avi")
    mark(venue.start(), zones)
    wager(venue)
    venue.send("close_bets")
    venue.send("decide", seat=1, decision="stand")
    venue.send("decide", seat=2, decision="draw")
    venue.send("reveal")
    view = venue.wait_until(camera_read_all)
    assert nets(view) == [None, None]
    for hand in (view["dealer"] | {"seat": "dealer"}, *view["seats"]):
        (cards,) = hand["confirm"]
        assert sorted(cards) == sorted(HANDS[str(hand["seat"])])
        view = venue.send("show", seat=hand["seat"], cards=cards)
    assert nets(view) == [6000, 2000]
    assert nets(venue.send("show", seat=2, cards=["Qs", "Jh", "8c"])) == [6000, -2000]
    venue.send("finish")
    with Ledger(venue.config.database) as ledger:
        assert [entry.data["seat"] for entry in ledger.entries("camera_overruled")] == [2]
        kept = ledger.latest("still_kept")[0].data["sha256"]
    still = f"/rounds/T1/1/stills/{kept}"
    assert still in venue.get("/rounds/T1/1", "auditor").text
    assert sha256(venue.get(still, "auditor").content).hexdigest() == kept
    assert venue.cli("verify").returncode == 0


@pytest.mark.parametrize("switched", [False, True])
def test_beside_a_shoe_the_camera_answers_the_discard_or_catches_a_switch(make_venue, run_worker, switched):
    venue = make_venue(one_table(SHOE, "cameras: [{view: overhead}]")).start()
    lying = HANDS | ({"1": ["5h", "6d", "Jh"], "2": ["Qs", "7c", "Qc"]} if switched else {})
    mark(venue, film_showdown(venue.folder / "table.avi", lying))
    wager(venue)
    venue.pull(f"{DEAL} Qc")
    venue.send("decide", seat=1, decision="stand")
    run_worker(venue, venue.folder / "table.avi", venue.cli("camera", "token", "T1").stdout)
    venue.wait_until(camera_is_online)
    assert venue.send("reveal")["seats"][1]["question"] == "discard"
    if switched:
        assert venue.wait_until(lambda view: view["hold"])["hold"]["code"] == "card_mismatch"
    else:
        view = venue.wait_until(lambda view: None not in nets(view))
        assert (nets(view), view["seats"][1]["discard"]) == ([6000, 2000], "3d")


def test_a_late_wager_raises_an_alert_at_once_and_its_pictures_come_at_the_reveal(make_venue):
    venue = make_venue(one_table(SHOE, "cameras: [{view: overhead}]")).start()
    with LiveTable().watched_for(venue) as table:
        late = play_a_late_wager(venue, table)
    before, after = (venue.get(late[when], "auditor").content for when in ("before", "after"))
    assert (before[:2], after[:2], before != after) == (b"\xff\xd8", b"\xff\xd8", True)
    assert late["after"] in venue.get("/rounds/T1/1", "auditor").text
    assert venue.get(late["after"], "dealer").status_code == 403
    assert venue.cli("verify").returncode == 0
    too_large = base64.b64encode(cv2.imencode(".jpg", np.zeros((600, 600), np.uint8))[1]).decode()
    for picture in (too_large, "AAAA", "not base64"):
        refused = venue.post("/api/pit/cameras/T1/chips", {"chips": [{"value": 5, "picture": picture, "width": 0.1}]})
        assert (refused.status_code, "JPEG of at most 256" in refused.text) == (400, True)


def test_a_dealing_window_is_a_shoe_and_as_secret(make_venue, run_worker):
    venue = make_venue(one_table("cameras: [{view: window}]")).start()
    rng, cards = np.random.default_rng(2), f"{DEAL} Qc".split()
    video = write_video(venue.folder / "window.avi", window_frames(cards, rng) + window_frames([], rng) * 240, fps=20)
    wager(venue)
    worker = run_worker(venue, video, venue.cli("camera", "token", "T1", "--view", "window").stdout)
    view = venue.wait_until(lambda view: view["cards_read"] == len(cards))
    assert not any(f"'{card}'" in str(view) + venue.log_path.read_text() for card in cards)
    venue.send("decide", seat=1, decision="stand")
    assert venue.send("reveal")["dealer"]["cards"] == HANDS["dealer"]
    assert nets(venue.send("discard", seat=2, card="3d")) == [6000, 2000]

    venue.cli("camera", "token", "T1", "--view", "window")
    assert (worker.wait(60), "does not know this token" in worker.stderr.read()) == (2, True)


def test_a_camera_may_look_only_at_a_showdown_and_its_token_opens_nothing_else(make_venue):
    venue = make_venue(one_table(SHOE, "cameras: [{view: overhead}]")).start()
    mark(venue, {"1": [[0, 0], [1, 0], [1, 1]]})
    login = {"Authorization": f"Bearer {venue.cli('camera', 'token', 'T1').stdout.strip()}"}

    def report(path, body):
        return venue.post(f"/api/camera/{path}", body, None, headers=login)

    def look():
        return report("heartbeat", {"problem": "", "look": "stale"}).json()["look"]

    assert venue.get("/api/tables/T1", None, headers=login).status_code == 401
    assert report("card", {"run": "a", "number": 1, "card": "As"}).status_code == 403
    assert look() is None
    venue.post("/api/pit/cameras/T1/look", {})
    setup = look()
    assert setup["purpose"] == "setup"
    wager(venue)
    venue.pull(f"{DEAL} Qc")
    assert (look(), venue.post("/api/pit/cameras/T1/look", {}).status_code) == (None, 409)
    assert report("spots", {"watch": setup["id"], "pictures": {"a": "AAAA"}}).json()["error"]["code"] == "look_closed"
    assert report("sight", {"look": setup["id"], "hands": {"1": ["As"]}}).json()["error"]["code"] == "look_closed"
    venue.send("decide", seat=1, decision="stand")
    venue.send("reveal")
    showdown = look()
    assert showdown["purpose"] == "showdown"
    venue.send("void", who="supervisor", reason="To end the showdown")
    assert report("sight", {"look": showdown["id"], "hands": {}, "still": "AAAA"}).status_code == 409
    assert not venue.config.database.with_name("stills").exists()
