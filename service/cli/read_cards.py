"""`pitwatch read-cards`: names the cards in photos."""

import json
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

import click

from service.basics.errors import BadInput
from service.cli.options import OUTPUT_FOLDER
from service.cli.photos import each_photo, photos_argument

if TYPE_CHECKING:
    from hardware.vision.indices import Array
    from hardware.vision.reader import Sighting


@click.command("read-cards")
@photos_argument
@click.option(
    "--annotate",
    "folder",
    type=OUTPUT_FOLDER,
    metavar="FOLDER",
    help="Also write each image, with its readings drawn in, as FOLDER/NAME.cards.jpg.",
)
def read_cards(images: tuple[str, ...], as_json: bool, folder: Path | None) -> None:
    """Name the face-up cards in IMAGES, from left to right. Cards that the reader is unsure of are left out."""
    from hardware.vision.reader import CardReader
    from service.config.own_files import refuse_own_file

    if folder:
        _refuse_shared_names(images)
        for name in images:
            refuse_own_file(folder / _annotated_name(name))
    reader = CardReader()
    for name, image in each_photo(images):
        sightings = reader.read(image)
        click.echo(_line(click.format_filename(name), _each_card_once(sightings), as_json))
        if folder:
            _write_annotated(folder / _annotated_name(name), image, sightings)


def _each_card_once(sightings: list["Sighting"]) -> list["Sighting"]:
    surest = {sighting.card: sighting for sighting in sorted(sightings, key=lambda sighting: sighting.confidence)}
    return sorted(surest.values(), key=lambda sighting: sighting.box)


def _line(name: str, sightings: list["Sighting"], as_json: bool) -> str:
    if not as_json:
        return f"{name}: {' '.join(sighting.card for sighting in sightings) or 'no cards read'}"
    cards = [{"card": each.card, "confidence": round(each.confidence, 3), "box": each.box} for each in sightings]
    return json.dumps({"file": name, "cards": cards})


def _annotated_name(name: str) -> str:
    return f"{Path(name).stem}.cards.jpg"


def _refuse_shared_names(images: tuple[str, ...]) -> None:
    for name, count in Counter(map(_annotated_name, set(images))).items():
        if count > 1:
            raise BadInput(f"{count} images would be written as {name}: annotate them into separate folders")


def _write_annotated(path: Path, image: "Array", sightings: list["Sighting"]) -> None:
    from PIL import Image

    from hardware.vision.annotate import annotate
    from service.evidence.exports.output import output_to

    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with output_to(path) as file:
            Image.fromarray(annotate(image, sightings)[..., ::-1]).save(file, "JPEG", quality=92)
    except OSError as problem:
        raise BadInput(f"{path} cannot be written: {problem.strerror or problem}") from problem
