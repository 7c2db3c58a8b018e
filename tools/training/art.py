"""The fonts and card art that `fetch_art.sh` downloads, and random deck designs mixed from them.

No DejaVu font may be listed here: that family makes the deck which is kept out of training.
"""

import gzip
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import cv2
import numpy as np
import resvg_py
from numpy.random import Generator

from hardware.vision.indices import RANKS, SUITS
from tools.training import glyphs
from tools.training.faces import Colour, Design
from tools.training.glyphs import Glyphs

Deck = dict[str, np.ndarray]
T = TypeVar("T")

_RANK_FONTS = """
B612-Bold BebasNeue-Book BebasNeue-Regular Cabin-Medium cmunbx cmunobx cmunorm cmunssdc cmuntb cmuntt Caladea-Bold
Caladea-Regular Carlito-Bold Dosis-Medium Dosis-Bold Century-Catalogue Go-Mono-Bold OldStandard-Bold Yrsa-Bold
Yrsa-Medium FreeMonoBold FreeSerifBold LeagueSpartan-Medium LiberationSans-Regular LiberationSerif-Regular
LinLibertine_RB OpenSans-CondBold OpenSans-Regular PTF55F PTF75F PTN57F PTZ55F Play-Regular Quicksand-Medium
routed-gothic routed-gothic-narrow RobotoSlab-Bold RobotoSlab-Regular RobotoSlab-Light RobotoCondensed-Regular
RobotoCondensed-Bold C059-Bold C059-Roman NimbusRoman-Bold NimbusSans-Bold NimbusSansNarrow-Regular P052-Bold
URWBookman-Demi URWBookman-Light URWGothic-Demi
"""
_SUIT_FONTS = "FreeSerif FreeMono LiberationSans-Regular Symbola_hint STIXGeneral-Regular"
_ASPECTS = {"c": (0.78, 1.1), "d": (0.64, 0.92), "h": (0.72, 1.05), "s": (0.68, 1.0)}
_LETTERED_SHEETS = ("anglo", "anglo_modern", "anglo_poker", "atlasnye", "tigullio", "simplistic")
_OTHER_SHEETS = ("dondorf", "paris", "bellot")


@dataclass(frozen=True)
class Art:
    font_ranks: list[Glyphs]
    deck_ranks: list[Glyphs]
    suits: list[Glyphs]
    courts: list[Deck]


def _raster(svg: str, width_px: int) -> np.ndarray:
    png = resvg_py.svg_to_bytes(svg_string=svg, width=width_px, dpi=96, background="white")
    return cv2.imdecode(np.frombuffer(bytes(png), np.uint8), cv2.IMREAD_COLOR)


def _sheet_deck(folder: Path, name: str) -> Deck:
    svg = gzip.decompress((folder / f"usr/share/aisleriot/cards/{name}.svgz").read_bytes()).decode()
    rows = np.array_split(_raster(svg, 13 * 400), 5)
    return {
        rank + suit: face
        for suit, row in zip(SUITS, rows, strict=False)
        for rank, face in zip("A" + RANKS[:-1], np.array_split(row, 13, axis=1), strict=True)
    }


def _kennard_deck(folder: Path) -> Deck:
    cards = [rank + suit for rank in RANKS for suit in SUITS]
    return {
        card: _raster((folder / f"package/src/images/2color/{card.upper()}.svg").read_text(), 400) for card in cards
    }


