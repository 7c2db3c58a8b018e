"""A round keeps its gaming day when `gaming_day_starts` or `timezone` is changed."""

import json
import time
from datetime import UTC, date, datetime
from types import SimpleNamespace

import pytest
from msgspec.structs import replace

from service.basics.clock import DAY_MS
from service.evidence.bundles.reader import open_bundle
from service.evidence.summaries import ask_summaries
from service.ledger.entry import VENUE, Draft
from service.ledger.events.reporting import ReturnStatement, TrialDeclared
from service.ledger.events.venue import BackupMade, GamingDaysSet
from service.ledger.gaming_days import recorded_calendar
from service.runtime.daily_backup import backup_is_due
from tests.support.evidence import forge, rows_of, run
from tests.support.rules_office import Office


def at(text):
    return int(datetime.fromisoformat(f"2026-{text}").replace(tzinfo=UTC).timestamp()) * 1000


class DatedOffice(Office):
    """A venue in London's winter, whose clock the test sets. The house wins 10.00 in each round."""

    def __init__(self, folder, monkeypatch):
        self.now_ms = at("01-30 12:00")
        clock = SimpleNamespace(time_ns=lambda: self.now_ms * 1_000_000, monotonic_ns=time.monotonic_ns)
        monkeypatch.setattr("service.basics.clock.time", clock)
        super().__init__(folder)
        self._settings = self.path.read_text()

    @property
    def ledger(self):
        return self.service.parts.ledger

    def wait_until(self, when):
        self.now_ms = at(when)
        self.log_out()

    def log_out(self):
        self._tokens = {}

    def play_at(self, *times):
        for when in times:
            self.wait_until(when)
            self.play()

    def edit(self, starts="06:00", zone="Europe/London"):
        self.path.write_text(f"gaming_day_starts: '{starts}'\ntimezone: {zone}\n{self._settings}")

    def change(self, when, **setting):
        self.wait_until(when)
        self.edit(**setting)
        self.restart()

    def json(self, *words):
        return json.loads(run(*words, "--json", "--config", self.path).stdout)

    def days(self, *options):
        """Gives each exported round's gaming day, without the year."""
        sheet = self.path.with_name("hands.csv")
        self.cli("export", "-o", sheet, *options)
        return [row["gaming_day"][5:] for row in rows_of(sheet.read_text())]

    def win(self, *options):
        return self.json("report", *options)["main"]["house_win"]

    def bundle(self, name, *options):
        self.cli("export", "-o", self.path.with_name(name), *options)
        return self.path.with_name(name)

    def verify(self, bundle, *options):
        return run("verify", bundle, "--key", f"{self.service.parts.config.signing_key_path}.pub", *options)


@pytest.fixture
def office(tmp_path, monkeypatch):
    office = DatedOffice(tmp_path, monkeypatch)
    office.play_at("01-31 07:00", "02-01 05:00", "02-01 07:00")
    yield office
    office.cli("verify")
    office.service.close()


BEFORE = ["01-31", "01-31", "02-01"]


@pytest.mark.parametrize(
    ("setting", "later"),
    [
        ({"starts": "08:00"}, ["02-01", "02-01", "02-02"]),
        ({"starts": "04:00"}, ["02-02", "02-02", "02-02"]),
        ({"zone": "America/New_York"}, ["02-01", "02-01", "02-01"]),
        ({"zone": "Asia/Macau"}, ["02-02", "02-02", "02-02"]),
    ],
)
def test_past_rounds_and_a_filed_return_stay_and_the_next_day_starts_anew(office, setting, later):
    office.cli("return", "2026-01", "--file")
    office.change("02-01 12:00", **setting)
    office.play_at("02-02 05:00", "02-02 07:00", "02-02 09:00")
    assert office.days() == BEFORE + later
    on_the_first = 1000 * (1 + later.count("02-01"))
    assert office.win("--from=2026-02-01", "--to=2026-02-01") == on_the_first
    assert office.json("return", "2026-01")["status"] == "filed"
    assert office.json("return", "2026-02")["win"] == 4000
    assert "Each starts at 06:00 in Europe/London; from 2 Feb 2026, at" in office.cli("return", "2026-02", "--html")
    assert "Each starts at 06:00 in Europe/London; from 2 Feb 2026, at" not in office.cli("return", "2026-01", "--html")
    assert "Each starts at 06:00 in Europe/London; from 2 Feb 2026, at" in office.cli("report", "--html")
    assert "from 2 Feb 2026." in office.open("/audit/log").text


