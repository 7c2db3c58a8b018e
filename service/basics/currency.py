"""Puts the venue's currency into messages. Games know no currency, so they write ¤ before an amount."""

import re

from service.basics.formatting import money

_AMOUNT = re.compile(r"¤(\d+)\.(\d\d)")


def in_currency(text: str, currency: str) -> str:
    return _AMOUNT.sub(lambda found: money(int(found[1] + found[2]), currency).removesuffix(".00"), text)
