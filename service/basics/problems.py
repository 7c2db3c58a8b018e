"""Puts pydantic's findings in plain words, for configuration files and requests. Its wording is never passed on."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

Location = Sequence[int | str]

_WORDING = {
    "extra_forbidden invalid_key": "is not a known key",
    "missing missing_argument": "is required",
    "int_type int_from_float int_parsing": "must be a whole number",
    "int_parsing_size": "is too large",
    "float_type float_parsing finite_number decimal_type decimal_parsing": "must be a number",
    "bool_type bool_parsing": "must be true or false",
    "string_type string_unicode": "must be text",
    "model_type model_attributes_type dict_type mapping_type": "must be a set of keys and values",
    "tuple_type list_type set_type frozen_set_type": "must be a list",
    "date_type date_parsing date_from_datetime_parsing": "must be a date written like 2026-02-01",
    "time_type time_parsing": "must be a time of day, such as 06:00",
    "path_type": "must be a path",
    "greater_than": "must be more than {gt}",
    "greater_than_equal": "must be {ge} or more",
    "less_than": "must be less than {lt}",
    "less_than_equal": "must be at most {le}",
    "multiple_of": "must be in steps of {multiple_of}",
    "string_too_short": "must have at least {min_length} characters",
    "string_too_long": "is too long: the most is {max_length} characters",
    "string_pattern_mismatch": "has a character that cannot be used here, or is not in the usual form",
    "too_short": "must have at least {min_length}, not {actual_length}",
    "too_long": "takes {max_length} values, not {actual_length}",
    "literal_error enum": "must be {expected}",
    "value_error assertion_error": "{error}",
}
_BY_TYPE = {kind: said for kinds, said in _WORDING.items() for kind in kinds.split()}
_MOST_SENTENCES = 5
_BEYOND_ANY_TABLE = 10**12
_CHOICE = re.compile(r"constrained-\w+|int|str|.*\[.*\]")  # pydantic's name for one of a field's possible types


def _wording(found: ErrorDetails) -> str:
    details: dict[str, Any] = found.get("ctx", {})
    if details.get("min_length") == 1:
        return "must not be empty"
    upper_limit = details.get("le", details.get("lt"))
    if isinstance(upper_limit, int) and upper_limit >= _BEYOND_ANY_TABLE:
        return "is too large"
    if details.get("ge") == 0:
        return "must not be negative"
    if "expected" in details:
        details["expected"] = details["expected"].replace("'", "")
    return _BY_TYPE.get(found["type"], "cannot be used as it is written").format_map(details)


def problems(error: ValidationError) -> Iterator[tuple[Location, str]]:
    """Gives each problem's place and its wording. The value is not repeated: it could be a password."""
    return ((found["loc"], _wording(found)) for found in error.errors())


def path_of(location: Location) -> str:
    return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in location).lstrip(".")


def label_of(key: str) -> str:
    return re.sub(r"(?<=[a-z])(?=\d)|_", " ", key.removesuffix("_ms"))[:40].capitalize()


def _named(location: Location, given: Any) -> str:
    """Names a field as a form labels it.

    An item of a list goes by its seat, where it has one, and else by its place.
    """
    words: list[str] = []
    for step in location:
        try:
            given = given[step]
        except (LookupError, TypeError):
            given = None
        if isinstance(step, str):
            if not _CHOICE.fullmatch(step):
                words.append(label_of(step))
        elif isinstance(given, dict) and isinstance(given.get("seat"), int):
            words[-1:] = [f"Seat {given['seat']}"]
        else:
            words[-1:] = [f"{words[-1]}, number {step + 1}," if words else f"Number {step + 1}"]
    return ": ".join(words).replace(",:", ":")


def _sentence(location: Location, said: str, given: Any) -> str:
    if said == _BY_TYPE["extra_forbidden"]:
        said = f"“{str(location[-1])[:40]}” {said}"
        location = location[:-1]
    subject = _named(location, given)
    if not subject:
        return said[:1].upper() + said[1:]
    if said.startswith(("must", "is ", "has ", "takes", "cannot")):
        return f"{subject} {said}"
    return f"{subject.rstrip(',')}: {said}"


def in_words(error: ValidationError, given: object = None) -> str:
    """Gives the problems as sentences for a person who filled in a form. `given` is what was checked."""
    found: dict[str, str] = {}
    for location, said in problems(error):
        within = any(other.startswith(path_of(location) + "[") for other in found)  # a list left short by a bad item
        if not (within and said.startswith("must")):
            field = [step for step in location if not (isinstance(step, str) and _CHOICE.fullmatch(step))]
            found.setdefault(path_of(field), _sentence(location, said, given).rstrip(".") + ".")
    return " ".join(list(found.values())[:_MOST_SENTENCES])
