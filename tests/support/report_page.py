"""Reads the trial report's page back."""

import re
from html import unescape


def rows_of(html):
    rows = re.findall(r"<tr>(.*?)</tr>", html.replace("\xa0", " "), re.S)
    return [[unescape(cell) for cell in re.findall(r"<td[^>]*>(.*?)</td>", row, re.S)] for row in rows]
