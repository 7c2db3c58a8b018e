"""A checked file gives what was put in it, or says that it is damaged."""

import sqlite3
import subprocess
import sys
from contextlib import closing, suppress
from random import Random

import pytest

from service.ledger.checked_file import DamagedFile, reading, update
from tests.support.damage import SCALE, lay, spoilt

VALUES = {("value", number): Random(number).randbytes(number**2 * 10) for number in range(30)}


def put(path, values, **options):
    def write(file):
        for name, value in values.items():
            file.put(name, value)
        file.commit()

    update(path, 1, write, **options)
    return path.read_bytes()


def test_no_damage_changes_a_value_or_stops_a_writer(tmp_path):
    path, random = tmp_path / "derived", Random(1)
    older = put(path, dict.fromkeys(VALUES, b"older"))
    whole = put(path, VALUES)
    noticed = 0
    for _ in range(150 * SCALE):
        damaged = spoilt(whole, older, random)
        lay(path, damaged)
        found = {}
        with suppress(DamagedFile), reading(path, 1) as file:
            for name in VALUES:
                found[name] = file.get(name)
        if path.exists():
            assert found == VALUES or set(found.values()) == {b"older"}
        else:
            noticed += 1
            assert found.items() <= VALUES.items() or set(found.values()) in ({None}, {b"older"})

        lay(path, damaged)
        put(path, {("new",): b"new"})
        with suppress(DamagedFile), reading(path, 1) as file:
            assert file.get(("new",)) == b"new" or not path.exists()
    assert noticed > 75 * SCALE


@pytest.mark.parametrize(
    "change",
    [
        "DELETE FROM pieces WHERE value = CAST('mine' AS BLOB)",
        "UPDATE pieces SET key = x'00' WHERE value = CAST('mine' AS BLOB)",
        "UPDATE pieces SET value = CAST('yours' AS BLOB) WHERE value = CAST('mine' AS BLOB)",
        "UPDATE pieces SET value = 'mine' WHERE value = CAST('mine' AS BLOB)",
    ],
)
def test_a_row_that_is_gone_or_changed_is_damage_and_not_an_absence(tmp_path, change):
    put(path := tmp_path / "derived", {("a",): b"mine", ("b",): b"yours"})
    with closing(sqlite3.connect(path)) as database, database:
        database.execute(change)
    with reading(path, 1) as file:
        assert (file.get(("b",)), file.get(("c",))) == (b"yours", None)
        with pytest.raises(DamagedFile):
            file.get(("a",))
    assert not path.exists()


def test_another_process_makes_the_file_again_under_a_reader_which_cannot_then_harm_it(tmp_path):
    put(path := tmp_path / "derived", VALUES)
    script = """
import pathlib, sys
from service.ledger.checked_file import update
update(pathlib.Path(sys.argv[1]), 1, lambda file: (file.put(("new",), b"new"), file.commit()), afresh=True)
"""
    with reading(path, 1) as file:
        subprocess.run([sys.executable, "-c", script, path], check=True)
        assert {name: file.get(name) for name in VALUES} == VALUES
        file.condemn()
    with reading(path, 1) as file:
        assert (file.get(("new",)), file.get(("value", 1))) == (b"new", None)
