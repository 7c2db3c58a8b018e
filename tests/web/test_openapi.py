"""The OpenAPI description is valid, and true of what the real service answers."""

import re

import pytest
from jsonschema import Draft202012Validator, ValidationError
from openapi_spec_validator import validate

from tests.support.forked_venue import ForkedVenue
from tools.harness.venue import PASSWORD, TABLES

PARAMETERS = {"table_id": "T1"}


@pytest.fixture(scope="module")
def venue(tmp_path_factory):
    running = ForkedVenue(tmp_path_factory.mktemp("openapi"), TABLES + "  - {id: P1, game: five_card_draw}\n").start()
    yield running
    running.close()


@pytest.fixture(scope="module")
def described(venue):
    return venue.get("/api/openapi.json").json()


def check(described, path, reply):
    responses = described["paths"][path][reply.request.method.lower()]["responses"]
    content = responses["200" if reply.ok else f"{reply.status_code // 100}XX"]["content"]
    schema = content[reply.headers["Content-Type"].split(";")[0]]["schema"]
    body = reply.json() if "json" in reply.headers["Content-Type"] else reply.text
    Draft202012Validator(schema | {"components": described["components"]}).validate(body)


def test_the_description_is_valid(described):
    validate(described)


def test_real_replies_fit_it(venue, described):
    commands, rounds = "/api/tables/{table_id}/commands", "/api/tables/{table_id}/rounds/{number}"
    venue.play_round()
    venue.play_round(finish=False)
    check(
        described,
        "/api/tables/{table_id}/previews",
        venue.post("/api/tables/T1/previews", {"type": "void", "reason": "x"}),
    )
    venue.pull("9h")  # out of turn, which raises an alert
    for seat in (1, 2):
        check(described, commands, venue.attempt("sit_down", "P1", seat=seat))
    for kind, fields in (("deal", {}), ("void", {"reason": "A misdeal"}), ("no_such_command", {})):
        check(described, commands, venue.attempt(kind, "P1", "supervisor", **fields))
    venue.send("void", "P1", "supervisor", reason="A misdeal")
    check(described, rounds, five_card := venue.get("/api/tables/P1/rounds/1", "dealer"))
    check(described, "/api/login", venue.post("/api/login", {"user": "dealer", "password": PASSWORD}, None))
    assert five_card.ok
    assert venue.get("/api/alerts").json()["alerts"]
    for path in (path for path, methods in described["paths"].items() if "get" in methods):
        check(described, path, venue.get(re.sub(r"\{(\w+)\}", lambda name: PARAMETERS.get(name[1], "1"), path)))
    with pytest.raises(ValidationError):
        check(described, rounds, venue.get("/api/tables/T1"))


def test_only_what_needs_no_token_is_shown_as_open(venue, described):
    operations = [
        (method, path, each) for path, methods in described["paths"].items() for method, each in methods.items()
    ]
    assert {path for _, path, each in operations if not each["security"]} == {"/api/login", "/healthz"}
    for method, path, each in operations:
        if each["security"]:
            assert venue.request(method, re.sub(r"\{\w+\}", "1", path), None, json={}).status_code == 401, path
