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


def _parts(text: str) -> tuple[int, str]:
    """The sign and the digits with their marks."""
    plain = re.sub(r"(?<=\d)\s(?=\d)", "'", unicodedata.normalize("NFKC", text).translate(_PLAIN))
    plain = "".join(plain.split())
    if _NOTHING.fullmatch(plain):
        return 1, "0"
    found = _AMOUNT.fullmatch(plain)
    sign = found and _SIGNS.get(found[1] + found[2] + found[4] + found[5])
    if not found or not sign:
        raise ValueError(f"{text!r} is not an amount")
    return sign, found[3]


def _decimal_mark(digits: str) -> str:
    """The mark that these digits must have as their decimal point, or nothing if they do not tell."""
    last = max(".,", key=digits.rfind)
    if last not in digits or _UNCLEAR.fullmatch(digits):
        return ""
    return last if digits.count(last) == 1 else ".,".replace(last, "")


@lru_cache(maxsize=4096)
def decimal_mark_in(text: str) -> str:
    try:
        return _decimal_mark(_parts(text)[1])
    except ValueError:
        return ""


@lru_cache(maxsize=4096)
def parse_amount(text: str, sheet_mark: str = "") -> Money:
    sign, digits = _parts(text)
    if _UNCLEAR.fullmatch(digits) and not sheet_mark:
        whole = re.sub("[.,]", "", digits)
        raise ValueError(f"{text!r} may be {whole} or have three decimals: write {whole}, or use two decimals")
    whole, _, fraction = digits.partition(_decimal_mark(digits) or sheet_mark or ".")
    if _GROUPED.fullmatch(whole):
        whole = re.sub("[.,']", "", whole)
    if re.search("[.,']", whole + fraction):
        raise ValueError(f"{text!r} is not an amount")
    return sign * to_minor(f"{whole}.{fraction}" if fraction else whole)
