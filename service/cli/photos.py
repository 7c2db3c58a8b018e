"""What the commands that read photos share. One unusable photo stops none of the others."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from service.basics.errors import BadInput

if TYPE_CHECKING:
    from hardware.vision.indices import Array


def photos_argument(command: Callable[..., None]) -> Callable[..., None]:
    command = click.option("--json", "as_json", is_flag=True, help="Print one JSON line for each image.")(command)
    return click.argument("images", nargs=-1, required=True, type=click.Path(readable=False))(command)


def each_photo(names: Iterable[str]) -> Iterator[tuple[str, "Array"]]:
    """Gives each photo that can be read, and then raises BadInput if any could not."""
    from hardware.vision.images import UnusableImage, load_image

    problems = []
    for name in names:
        try:
            yield name, load_image(Path(name))
        except UnusableImage as problem:
            problems.append(str(problem))
    if problems:
        raise BadInput("\n".join(problems))
