"""Stores a venue in today's formats: python -m tests.formats.make v7

Run it once when a format changes, and commit the folder. It needs `litestream` on the PATH. A released folder is
never made again or edited.
"""

import re
import shutil
import sqlite3
import sys
import tempfile
import uuid
from contextlib import closing
from datetime import date
from pathlib import Path

from service.basics.clock import DAY_MS, HOUR_MS, Calendar, now_ms
from service.cameras.stills import Stills
from service.config.own_files import stills_folder
from service.games.five_card_draw.events import SatOut
from service.ledger.entry import Draft
from service.ledger.ledger import Ledger
from service.replica.folder_storage import FolderStorage
from service.replica.keys import own_key, set_passphrase
from service.replica.own_folder import OwnFolder
from service.replica.stills import count_stills
from service.supervision.losses.record import record_recovery
from service.tables.commands import Caller
from service.tables.floor import Floor
from tests.support.bad_night import poker_steps
from tests.support.house_games import FILES
from tests.support.replica import PASSPHRASE
from tools.harness.previews import give
from tools.harness.venue import PASSWORD, Venue, wait_for

SETTINGS = """venue: Stored formats
tables:
  - {id: T1, game: three_card_draw, devices: [{driver: beetek, port: T1.shoe}]}
  - {id: T2, game: three_card_draw}
  - {id: P1, game: five_card_draw}
  - {id: G1, game: game.yaml, cap: 25, approve_payouts_above: 100}
  - {id: C1, game: five_card_draw, cash: true}
  - {id: T3, game: three_card_poker}
  - {id: C2, game: five_card_draw, cash: true, clock_s: 0}
  - {id: T4, game: three_card_poker}
backups: {folder: backups}
unturned_cards_delay_minutes: 0
"""
LATER_DAYS = 'gaming_day_starts: "07:00"\n'
EXPORTS = {
    "csv": "hands.csv",
    "jsonl": "rounds.jsonl",
    "journal": "journal.csv",
    "bundle": "bundle.zip",
    "checkpoint": "checkpoint.zip",
}


def office(venue, path, who="supervisor", **body):
    reply = venue.post(f"/api/pit/{path}", {"id": str(uuid.uuid4())} | body, who)
    assert reply.ok, reply.text


def count_chips(venue, kind, chips):
    sessions = venue.get("/api/pit/chips/T1").json()["sessions"]
    count = {"kind": kind, "session": sessions[0]["id"] if sessions else None, "chips": [[500, chips]]}
    office(venue, "chips/T1", count=count, witness={"user": "dealer", "password": PASSWORD})


def play_with_a_shoe(venue):
    count_chips(venue, "opener", 200)
    venue.send("seat_player", who="supervisor", seat=1, player="Heron")
    venue.play_round()
    venue.send("wager", seat=3, ante=2500, first3=0)
    venue.pull("Qs Jh 3d Kd 9s 4c 2h")
    venue.send("decide", seat=3, decision="fold")
    venue.send("undo")
    venue.send("reveal")  # held: the draw card has not been dealt
    venue.pull("Qc")
    venue.send("resume")
    venue.send("reveal")
    venue.send("show", seat="dealer", cards=["Kd", "9s", "4c", "2h"])
    venue.send("show", seat=3, cards=["Qs", "Qc", "Jh"])
    venue.send("finish")
    venue.send("correct", who="supervisor", target_round=1, reason="Wrong Ante", seats=[{"seat": 2, "ante": 1500}])
    venue.send("note_dispute", who="supervisor", target_round=2, note="Seat 3 says that it stood")
    count_chips(venue, "closer", 180)
    count_chips(venue, "drop", 10)
    venue.play_round(finish=False)


def play_by_hand(venue):
    venue.send("wager", "T2", seat=1, ante=1000, first3=0)
    venue.send("close_bets", "T2")
    venue.send("rule_hand", "T2", "supervisor", seat=1, ruling="dead", reason="Four cards")
    venue.send("void", "T2", "supervisor", reason="Misdeal")
    seats = [{"seat": 1, "ante": 1000, "decision": "fold"}]
    venue.send("enter_paper_round", "T2", "supervisor", reason="Outage", played_at_ms=now_ms(), seats=seats)


