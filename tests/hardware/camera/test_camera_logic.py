import numpy as np
import pytest

from hardware.camera.agreement import agreed
from hardware.camera.feed import CameraFeed, CameraSource, Frame, PictureHealth
from hardware.camera.overhead import ShowdownReader
from hardware.camera.window import PassingCards, card_in
from hardware.vision.reader import CardReader, Sighting
from service.basics.clock import HOUR_MS
from service.cameras.stills import Stills
from service.games.game import Refusal
from service.games.observations import CardRead
from service.tables.camera import Camera
from tests.support.overhead import FACE_DOWN, two_seats
from tools.harness.felt import filmed, window_frames, write_video
from tools.harness.venue import wait_for

HANDS = {"1": ["5h", "6d", "7c"], "2": ["Qs", "Jh", "3d"]}


@pytest.fixture(scope="module")
def read():
    return CardReader().read


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def at(x, card):
    return Sighting(card, 1, (x, 0, x + 20, 40))


def test_a_card_needs_three_frames_and_no_dissent_in_its_spot():
    steady = [at(0, "As"), at(100, "Kd")]
    assert agreed([steady, steady]) == set()
    assert agreed([steady, steady, [], steady]) == {"As", "Kd"}
    assert agreed([steady, steady, [at(2, "4s"), at(100, "Kd")], steady]) == {"Kd"}


def test_zones_are_latched_as_they_are_turned_and_rest_while_still(read, rng):
    table, reads = two_seats(), []
    showdown = ShowdownReader(table.layout["zones"], lambda picture: reads.append(1) or read(picture))

    def watch(hands, face_up, frames=6):
        table.hands = {place: cards if place in face_up else FACE_DOWN[place] for place, cards in hands.items()}
        scene = table.scene()
        return [gained for _ in range(frames) if (gained := showdown.see(Frame.of(filmed(scene, rng), 0)))]

    assert watch(HANDS, {"2"}, frames=3) == []
    assert watch(HANDS, {"2"}) == [{"2": sorted(HANDS["2"])}]
    assert len(reads) == 5
    assert watch({"1": HANDS["1"]}, {"1"}) == [{"1": sorted(HANDS["1"])}]
    assert watch({"dealer": [*HANDS["1"], "Qs"]}, {"dealer"}) == [], "cards swept up are not the dealer's hand"


def test_a_card_whose_suit_is_in_doubt_is_only_glimpsed():
    frames = iter([[at(20, "As"), Sighting(card, 0.6, (100, 0, 120, 40))] for card in ("7s", "7c", "7s")])
    showdown = ShowdownReader({"1": [[0, 0], [1, 0], [1, 1], [0, 1]]}, lambda _: next(frames))
    gained = [showdown.see(Frame.of(np.zeros((90, 160, 3), np.uint8), 0)) for _ in range(4)]
    assert (gained[-1], showdown.glimpsed("1")) == ({"1": ["As"]}, ["7s"])


def test_nothing_is_read_while_everything_moves():
    showdown = ShowdownReader({"1": [[0, 0], [1, 0], [1, 1], [0, 1]]}, lambda _: pytest.fail("it was read"))
    table = two_seats()
    assert not any(showdown.see(Frame.of(table.scene(arms=[(60 * x, 500, 0)]), 0)) for x in range(1, 9))


def test_a_dealing_window_reads_each_card_once_and_an_unread_one_keeps_its_place(read, rng):
    cards, window = ["As", "??", "Td", "Td", "6c"], PassingCards()
    passages = [window.see(Frame.of(picture, 0)) for picture in window_frames(cards, rng)]
    assert [card_in(pictures, read) for pictures in passages if pictures] == cards


def test_the_service_lets_a_repeated_card_go_and_faults_on_a_lost_one():
    told = []
    camera = Camera("window", told.append, lambda: None)
    camera.heard("", 0)
    for number, card in ((1, "As"), (1, "As"), (3, "Kd")):
        camera.card_passed("run", number, card)
    camera.check_alive(7000)
    assert [each.card if isinstance(each, CardRead) else each.code for each in told] == [
        "As",
        "sequence_gap",
        "Kd",
        "link_lost",
    ]


@pytest.mark.parametrize(
    ("level", "grain", "silent_s", "problem"),
    [
        (120, 9, 0, ""),
        (120, 0, 0, "the picture is frozen"),
        (5, 2, 0, "the picture is dark"),
        (120, 9, 3, "there is no picture"),
    ],
)
def test_a_frozen_dark_or_lost_picture_is_noticed(rng, level, grain, silent_s, problem):
    health = PictureHealth(needs_light=True)
    for second in range(12):
        health.see(Frame.of(filmed(np.full((90, 160, 3), level, np.uint8), rng, grain=grain), second))
    assert health.problem(11 + silent_s) == problem


def test_a_slow_reader_gets_the_newest_frame_and_no_backlog(tmp_path):
    video = write_video(tmp_path / "ramp.avi", [np.full((64, 64, 3), 20 * step, np.uint8) for step in range(10)], 100)
    seen = []
    feed = CameraFeed(CameraSource(str(video)), PictureHealth(needs_light=False), seen.append)
    feed.start()
    wait_for(lambda: len(seen) == 10)
    feed.stop()
    assert (feed.take(0) is seen[-1], feed.take(0)) == (True, None)


def test_a_still_is_checked_against_its_hash_and_deleted_in_time(tmp_path):
    stills, day_ms = Stills(tmp_path / "stills", keep_days=2), 24 * HOUR_MS
    kept, altered = (stills.keep(jpeg, 100 * day_ms) for jpeg in (b"one", b"two"))
    next(tmp_path.rglob(f"{altered.sha256}.jpg")).write_bytes(b"three")
    with pytest.raises(Refusal, match="no longer matches"):
        stills.picture(altered)
    stills.prune(102 * day_ms)
    assert stills.picture(kept) == b"one"
    stills.prune(103 * day_ms)
    with pytest.raises(Refusal, match="deleted"):
        stills.picture(kept)
