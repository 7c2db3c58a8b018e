"""`pitwatch scan`, and the follower that turns findings into alerts, on real ledgers and a real server."""

import csv
import json
from itertools import islice
from random import Random
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from service.basics.clock import now_ms
from service.cli import main
from service.games.alerts import AlertRaised
from service.games.cards import DECK
from service.ledger.entry import VENUE
from service.ledger.ledger import Ledger
from service.ledger.paper import paper_entries
from service.surveillance import scanning
from service.surveillance.following import QUIET_ROUNDS, Follower
from service.tables.commands import Caller
from service.tables.floor import Floor
from tests.support.bench import Bench
from tools.benchmarks.model_table import ModelTable, fair, leaving_ten
from tools.harness.previews import give
from tools.harness.venue import wait_for

BY_HAND = "tables: [{id: T1, game: three_card_draw, approve_payouts_above: off}]"
DEALER, SUPERVISOR = Caller("dealer", "dealer"), Caller("supervisor", "supervisor", "supervisor")


def rounds(count, player):
    return list(islice(ModelTable(1, {2: player, 5: "sloppy"}).rounds(), count))


def scan(*words):
    return CliRunner().invoke(main, ["scan", *map(str, words)])


def sheet(path, played, player="p2"):
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(
            ["table", "round", "seat", "player", "ante", "cards", "decision", "discard", "drawn", "dealer_cards"]
        )
        for each in played:
            for hand in each.hands:
                who = (each.table, each.number, hand.seat, player if hand.seat == 2 else hand.player)
                play = (" ".join(hand.cards), hand.decision, hand.discard, hand.drawn, " ".join(each.dealer_cards))
                writer.writerow((*who, 10, *play))
    return path


def test_a_cheat_on_a_sheet_is_reported_once_where_the_evidence_first_sufficed(tmp_path):
    played = rounds(120, "sees_draw_card")
    result = scan("--json", sheet(tmp_path / "all.csv", played))
    [finding] = json.loads(result.stdout)
    assert result.exit_code == 0
    assert [finding[key] for key in ("kind", "table", "player", "seat")] == ["knows_draw_card", "T1", "p2", 2]
    assert finding["times"] > 1
    assert finding["round"] <= 50 < finding["last_round"]
    assert scan("--json", sheet(tmp_path / "short.csv", played[: finding["round"] - 1])).stdout == "[]\n"
    assert scan("--json", "--kind", "weak_shuffle", tmp_path / "all.csv").stdout == "[]\n"


def test_an_honest_sheet_gives_nothing_and_says_so(tmp_path):
    result = scan(sheet(tmp_path / "honest.csv", rounds(100, "random")))
    assert (result.exit_code, result.stdout) == (0, "")
    assert "Rounds scanned: 100. Findings: 0." in result.stderr


def test_a_name_cannot_drive_the_terminal(tmp_path):
    printed = scan(sheet(tmp_path / "odd.csv", rounds(50, "sees_draw_card"), "\x1b]0;x\x07")).stdout
    assert "knows_draw_card" in printed
    assert "\x1b" not in printed


@pytest.mark.parametrize("words", [(), ("--follow",), ("nowhere.csv",)])
def test_nothing_to_scan_is_bad_input(words):
    assert scan(*words).exit_code == 2


@pytest.fixture
def pit(make_venue):
    """A table on a real ledger, with no server."""
    venue = make_venue(BY_HAND)
    with Ledger(venue.config.database) as ledger:
        table = Floor(venue.config, ledger).table("T1")

        def send(kind, caller=DEALER, **fields):
            give(table, kind, fields, caller)

        yield venue, ledger, send


def on_paper(send, played):
    for each in played:
        fields = ("seat", "ante", "cards", "decision", "discard", "drawn")
        seats = [{name: getattr(hand, name) for name in fields} for hand in each.hands]
        send(
            "enter_paper_round",
            SUPERVISOR,
            reason="outage",
            played_at_ms=now_ms(),
            dealer_cards=each.dealer_cards,
            seats=seats,
        )


def alerts(ledger):
    return [entry.data for entry in ledger.entries(AlertRaised.type) if entry.chain == VENUE]


def test_a_finding_is_raised_once_across_restarts_and_again_only_after_a_quiet_spell(pit):
    venue, ledger, send = pit
    played = rounds(QUIET_ROUNDS + 70, "sees_draw_card")
    on_paper(send, played[:10])
    follower = Follower(ledger)
    follower.catch_up()
    assert not alerts(ledger)

    on_paper(send, played[10:90])
    follower.catch_up()
    [first] = alerts(ledger)
    [scanned] = json.loads(scan("--json", "--config", venue.config_path).stdout)
    assert first.keys() == {"kind", "table", "round", "seat", "message", "evidence"}
    assert first.items() <= scanned.items()

    for warm_up_rounds in (1000, 80, 55):
        follower = Follower(ledger, warm_up_rounds)
        follower.catch_up()
    assert alerts(ledger) == [first]
    on_paper(send, played[90:])
    follower.catch_up()
    assert [alert["round"] >= first["round"] + QUIET_ROUNDS for alert in alerts(ledger)] == [False, True]


@pytest.mark.parametrize("was_following", [True, False])
def test_hands_that_are_withdrawn_and_entered_again_count_once(pit, was_following):
    venue, ledger, send = pit
    follower = Follower(ledger)
    played = rounds(10, "sees_draw_card")
    for _ in range(5):
        on_paper(send, played)
        if was_following:
            follower.catch_up()
        for entry in paper_entries(ledger, "T1")[-10:]:
            send("withdraw_paper", SUPERVISOR, entry=entry.seq, reason="Wrong date")
    on_paper(send, played)
    follower.catch_up()
    assert not alerts(ledger)
    assert json.loads(scan("--json", "--config", venue.config_path).stdout) == []


