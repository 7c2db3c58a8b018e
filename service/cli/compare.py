"""`pitwatch compare`: settles a dispute by ranking hands as given, even if they share cards."""

import re
import sys
from collections.abc import Sequence

import click

from hardware.text_files import decode_text
from service.basics.errors import BadInput
from service.games.cards import UNKNOWN, Card, parse_cards
from service.games.rankings import RANKINGS

_BETWEEN_HANDS = re.compile("[,;]")


def _hand(text: str, size: int) -> Sequence[Card]:
    cards = parse_cards(text)
    if len(cards) != size:
        raise ValueError(f"{text.strip()!r} has {len(cards)} cards, and a hand of this game has {size}")
    if UNKNOWN in cards:
        raise ValueError(f"{text.strip()!r} has a card that nobody observed, so it cannot be ranked")
    if len(set(cards)) != size:
        raise ValueError(f"{text.strip()!r} has the same card twice")
    return cards


def _winners(game: str, hands: Sequence[str]) -> str:
    size, strength_of = RANKINGS[game]
    strengths = [strength_of(_hand(hand, size)) for hand in hands]
    best = max(strengths)
    return " ".join([str(place) for place, each in enumerate(strengths, 1) if each == best])


def _input_lines() -> list[str]:
    try:
        return decode_text(sys.stdin.buffer.read()).splitlines()
    except ValueError as problem:
        raise BadInput(f"The input cannot be read: {problem}") from None


def _hands_in(line: str) -> list[str]:
    """Splits a line into hands. A spreadsheet may have quoted them, put tabs between them, or left empty cells."""
    line = line.replace('"', "").rstrip("\x1a,;\t\r\n ")
    hands = _BETWEEN_HANDS.split(line)
    return hands if len(hands) > 1 else line.strip().split("\t")


def _compare_lines(game: str) -> None:
    for number, line in enumerate(_input_lines(), 1):
        hands = _hands_in(line)
        if hands != [""]:
            try:
                sys.stdout.write(_winners(game, hands) + "\n")
            except ValueError as problem:
                raise BadInput(f"line {number}: {problem}") from None


@click.command()
@click.option("--game", type=click.Choice(list(RANKINGS)), required=True, help="How the hands are ranked.")
@click.argument("hands", nargs=-1, required=True)
def compare(game: str, hands: tuple[str, ...]) -> None:
    """Print the positions of the winning hands, counting from 1.

    Put each hand in quotes: "As Kd Qh Jc 9s". With - in place of the hands, read one deal from each line of standard
    input, its hands separated by commas.
    """
    if hands == ("-",):
        _compare_lines(game)
        return
    try:
        click.echo(_winners(game, hands))
    except ValueError as problem:
        raise BadInput(str(problem)) from None
