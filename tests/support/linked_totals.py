"""Opens the totals that a page links to the journal. A `venue` is anything with a `cli` that gives click's result."""

import json
import re
from html import unescape
from urllib.parse import parse_qsl, urlsplit

from service.games.money import to_minor


def totals_in(html):
    """Gives the amount of each total that is a link, by its address."""
    found = re.findall(r'<a class="total" href="([^"]*)"[^>]*>([^<]*)</a>', html)
    amounts = {}
    for address, text in found:
        amount = to_minor(re.sub(r"[^\d.]", "", text))
        amounts[unescape(address)] = -amount if re.search("[-−]", text) else amount
    return amounts


def page_at(venue, address, *more):
    """Gives what the page is made from, without the wait for another process."""
    filters = parse_qsl(urlsplit(address).query)
    options = [f"--{name}" if text == "yes" else f"--{name}={text}" for name, text in filters]
    result = venue.cli("journal-page", *options, *more)
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


def check_every_total(venue, html, at_least):
    totals = totals_in(html)
    assert len(totals) >= at_least
    assert {address: page_at(venue, address)["sums"]["total"] for address in totals} == totals


def unlinked_in(html, title):
    """Gives the amounts that have no link in the table with this title."""
    (table,) = re.findall(rf'<table aria-label="{title}.*?</table>', html, re.DOTALL)
    return re.findall(r'<td class="figure">(−?[\d,]+\.\d\d)</td>', table)