def play_five_card_draw(venue):
    def act(kind, **fields):
        return venue.send(kind, "P1", seat=venue.view("P1")["turn"]["seat"], **fields)

    for seat in (1, 2):
        venue.send("sit_down", "P1", seat=seat)
    venue.send("deal", "P1")
    for kind in ("bet", "call"):
        act(kind)
    for cards in (3, 0):
        act("draw", cards=cards)
    for kind in ("check", "check"):
        act(kind)
    for seat, cards in ((1, "As Ad 7c 5h 2s"), (2, "Ks Kd 8c 6h 3s")):
        venue.send("show", "P1", seat=seat, cards=cards.split())
    venue.send("finish", "P1")
    venue.send("deal", "P1")
    act("bet")


def play_a_game_file(venue):
    """A capped win, a void after it was paid, and a correction that waits for a second supervisor."""
    for ending in ("finish", "void"):
        venue.send("wager", "G1", seat=1, ante=1000)
        venue.send("close_bets", "G1")
        venue.send("decide", "G1", seat=1, decision="raise")
        venue.send("reveal", "G1")
        venue.send("show", "G1", seat="dealer", cards=["Kd", "9s", "4c"])
        venue.send("show", "G1", seat=1, cards=["5h", "6d", "7c"])
        venue.send("mark_paid", "G1", seat=1)
        venue.send(ending, "G1", "supervisor", **{"reason": "Short stub"} if ending == "void" else {})
    venue.send("correct", "G1", "supervisor", target_round=1, reason="Overpaid", seats=[{"seat": 1, "paid": 50000}])


def cash_out(venue):
    venue.send("sit_down", "C1", seat=1, amount=30000)
    venue.send("leave", "C1", seat=1)


def follow_a_correction(venue):
    """A tick taken back, a seat that changes hands in play, a debt taken over and written off, and a hand moved."""

    def correct(**fields):
        return venue.send("correct", "T3", "supervisor2", target_round=1, reason="Checked", **fields)

    venue.send("seat_player", "T3", "supervisor", seat=1, player="Wren")
    venue.send("wager", "T3", seat=1, ante=1000)
    venue.send("close_bets", "T3")
    venue.send("decide", "T3", seat=1, decision="play")
    venue.send("reveal", "T3")
    venue.send("show", "T3", seat="dealer", cards=["Kd", "9s", "4c"])
    for cards in ("2s 3d 8c", "5h 6d 7c"):
        venue.send("show", "T3", seat=1, cards=cards.split())
        venue.send("mark_paid", "T3", seat=1)
    venue.send("mark_paid", "T3", seat=1, paid=False)
    venue.send("new_player", "T3", seat=1)
    venue.send("finish", "T3")
    for ante in (2000, 500):
        correct(seats=[{"seat": 1, "ante": ante}])
    correct(seats=[{"seat": 1, "written_off": 500}])
    (listed,) = correct(players={"1": "Robin"})["adjustments"]
    venue.send("chips_moved", "T3", adjustment=listed["id"], seat=1)


