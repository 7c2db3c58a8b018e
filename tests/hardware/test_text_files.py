"""Users' files give the same text in every encoding, and damage never spoils a name unnoticed."""

import pytest

from hardware.text_files import decode_text

TEXTS = [
    "currency: £\n",
    "venue: Café Royal\n",
    "dealer,stake\r\nZoë,£5\r\n",
    "dealer;stake;net\n" + "Renée;5,00\xa0€;-10,00\xa0€\n" * 3,
    "dealer,stake\n" + "Ann,5\n" * 1000 + "Zoë,5\n" + "Ann,5\n" * 9000,
]
each_text = pytest.mark.parametrize("text", TEXTS, ids=range(len(TEXTS)))


@each_text
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_text_reads_alike_in_every_encoding(text, encoding):
    assert decode_text(text.encode(encoding)) == text


@pytest.mark.parametrize("title", ["", "Казино\n", "王伟の表\n"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_many_suits_spoil_no_name(title, mark, encoding):
    text = f"{title}dealer,cards\n" + "Łukasz,A♠ K♥ 2♦ 9♣\n" * 30
    assert decode_text(f"{mark}{text}".encode(encoding)) == text


@pytest.mark.parametrize("rows", [3, 10_000])
@pytest.mark.parametrize("name", ["Zoë", "Łukasz", "Иван", "王伟"])
def test_utf8_with_one_bad_byte_is_refused(name, rows):
    data = ("dealer,stake\n" + "Ann,5\n" * rows + f"{name},5\n").encode() + b"Ann,\xa35\n"
    with pytest.raises(ValueError, match="save it again as UTF-8"):
        decode_text(data)


def test_an_empty_file_is_empty_text():
    assert decode_text(b"") == ""
