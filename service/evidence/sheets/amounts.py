"""Amounts as people write them: `7.5`, `£1,250.00`, `1.250,00 €`, `(10.00)`, `10-`.

Money has at most two decimals, so nearly every amount shows its own decimal mark. `1,250` and `1.250` do not: they are
read by the mark that the sheet's other amounts use, and are a problem where there is none.
"""

import re
import unicodedata
from functools import lru_cache

from service.games.money import Money, to_minor

_CURRENCY = r"(?:[A-Z]{0,2}[$£€¥₹₩₱₽₺₪฿]|[A-Z]{3}|kr\.?|zł|Kč|Ft|Fr\.?)"
_AMOUNT = re.compile(
    rf"(\(?[-+]?){_CURRENCY}?(\(?[-+]?)([.,]?\d[\d.,']*(?:[eE][-+]?\d{{1,2}})?)(\)?-?){_CURRENCY}?(\)?)"
)
_NOTHING = re.compile(rf"{_CURRENCY}?-{_CURRENCY}?")  # how accounting formats show zero
_SIGNS = {"": 1, "+": 1, "-": -1, "()": -1}
_PLAIN = str.maketrans("−–—’", "---'")
_UNCLEAR = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:([.,'])\d{2,3})*([.,'])\d{3}")


def _sign_and_digits(text: str) -> tuple[int, str]:
    """Gives 1 or -1, and the digits with their marks."""
    plain = unicodedata.normalize("NFKC", text).translate(_PLAIN)
    plain = re.sub(r"(?<=\d)\s(?=\d)", "'", plain)  # a space between digits sets off thousands
    plain = "".join(plain.split())
    if _NOTHING.fullmatch(plain):
        return 1, "0"
    found = _AMOUNT.fullmatch(plain)
    if found:
        before_currency, before_digits, digits, after_digits, after_currency = found.groups()
        signs = before_currency + before_digits + after_digits + after_currency
        if signs in _SIGNS:
            return _SIGNS[signs], digits
    raise ValueError(f"{text!r} is not an amount")


def _decimal_mark(digits: str) -> str:
    """Gives the mark that these digits must have as their decimal point, or nothing if they do not tell."""
    last_mark = max(".,", key=digits.rfind)
    if last_mark not in digits or _UNCLEAR.fullmatch(digits):
        return ""
    if digits.count(last_mark) == 1:
        return last_mark
    return "," if last_mark == "." else "."  # a mark that is repeated sets off thousands


def decimal_mark_in(text: str) -> str:
    """Gives the decimal mark that a cell proves, or nothing if it proves none or is no amount."""
    try:
        _, digits = _sign_and_digits(text)
    except ValueError:
        return ""
    return _decimal_mark(digits)


@lru_cache(maxsize=4096)
def parse_amount(text: str, sheet_mark: str = "") -> Money:
    """Reads an amount, or raises ValueError. `sheet_mark` is the decimal mark of the sheet's other amounts."""
    sign, digits = _sign_and_digits(text)
    if _UNCLEAR.fullmatch(digits) and not sheet_mark:
        whole = re.sub("[.,]", "", digits)
        raise ValueError(f"{text!r} may be {whole} or have three decimals: write {whole}, or use two decimals")
    mark = _decimal_mark(digits) or sheet_mark or "."
    whole, _, fraction = digits.partition(mark)
    if _GROUPED.fullmatch(whole):
        whole = re.sub("[.,']", "", whole)
    if re.search("[.,']", whole + fraction):
        raise ValueError(f"{text!r} is not an amount")
    return sign * to_minor(f"{whole}.{fraction}" if fraction else whole)
