"""`pitwatch read-chips`: names the chips in photos, from one picture of each kind."""

import json
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

import click

from service.basics.errors import BadInput
from service.cli.photos import each_photo, photos_argument

if TYPE_CHECKING:
    from hardware.vision.chips import ChipKind

_MOST_KINDS = 24


@click.command("read-chips")
@photos_argument
@click.option(
    "--chips",
    "folder",
    required=True,
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="A folder with one picture of each kind of chip, named as the chip should be.",
)
def read_chips(images: tuple[str, ...], as_json: bool, folder: Path) -> None:
    """Name the chips that show from above in IMAGES, from left to right. One that is in doubt is listed unnamed."""
    from hardware.vision.chips import ChipReader

    kinds = _enrolled(folder)
    reader = ChipReader(list(kinds.values()))
    names = dict[int | None, str](enumerate(kinds))
    for file, image in each_photo(images):
        chips = [
            {"chip": names.get(chip.kind), "confidence": round(chip.confidence, 3), "box": chip.box}
            for chip in sorted(reader.read(image), key=lambda chip: chip.box)
        ]
        counts = Counter(chip["chip"] or "unnamed" for chip in chips)
        said = ", ".join(f"{count} {name}" for name, count in counts.items()) or "no chips read"
        shown = click.format_filename(file)
        click.echo(json.dumps({"file": shown, "chips": chips}) if as_json else f"{shown}: {said}")


def _enrolled(folder: Path) -> dict[str, "ChipKind"]:
    from hardware.vision.chips import ChipKind, NoChip
    from hardware.vision.images import ENDINGS

    files = sorted(str(each) for each in folder.glob("[!.]*") if each.suffix.lower() in ENDINGS)
    if not 1 <= len(files) <= _MOST_KINDS:
        raise BadInput(f"{folder} has {len(files)} pictures: it needs one of each kind of chip, {_MOST_KINDS} at most")
    kinds = {}
    for file, picture in each_photo(files):
        name = click.format_filename(Path(file).stem)
        if name in kinds:
            raise BadInput(f"{folder} has two pictures of {name}: keep one")
        try:
            kinds[name] = ChipKind.of(picture)
        except NoChip:
            raise BadInput(f"{file} shows no whole chip: photograph one from above, and crop close to it") from None
    return kinds