def test_warming_up_reads_only_the_latest_rounds(pit):
    _, ledger, send = pit
    on_paper(send, rounds(40, "sees_draw_card"))
    Follower(ledger, warm_up_rounds=5).catch_up()
    assert not alerts(ledger)
    Follower(ledger, warm_up_rounds=40).catch_up()
    assert alerts(ledger)


def test_a_scan_shared_among_processes_finds_and_leaves_out_the_same(pit, monkeypatch):
    venue, _, send = pit
    for status, count in (("practice", 9), ("open", 40)):
        send("set_status", SUPERVISOR, status=status)
        on_paper(send, rounds(count, "sees_draw_card"))
    alone = scan("--config", venue.config_path)
    monkeypatch.setattr(scanning, "BATCH_ROUNDS", 7)  # the first has only practice rounds
    assert scan("--config", venue.config_path).output == alone.output
    assert "knows_draw_card" in alone.stdout and "Left out: 9 practice rounds." in alone.stderr


def test_practice_raises_no_alert(pit):
    _, ledger, send = pit
    send("set_status", SUPERVISOR, status="practice")
    on_paper(send, rounds(40, "sees_draw_card"))
    Follower(ledger).catch_up()
    assert not alerts(ledger)


def test_overpayments_that_keep_being_written_off_are_found_live_and_by_a_scan(pit):
    venue, ledger, send = pit
    follower = Follower(ledger)
    for each in rounds(35, "expert"):
        on_paper(send, [each])
        paid = each.hands[0].settlement.net - each.hands[0].settlement.nets[-1] + 500
        overpaid = {"seat": 2, "paid": paid, "written_off": 500}
        send("correct", SUPERVISOR, target_round=each.number, reason="overpaid", seats=[overpaid])
        follower.catch_up()
    [alert] = alerts(ledger)
    [scanned] = json.loads(scan("--json", "--config", venue.config_path).stdout)
    assert (alert["kind"], alert["seat"]) == ("dealer_favours_player", 2)
    assert alert.items() <= scanned.items()


def favoured(venue, ledger):
    Follower(ledger).catch_up()
    live = [alert for alert in alerts(ledger) if alert["kind"] == "staff_favours_player"]
    scanned = json.loads(scan("--json", "--kind", "staff_favours_player", "--config", venue.config_path).stdout)
    assert len(live) == len(scanned) and all(a.items() <= b.items() for a, b in zip(live, scanned, strict=True))
    return [(alert["seat"], alert["involved"]) for alert in live]


def test_paper_rounds_that_one_player_always_wins_are_laid_to_whoever_entered_them(pit):
    venue, ledger, send = pit
    played = rounds(130, "expert")
    on_paper(send, played[:60])
    assert not favoured(venue, ledger)
    on_paper(send, [each for each in played[60:] if each.hands[0].settlement.outcome == "win"])
    assert favoured(venue, ledger) == [(2, ["supervisor"])]


def test_corrections_are_laid_to_whoever_made_them_whoever_dealt(tmp_path):
    bench = Bench(tmp_path)
    bench.start()
    venue = SimpleNamespace(config_path=tmp_path / "scan.yaml")
    venue.config_path.write_text("database: pit.db")
    for number in range(1, 27):
        bench.send("wager", seat=1, ante=1000)
        bench.send("wager", seat=2, ante=1000)
        bench.pull(" ".join(Random(number).sample(DECK, 10)))
        for seat in (1, 2):
            bench.send("decide", seat=seat, decision="stand")
        nets = [seat["net"] for seat in bench.send("reveal")["seats"]]
        for kind in ("take_table", "finish"):
            bench.send(kind, Caller(f"dealer{number}", "dealer"))
        bench.send("take_table")
        short = {1: 500, 2: 500 if number % 2 else -500}
        seats = [{"seat": seat, "paid": net - short[seat]} for seat, net in enumerate(nets, 1)]
        bench.send("correct", SUPERVISOR, target_round=number, reason="paid wrongly", seats=seats)
    assert favoured(venue, bench.ledger) == [(1, ["supervisor"])]


@pytest.mark.parametrize(("shuffle", "kinds"), [(fair, []), (leaving_ten(0), ["weak_shuffle"])])
def test_the_shuffle_is_watched_at_five_card_draw(tmp_path, shuffle, kinds):
    bench, rng = Bench(tmp_path), Random(1)
    bench.start("game: five_card_draw, devices: [{driver: beetek, port: shoe}]")
    (tmp_path / "scan.yaml").write_text("database: pit.db")
    for seat in (1, 2):
        bench.send("sit_down", seat=seat)
    deck = fair(DECK, rng)
    for _ in range(4):
        bench.send("deal")
        bench.pull(" ".join((deck := shuffle(deck, rng))[:10]))
        bench.send("fold", seat=bench.view["turn"]["seat"])
        bench.send("finish")
    Follower(bench.ledger).catch_up()
    scanned = scan("--json", "--config", tmp_path / "scan.yaml")
    assert (
        [each["kind"] for each in alerts(bench.ledger)]
        == [each["kind"] for each in json.loads(scanned.stdout)]
        == kinds
    )
    assert "Rounds scanned: 4." in scanned.stderr and "Left out" not in scanned.stderr


def test_the_service_raises_an_alert_when_a_shoe_deals_the_same_cards_again_and_again(venue):
    for _ in range(2):
        venue.play_round()
    [alert] = wait_for(lambda: venue.get("/api/alerts").json()["alerts"], "an alert", timeout_s=180)
    assert (alert["kind"], alert["table"], alert["round"]) == ("weak_shuffle", "T1", 2)
    assert venue.cli("verify").returncode == 0
