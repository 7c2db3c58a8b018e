"""What lies on the demo's filmed table. The dealer keeps it in a file, which stands where a camera would."""

from pathlib import Path

from pydantic import BaseModel

from service.games.cards import Card
from service.games.money import Money

ENDING = ".felt"
SEATS = 5


class FeltScene(BaseModel):
    """The chips, cards and hand that the demo's camera sees."""

    labels: dict[str, str]  # of a seat's spots
    stacks: dict[str, list[Money]] = {}  # by spot, from the bottom up
    hands: dict[str, list[Card]] = {}  # a card that is face down is ??, here too
    drew: set[str] = set()
    arm: str | None = None  # the spot that a hand reaches over


def picture_path(scene: Path) -> Path:
    return scene.with_suffix(".jpg")


def layout_path(scene: Path) -> Path:
    return scene.with_suffix(".json")
