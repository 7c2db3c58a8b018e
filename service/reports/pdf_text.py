"""Any text as PDF markup, so that a name in any script survives and none becomes a tag.

DejaVu Sans, which the build copies in, is embedded and covers Latin, Greek, Cyrillic, Hebrew and Arabic. Chinese,
Japanese and Korean use the standard fonts that PDF readers supply. Any other character is spelt as its code,
`[U+0E01]`, so that two names never look alike.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from itertools import groupby
from xml.sax.saxutils import escape

from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.ttfonts import TTFont

from service.basics.paths import STATIC

REGULAR = "DejaVuSans"
BOLD = "DejaVuSans-Bold"

# Each with a character set that it is sure to cover.
_ASIAN = {"STSong-Light": "gbk", "HeiseiKakuGo-W5": "cp932", "HYGothic-Medium": "cp949"}
_PLAIN = re.compile(r"[ -~\xa0£€−–’]*")
_RIGHT_TO_LEFT = re.compile(
    r"[\u05d0-\u05f2\u0620-\u064a\u066e-\u06d3](?:[\u0591-\u065f\u066e-\u06d3]| +(?=[\u05d0-\u064a]))*"
)


@cache
def load_fonts() -> dict[str, frozenset[int]]:
    """Registers the fonts, and gives the characters that each embedded one has."""
    covered = {}
    for name in (REGULAR, BOLD):
        font = TTFont(name, str(STATIC / "vendor" / f"{name}.ttf"))
        pdfmetrics.registerFont(font)
        covered[name] = frozenset(code for code in font.face.charToGlyph if code <= 0xFFFF)
    for name in _ASIAN:
        pdfmetrics.registerFont(UnicodeCIDFont(name))
    return covered


@cache
def _font_for(character: str, font: str) -> str | None:
    if ord(character) in load_fonts()[font]:
        return font
    return next((name for name, charset in _ASIAN.items() if character.encode(charset, "ignore")), None)


@cache
def _arabic_forms() -> dict[tuple[str, str], str]:
    """Gives the form of each Arabic letter, by letter and by its place in a word."""
    forms = {}
    for code in (*range(0xFB50, 0xFC00), *range(0xFE80, 0xFEF5)):
        place, *letters = unicodedata.decomposition(chr(code)).split() or [""]
        if len(letters) == 1:
            forms[chr(int(letters[0], 16)), place] = chr(code)
    return forms


def _as_drawn(run: re.Match[str]) -> str:
    """Joins and turns round Hebrew and Arabic, since a PDF draws left to right and joins nothing."""
    forms = _arabic_forms()
    letters = "".join(each for each in run[0] if not unicodedata.combining(each))
    drawn = []
    for before, letter, after in zip(f" {letters}", letters, f"{letters[1:]} ", strict=False):
        joins_before = (before, "<initial>") in forms and (letter, "<final>") in forms
        joins_after = (letter, "<initial>") in forms and (after, "<final>") in forms
        place = ("<isolated>", "<initial>", "<final>", "<medial>")[2 * joins_before + joins_after]
        drawn.append(forms.get((letter, place), letter))
    return "".join(reversed(drawn))


def is_plain(text: str) -> bool:
    """Whether the text can be drawn as it is, in an embedded font."""
    return bool(_PLAIN.fullmatch(text))


def runs(text: str, font: str = REGULAR) -> Iterator[tuple[str, str]]:
    """Gives the text in pieces, each with a font that can draw it."""
    if is_plain(text):
        yield font, text
        return
    text = _RIGHT_TO_LEFT.sub(_as_drawn, unicodedata.normalize("NFC", re.sub(r"[^\S\xa0]+", " ", text)))
    for found, characters in groupby(text, lambda character: _font_for(character, font)):
        yield found or font, "".join(each if found else f"[U+{ord(each):04X}]" for each in characters)


def markup(text: str, font: str = REGULAR) -> str:
    return "".join(f'<font name="{name}">{escape(piece)}</font>' for name, piece in runs(text, font))


def width(text: str, size: float, font: str = REGULAR) -> float:
    return sum(pdfmetrics.stringWidth(piece, name, size) for name, piece in runs(text, font))
