from random import Random

import pytest

from hardware.protocols import zebra_ssi
from hardware.protocols.codebook import Codebook
from hardware.protocols.scanner import ACK, NAK, Scanner
from hardware.protocols.zebra_ssi import CONTINUED, SCAN, ZebraSsi
from hardware.readings import CARDS, Noise, Pulled, Reply, Trouble
from hardware.simulators import PlainScanner, ZebraScanner

TAGS = {f"04A1{Random(card).randrange(16**4):04X}": card for card in CARDS}
ACE = next(code for code, card in TAGS.items() if card == "As")


def pulled(readings):
    return [reading.card for reading in readings if isinstance(reading, Pulled)]


def replies(readings):
    return b"".join(reading.data for reading in readings if isinstance(reading, Reply))


@pytest.mark.parametrize(
    ("terminator", "sent"), [(None, "\r"), (None, "\n"), (None, "\r\n"), ("\t", "\t"), (";;", ";;")]
)
def test_a_plain_scanner_takes_any_terminator(terminator, sent):
    assert Scanner(Codebook(), terminator).feed(f"AS{sent}10H{sent}".encode()) == [Pulled("As"), Pulled("Th")]


def test_an_rfid_reader_may_greet_and_space_its_tags():
    spaced = " ".join(ACE[at : at + 2] for at in range(0, 8, 2)).lower()
    readings = Scanner(Codebook(TAGS)).feed(f"Firmware Version: 0x92 = v2.0\r\nREADY\r\n 1 | {spaced} \r\n".encode())
    assert pulled(readings) == ["As"]
    assert not any(isinstance(reading, Trouble | Noise) for reading in readings)


def test_a_tag_left_on_its_reader_counts_again_only_after_a_pause():
    parser, line = Scanner(Codebook(TAGS)), f"1|{ACE}\n".encode()
    assert pulled(parser.feed(line * 5)) == ["As"]
    assert pulled(parser.pause() + parser.feed(line)) == ["As"]


@pytest.mark.parametrize(("parser", "device"), [(Scanner, PlainScanner), (ZebraSsi, ZebraScanner)])
def test_a_code_outside_the_deck_keeps_a_place_and_is_foreign(parser, device):
    card, trouble, *_ = parser(Codebook(TAGS)).feed(device(TAGS).foreign())
    assert (card, trouble.code) == (Pulled(None), "foreign_card")
    assert "F0F0" not in trouble.message


@pytest.mark.parametrize(
    ("line", "expected"),
    [(f"{ACE[:-1]}\r", [None]), (f"\xff{ACE[1:]}\r", [None]), (f"{ACE}\xff{ACE}\r", [None, None]), (ACE, [None])],
)
def test_a_damaged_line_keeps_its_places_and_is_never_corrected(line, expected):
    parser = Scanner(Codebook(TAGS))
    assert pulled(parser.feed(line.encode("latin-1")) + parser.pause()) == expected


def test_an_acknowledging_scanner_is_asked_twice_more_and_then_believed():
    parser = Scanner(Codebook(), acknowledge=True)
    assert parser.feed(b"A\xff\rAS\r") == [Noise(), Reply(NAK), Pulled("As"), Reply(ACK)]
    readings = parser.feed(b"A\xff\r" * 3)
    assert (pulled(readings), replies(readings)) == ([None], NAK + NAK + ACK)


def test_zebra_frames_match_the_manual():
    scan = bytes.fromhex("07 F3 00 00 01 41 53 FE 71")
    assert ZebraScanner().pull("As") == scan
    assert ZebraSsi(Codebook()).feed(scan) == [Pulled("As"), Reply(bytes.fromhex("04 D0 04 00 FF 28"))]
    assert ZebraSsi(Codebook()).feed(scan[:-1] + b"\0") == [Noise(), Reply(bytes.fromhex("05 D1 04 00 01 FF 25"))]


@pytest.mark.parametrize("at", range(9))
def test_a_damaged_zebra_scan_is_sent_again_and_read_once(at):
    parser, scanner = ZebraSsi(Codebook()), ZebraScanner()
    sent = bytearray(scanner.pull("As"))
    sent[at] ^= 0x40
    readings = parser.feed(bytes(sent))
    readings += parser.feed(scanner.answer(replies(readings)))
    assert pulled(readings) == ["As"]
    assert scanner.answer(replies(readings)) == b""


def test_a_resend_after_a_lost_acknowledgement_is_answered_but_not_read_again():
    scanner = ZebraScanner()
    readings = ZebraSsi(Codebook()).feed(scanner.pull("As") + scanner.answer(b"") + scanner.answer(b""))
    assert (pulled(readings), replies(readings)) == (["As"], zebra_ssi.ACK * 3)
    assert scanner.answer(b"") == b""


def test_a_scan_may_continue_in_a_second_frame():
    code = ACE.encode()
    stream = zebra_ssi.frame(SCAN, 0, CONTINUED, b"\x01" + code[:3]) + zebra_ssi.frame(SCAN, 0, 0, b"\x01" + code[3:])
    assert pulled(ZebraSsi(Codebook(TAGS)).feed(stream)) == ["As"]
