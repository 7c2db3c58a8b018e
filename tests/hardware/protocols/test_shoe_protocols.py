import pytest

from hardware.protocols.angel_eye import AngelEye, frame
from hardware.protocols.beetek import BeeTek
from hardware.readings import Caution, Face, Noise, Pulled, Trouble
from hardware.simulators import AngelEyeShoe


def only(kinds, readings):
    return [reading for reading in readings if isinstance(reading, kinds)]


def faults(readings):
    return [trouble.code for trouble in only(Trouble, readings)]


@pytest.mark.parametrize("gap", [b"", b" ", b"\r\n", b" \r\n "])
def test_beetek_reads_every_known_message_with_any_separator(gap):
    stream = [
        b"[Manual Burn Cards]<Card:4S>",
        b"[Game]<Card:10H>",
        b"<Card:TD>",
        b"[Game]<Alarm:E3 Card Not Read>",
        b"[GameAlarm]<Alarm:E3 Card Not Read>",
        b"[Game]<Game>",
        b"<W0x01>",
    ]
    assert BeeTek().feed(gap.join(stream)) == [
        *map(Pulled, ["4s", "Th", "Td", None, None, None]),
        Caution("The shoe gave warning W0x01."),
    ]


def slips(message):
    for at in range(len(message)):
        yield message[:at] + message[at + 1 :]
        for byte in b"<>[]\r\n :sSC4x\x00\xff":
            yield message[:at] + bytes([byte]) + message[at + 1 :]
            yield message[:at] + bytes([byte]) + message[at:]


@pytest.mark.parametrize("gap", [b"", b"\r\n"])
@pytest.mark.parametrize("message", [b"[Manual Burn Cards]<Card:4S>", b"[Game]<Alarm:E3 Card Not Read>"])
def test_a_beetek_message_with_one_bad_byte_is_still_one_card(message, gap):
    for damaged in slips(message + gap):
        first, *rest = only(Pulled, BeeTek().feed(damaged + b"[Game]<Card:KD>"))
        assert rest == [Pulled("Kd")], damaged
        assert first.card in (None, "4s") or b"<Card:4C>" in damaged, damaged


@pytest.mark.parametrize("begun", [b"<Card", b"<Card:4", b"<Card:4Sx", b"<Alarm:E3 Card Not Read"])
def test_a_beetek_message_that_never_ends_keeps_its_place_at_the_next_pause(begun):
    shoe = BeeTek()
    assert shoe.feed(begun) + shoe.pause() == [Noise(), Pulled(None)]
    assert shoe.feed(b"<Card:KD>") == [Pulled("Kd")]


def test_a_beetek_message_that_stalls_anywhere_is_one_card():
    message = b"[Game]<Card:4S>"
    for at in range(len(message)):
        shoe = BeeTek()
        readings = shoe.feed(message[:at]) + shoe.pause() + shoe.feed(message[at:])
        assert only(Pulled, readings) in ([Pulled("4s")], [Pulled(None)])


def test_angel_eye_frames_match_the_known_example():
    assert frame(6, "I", b"\x81\xb2") == bytes.fromhex("05 36 49 81 B2 03 34 46")
    readings = AngelEye().feed(frame(5, "D", b"\x81\x80") + frame(6, "I", b"\x81\xb2"))
    assert readings == [Pulled(None), Face("2s", 0)]


def test_withheld_faces_find_their_cards_past_an_unread_one():
    shoe = AngelEyeShoe(withhold=True)
    readings = AngelEye().feed(shoe.pull("As") + shoe.unread() + shoe.pull("Td") + shoe.faces())
    assert only(Pulled | Face, readings) == [*[Pulled(None)] * 3, Face("As", 2), Face("Td", 0)]


@pytest.mark.parametrize(
    "later", [[("R", b"\x81\x80"), ("I", b"\x81\xb2")], [("R", b"\x81\xb2")], [("i", b"\x81\xb2")]]
)
def test_an_overdrawn_card_leaves_the_shoe_only_once(later):
    events = [("E", b"\x82"), ("d", b"\xa0\x80"), ("e", b"\x82"), *later]
    stream = b"".join(frame(number, *event) for number, event in enumerate(events, 1))
    assert only(Pulled | Face, AngelEye().feed(stream)) == [Pulled(None), Face("2s", 0)]


def test_repeats_are_folded_and_one_good_copy_is_enough():
    parser, sent = AngelEye(), AngelEyeShoe().pull("As")
    assert only(Pulled, parser.feed(sent[1:-1] + sent)) == [Pulled("As")]
    assert (parser.frames, parser.events) == (4, 1)


def test_a_lost_event_is_a_gap_and_no_face_is_guessed_across_it():
    shoe = AngelEyeShoe(withhold=True)
    first, _, third = shoe.pull("As"), shoe.pull("Td"), shoe.pull("2c")
    readings = AngelEye().feed(first + third + shoe.faces())
    assert faults(readings) == ["sequence_gap"]
    assert only(Face, readings) == [Face("2c", 0)]


def test_a_restart_is_one_fault_and_the_sequence_begins_again():
    shoe = AngelEyeShoe()
    readings = AngelEye().feed(shoe.pull("As") + shoe.pull("2c") + shoe.restart() + shoe.pull("Td"))
    assert faults(readings) == ["device_restarted"]
    assert only(Pulled, readings)[-1] == Pulled("Td")


def test_unknown_and_setting_frames_keep_the_sequence():
    stream = frame(1, "Z", b"\x81") + frame(2, "M", b"\x05\x03\x41\x41\x00\x03") + frame(3, "D", b"\x81\xb1")
    readings = AngelEye().feed(stream)
    assert only(Trouble | Noise | Pulled, readings) == [Pulled("As")]


def test_another_decks_code_is_a_foreign_card():
    assert faults(AngelEye().feed(AngelEyeShoe().foreign())) == ["foreign_card"]