def withdraw_paper(venue):
    seats = [{"seat": 1, "ante": 1000, "decision": "fold"}]
    rounds = [{"played_at_ms": now_ms() - ago_ms, "seats": seats} for ago_ms in (HOUR_MS, HOUR_MS // 2)]
    venue.send("enter_paper_rounds", "T3", "supervisor2", reason="Outage", rounds=rounds)
    (entered,) = venue.get("/api/pit/tables/T3/paper/entries").json()["entries"]
    venue.send("withdraw_paper", "T3", "supervisor2", entry=entered["entry"], reason="Another table's")


def try_a_round_again(venue):
    venue.kill()
    with Ledger(venue.config.database) as ledger:
        table = Floor(venue.config, ledger).table("T3")
        with table.contained():
            raise ArithmeticError("A passing fault")
        give(table, "try_again", {}, Caller("supervisor", "supervisor", "supervisor"))
    venue.start()


def set_a_round_aside(venue):
    number = venue.get("/api/tables/T3").json()["round"]
    venue.kill()
    with Ledger(venue.config.database) as ledger:
        ledger.append("T3", [Draft.of(SatOut(seat=1), number)])  # which a house game cannot play
    venue.start()
    (asked,) = venue.send("set_round_aside", "T3", "supervisor", reason="Settled from the felt")["adjustments"]
    venue.send("approve_adjustment", "T3", "supervisor2", adjustment=asked["id"])
    seats = [{"seat": 1, "ante": 1000, "decision": "fold"}]
    venue.send("enter_paper_round", "T3", "supervisor2", reason="Set aside", seats=seats, played_at_ms=now_ms())


def undo_a_tick_into_a_stack(venue):
    for kind, fields in poker_steps():
        venue.send(kind, "C2", **fields)
    nets = [{"seat": 1, "net": 0}, {"seat": 6, "net": 0}]
    (listed,) = venue.send("correct", "C2", "supervisor2", target_round=1, reason="Split", seats=nets)["adjustments"]
    for seat in (1, 6):
        venue.send("chips_moved", "C2", adjustment=listed["id"], seat=seat, stack=True)
    venue.send("undo", "C2", "supervisor2")


def change_the_gaming_day(venue):
    venue.kill()
    with venue.config_path.open("a") as settings:
        settings.write(LATER_DAYS)
    venue.start()


def keep_a_file(venue):
    office(venue, "players/identity", player="Heron", name="Stored Name", card="12345678")
    office(venue, "watchlist", player="Heron", watched=True, reason="Stored watch")
    office(venue, "cases", note="Stored note", details={"rounds": [["T1", 1]], "players": ["Heron"]})


def tell_two_stripes_apart(venue):
    for name, number in (("First Stripe", "000123456"), ("Second Stripe", "000987654")):
        office(venue, "players/identity", name=name, card=f";0417={number}?")


def erase_a_note(venue):
    office(
        venue, "handovers", "supervisor2", note="Erased handover", incoming={"user": "supervisor", "password": PASSWORD}
    )
    with Ledger(venue.config.database) as ledger:
        office(venue, "notes/erasures", "supervisor2", item=ledger.latest("shift_handed_over")[0].id)


def add_two_logins(venue):
    for name in ("Confirmed", "Unconfirmed"):
        office(venue, "people", name=name, role="dealer", password=PASSWORD)
    venue.cli("user", "confirm", "Confirmed", check=True)


def change_the_pays(venue):
    def hidden(page, name):
        return re.search(rf'name="{name}" value="([^"]+)"', page.text)[1]

    page = venue.get("/audit/rules/new?table=T2").text
    form = dict(re.findall(r'<input (?:type="hidden" )?name="([^"]+)" value="([^"]*)"', page))
    form |= {name: "1, 3, 6, 30, 50, 200" for name in form if name.endswith(".first3")}
    form |= {"table": "T2", "game": re.search(r'value="(\w+)" selected', page)[1], "reason": "Stored", "reference": "1"}
    shown = hidden(venue.request("POST", "/audit/rules/new", "supervisor", data=form), "shown")
    venue.request("POST", "/audit/rules/new", "supervisor", data=form | {"action": "propose", "shown": shown})
    approval = {"action": "approve", "shown": hidden(venue.get("/audit/rules"), "shown")}
    assert venue.request("POST", "/audit/rules", "supervisor2", data=approval).status_code == 303


def lose_a_change_of_pays(venue):
    backup = venue.cli("backup", "--to", venue.folder / "early", check=True).stdout.splitlines()[0]
    change_the_pays(venue)
    venue.kill()
    venue.cli("restore", backup, check=True)
    venue.forget_logins()
    venue.start()


def recover_during_a_round(venue):
    """T2's round was not paid. T4's was, and nobody knows its cards. So were the chips of a correction there."""
    venue.send("wager", "T2", seat=1, ante=1000)
    venue.send("wager", "T4", seat=1, ante=1000)
    venue.send("close_bets", "T4")
    venue.send("decide", "T4", seat=1, decision="play")
    venue.send("reveal", "T4")
    venue.send("show", "T4", seat="dealer", cards=["Kd", "9s", "4c"])
    venue.send("show", "T4", seat=1, cards=["5h", "6d", "7c"])
    venue.send("finish", "T4")
    seats = [{"seat": 1, "ante": 1500}]
    (listed,) = venue.send("correct", "T4", "supervisor2", target_round=1, reason="Checked", seats=seats)["adjustments"]
    venue.send("wager", "T4", seat=1, ante=1000)
    venue.send("close_bets", "T4")
    moved_ms = now_ms()
    venue.kill()
    with Ledger(venue.config.database) as ledger:
        record_recovery(venue.config, ledger, now_ms(), now_ms())
    venue.start()
    venue.send("check_round", "T2", "supervisor", answer="not_paid")
    venue.send("wager", "T2", seat=1, ante=0)
    venue.send("void_lost_round", "T4", "supervisor2")
    venue.send("chips_moved", "T4", "supervisor2", adjustment=listed["id"], seat=1, moved_ms=moved_ms)


def file_a_return(venue):
    began_ms = venue.config.day_start.start_ms(date.today()) - 40 * DAY_MS + 6 * HOUR_MS
    period = {"from_ms": began_ms, "to_ms": began_ms + HOUR_MS}
    venue.send("enter_paper_totals", "T2", "supervisor", reason="Outage", house_net=12300, **period)
    venue.cli("return", f"{Calendar(venue.config.day_start).gaming_day(began_ms):%Y-%m}", "--file", check=True)


def give_figures(venue):
    for table, options in (("Misnamed", []), ("BJ1", ["--replace"])):
        (sheet := venue.folder / "daily.csv").write_text(f"table,date,drop,win,hours\n{table},2026-03-01,500,90,8\n")
        venue.cli("trial", "figures", sheet, *options, check=True)


def forget_scratch_paths(personal_file):
    """The file lists where its backups are, which is the scratch folder of whoever runs this."""
    with closing(sqlite3.connect(personal_file, isolation_level=None)) as file:
        file.executescript("DELETE FROM copies; VACUUM;")


def store_the_replica(venue, stored):
    """It has the ledger and later changes to it, the sealed files and a still. The server's key goes beside it."""
    replica, database = venue.folder / "replica", venue.config.database
    own = OwnFolder(database)
    with venue.config_path.open("a") as settings:
        settings.write(f"replica: {replica}\n")
    set_passphrase(database, PASSPHRASE)
    Stills(stills_folder(database), 14).keep(b"Stored still", now_ms())
    venue.start()
    wait_for(lambda: own.status(replica).as_of_ms, "the copy to be whole")
    wait_for(lambda: count_stills(FolderStorage(replica), own_key(database)).pictures, "the still")
    office(venue, "cases", note="Only in the replica", details={"players": ["Heron"]})
    venue.server.terminate()
    venue.server.wait()
    shutil.copytree(replica, stored / "replica")
    shutil.copyfile(own.path / "key.json", stored / "key.json")


def main(name):
    stored = Path(__file__).parent / name
    with tempfile.TemporaryDirectory() as scratch, closing(Venue(Path(scratch), SETTINGS)) as venue:
        shutil.copyfile(FILES["game_a"], venue.folder / "game.yaml")
        venue.start()
        for play in (
            lose_a_change_of_pays,
            recover_during_a_round,
            play_with_a_shoe,
            play_by_hand,
            play_five_card_draw,
        ):
            play(venue)
        first = venue.get("/api/alerts").json()["alerts"][0]
        office(venue, "handovers", note="Quiet", incoming={"user": "supervisor2", "password": PASSWORD})
        assert venue.post(
            "/api/pit/acknowledgements", {"id": "seen", "alert": first["id"], "note": "Recounted"}, "supervisor2"
        ).ok
        for more in (play_a_game_file, cash_out, keep_a_file, change_the_pays, file_a_return, give_figures):
            more(venue)
        for more in (tell_two_stripes_apart, erase_a_note, add_two_logins):
            more(venue)
        for more in (follow_a_correction, withdraw_paper, try_a_round_again, set_a_round_aside):
            more(venue)
        for more in (undo_a_tick_into_a_stack, change_the_gaming_day):
            more(venue)
        days = ["--from=2026-01-01", "--to=2036-01-01"]
        venue.cli("trial", "add", "Stored", "--proprietor=Score Gaming", "--licence=1", *days, check=True)
        venue.kill()
        shutil.rmtree(venue.folder / "backups", ignore_errors=True)
        stored.mkdir()
        for kind, file in EXPORTS.items():
            venue.cli("export", "--format", kind, "--output", stored / file, check=True)
        venue.cli("backup", "--to", venue.folder / "copy", check=True)
        shutil.copyfile(next(venue.folder.glob("copy/*.db")), stored / "ledger.db")
        shutil.copyfile(venue.folder / "data/signing.key.pub", stored / "signing.key.pub")
        shutil.copyfile(venue.folder / "game.yaml", stored / "game.yaml")
        venue.cli("backup", "--daily", check=True)
        scratch_paths = shutil.ignore_patterns(".lock", "*-source")
        shutil.copytree(venue.folder / "backups", stored / "daily", ignore=scratch_paths)
        forget_scratch_paths(next(stored.glob("daily/*.personal")))
        (stored / "config.yaml").write_text(SETTINGS + LATER_DAYS)
        store_the_replica(venue, stored)


if __name__ == "__main__":
    main(*sys.argv[1:])
