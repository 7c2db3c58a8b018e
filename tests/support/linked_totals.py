"""Opens the totals that a page links to the journal. A `venue` is anything with a `cli` that gives click's result."""

import json
import re
from html import unescape
from urllib.parse import parse_qsl, urlsplit

from service.games.money import to_minor
from tests.support.evidence import run


def totals_in(html):
    """Gives the amount of each total that is a link, by its address."""
    found = re.findall(r'<a class="total" href="([^"]*)"[^>]*>([^<]*)</a>', html)
    amounts = {}
    for address, text in found:
        amount = to_minor(re.sub(r"[^\d.]", "", text))
        amounts[unescape(address)] = -amount if re.search("[-−]", text) else amount
    return amounts


def total_on(html):
    """Gives the total that a Journal page states."""
    return int(re.search(r'id="total" data-amount="(-?\d+)"', html)[1])


def page_at(venue, address, *more):
    """Gives what the page is made from, without the wait for another process."""
    filters = [(name, text) for name, text in parse_qsl(urlsplit(address).query) if name != "epoch"]
    options = [f"--{name}" if text == "yes" else f"--{name}={text}" for name, text in filters]
    result = venue.cli("journal-page", *options, *more)
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


def check_every_total(venue, html, at_least):
    totals = totals_in(html)
    assert len(totals) >= at_least, f"Only {len(totals)} totals are links"
    for address, shown in totals.items():
        opened = page_at(venue, address)["sums"]["total"]
        assert opened == shown, f"{shown} opens at {opened}: {address}"


def unlinked_in(html, title):
    """Gives the amounts that have no link in the table with this title."""
    (table,) = re.findall(rf'<table aria-label="{title}.*?</table>', html, re.DOTALL)
    return re.findall(r'<td class="figure">(−?[\d,]+\.\d\d)</td>', table)


class Served:
    """A venue's reports and returns, as the service shows them."""

    def __init__(self, config_path):
        self._path = config_path

    def cli(self, *words):
        return run(*words, "--config", self._path)

    def page(self, *words, at_least=10):
        """Gives a report or a return, once each of its links has opened at the same sum."""
        result = self.cli(*words, "--html", "--linked")
        assert result.exit_code == 0, result.output
        check_every_total(self, result.stdout, at_least)
        return result.stdout