def test_an_edit_counts_nowhere_until_the_service_starts(office):
    office.edit("08:00")
    said = office.cli("config", "check")
    assert "start at 08:00 in Europe/London from 2 Feb 2026, which begins at 2026-02-02 08:00 GMT" in said.replace(
        "\xa0", " "
    )
    office.play_at("02-03 07:00")
    assert office.days() == [*BEFORE, "02-03"]
    office.restart()
    office.restart()
    assert len(office.ledger.latest(GamingDaysSet.type, 9)) == 2
    assert "gaming days" not in office.cli("config", "check")


def test_the_floor_and_the_backup_keep_todays_start(office):
    office.ledger.append(VENUE, [BackupMade("pitwatch.daily", scheduled_folder=True)])
    office.change("02-01 07:30", starts="08:00")
    board = office.service.app.extensions["pit"].board
    for when in ("02-01 09:00", "02-02 07:00"):
        board.beat(at(when))
        assert board.feed(lambda _: True)()["day"]["starts_ms"] == at("02-01 06:00")
        assert not backup_is_due(office.service.parts.config, office.ledger, at(when))
    assert backup_is_due(office.service.parts.config, office.ledger, at("02-02 08:00"))


def test_a_change_makes_no_summary_again(office):
    office.cli("summarise")
    office.change("02-01 12:00", starts="08:00")
    assert len(ask_summaries(office.ledger, office.floor.calendar, lambda file: file.days())) == 2
    office.play_at("02-02 09:00")
    assert "1 table day" in office.cli("summarise")
    assert office.win("--from=2026-02-02") == 1000


def test_paper_that_is_entered_later_falls_on_the_day_that_it_was_played(office):
    office.change("02-01 12:00", starts="08:00")
    office.wait_until("02-05 12:00")
    for when in ("01-29 07:00", "02-04 07:00"):
        seats = [{"seat": 1, "ante": 1000, "decision": "fold"}]
        office.send("enter_paper_round", reason="Outage", played_at_ms=at(when), seats=seats)
    assert office.days() == [*BEFORE, "01-29", "02-03"]


def test_a_bundle_gives_the_same_days_and_cannot_state_others(office):
    earlier = office.bundle("earlier.zip")
    as_of = office.ledger.last_id()
    office.change("02-01 12:00", starts="08:00")
    office.play_at("02-02 07:00", "02-02 09:00")
    bundle = office.bundle("later.zip", "--from=2026-02-01")
    assert office.verify(earlier).exit_code == office.verify(bundle, "--checkpoint", earlier).exit_code == 0
    assert office.bundle("again.zip", f"--as-of={as_of}").read_bytes() == earlier.read_bytes()
    for files in ([bundle], [bundle, earlier]):
        report = run("report", *files, "--json", "--from=2026-02-01", "--to=2026-02-01")
        assert json.loads(report.stdout)["main"]["house_win"] == 2000
    with open_bundle(bundle) as opened:
        venue = opened.venue.model_copy(update={"day_changes": ()})
    forged = forge(bundle, key=office.service.parts.config.signing_key_path, venue=venue)
    assert "gaming days in the manifest are not what the events give" in office.verify(forged).output


def test_a_trial_has_the_venues_days_unless_an_earlier_release_declared_it(office):
    office.cli("trial", "add", "New", "--proprietor=P", "--licence=L", "--from=2026-02-01", "--to=2026-02-02")
    declared = office.ledger.latest(TrialDeclared.type)[0].read(TrialDeclared)
    office.ledger.append(VENUE, [replace(declared, name="Old", has_venues_days=False)])
    office.change("02-01 12:00", starts="08:00")
    office.play_at("02-03 07:00", "02-03 09:00")
    assert (office.win("--trial=New"), office.win("--trial=Old")) == (2000, 1000)
    for trial in ("New", "Old"):
        assert office.verify(office.bundle(f"{trial}.zip", f"--trial={trial}")).exit_code == 0


