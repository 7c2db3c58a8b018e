"""The manual keeps up with the product."""

import re
import tomllib
from pathlib import Path

import click
import pytest

from service.cli import main
from service.config.settings import CameraConfig, Config, TableConfig
from service.games.alerts import AlertKind

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MANUAL = " ".join(" ".join(page.read_text() for page in PAGES).split())


def commands(group, *words):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        if isinstance(command, click.Group):
            yield from commands(command, *words, name)
        elif not command.hidden:
            yield " ".join((*words, name)), command


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize(("name", "command"), dict(commands(main)).items(), ids=lambda each: str(each)[:20])
def test_every_command_and_flag_is_in_the_manual(name, command):
    assert re.search(rf"(pitwatch |`){name}\b", MANUAL)
    flags = [max(each.opts, key=len) for each in command.params if isinstance(each, click.Option) and not each.hidden]
    assert [flag for flag in flags if not re.search(rf"{flag}\b", MANUAL)] == []


def test_every_setting_is_in_the_manual():
    settings = {*Config.model_fields, *TableConfig.model_fields, *CameraConfig.model_fields} - {"rules"}
    assert {setting for setting in settings if f"| `{setting}` |" not in MANUAL} == set()


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_links_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in PAGES[0].read_text()] == []


def test_the_manual_lists_exactly_the_kinds_of_alert_with_their_severities():
    events, findings = (ROOT / "docs" / "alerts.md").read_text().split("## Findings")
    listed, severity = {}, ""
    for first_cell, kinds in re.findall(r"^\|(.*?)\| (`.*?) \|", events, re.MULTILINE):
        severity = first_cell.strip().lower() or severity
        listed |= dict.fromkeys(re.findall(r"`(\w+)`", kinds), severity)
    for kind in re.findall(r"^\| `(\w+)` \|", findings, re.MULTILINE):
        listed[kind] = "urgent" if kind.startswith("knows_") else "routine" if kind == "worth_watching" else "high"
    assert listed == {kind.value: kind.severity for kind in AlertKind}


def test_the_readme_names_the_pythons_that_can_install_the_package():
    promised = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["requires-python"]
    oldest, too_new = re.fullmatch(r">=3\.(\d+),<3\.(\d+)", promised).groups()
    assert f"Python 3.{oldest} to 3.{int(too_new) - 1}" in MANUAL


def test_the_architecture_page_names_real_files_and_what_is_in_them():
    page = " ".join((ROOT / "docs" / "architecture.md").read_text().split())
    path = r"((?:service|hardware|templates|tests|tools)/[\w/.]*)"
    assert [each for each in re.findall(f"`{path}`", page) if not (ROOT / each).exists()] == []
    named = re.findall(r"`(\w+)` (?:in |\()`([\w/]+\.\w+)`", page)
    assert len(named) > 15
    assert [(name, file) for name, file in named if not re.search(rf"\b{name}\b", (ROOT / file).read_text())] == []
