"""From what a keyboard-style reader or a person types to a membership card.

A magnetic stripe has up to three tracks, and a reader types those that it can read, each between its sentinels:

    %B601234567890^DUPONT/E^2512?;601234567890=2512?

No part of a track is thrown away, since any part may be all that tells two cards apart. What fits no known form is
taken whole, so it finds only the card that reads exactly so.
"""

import re
from collections.abc import Callable
from itertools import product
from typing import NamedTuple

from service.ledger.member_cards import MemberCard
from service.ledger.people import name_key

SHORTEST_NUMBER = 4

_DIGITS = "1234567890"
_MARKS = "%^?;=+/"


class _Layout(NamedTuple):
    """What a computer types when a reader presses the keys that a US keyboard has for `_MARKS` and `_DIGITS`."""

    marks: str
    digits: str = _DIGITS
    letter_m: str = "M"  # where this is a question mark, it must not end the track

    def as_meant(self, typed: str) -> str:
        keys = self.marks + self.digits + self.letter_m
        return typed.translate(str.maketrans(keys, f"{_MARKS}{_DIGITS}M"))

    def typed(self, mark: str) -> str:
        return self.marks[_MARKS.index(mark)]


# ruff: noqa: RUF001
_LAYOUTS = {
    "US and British": _Layout(_MARKS),
    "German, Swedish and Finnish": _Layout("%&_ö´`-"),
    "Swiss German": _Layout("%&_ö^`-"),
    "Swiss French": _Layout("%&_é^`-"),
    "Norwegian": _Layout("%&_ø\\`-"),
    "Danish": _Layout("%&_æ´`-"),
    "Spanish": _Layout("%&_ñ¡¿-"),
    "Latin American": _Layout("%&_ñ¿¡-"),
    "Italian": _Layout("%&_òì^-"),
    "Portuguese": _Layout("%&_ç«»-"),
    "Brazilian": _Layout("%¨:ç=+;"),
    "Canadian French": _Layout("%?É;=+é"),
    "Slovene and Croatian": _Layout("%&_č+*-"),
    "Turkish": _Layout("%&:ş-_."),
    "Japanese": _Layout("%&?;^~/"),
    "Russian and Ukrainian": _Layout("%:,ж=+."),
    "Hungarian": _Layout("%/_éóÓ-", "123456789ö"),
    "Czech": _Layout("56_ů´ˇ-", "+ěščřžýáíé"),
    "Slovak": _Layout("56_ô´ˇ-", "+ľščťžýáíé"),
    "French": _Layout("56§m=+!", "&é\"'(-è_çà", letter_m="?"),
    "Belgian": _Layout("56+m-_=", "&é\"'(§è!çà", letter_m="?"),
}

_TRACK = re.compile(r"%[^%;?]*\?|[;+][0-9A-Za-z=]*\?")
_TRACKS = re.compile(rf"(?:(?:{_TRACK.pattern})\s*)+")
_CHECK_CHARACTER = rf"(?!{_TRACK.pattern})\S"  # which some readers add to each track
_CHECKED_TRACKS = re.compile(rf"(?:(?:{_TRACK.pattern})(?:{_CHECK_CHARACTER})?\s*)+")
_BARE_TRACKS = {1: re.compile(r"%?([A-Za-z]?\d+\^[^%;?]*)\??"), 2: re.compile(r";?(\d+=[\d=]*)\??")}
_UNREAD = ("", "e")  # a track that is blank, or that the reader could not read

# In the form that bank cards use, the first field alone is the card's number, and an expiry date follows it.
_EXPIRY = r"[1-9]\d(?:0[1-9]|1[0-2])"
_ACCOUNT_NUMBER = re.compile(rf"b?(\d{{12,19}})(?:[=^]\D*$|={_EXPIRY}|\^[^^]*\^{_EXPIRY})")
_SHORTEST_ALONE = 6  # a shorter track may be a site code

_SEPARATORS = re.compile(r"[\s./-]")
_NUMBER_IN_WORDS = re.compile(r"(?<!\S)\S*\d\S*(?:\s+\S*\d\S*)*")
_DIGIT_GROUPS = re.compile(r"\d+(?:[./-]\d+)*")
_MOST_GROUPS = 5  # in which a card's number is printed

# From a reader that sends no sentinels. No telephone number or date looks like this.
_BARE_SWIPE_IN_WORDS = re.compile(r"B?\d{4,}\^[^^]*\^\d+|\d{4,}=\d[\d=]*")


def read_card(scanned: str) -> MemberCard | None:
    """Gives the card that was swiped or typed, or None for what is too short or too badly read to be one."""
    scanned = scanned.strip()
    tracks = _tracks_in(scanned)
    card = _typed_card(scanned) if tracks is None else _stripe_card(tracks)
    if card is None or len(_letters_and_digits(card.number)) < SHORTEST_NUMBER:
        return None
    # Earlier releases stored whatever they did not take for a stripe in this form.
    as_once_stored = _letters_and_digits(name_key(scanned))
    return card._replace(fields=(card.fields | {as_once_stored}) - {card.number})


def first_field(card: MemberCard) -> str:
    """Gives the digits that begin a stripe. Earlier releases stored them alone, though they may be a site code."""
    digits = re.search(r"\d+", card.tracks.get(2) or card.tracks.get(1) or "")
    return digits[0] if digits else card.number


