"""Asks every route of the Flask app for all that it will give one reader, and turns each reply into text."""

import itertools
import uuid
import zipfile
from html import unescape
from io import BytesIO
from typing import NamedTuple
from urllib.parse import unquote

from service.basics.clock import Calendar, now_ms
from service.evidence.bundles.manifest import MANIFEST, SIGNATURE
from service.evidence.exports.downloads import DOWNLOADS
from tests.support.pdf import text_of


class Finding(NamedTuple):
    route: str  # as in the app's URL map
    request: str
    status: int
    part: str  # of the reply: its headers, its body, or a file in that
    text: str
    is_signed: bool = False  # it is in a bundle or a checkpoint


def texts_in(content, name="body", is_signed=False):
    """Each file's name and text, and whether it is in a bundle. Archives are unpacked to any depth."""
    if content.startswith(b"PK\x03\x04"):
        with zipfile.ZipFile(BytesIO(content)) as archive:
            members = archive.namelist()
            is_signed = is_signed or MANIFEST in members
            yield name, "\n".join(members), is_signed
            for member in members:
                if member != SIGNATURE:  # its 64 random bytes can spell a card
                    yield from texts_in(archive.read(member), f"{name}/{member}", is_signed)
    elif content.startswith(b"%PDF"):
        yield name, " ".join(text_of(content).split()), is_signed
    else:
        yield name, unescape(content.decode(errors="replace")), is_signed


class Crawler:
    def __init__(self, planted):
        self._planted = planted
        self._rules = sorted(planted.app.url_map.iter_rules(), key=str)

    def read(self, who):
        """Every GET route, with every value for each part of its path, and with each query."""
        return [
            finding
            for rule in self._rules
            if "GET" in rule.methods
            for path in self._paths(rule, "GET")
            for query in self._queries(rule)
            for finding in self._ask("GET", rule, path + query, who)
        ]

    def write(self, who):
        """Every other route, with each body. Most are refused, and a refusal must keep secrets too."""
        findings = []
        for rule in self._rules:
            for method in sorted(rule.methods - {"GET", "HEAD", "OPTIONS"}):
                for path, body in itertools.product(self._paths(rule, method), self._bodies(rule)):
                    if "id" in body:
                        body = body | {"id": str(uuid.uuid4())}
                    findings += self._ask(method, rule, path, who, json=body)
                    if path == "/api/logout":
                        self._planted.tokens.pop(who, None)
        return findings

    def _ask(self, method, rule, path, who, **options):
        with self._planted.request(method, path, who, **options) as reply:
            parts = [("headers", unquote(str(reply.headers)), False), *texts_in(reply.data)]
        for name, text, is_signed in parts:
            for number in map(str, self._planted.cases):
                if number in path:
                    text = text.replace(number, "")  # a refusal may repeat what it was asked
            yield Finding(f"{method} {rule}", f"{method} {path}", reply.status_code, name, text, is_signed)

    def _paths(self, rule, method):
        planted = self._planted
        values = {
            "table_id": [table.id for table in planted.config.tables],
            "number": planted.cases if "cases" in rule.rule else [1, 2, 3],
            "item": [planted.attachment],
            "digest": [planted.picture_digest],
            "format_name": list(DOWNLOADS),
            "month": [f"{Calendar(planted.config.day_start).gaming_day(now_ms()):%Y-%m}"],
            "form": ["html", "json", "pdf", "xlsx"],
            "filename": ["lib/dom.js"],
        }
        names = sorted(rule.arguments)
        assert set(names) <= values.keys(), f"Give the crawler values for the parts of {rule}."
        urls = planted.app.url_map.bind("")
        for chosen in itertools.product(*(values[name] for name in names)):
            yield urls.build(rule.endpoint, dict(zip(names, chosen, strict=True)), method=method)

    def _queries(self, rule):
        """A route passes over the names that it does not know."""
        planted = self._planted
        queries = ["", f"?player=heron&alert={planted.alert}&table=T1&round=1"]
        if not rule.rule.startswith("/audit/returns"):  # which are slow, and take no filter
            queries.append(f"?player=egret&table=P1&round=2&search=case&as-of={planted.ledger.last_id()}")
        return queries

    def _bodies(self, rule):
        """An empty one, and those that fill in whichever fields the route's model has."""
        planted = self._planted
        fields = {
            "id": "",
            "note": "Tried",
            "details": {"alerts": [planted.alert]},
            "changes": {"seat": 1},
            "version": 1,
            "item": planted.attachment,
            "alert": planted.alert,
            "player": "egret",
            "other": "crane",
            "watched": True,
            "seat": 1,
            "name": "dealer2",
            "user": "dealer2",
            "password": "short",
            "role": "dealer",
            "active": True,
        }
        searches = [{"text": text} for text in ("Markername", "5550123987")]
        commands = [
            {"type": "correct", "target_round": 1, "reason": "Tried", "seats": [{"seat": 1, "paid": 100}]},
            {"type": "void", "reason": "Tried"},
        ]
        if rule.rule.endswith("/previews"):
            return [{}, *commands]
        if rule.rule.endswith("/commands"):  # a void would end the rounds in play, and so release their cards
            return [{}, {"id": "", "type": "call_supervisor"}, {"id": "", "type": "finish"}]
        model = getattr(planted.app.view_functions[rule.endpoint], "body", None)
        known = model.model_fields if model else fields
        bodies = [fields | search for search in searches] if "text" in known else [fields]
        return [{}, *({name: value for name, value in body.items() if name in known} for body in bodies)]
