"""Money is an integer of minor units (pence). People write it in major units, with up to two decimals."""

from decimal import Decimal, InvalidOperation
from typing import Annotated

from pydantic import BeforeValidator, Field, Strict, ValidationInfo

Money = int

# Far above any wager, and low enough that a payout stays exact in a browser and in 64 bits.
MOST: Money = 10**12

MAJOR_UNITS = {"units": "major"}
"""The validation context for a configuration file, where amounts are written `7.50`."""


def to_minor(amount: object) -> Money:
    """Turns `7.5` into 750. A fraction of a minor unit is refused, never rounded."""
    try:
        major = Decimal(str(amount))
    except InvalidOperation:
        raise ValueError(f"{amount!r} is not an amount") from None
    if not major.is_finite() or major.copy_abs() > MOST:
        raise ValueError(f"{amount!r} is not an amount that a table could handle")
    if major != round(major, 2):
        raise ValueError(f"{amount} has more than two decimals")
    return int(major * 100)


def to_major(amount: Money) -> str:
    """Writes 750 as `7.50`."""
    sign = "-" if amount < 0 else ""
    major, minor = divmod(abs(amount), 100)
    return f"{sign}{major}.{minor:02d}"


def to_cash(amount: Money) -> str:
    """Writes 750 as `¤7.50`, for a refusal, an alert or a narration. The service puts its currency for the sign."""
    sign = "−" if amount < 0 else ""
    return f"{sign}¤{to_major(abs(amount))}"


def _in_minor_units(amount: object, info: ValidationInfo) -> object:
    return to_minor(amount) if (info.context or {}).get("units") == "major" else amount


Amount = Annotated[int, Strict(), Field(ge=0, le=MOST), BeforeValidator(_in_minor_units)]
"""A sum in a command or in rules: minor units, except where the rules are read from a configuration file."""