def _blots(face: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Each patch of ink that is neither a speck nor the card's outline: its box as shares of the face, and its mask."""
    _, labels, boxes, _ = cv2.connectedComponentsWithStats((face.min(axis=2) < 140).astype(np.uint8))
    for label, box in enumerate(boxes):
        if box[4] > 150 and box[3] < 0.3 * len(face) and box[2] < 0.4 * face.shape[1]:
            yield box[:4] / np.tile(face.shape[1::-1], 2), (labels == label).astype(np.uint8) * 255


def _corner_rank(face: np.ndarray) -> np.ndarray:
    parts = [mask for (x, y, w, h), mask in _blots(face) if x + w / 2 < 0.17 and 0.008 < y < 0.08 and h > 0.05]
    return glyphs.tight(np.maximum.reduce(parts))


def _middle_pip(face: np.ndarray) -> np.ndarray:
    _, mask = min(_blots(face), key=lambda blot: np.hypot(*(blot[0][:2] + blot[0][2:] / 2 - 0.5)))
    return glyphs.tight(mask)


def _courts(deck: Deck) -> Deck:
    return {
        card: cv2.resize(face, (240, 336), interpolation=cv2.INTER_AREA)[34:-34, 44:-44]
        for card, face in deck.items()
        if card[0] in "JQKA"
    }


def load_art(folder: Path) -> Art:
    fonts = {path.stem: path for path in sorted(folder.rglob("*.[ot]tf"))}
    lettered = [_kennard_deck(folder), *(_sheet_deck(folder, name) for name in _LETTERED_SHEETS)]
    decks = lettered + [_sheet_deck(folder, name) for name in _OTHER_SHEETS]
    return Art(
        font_ranks=[glyphs.font_ranks(fonts[name]) for name in _RANK_FONTS.split()],
        deck_ranks=[{rank: _corner_rank(deck[rank + "d"]) for rank in RANKS} for deck in lettered],
        suits=[glyphs.font_suits(fonts[name]) for name in _SUIT_FONTS.split()]
        + [{suit: _middle_pip(deck["3" + suit]) for suit in SUITS} for deck in decks],
        courts=[_courts(deck) for deck in decks],
    )


def pick(options: list[T], rng: Generator) -> T:
    return options[rng.integers(len(options))]


def _rank_shape(rank: str, art: Art, rng: Generator) -> np.ndarray:
    source = rng.random()
    if source < 0.3:
        return glyphs.penned_rank(rank, rng)
    return pick(art.deck_ranks if source < 0.55 else art.font_ranks, rng)[rank]


def _inks(rng: Generator) -> dict[str, Colour]:
    red = rng.uniform(110, 245)
    green = rng.uniform(0.03, 0.34) * red
    return {
        "paper": tuple(rng.uniform(238, 255) - rng.uniform(0, 1) ** 3 * np.array([35, 14, 6])),
        "black": tuple(rng.uniform(5, 60) + rng.uniform(0, 14, 3)),
        "red": (max(green + rng.uniform(-20, 30), 0), green, red),
    }


def random_design(card: str, art: Art, rng: Generator) -> Design:
    """A design of its own for one card: about one in five has jumbo indices."""
    rank, suit = card
    jumbo = rng.random() < 0.2
    height = rng.uniform(48, 70) if jumbo else rng.uniform(28, 46)
    suit_height = height * rng.uniform(0.52, 0.88)
    pip_height = rng.uniform(28, 44) if jumbo else rng.uniform(44, 74)
    suit_aspect = rng.uniform(*_ASPECTS[suit])
    sign = glyphs.curved_suit(suit, rng) if rng.random() < 0.5 else pick(art.suits, rng)[suit]
    pictured = rank in "JQK" or (rank == "A" and rng.random() < 0.4)
    letter = glyphs.distorted(_rank_shape(rank, art, rng), rng, bend_px=1.6)
    rank_aspect = min(rng.uniform(0.45, 0.72 if jumbo else 0.9), 1.4 * letter.shape[1] / letter.shape[0])
    return Design(
        ranks={rank: letter},
        suits={suit: glyphs.distorted(glyphs.bled(sign, int(rng.integers(5))), rng, bend_px=0.8)},
        pictures={card: pick(art.courts, rng)[card]} if pictured else {},
        rank_size=(height * rank_aspect, height),
        suit_size=(suit_height * suit_aspect, suit_height),
        ten_stretch=rng.uniform(1.05, 1.5),
        margin=(rng.uniform(4, 16), rng.uniform(8, 24)),
        gap=height * rng.uniform(0.04, 0.28),
        pip_size=(pip_height * suit_aspect, pip_height),
        pip_gap=rng.uniform(1, 18),
        pip_top=rng.uniform(45, 85) if jumbo else rng.uniform(14, 50),
        four_corners=rng.random() < 0.35,
        framed=rng.random() < (0.6 if jumbo else 0.08),
        panel=(rng.uniform(150, 230), 238, 245) if jumbo and rng.random() < 0.4 else None,
        **_inks(rng),
    )
