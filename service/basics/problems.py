"""pydantic's findings in plain words, for configuration files and requests alike."""

from collections.abc import Iterator, Sequence

from pydantic import ValidationError

Location = Sequence[int | str]

_WORDING = {
    "extra_forbidden": "is not a known key",
    "missing": "is required",
    "int_type": "must be a whole number",
    "int_from_float": "must be a whole number",
    "int_parsing": "must be a whole number",
    "model_type": "must be a set of keys and values",
    "dict_type": "must be a set of keys and values",
    "tuple_type": "must be a list",
    "list_type": "must be a list",
    "string_type": "must be text",
}


def problems(error: ValidationError) -> Iterator[tuple[Location, str]]:
    """Each problem's place and its wording. The value is not repeated: it could be a password."""
    for found in error.errors():
        said = found["msg"].removeprefix("Value error, ").replace("Input should", "must", 1)
        yield found["loc"], _WORDING.get(found["type"], said)


def path_of(location: Location) -> str:
    return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in location).lstrip(".")


def in_words(error: ValidationError, most: int = 5) -> str:
    found = [f"{path_of(location)[:60]}: {said}".removeprefix(": ") for location, said in problems(error)]
    return "; ".join(found[:most]).rstrip(".") + "."