def split_name(typed: str) -> tuple[str, list[str]]:
    """Takes the cards out of what was typed as a name. Gives the name that is left, and the cards as scanned.

    A number beside words stays in the name, since it may as well be a telephone number or a date of birth.
    """
    name = typed.strip()
    cards = []
    while span := _swipe_span(name) or _bare_number_span(name) or _bare_swipe_span(name):
        start, end = span
        cards.append(name[start:end])
        name = f"{name[:start]} {name[end:]}".strip()
    if cards:
        name = " ".join(name.split())
        # A check character, or the sentinel of a track that was cut short, is no name.
        if len(_letters_and_digits(name)) <= 1:
            name = ""
    return name, cards


def numbers_in(name: str) -> list[str]:
    """Gives the numbers in a name that are long enough to be a card's."""
    return [number for number in _NUMBER_IN_WORDS.findall(name) if _count_digits(number) >= SHORTEST_NUMBER]


def without_cards(name: str, is_known: Callable[[MemberCard], bool]) -> str:
    """Takes out of a name each number that is a known card, and leaves every other number whole."""
    for start, end in _number_spans(name):
        card = read_card(name[start:end])
        if card and is_known(card):
            rest = f"{name[:start].rstrip('#(:,- ')} {name[end:].lstrip(')')}"
            return without_cards(" ".join(rest.split()), is_known)
    return name


def _number_spans(name: str) -> list[tuple[int, int]]:
    """Gives where a card's number may be, longest first. It may run on from a word, or adjoin another number."""
    spans = {number.span() for number in _NUMBER_IN_WORDS.finditer(name)}
    groups = list(_DIGIT_GROUPS.finditer(name))
    for at, first in enumerate(groups):
        spans |= {(first.start(), last.end()) for last in groups[at : at + _MOST_GROUPS]}
    return sorted(spans, key=lambda span: (span[0] - span[1], span[0]))


def _tracks_in(scanned: str) -> dict[int, str] | None:
    """Gives each track's data by its number, or None if this is no swipe."""
    for form, layout in product((_TRACKS, _CHECKED_TRACKS), _LAYOUTS.values()):
        meant = layout.as_meant(scanned)
        if form.fullmatch(meant):
            return _numbered(_TRACK.findall(meant))
    for track, form in _BARE_TRACKS.items():
        if bare := form.fullmatch(_with_digits_as_meant(scanned)):
            return {track: name_key(bare[1])}
    return None


def _numbered(tracks: list[str]) -> dict[int, str]:
    """Gives each track's data by the track's number, which its first character tells."""
    numbered: dict[int, str] = {}
    for track in tracks:
        sentinel = track[0]
        data = name_key(track[1:-1])
        number = "%;+".index(sentinel) + 1
        if data not in _UNREAD and numbered.get(number) == data:
            continue  # the card was swiped twice
        while number in numbered:  # the third track may have the second's sentinel
            number += 1
        numbered[number] = data
    return numbered


def _with_digits_as_meant(scanned: str) -> str:
    """Undoes a keyboard layout, for a reader that sends digits without sentinels."""
    if scanned.isascii() and _SEPARATORS.sub("", scanned).isalnum():
        return scanned
    for layout in _LAYOUTS.values():
        if not scanned.strip(layout.digits + layout.typed("=")):
            return layout.as_meant(scanned)
    return scanned


def _typed_card(scanned: str) -> MemberCard:
    number = _SEPARATORS.sub("", name_key(_with_digits_as_meant(scanned)))
    return MemberCard(number, {}, frozenset() if number.isalnum() else _fields_of(number))


def _stripe_card(sent: dict[int, str]) -> MemberCard | None:
    tracks = {number: data for number, data in sent.items() if data not in _UNREAD}
    in_order = [tracks[number] for number in (2, 1, 3) if number in tracks]
    everything = " ".join(in_order)
    if not in_order or (tracks != sent and _count_digits(everything) < SHORTEST_NUMBER):
        return None
    if account := _ACCOUNT_NUMBER.match(in_order[0]):
        return MemberCard(account[1], tracks, may_be_site_code=True)
    main_track = re.sub(r"^b(?=\d+\^)", "", in_order[0])  # which only names the first track's format
    number = _letters_and_digits(main_track)
    if len(number) < _SHORTEST_ALONE:
        number = _letters_and_digits(everything)
    return MemberCard(number, tracks, _fields_of(everything))


def _fields_of(data: str) -> frozenset[str]:
    """Gives the runs of digits in a card's data, and also each as it is printed, without leading zeros."""
    runs = re.findall(r"\d+", data)
    shortened = [run.lstrip("0") for run in runs]
    return frozenset(field for field in runs + shortened if len(field) >= SHORTEST_NUMBER)


def _swipe_span(name: str) -> tuple[int, int] | None:
    """Finds the longest swipe under any layout, since a wrong layout may fit a part of it."""
    swipes = []
    for layout in _LAYOUTS.values():
        if layout.typed("?") not in name:
            continue
        meant = layout.as_meant(name)
        for swipe in _TRACKS.finditer(meant):
            if swipe[0] == meant or _count_digits(swipe[0]) >= SHORTEST_NUMBER:
                swipes.append(swipe)
    longest = max(swipes, key=lambda swipe: len(swipe[0]), default=None)
    return longest.span() if longest else None


def _bare_number_span(name: str) -> tuple[int, int] | None:
    """Gives the span of the whole name, if it is nothing but a number."""
    meant = _with_digits_as_meant(name)
    return (0, len(name)) if numbers_in(meant) == [meant] else None


def _bare_swipe_span(name: str) -> tuple[int, int] | None:
    swipe = _BARE_SWIPE_IN_WORDS.search(name)
    return swipe.span() if swipe else None


def _letters_and_digits(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def _count_digits(text: str) -> int:
    return sum(map(str.isdecimal, text))
