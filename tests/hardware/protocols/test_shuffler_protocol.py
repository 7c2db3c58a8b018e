import re
from pathlib import Path

import pytest

from hardware.protocols.shuffler import Shuffler, frame
from hardware.readings import CARDS, Caution, Deck, Noise, Reply, Trouble
from hardware.simulators import ShufflingMachine


def news(data, parser=None):
    readings = (parser or Shuffler()).feed(data)
    return [getattr(reading, "code", reading) for reading in readings if isinstance(reading, Deck | Trouble)]


def test_the_order_comes_only_when_each_of_two_decks_is_handed_over():
    parser, machine = Shuffler(), ShufflingMachine()
    for deck, order in [(b"A", CARDS), (b"B", CARDS[::-1]), (b"A", CARDS)]:
        assert news(machine.shuffled() + machine.packet(), parser) == []
        handed = machine.hand_over(order)
        assert b"DECK," + deck in handed
        assert news(handed, parser) == [Deck(order)]


@pytest.mark.parametrize(
    ("send", "code"),
    [
        (lambda machine: machine.shuffled(missing=1), "short_deck"),
        (lambda machine: machine.shuffled(extra=2), "long_deck"),
        (lambda machine: machine.shuffled(missing=1, extra=1), "foreign_card"),
        (lambda machine: machine.hand_over(CARDS[1:]), "short_deck"),
        (lambda machine: machine.hand_over([*CARDS, "As"]), "long_deck"),
        (lambda machine: machine.hand_over([*CARDS[1:], "As"]), "foreign_card"),
        (lambda machine: machine.hand_over([*CARDS[1:], "??"]), "foreign_card"),
        (lambda machine: machine.jam(), "jam"),
        (lambda machine: machine.restart(), "device_restarted"),
    ],
)
def test_a_bad_deck_or_machine_is_a_fault_and_gives_no_order(send, code):
    assert news(send(ShufflingMachine())) == [code]


def test_a_resent_frame_is_acknowledged_again_and_read_once():
    machine = ShufflingMachine()
    assert Shuffler().feed(machine.hand_over(CARDS) + machine.answer(b"")) == [
        Deck(CARDS),
        *[Reply(frame(1, "ACK"))] * 2,
    ]
    assert machine.answer(frame(1, "ACK")) == b""


def test_the_sequence_wraps_and_a_lost_frame_is_a_gap():
    parser, machine = Shuffler(), ShufflingMachine()
    assert news(b"".join(machine.packet() for _ in range(300)), parser) == []
    machine.hand_over(CARDS)
    assert news(machine.packet(), parser) == ["sequence_gap"]


def test_a_machine_that_only_counts_gives_a_deck_without_an_order():
    counted = ShufflingMachine(reads_cards=False).hand_over(CARDS)
    assert Shuffler(reads_cards=False).feed(counted)[:-1] == [Deck(None)]
    assert [type(reading) for reading in Shuffler().feed(counted)] == [Deck, Caution, Reply]


def test_the_frames_in_the_docs_are_valid():
    frames = re.findall(rb"\$PW,\d[^\s`]+", (Path(__file__).parents[3] / "docs" / "devices.md").read_bytes())
    assert len(frames) >= 4
    assert Noise() not in Shuffler().feed(b"".join(frames))