def test_a_restore_keeps_a_change_that_the_backup_lacks(office):
    backup = office.back_up()
    office.change("02-01 12:00", starts="08:00")
    calendar = office.floor.calendar
    for when in ("02-05 12:00", "02-06 12:00"):
        office.wait_until(when)
        office.restore(backup)
        assert office.floor.calendar == calendar


def changed_by_an_earlier_release(office, when):
    office.wait_until(when)
    office.edit("08:00")
    office.ledger.append(VENUE, [Draft(GamingDaysSet.type, {"start": "08:00 in Europe/London"})])


def test_an_earlier_releases_change_no_longer_restates_what_was_filed_before_it(office):
    office.cli("return", "2026-01", "--file")
    changed_by_an_earlier_release(office, "02-01 12:00")
    office.restart()
    office.play_at("02-02 07:00", "03-01 09:00")
    office.cli("return", "2026-02", "--file")
    assert office.days() == [*BEFORE, "02-01", "03-01"]
    assert [month["status"] for month in office.json("return")] == ["open", "filed", "filed"]
    assert office.verify(office.bundle("all.zip")).exit_code == 0


def test_days_stay_as_an_earlier_release_filed_them_after_its_change(office):
    office.cli("return", "2026-01", "--file")
    changed_by_an_earlier_release(office, "02-01 12:00")
    statement = office.ledger.latest(ReturnStatement.type)[0].read(ReturnStatement)
    line = statement.days[0]
    cut_at_eight = (replace(line, period="2026-01-30", rounds=1, win=1000), line)
    office.ledger.append(VENUE, [replace(statement, days=cut_at_eight, gaming_day_starts="08:00", day_changes=None)])
    office.change("02-02 12:00", starts="04:00")
    assert office.days() == ["01-30", "01-31", "01-31"]
    assert office.json("return", "2026-01")["status"] == "filed"
    assert office.verify(office.bundle("all.zip")).exit_code == 0


def test_a_setting_that_is_put_right_before_any_play_applies_at_once(tmp_path, monkeypatch):
    office = DatedOffice(tmp_path, monkeypatch)
    office.change("01-30 12:05", zone="Asia/Macau")
    office.play_at("01-30 12:10")
    assert office.floor.calendar.local(office.now_ms).hour == 20
    assert office.floor.calendar.changes == ()
    assert office.verify(office.bundle("all.zip")).exit_code == 0
    office.service.close()


def start_with_the_clock_moved(office, days):
    """Starts the service, answers the alerts about the clock whether or not it is right, and starts it again."""
    office.wait_until("02-01 12:00")
    office.now_ms += days * DAY_MS
    office.restart()
    for alert in office.alerts("clock_step"):
        answer = {"id": f"answer-{alert['id']}", "alert": alert["id"], "note": "Seen"}
        assert office.open("/api/pit/acknowledgements", json=answer).status_code == 200
    office.restart()


def first_days(office):
    return [change.first_day for change in recorded_calendar(office.ledger).changes]


@pytest.mark.parametrize("is_pending", [False, True])
@pytest.mark.parametrize("days_moved", [[-40], [-900], [-900, 0, -900], [900, -900]])
def test_a_change_under_a_clock_that_is_behind_moves_no_round(office, is_pending, days_moved):
    office.edit("08:00")
    if is_pending:
        office.restart()
    for days in days_moved:
        start_with_the_clock_moved(office, days)
    assert first_days(office) == [date(2026, 2, 2)]
    start_with_the_clock_moved(office, 0)
    assert office.days() == BEFORE


def test_play_after_a_long_closure_keeps_its_days_under_a_clock_that_is_behind(office):
    office.wait_until("06-01 12:00")
    office.restart()
    office.play_at("06-02 07:00", "08-02 07:00")
    office.edit("08:00")
    start_with_the_clock_moved(office, 140)
    assert first_days(office) == [date(2026, 8, 3)]


@pytest.mark.parametrize("with_play", [False, True])
def test_a_change_under_a_clock_that_was_far_ahead_is_dated_again(office, with_play):
    office.edit("08:00")
    start_with_the_clock_moved(office, 900)
    office.now_ms += 2 * DAY_MS
    office.log_out()
    if with_play:
        office.play()
    start_with_the_clock_moved(office, 2)
    assert first_days(office) == [date(2026, 2, 4)]
