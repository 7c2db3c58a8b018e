"""Odd, damaged and endless files, a full disk and a killed process: each is read rightly, or refused in words."""

import io
import os
import signal
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import openpyxl
import pytest
import xlsxwriter

from service.basics.errors import BadInput
from service.basics.processes import KILLED
from service.config.yaml_file import YamlFile
from tests.evidence.sheets.test_hand_sheets import CLEAN, ROWS
from tests.support.evidence import Casino, members_of, rows_of, run
from tools.harness.venue import wait_for

SHEET, STYLES, WORKBOOK = "xl/worksheets/sheet1.xml", "xl/styles.xml", "xl/workbook.xml"


def with_notes(*notes):
    return "".join(f"{line},{note}\n" for line, note in zip(CLEAN.splitlines(), ["note", *notes], strict=True))


@pytest.fixture
def saved(tmp_path):
    def save(content):
        (path := tmp_path / "hands").write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.mark.parametrize(
    ("notes", "row"),
    [
        (('"table was noisy', "", "", ""), 2),
        (("", '"table was noisy', "", '"and still is'), 3),
        (('"table was noisy', 'and still is"', "", ""), 2),
        (("", "", "", '"table was noisy'), 5),
    ],
)
@pytest.mark.parametrize("command", [["settle"], ["report", "--json"]])
def test_a_quote_that_is_never_closed_is_named_and_hides_no_row(saved, command, notes, row):
    result = run(*command, saved(with_notes(*notes)))
    assert (result.exit_code, result.stdout) == (2, "")
    assert f'row {row}: a quote (") is opened here and never closed' in result.stderr


def test_quotes_and_line_breaks_in_good_form_are_kept(saved):
    result = run("settle", saved(with_notes('"one, two\nthree, ""four""" ', 'a 12" chip rack', '"big" win', "")))
    assert [row["note"] for row in rows_of(result.stdout)] == [
        'one, two\nthree, "four"',
        'a 12" chip rack',
        "big win",
        "",
    ]


def workbook(part=SHEET, old=b"", new=b""):
    book = openpyxl.Workbook()
    for row in ROWS:
        book.active.append(row)
    book.save(sound := io.BytesIO())
    members = members_of(sound)
    assert old in members[part]
    with zipfile.ZipFile(changed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in (members | {part: members[part].replace(old, new, 1)}).items():
            archive.writestr(name, content)
    return changed.getvalue()


def rows_added(rows):
    return workbook(SHEET, b"</sheetData>", rows + b"</sheetData>")


@pytest.mark.parametrize(
    "content",
    [
        workbook(STYLES, b"<fill>", b"<fill/><fill>"),
        workbook(STYLES, b"<font>", b'<font><family val="99"/><unheard-of/>'),
        workbook(WORKBOOK, b"<workbookPr", b'<workbookPr madeBy="another program"'),
        rows_added(b'<row r="1048576"><c r="XFD1048576" s="0"/></row>'),
        workbook(SHEET, b'<dimension ref="A1:S5"', b'<dimension ref="A1:XFD1048576"'),
        workbook(SHEET, b"<worksheet", b'<!DOCTYPE a [<!ENTITY b "c">]><worksheet'),
    ],
    ids=["empty fill", "odd font", "odd attribute", "a far empty cell", "huge dimensions", "an entity"],
)
def test_an_odd_workbook_reads_like_the_clean_sheet(saved, content):
    result = run("settle", saved(content))
    assert (result.exit_code, result.stdout) == (0, CLEAN)


def row_with(column, number):
    return b'<row r="%d"><c r="%s%d"><v>1</v></c></row>' % (number, column, number)


def one_long_text_in_every_row():
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        book.add_worksheet().write_column(0, 0, ["x" * 32_000] * 30_000)
    return file.getvalue()


def with_a_password():
    content = bytearray(workbook())
    content[content.index(b"PK\x01\x02") + 8] |= 1
    return bytes(content)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (with_a_password(), "has a password"),
        (rows_added(b"<row/>" * 2_000_000), "unpacks to over 100 times"),
        (rows_added(b"".join(row_with(b"XFD", number) for number in range(6, 400))), "unpacks to over 100 times"),
        (rows_added(row_with(b"XFD", 1_048_576)), "A stray cell"),
        (rows_added(row_with(b"Z", 1_000_000)), "A stray cell"),
        (one_long_text_in_every_row(), "unpacks to over 100 times"),
        (workbook(SHEET, b"</sheetData>", b""), "is damaged"),
    ],
    ids=["password", "endless rows", "endless columns", "a far cell", "a far row", "shared text", "broken"],
)
def test_a_workbook_that_cannot_be_read_is_refused_with_the_cause(saved, content, cause):
    result = run("settle", saved(content))
    assert (result.exit_code, cause in result.stderr) == (2, True)


@pytest.fixture(scope="module")
def casino(tmp_path_factory):
    (casino := Casino(tmp_path_factory.mktemp("casino"))).play()
    return casino


def test_a_small_bundle_cannot_unpack_without_end(casino, tmp_path):
    with zipfile.ZipFile(path := tmp_path / "endless.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in (members_of(casino.export("b.zip")) | {"events.jsonl": b"\n" * 10**7}).items():
            archive.writestr(name, content)
    assert "unpacks to over 100 times" in run("verify", path).stderr


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (
            "a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(12)),
            "repeat this too often",
        ),
        ("a0: &a0 {}\n" + "".join(f"a{n + 1}: &a{n + 1} {{<<: [{f'*a{n},' * 9}]}}\n" for n in range(6)), "too often"),
        ("a: &a [*a]", "stands inside itself"),
        ("a: !!bool maybe", "not a YAML file"),
        ("#" * 2**21, "too large"),
    ],
    ids=["aliases", "merges", "a loop", "a tag", "size"],
)
def test_a_small_yaml_file_cannot_take_long(saved, text, cause):
    with pytest.raises(BadInput, match=cause):
        YamlFile(saved(text))


def test_yaml_may_share_settings(saved):
    text = "- &usual {game: g, cap: 5}\n- {<<: *usual, cap: 9}\n"
    assert YamlFile(saved(text)).content == [{"game": "g", "cap": 5}, {"game": "g", "cap": 9}]


@pytest.mark.parametrize("words", [["export"], ["report", "--json"], ["verify"]])
def test_output_onto_a_full_disk_is_bad_input(casino, words):
    with Path("/dev/full").open("wb") as full:
        command = [sys.executable, "-m", "service.cli", *words, "--config", casino.config_path]
        result = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert result.returncode == 2
    assert result.stderr.startswith("Error: ") and result.stderr.rstrip(".\n").endswith("No space left on device")


def test_a_killed_report_is_told_in_words_and_the_next_is_made(venue):
    def report():
        children = " ".join(path.read_text() for path in Path("/proc").glob(f"{parent[0]}/task/*/children"))
        return next((pid for pid in children.split() if b"report" in Path(f"/proc/{pid}/cmdline").read_bytes()), None)

    parent = wait_for(Path(f"/proc/{venue.server.pid}/task/{venue.server.pid}/children").read_text).split()
    with ThreadPoolExecutor() as pool:
        asking = pool.submit(venue.get, "/audit/report", "auditor")
        os.kill(int(wait_for(report)), signal.SIGKILL)
        assert (asking.result().status_code, KILLED in asking.result().text) == (503, True)
    assert venue.get("/audit/export/csv", "auditor").ok


def test_no_reader_fails_on_spoilt_files():
    result = subprocess.run([sys.executable, "-m", "tools.fuzz", "--cases", "20"], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
