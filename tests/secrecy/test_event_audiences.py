"""Every type of event that the code can write, or that a released ledger holds, has a declared audience."""

import ast
import shutil
from importlib import import_module
from pathlib import Path

import pytest

from service.ledger.audience import (
    OFFICE_STAFF,
    ON_TABLE_CHAIN,
    ON_VENUE_CHAIN,
    OUTSIDER,
    Audiences,
    Reader,
    may_see,
)
from service.ledger.entry import VENUE, Draft
from service.ledger.ledger import Ledger
from service.tables.arrangements import TABLE_EVENTS
from tests.support.evidence import Casino

ROOT = Path(__file__).parents[2]
DECLARED = {*ON_VENUE_CHAIN, *ON_TABLE_CHAIN}

# Where a type is worked out as the code runs, so that it cannot be read from the source.
WORKED_OUT = {
    "service.cameras.layouts": {"zones_set", "spots_set", "chips_set"},
    "service.evidence.verify.replay": set(),  # stored ones, which it plays again
    "service.tables.adjustments.paper_day": set(),  # those of the rounds that it has settled
}


class Source:
    """The service's code outside the games, whose own events all have the audience of their round's cards."""

    def __init__(self):
        self._calls = []  # each with its module and the function that it is in
        for path in (ROOT / "service").rglob("*.py"):
            module = ".".join(path.relative_to(ROOT).with_suffix("").parts)
            if not module.startswith("service.games."):
                self._gather(ast.parse(path.read_text()), module, None)

    def _gather(self, node, module, function):
        if isinstance(node, ast.Call):
            self._calls.append((node, module, function))
        for child in ast.iter_child_nodes(node):
            self._gather(child, module, node if isinstance(node, ast.FunctionDef) else function)

    def types_written(self):
        types = set()
        for call, module, function in self._calls:
            if isinstance(call.func, ast.Name) and call.func.id in ("Draft", "Event"):
                types |= self._values(argument_of(call, 0, "type"), module, function)
        return types

    def _values(self, node, module, function):
        parameters = [each.arg for each in function.args.args if each.arg != "self"] if function else []
        match node:
            case ast.Constant(text):
                return {text}
            case ast.IfExp(_, one, other):
                return self._values(one, module, function) | self._values(other, module, function)
            case ast.Attribute(_, "type"):  # an event that was made elsewhere
                return set()
            case ast.Attribute(ast.Name(owner), name) if hasattr(import_module(module), owner):
                return {getattr(getattr(import_module(module), owner), name)}
            case ast.Name(name) if name in parameters:
                return self._passed_to(function, module, parameters.index(name), name)
            case ast.Name(name) if hasattr(import_module(module), name):
                return {getattr(import_module(module), name)}
        assert module in WORKED_OUT, f"{module}, line {node.lineno}: name the type by a constant, or in WORKED_OUT."
        return WORKED_OUT[module]

    def _passed_to(self, function, home, place, name):
        values = set()
        for call, module, caller in self._calls:
            called = getattr(call.func, "id", None) or getattr(call.func, "attr", None)
            if called == function.name and (module == home or not called.startswith("_")):
                values |= self._values(argument_of(call, place, name), module, caller)
        return values


def argument_of(call, place, name):
    by_name = {keyword.arg: keyword.value for keyword in call.keywords}
    return by_name.get(name) or call.args[place]


def test_every_type_that_the_code_writes_is_declared():
    written = Source().types_written()
    assert {"logged_in", "backup_made", "case_attached", "person_enabled", "chips_moved", "zones_set"} <= written
    assert written - DECLARED == set(), "Declare their audience in service/ledger/audience.py."
    assert TABLE_EVENTS - ON_TABLE_CHAIN.keys() == set()


@pytest.mark.parametrize("stored", sorted((ROOT / "tests/formats").glob("v*/ledger.db")), ids=lambda p: p.parent.name)
def test_every_type_on_a_released_venues_chain_is_declared(stored, tmp_path):
    with Ledger(Path(shutil.copy(stored, tmp_path))) as ledger:
        assert {entry.type for entry in ledger.chain(VENUE)} - ON_VENUE_CHAIN.keys() == set()


def test_who_is_in_the_audience_of_an_event(tmp_path):
    casino = Casino(tmp_path)
    casino.play()
    casino.play_poker()
    casino.deal()
    opened = Draft("case_opened", {"case": 7, "details": {"staff": ["sam"]}})
    casino.ledger.append(VENUE, [Draft("logged_in", {}), Draft("undeclared", {}), opened])
    audiences = Audiences(casino.ledger, casino.config.card_delay)
    readers = {
        "dealer": Reader("dealer"),
        "sam": Reader("supervisor", frozenset({"sam"})),
        "office": OFFICE_STAFF,
        "outsider": OUTSIDER,
    }

    def who_may_see(entry):
        return {name for name, reader in readers.items() if may_see(reader, audiences.of_event(entry))}

    def latest(event_type):
        return who_may_see(casino.ledger.latest(event_type)[0])

    house_closing, poker_closing = casino.ledger.entries("round_closed")
    assert who_may_see(house_closing) == latest("epoch_began") == {"sam", "office", "outsider"}
    assert who_may_see(poker_closing) == latest("card_read") == latest("undeclared") == set()
    assert latest("logged_in") == {"sam", "office"}
    assert latest("case_opened") == {"office"}
